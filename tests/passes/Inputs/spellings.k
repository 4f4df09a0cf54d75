// Rotates as real code spells them. Each line says what its body computes, in Python, and from how many `shf`.
// `left(x, n)` and `right(x, n)` rotate; `left(x, n, y)` and `right(x, n, y)` shift the pair x:y. The counts that are
// tried are ANY, or those BELOW the width.
#include <limits.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define SPELLING(name, T, counts, meaning, instructions)                                                               \
    __device__ static T name##_body(T x, T y, u32 n);                                                                  \
    __global__ void name(const T *xs, const T *ys, const u32 *ns, T *results) {                                        \
        results[threadIdx.x] = name##_body(xs[threadIdx.x], ys[threadIdx.x], ns[threadIdx.x]);                         \
    }                                                                                                                  \
    __device__ static T name##_body(T x, T y, u32 n)

#define ROTL(x, n) ((x) << (n) | (x) >> (32 - (n)))

template <typename T> __device__ T rotl(T x, int n) { return x << n | x >> (sizeof(T) * CHAR_BIT - n); }
template <int N, typename T> __device__ T rotr(T x) { return x >> N | x << (sizeof(T) * 8 - N); }

template <typename T> __device__ T masked_rotr(T x, unsigned n) {
    const unsigned mask = 8 * sizeof(T) - 1;
    n &= mask;
    return x >> n | x << (-n & mask);
}

// Either sign, as C++20 defines it.
template <typename T> __device__ T signed_rotl(T x, int n) {
    const int width = 8 * sizeof(T), r = n % width;
    if (r == 0)
        return x;
    if (r > 0)
        return x << r | x >> ((width - r) % width);
    return x >> -r | x << ((width + r) % width);
}

union Halves {
    u64 whole;
    u32 words[2];
    uint2 pair;
    u8 bytes[8];
};

__device__ uint2 split(u64 x) { return make_uint2(x, x >> 32); }
__device__ u64 join(uint2 v) { return (u64)v.y << 32 | v.x; }

__device__ uint2 pair_rotl(uint2 v, int n) {
    uint2 r;
    if (n < 32) {
        r.y = v.y << n | v.x >> (32 - n);
        r.x = v.x << n | v.y >> (32 - n);
    } else {
        r.y = v.x << (n - 32) | v.y >> (64 - n);
        r.x = v.y << (n - 32) | v.x >> (64 - n);
    }
    return r;
}

