// What the generic code needs to know of a double. float.k explains each name.

typedef double real;
typedef unsigned long long Bits;

const int DIGITS = 53;
const int BIAS = 1023;
const int TOP_DIGITS = 20;
const real SMALLEST_NORMAL = 0x1p-1022;
const real LARGEST = 0x1.fffffffffffffp1023;
const real EXP_REACH = 760;
const real ERF_REACH = 6;
const real QUICK_ANGLE_REACH = 0x1p30;
const int FRACTION_WORDS = 6;

__device__ Bits bits_of(real x) { return (Bits)__double_as_longlong(x); }
__device__ real from_bits(Bits bits) { return __longlong_as_double((long long)bits); }
__device__ unsigned top_word(real x) { return __kc_high<unsigned>(bits_of(x)); }
__device__ real with_top_word(real x, unsigned top) { return from_bits(__kc_pack<Bits>((unsigned)bits_of(x), top)); }

// With an odd number of digits, only rounding leaves two halves that are short enough.
__device__ real upper_half(real x) { return from_bits((bits_of(x) + 0x4000000) & ~0x7ffffffull); }

#if CAN_ROUND_EXACTLY
__device__ real rint(real x) { return __kc_round_even(x); }
__device__ real trunc(real x) { return __kc_round_inward(x); }
#else
// Direct3D rounds only floats.
__device__ real rint(real x) {
    const real size = __kc_fabs(x), whole = size + 0x1p52 - 0x1p52;
    return size < 0x1p52 ? with_top_word(whole, top_word(whole) | (top_word(x) & 0x80000000u)) : x;
}

__device__ real trunc(real x) {
    const real whole = __kc_floor(__kc_fabs(x));
    return with_top_word(whole, top_word(whole) | (top_word(x) & 0x80000000u));
}
#endif
