// A kernel for each way to write a rotate, for counting machine instructions.
#include <stdint.h>

#define SPELLING(name, T, value)                                                                                       \
    extern "C" __global__ void name(const T *values, const uint32_t *counts, T *output) {                              \
        const T v = values[threadIdx.x];                                                                               \
        const uint32_t k = counts[threadIdx.x];                                                                        \
        output[threadIdx.x] = ((void)k, (T)(value));                                                                   \
    }

SPELLING(constant, uint32_t, v << 11 | v >> 21)
SPELLING(constant_added, uint32_t, (v >> 21) + (v << 11))
SPELLING(constant_multiplied, uint32_t, v * 2048 + v / 2097152)
SPELLING(whole_bytes, uint32_t, v << 24 | v >> 8)
SPELLING(two_values, uint32_t, v << 11 | k >> 21)
SPELLING(three_interleaved, uint32_t, (v >> 6 ^ v >> 11 ^ v >> 25) ^ (v << 26 ^ v << 21 ^ v << 7))
SPELLING(unmasked, uint32_t, v >> k | v << (32 - k))
SPELLING(masked, uint32_t, v >> (k & 31) | v << (-k & 31))
SPELLING(remainders, uint32_t, v >> k % 32 | v << (32 - k) % 32)
SPELLING(guarded, uint32_t, k == 0 ? v : v >> k | v << (32 - k))
SPELLING(in_two_steps, uint32_t, v >> (k & 31) | v << 1 << (31 - (k & 31)))
SPELLING(doubled, uint32_t, ((uint64_t)v << 32 | v) >> (k & 31))
SPELLING(constant_64, uint64_t, v << 23 | v >> 41)
SPELLING(masked_64, uint64_t, v >> (k & 63) | v << (-k & 63))
SPELLING(masked_16, uint16_t, v >> (k & 15) | v << (-k & 15))
SPELLING(masked_8, uint8_t, v >> (k & 7) | v << (-k & 7))