// clang-format off
SPELLING(in_template, u32, ANY, "left(x, n)", 1) { return rotl(x, n); }
SPELLING(in_template_64, u64, ANY, "left(x, n)", 2) { return rotl(x, n); }
SPELLING(in_template_16, u16, ANY, "left(x, n)", 1) { return rotl(x, n); }
SPELLING(in_template_8, u8, ANY, "left(x, n)", 1) { return rotl(x, n); }
SPELLING(template_count, u64, ANY, "right(x, 41)", 2) { return rotr<41>(x); }
SPELLING(template_mask, u64, ANY, "right(x, n)", 2) { return masked_rotr(x, n); }
SPELLING(template_mask_8, u8, ANY, "right(x, n)", 1) { return masked_rotr(x, n); }
SPELLING(either_sign, u32, ANY, "left(x, n)", 1) { return signed_rotl(x, n); }
SPELLING(either_sign_64, u64, ANY, "left(x, n)", 2) { return signed_rotl(x, n); }
SPELLING(signed_modulo, u32, BELOW, "left(x, n)", 1) { int r = (int)n % 32; return x << r | x >> (32 - r); }
SPELLING(floored_modulo, u32, ANY, "left(x, n)", 1) { int r = ((int)n % 32 + 32) % 32; return x << r | x >> ((32 - r) % 32); }
SPELLING(made_positive, u32, ANY, "left(x, n)", 1) { int r = (int)n % 32; if (r < 0) r += 32; return x << r | x >> ((32 - r) & 31); }
SPELLING(negated_sum, u32, ANY, "left(x, n)", 1) { return x << n | x >> (-n + 32); }
SPELLING(complement_sum, u32, ANY, "left(x, n)", 1) { return x << n | x >> (~n + 33); }
SPELLING(byte_count, u32, BELOW, "left(x, n)", 1) { u8 c = n; return x << c | x >> (32 - c); }
SPELLING(long_count, u64, ANY, "right(x, n)", 2) { u64 c = n; return x >> c | x << (64 - c); }
SPELLING(count_is_data, u32, ANY, "left(x ^ y, y)", 1) { return ROTL(x ^ y, y & 31); }
SPELLING(count_is_self, u32, ANY, "right(x, x >> 27)", 1) { u32 r = x >> 27; return x >> r | x << (-r & 31); }
SPELLING(count_of_two, u32, ANY, "left(x, n + y)", 1) { return x << ((n + y) & 31) | x >> ((32 - n - y) & 31); }
SPELLING(count_in_bytes, u32, ANY, "right(x, 8 * n)", 0) { return x >> 8 * (n & 3) | x << (32 - 8 * (n & 3)); }
SPELLING(chosen_value, u32, ANY, "left(x if n & 1 else y, n)", 1) { return ROTL(n & 1 ? x : y, n); }
SPELLING(chosen_count, u32, ANY, "left(x, n if y & 1 else 3)", 1) { return ROTL(x, y & 1 ? n : 3); }
SPELLING(permuted_output, u32, ANY, "right(x * y, y >> 27)", 1) { u64 s = (u64)y << 32 | x; u32 v = x * y, r = s >> 59; return v >> r | v << (-r & 31); }
SPELLING(two_guards, u32, ANY, "left(x, n)", 1) { if (n == 0 || n == 32) return x; return ROTL(x, n); }
SPELLING(guard_positive, u32, ANY, "left(x, n)", 1) { return n > 0 ? ROTL(x, n) : x; }
SPELLING(guard_modulo, u64, ANY, "right(x, n)", 2) { if (n % 64 == 0) return x; return x >> n % 64 | x << (64 - n % 64); }
SPELLING(guard_assigns, u32, ANY, "left(x, n)", 1) { if ((n &= 31) != 0) x = ROTL(x, n); return x; }
SPELLING(guard_on_half, u32, ANY, "left(x, n)", 1) { n &= 31; return x << n | (n ? x >> (32 - n) : 0); }
SPELLING(guard_narrow, u16, ANY, "left(x, n)", 1) { if (!n) return x; return x << n | x >> (16 - n); }
SPELLING(guard_funnel, u32, ANY, "right(x, n, y)", 1) { n &= 31; return n ? y >> n | x << (32 - n) : y; }
SPELLING(reduced_if_large, u32, ANY, "left(x, n)", 1) { if (n >= 32) n %= 32; return ROTL(x, n); }
SPELLING(signed_then_masked, u32, ANY, "left(x, 7)", 1) { int s = x; return s << 7 | (s >> 25 & 0x7f); }
SPELLING(signed_variable_mask, u32, BELOW, "left(x, n)", 1) { n &= 31; int s = x; return s << n | (s >> (32 - n) & ((1u << n) - 1)); }
SPELLING(signed_inverted_mask, u32, BELOW, "left(x, n)", 1) { n &= 31; int s = x; return s << n | (s >> (32 - n) & ~(-1 << n)); }
SPELLING(masked_first, u32, ANY, "right(x, 5)", 1) { return (x & 31) << 27 | (x & ~31u) >> 5; }
SPELLING(variable_mask_first, u32, ANY, "right(x, n)", 1) { n &= 31; return (x & ((1u << n) - 1)) << (32 - n) | x >> n; }
SPELLING(doubled, u32, ANY, "left(x, 1)", 1) { return x + x + (x >> 31); }
SPELLING(doubled_or, u32, ANY, "left(x, 1)", 1) { return (x + x) | x >> 31; }
SPELLING(carry_by_sign, u32, ANY, "left(x, 1)", 1) { return x << 1 | ((int)x < 0); }
SPELLING(carry_by_test, u32, ANY, "left(x, 1)", 1) { return x << 1 | (x & 0x80000000 ? 1 : 0); }
SPELLING(carry_by_branch, u32, ANY, "right(x, 1)", 1) { u32 low = x & 1; x >>= 1; if (low) x |= 0x80000000; return x; }
SPELLING(carry_of_byte, u8, ANY, "left(x, 1)", 0) { bool top = x & 0x80; x <<= 1; return x | top; }
SPELLING(carry_down, u64, ANY, "right(x, 1)", 2) { return (x & 1 ? 1ull << 63 : 0) | x >> 1; }
SPELLING(bit_by_bit, u32, ANY, "left(x, 11)", 1) { for (int i = 0; i < 11; i++) x = x << 1 | x >> 31; return x; }
SPELLING(there_and_back, u32, ANY, "left(x, 5)", 1) { return rotr<7>(rotl(x, 12)); }
SPELLING(remainder, u32, ANY, "right(x, 10)", 1) { return x / 1024 + x % 1024 * 4194304; }
SPELLING(power_of_two, u32, ANY, "left(x, n)", 1) { n &= 31; return x * (1u << n) | x >> (32 - n); }
SPELLING(high_product, u32, ANY, "left(x, 9)", 1) { return x * 512 + __umulhi(x, 512); }
SPELLING(folded_product, u32, ANY, "left(x, 9)", 1) { u64 p = (u64)x * 512; return (u32)p | (u32)(p >> 32); }
SPELLING(folded_shift, u32, ANY, "left(x, n)", 1) { u64 p = (u64)x << (n & 31); return p | p >> 32; }
SPELLING(doubling_product, u32, ANY, "right(x, n)", 1) { return x * 0x100000001ull >> (n & 31); }
SPELLING(in_long, u32, ANY, "left(x, 7)", 1) { unsigned long v = x; return (v << 7 | v >> 25) & 0xffffffff; }
SPELLING(in_long_variable, u32, ANY, "left(x, n)", 1) { unsigned long v = x; return (v << n | v >> (32 - n)) & 0xffffffff; }
SPELLING(sum_with_more, u32, ANY, "left(x, 5) + y + 99", 1) { return (x << 5) + y + 99 + (x >> 27); }
SPELLING(sum_with_difference, u32, ANY, "left(x, 5) - y", 1) { return (x << 5) - y + (x >> 27); }
SPELLING(subtracted_halves, u32, ANY, "y - left(x, 5)", 1) { return y - (x << 5) - (x >> 27); }
SPELLING(accumulated, u32, ANY, "y ^ left(x, 13)", 1) { y ^= x << 13; y ^= x >> 19; return y; }
SPELLING(offset_value, u32, ANY, "left(x + 77, 3)", 1) { return (x + 77) * 8 | (x + 77) >> 29; }
SPELLING(multiplied_value, u32, ANY, "left(x * 5, 7)", 1) { return x * 5 * 128 | x * 5 >> 25; }
SPELLING(shifted_value, u32, ANY, "left(x << 2, 7)", 1) { u32 v = x * 4; return v * 128 + v / 33554432; }
SPELLING(xor_of_shifted, u32, ANY, "left(x ^ x >> 3, 7)", 1) { x ^= x >> 3; return x << 7 ^ x >> 25; }
SPELLING(vector_lanes, u32, ANY, "left(x, 9) + left(y, 9)", 2) { uint2 v = {x, y}, a = {v.x << 9, v.y << 9}, c = {v.x >> 23, v.y >> 23}; return (a.x | c.x) + (a.y | c.y); }
SPELLING(from_table, u32, ANY, "left(left(x, 7) + y, 12)", 2) { static const int counts[] = {7, 12}; for (int i = 0; i < 2; i++) x = (x << counts[i] ^ x >> (32 - counts[i])) + (i ? 0 : y); return x; }
SPELLING(funnel_window, u32, ANY, "right(x, n, y)", 1) { return join(make_uint2(y, x)) >> (n & 31); }
SPELLING(funnel_union, u32, ANY, "left(x, n, y)", 1) { Halves h; h.words[0] = y; h.words[1] = x; h.whole <<= n & 31; return h.words[1]; }
SPELLING(funnel_unmasked, u32, BELOW, "left(x, n, y)", 1) { return x << n | y >> (32 - n); }
SPELLING(funnel_of_two_counts, u32, ANY, "left(x, n + y, y)", 1) { u32 c = (n + y) % 32; return x << c | y >> (32 - c); }
SPELLING(funnel_64, u64, ANY, "left(x, 9, y)", 2) { return x << 9 | y >> 55; }
SPELLING(funnel_64_variable, u64, ANY, "right(x, n, y)", 2) { n &= 63; return n ? y >> n | x << (64 - n) : y; }
SPELLING(pair_near, u64, ANY, "left(x, 13)", 2) { return join(pair_rotl(split(x), 13)); }
SPELLING(pair_far, u64, ANY, "left(x, 45)", 2) { return join(pair_rotl(split(x), 45)); }
SPELLING(pair_variable, u64, ANY, "left(x, n)", 2) { return join(pair_rotl(split(x), n & 63)); }
SPELLING(pair_swapped_first, u64, ANY, "left(x, n)", 2) { uint2 v = split(x); if (n & 32) v = make_uint2(v.y, v.x); return join(make_uint2(__funnelshift_l(v.y, v.x, n), __funnelshift_l(v.x, v.y, n))); }
SPELLING(union_words, u64, ANY, "right(x, 19)", 2) { Halves a, r; a.whole = x; r.words[0] = a.words[0] >> 19 | a.words[1] << 13; r.words[1] = a.words[1] >> 19 | a.words[0] << 13; return r.whole; }
SPELLING(union_pair, u64, ANY, "left(x, 3)", 2) { Halves h = {x}; h.pair = pair_rotl(h.pair, 3); return h.whole; }
SPELLING(punned_pair, u64, ANY, "left(x, 62)", 2) { uint2 v = pair_rotl(*(uint2 *)&x, 62); return *(u64 *)&v; }
SPELLING(swapped_halves, u64, ANY, "left(x, 32)", 0) { return x << 32 | x >> 32; }
SPELLING(swapped_then_rotated, u64, ANY, "left(x, 37)", 2) { x = x << 32 | x >> 32; return x << 5 | x >> 59; }
SPELLING(wide_multiply, u64, ANY, "left(x, 33)", 2) { return x * 0x200000000 + x / 0x80000000; }
SPELLING(wide_doubled, u64, ANY, "right(x, 63)", 2) { return x >> 63 ^ (x + x); }
SPELLING(wide_scattered, u64, ANY, "right(x, 14) ^ right(x, 18) ^ right(x, 41)", 6) { return x >> 14 ^ x >> 18 ^ x >> 41 ^ x << 50 ^ x << 46 ^ x << 23; }
SPELLING(wide_two_steps, u64, ANY, "left(x, n)", 2) { return x << (n & 63) | x >> 1 >> (~n & 63); }
SPELLING(wide_high_product, u64, ANY, "left(x, 9)", 2) { return x * 512 + __umul64hi(x, 512); }
SPELLING(narrow_doubled, u8, ANY, "right(x, n)", 1) { return x * 0x101 >> (n & 7); }
SPELLING(narrow_in_int, u16, ANY, "right(x, n)", 1) { int v = x; n %= 16; return (v >> n | v << (16 - n)) & 0xffff; }
SPELLING(narrow_cut_halves, u8, ANY, "left(x, n)", 1) { u8 a = x << (n & 7), c = x >> (8 - (n & 7)); return a + c; }
