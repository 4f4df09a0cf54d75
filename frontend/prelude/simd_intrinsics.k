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
#define BOTH_SIGNS(name, join, result) BINARY(name##s, signed, join, result) BINARY(name##u, unsigned, join, result)
#define SATURATED(exact) min(max(exact, lowest), highest)

UNARY(abs, abs(x))
UNARY(absss, SATURATED(abs(x)))
UNARY(neg, -x)
UNARY(negss, SATURATED(-x))

BINARY(add, unsigned, place, x + y)
BINARY(sub, unsigned, place, x - y)
BINARY(addss, signed, place, SATURATED(x + y))
BINARY(addus, unsigned, place, SATURATED(x + y))
BINARY(subss, signed, place, SATURATED(x - y))
BINARY(subus, unsigned, place, SATURATED(x - y))
BINARY(haddu, unsigned, place, (x + y) >> 1)
BOTH_SIGNS(avg, place, (x + y + (x + y >= 0)) >> 1)
BOTH_SIGNS(absdiff, place, abs(x - y))
BOTH_SIGNS(sad, 0, abs(x - y))
BOTH_SIGNS(min, place, min(x, y))
BOTH_SIGNS(max, place, max(x, y))

// A comparison gives all ones in each part, and a `set` gives 1.
#define ORDER(name, test) BOTH_SIGNS(cmp##name, place, -(x test y)) BOTH_SIGNS(set##name, place, x test y)
#define EQUALITY(name, test) BINARY(cmp##name, unsigned, place, -(x test y)) BINARY(set##name, unsigned, place, x test y)
ORDER(lt, <)
ORDER(le, <=)
ORDER(gt, >)
ORDER(ge, >=)
EQUALITY(eq, ==)
EQUALITY(ne, !=)
