// What the generic code needs to know of a float. A number's top word is the one with its sign and exponent.

typedef float real;
typedef unsigned Bits;

const int DIGITS = 24;
const int BIAS = 127;
const int TOP_DIGITS = 23;
const real SMALLEST_NORMAL = 0x1p-126f;
const real LARGEST = 0x1.fffffep127f;
const real EXP_REACH = 110;          // exp overflows or vanishes before this
const real ERF_REACH = 4;            // erf has rounded to 1 by this
const real QUICK_ANGLE_REACH = 1e5f; // three parts of pi reduce an angle below this
const int FRACTION_WORDS = 3;        // of a larger angle in quarter turns

__device__ Bits bits_of(real x) { return __float_as_uint(x); }
__device__ real from_bits(Bits bits) { return __uint_as_float(bits); }
__device__ unsigned top_word(real x) { return bits_of(x); }
__device__ real with_top_word(real x, unsigned top) { return from_bits(top); }

// The first half of the digits: products of such halves, and of what they leave, are exact.
__device__ real upper_half(real x) { return from_bits(bits_of(x) & 0xfffff000u); }

__device__ real rint(real x) { return __kc_round_even(x); }
__device__ real trunc(real x) { return __kc_round_inward(x); }
