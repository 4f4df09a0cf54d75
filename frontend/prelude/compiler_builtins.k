// Builtins of gcc and clang that headers and portable code use.
constexpr float __builtin_inff() { return __kc_bitcast<float>(0x7f800000); }
constexpr double __builtin_inf() { return __kc_bitcast<double>(0x7ffL << 52); }
constexpr float __builtin_huge_valf() { return __builtin_inff(); }
constexpr double __builtin_huge_val() { return __builtin_inf(); }
constexpr float __builtin_nanf(const char *) { return __kc_bitcast<float>(0x7fc00000); }
constexpr double __builtin_nan(const char *) { return __kc_bitcast<double>(0xfffL << 51); }

constexpr long __builtin_expect(long value, long) { return value; }
__device__ void __builtin_assume(bool) {}
__device__ void __assume(bool) {}
__device__ void __builtin_unreachable() {}
__device__ void *__builtin_assume_aligned(const void *pointer, unsigned long, long = 0) { return (void *)pointer; }

#define COUNTS(suffix, T)                                                                                              \
    constexpr int __builtin_popcount##suffix(T x) { return __kc_popcount(x); }                                         \
    constexpr int __builtin_parity##suffix(T x) { return __kc_popcount(x) & 1; }                                       \
    constexpr int __builtin_clz##suffix(T x) { return __kc_leading_zeros(x); }                                         \
    constexpr int __builtin_ctz##suffix(T x) { return __kc_leading_zeros(__kc_reverse(x)); }                           \
    constexpr int __builtin_ffs##suffix(T x) { return 8 * (int)sizeof(T) - (int)__kc_leading_zeros(x & -x); }

COUNTS(, unsigned)
COUNTS(l, unsigned long)
COUNTS(ll, unsigned long long)

constexpr unsigned short __builtin_bswap16(unsigned short x) { return __kc_funnel_left(x, x, 8); }
constexpr unsigned __builtin_bswap32(unsigned x) { return __kc_permute(x, 0, 0x123); }
constexpr unsigned long __builtin_bswap64(unsigned long x) {
    return __kc_pack<unsigned long>(__builtin_bswap32(x >> 32), __builtin_bswap32(x));
}
