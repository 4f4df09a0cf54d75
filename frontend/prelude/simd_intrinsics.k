// CUDA's SIMD intrinsics, which treat a word as two halves or four bytes.

// They work on all parts at once. `tops` has the first bit of each part, which is kept out of sums so that no carry
// crosses to the next. A test leaves its answers in those bits.
namespace __kc_parts {
__device__ unsigned sum(unsigned a, unsigned b, unsigned tops) { return (a & ~tops) + (b & ~tops) ^ ((a ^ b) & tops); }
__device__ unsigned rough_difference(unsigned a, unsigned b, unsigned tops) { return (a | tops) - (b & ~tops); }
__device__ unsigned difference(unsigned a, unsigned b, unsigned tops) {
    return rough_difference(a, b, tops) ^ ((a ^ ~b) & tops);
}

__device__ unsigned differ(unsigned a, unsigned b, unsigned tops) { return ((a ^ b) & ~tops) + ~tops | (a ^ b); }
__device__ unsigned at_leastu(unsigned a, unsigned b, unsigned tops) {
    return (a & ~b) | (~(a ^ b) & rough_difference(a, b, tops));
}
__device__ unsigned at_leasts(unsigned a, unsigned b, unsigned tops) {
    return (~a & b) | (~(a ^ b) & rough_difference(a, b, tops));
}
}

#define AT_WIDTH(name, width, parameters, result)                                                                      \
    __device__ unsigned name parameters {                                                                              \
        using namespace __kc_parts;                                                                                    \
        const unsigned ones = (1 << width) - 1, lows = ~0u / ones, tops = lows << (width - 1), top = width - 1;        \
        return result;                                                                                                 \
    }
#define AT_ONCE(name, result)                                                                                          \
    AT_WIDTH(__v##name##2, 16, (unsigned a, unsigned b), result)                                                       \
    AT_WIDTH(__v##name##4, 8, (unsigned a, unsigned b), result)
// Hopper has instructions for some operations on halves.
#if HAS_INTRINSICS && __CUDA_ARCH__ >= 900
#define OR_NATIVE(name, operation, result)                                                                             \
    __device__ unsigned __v##name##2(unsigned a, unsigned b) { return __kc_halves_##operation(a, b); }                 \
    AT_WIDTH(__v##name##4, 8, (unsigned a, unsigned b), result)
#else
#define OR_NATIVE(name, operation, result) AT_ONCE(name, result)
#endif
#define AS_BITS(test) ((test) >> top & lows)
#if HAS_INTRINSICS
#define AS_MASKS(test) __kc_permute_signs(test, 0u, top == 7 ? 0xba98u : 0xbb99u)
#else
#define AS_MASKS(test) (AS_BITS(test) * ones)
#endif

OR_NATIVE(add, add, sum(a, b, tops))
AT_ONCE(sub, difference(a, b, tops))
AT_ONCE(addus, sum(a, b, tops) | AS_MASKS((a & b) | ((a | b) & ~sum(a, b, tops))))
AT_ONCE(subus, difference(a, b, tops) & AS_MASKS(at_leastu(a, b, tops)))
AT_ONCE(haddu, (a & b) + ((a ^ b) >> 1 & ~tops))
AT_ONCE(avgu, (a | b) - ((a ^ b) >> 1 & ~tops))

// A signed result that has overflowed becomes the extreme with the sign of `a`.
#define SATURATED(wrapped, may_overflow)                                                                               \
    wrapped ^ ((wrapped ^ ~tops ^ AS_MASKS(a)) & AS_MASKS((may_overflow) & (a ^ wrapped)))
AT_ONCE(addss, SATURATED(sum(a, b, tops), ~(a ^ b)))
AT_ONCE(subss, SATURATED(difference(a, b, tops), a ^ b))

// A signed mean rounds away from zero.
#define LOWER_MEAN ((a & b) + ((a ^ b) >> 1 & ~tops) ^ ((a ^ b) & tops))
AT_ONCE(avgs, LOWER_MEAN + ((a ^ b) & AS_BITS(~LOWER_MEAN)))

#define OF_ONE(name, result)                                                                                           \
    AT_WIDTH(__v##name##2, 16, (unsigned a), result) AT_WIDTH(__v##name##4, 8, (unsigned a), result)
#define SIZES ((a ^ AS_MASKS(a)) + AS_BITS(a))
OF_ONE(neg, difference(0, a, tops))
OF_ONE(abs, SIZES)
OF_ONE(absss, SIZES - AS_BITS(SIZES))
__device__ unsigned __vnegss2(unsigned a) { return __vsubss2(0, a); }
__device__ unsigned __vnegss4(unsigned a) { return __vsubss4(0, a); }

// A comparison gives all ones in each part, and a `set` gives 1.
#define TEST(name, test) AT_ONCE(cmp##name, AS_MASKS(test)) AT_ONCE(set##name, AS_BITS(test))
TEST(eq, ~differ(a, b, tops))
TEST(ne, differ(a, b, tops))

#define ORDERED(sign)                                                                                                  \
    TEST(lt##sign, ~at_least##sign(a, b, tops))                                                                        \
    TEST(le##sign, at_least##sign(b, a, tops))                                                                         \
    TEST(gt##sign, ~at_least##sign(b, a, tops))                                                                        \
    TEST(ge##sign, at_least##sign(a, b, tops))                                                                         \
    OR_NATIVE(min##sign, min_##sign, a ^ ((a ^ b) & AS_MASKS(at_least##sign(a, b, tops))))                             \
    OR_NATIVE(max##sign, max_##sign, b ^ ((a ^ b) & AS_MASKS(at_least##sign(a, b, tops))))
ORDERED(s)
ORDERED(u)

#if HAS_INTRINSICS && __CUDA_ARCH__ >= 300
__device__ unsigned __vabsdiffu4(unsigned a, unsigned b) { return __kc_byte_distances(a, b, 0u); }
__device__ unsigned __vsadu4(unsigned a, unsigned b) { return __kc_byte_distance_sum(a, b, 0u); }
#else
__device__ unsigned __vabsdiffu4(unsigned a, unsigned b) { return __vmaxu4(a, b) - __vminu4(a, b); }
__device__ unsigned __vsadu4(unsigned a, unsigned b) {
    const unsigned distances = __vabsdiffu4(a, b);
    return ((distances & 0xff00ff) + (distances >> 8 & 0xff00ff)) * 0x10001 >> 16;
}
#endif
__device__ unsigned __vabsdiffs4(unsigned a, unsigned b) { return __vabsdiffu4(a ^ 0x80808080, b ^ 0x80808080); }
__device__ unsigned __vsads4(unsigned a, unsigned b) { return __vsadu4(a ^ 0x80808080, b ^ 0x80808080); }

__device__ unsigned __vabsdiffu2(unsigned a, unsigned b) { return __vmaxu2(a, b) - __vminu2(a, b); }
__device__ unsigned __vsadu2(unsigned a, unsigned b) {
    const unsigned distances = __vabsdiffu2(a, b);
    return (distances & 0xffff) + (distances >> 16);
}
__device__ unsigned __vabsdiffs2(unsigned a, unsigned b) { return __vabsdiffu2(a ^ 0x80008000, b ^ 0x80008000); }
__device__ unsigned __vsads2(unsigned a, unsigned b) { return __vsadu2(a ^ 0x80008000, b ^ 0x80008000); }
