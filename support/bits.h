// Integers of any width up to 64, held zero-extended in a uint64_t.
#ifndef KC_SUPPORT_BITS_H
#define KC_SUPPORT_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define GOLDEN_RATIO 0x9e3779b1u // of 2^32; multiplying by it spreads evenly spaced numbers evenly

static inline uint64_t low_mask(unsigned width) { return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1; }
static inline uint64_t sign_bit(unsigned width) { return low_mask(width) ^ low_mask(width) >> 1; }

static inline int64_t sign_extend(uint64_t bits, unsigned width) {
    return (int64_t)(((bits & low_mask(width)) ^ sign_bit(width)) - sign_bit(width));
}

// Shifts that take any count.
static inline uint64_t shift_left(uint64_t bits, uint64_t count) { return count < 64 ? bits << count : 0; }
static inline uint64_t shift_right(uint64_t bits, uint64_t count) { return count < 64 ? bits >> count : 0; }

static inline unsigned trailing_zeros(uint64_t bits) { return bits ? (unsigned)__builtin_ctzll(bits) : 64; }
static inline unsigned bit_length(uint64_t bits) { return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0; }
static inline unsigned count_ones(uint64_t bits) { return (unsigned)__builtin_popcountll(bits); }
static inline bool is_power_of_two(uint64_t bits) { return bits && !(bits & (bits - 1)); }

static inline uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t size, uint64_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

#endif
