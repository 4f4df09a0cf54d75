// CUDA's SIMD intrinsics, which treat a word as two halves or four bytes.

// `result` is an expression of the parts x and y, which have the type Part.
#define EACH(name, Part, parameters, second, join, result)                                                             \
    __device__ unsigned name parameters {                                                                              \
        const int width = 8 * sizeof(Part), ones = (1 << width) - 1;                                                   \
        const int lowest = (Part)-1 < 0 ? -1 << (width - 1) : 0, highest = lowest + ones;                              \
        unsigned word = 0;                                                                                             \
        for (int place = 0; place < 32; place += width) {                                                              \
            const int x = (Part)(a >> place), y = (Part)(second >> place);                                             \
            word += (unsigned)((result) & ones) << (join);                                                             \
        }                                                                                                              \
        return word;                                                                                                   \
    }

#define BOTH_SIZES(name, sign, ...)                                                                                    \
    EACH(__v##name##2, sign short, __VA_ARGS__)                                                                        \
    EACH(__v##name##4, sign char, __VA_ARGS__)
#define UNARY(name, result) BOTH_SIZES(name, signed, (unsigned a), 0, place, result)
#define BINARY(name, sign, join, result) BOTH_SIZES(name, sign, (unsigned a, unsigned b), b, join, result)
#define SATURATED(exact) min(max(exact, lowest), highest)

UNARY(abs, abs(x))
UNARY(absss, SATURATED(abs(x)))
UNARY(negss, SATURATED(-x))
BINARY(addss, signed, place, SATURATED(x + y))
BINARY(subss, signed, place, SATURATED(x - y))
BINARY(avgs, signed, place, (x + y + (x + y >= 0)) >> 1)

// The rest work on all parts at once. `tops` has the first bit of each part, which is kept out of sums so that no carry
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

AT_WIDTH(__vneg2, 16, (unsigned a), difference(0, a, tops))
AT_WIDTH(__vneg4, 8, (unsigned a), difference(0, a, tops))
OR_NATIVE(add, add, sum(a, b, tops))
AT_ONCE(sub, difference(a, b, tops))
AT_ONCE(addus, sum(a, b, tops) | AS_MASKS((a & b) | ((a | b) & ~sum(a, b, tops))))
AT_ONCE(subus, difference(a, b, tops) & AS_MASKS(at_leastu(a, b, tops)))
AT_ONCE(haddu, (a & b) + ((a ^ b) >> 1 & ~tops))
AT_ONCE(avgu, (a | b) - ((a ^ b) >> 1 & ~tops))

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

#define DISTANCES(letter, sign)                                                                                        \
    EACH(__vabsdiff##letter##2, sign short, (unsigned a, unsigned b), b, place, abs(x - y))                            \
    EACH(__vsad##letter##2, sign short, (unsigned a, unsigned b), b, 0, abs(x - y))
DISTANCES(s, signed)
DISTANCES(u, unsigned)
