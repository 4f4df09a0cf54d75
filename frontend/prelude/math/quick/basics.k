// What the quick functions share. They are used outside the repeatable modes, where a multiply-add rounds once and the
// hardware's estimates, if it has any, are as close as NVIDIA's. They spend what CUDA's error bounds allow on speed.
//
// Each has one straight path for usual arguments, and at most a short branch or two for the rest.

#if CAN_APPROXIMATE
// These three take normal numbers whose reciprocals are normal too, and are within about an ulp. The estimate of a
// float is that close already, and that of a double has 19 bits.
__device__ real near_reciprocal(real x) {
    const real estimate = __kc_estimate_reciprocal(x), error = mad(-x, estimate, 1);
    return DIGITS == 24 ? estimate : mad(estimate, mad(error, error, error), estimate);
}

__device__ real near_quotient(real a, real b) {
    const real reciprocal = near_reciprocal(b), rough = a * reciprocal;
    return mad(mad(-rough, b, a), reciprocal, rough);
}

// `nonzero` is x, or for 0 any normal number.
__device__ real near_root(real x, real nonzero) {
    const real estimate = __kc_estimate_rsqrt(nonzero), slope = 0.5f * estimate;
    real rough = x * estimate;
    if (DIGITS > 24)
        rough = mad(mad(-rough, rough, x), slope, rough);
    return mad(mad(-rough, rough, x), slope, rough);
}
#else
__device__ real near_reciprocal(real x) { return __kc_fdiv((real)1, x); }
__device__ real near_quotient(real a, real b) { return __kc_fdiv(a, b); }
__device__ real near_root(real x, real) { return __kc_sqrt(x); }
#endif

// |x| < limit, by the top words alone, which compare as floats do. False for a NaN.
__device__ bool is_below(real x, real limit) {
    return __kc_fabs(__uint_as_float(top_word(x))) < __uint_as_float(top_word(limit));
}

// Whether x is positive, and so far from overflow and underflow that its reciprocal and its residuals are normal.
__device__ bool is_moderate(real x) {
    const unsigned least = (2 * DIGITS + 2u) << TOP_DIGITS, end = (2u * BIAS - 4) << TOP_DIGITS;
    return top_word(x) - least < end - least;
}

// Negates x if the first bit of the word is set.
__device__ real flipped_by(real x, unsigned word) { return with_top_word(x, top_word(x) ^ (word & SIGN)); }

// x * 2^twos, where both are normal.
__device__ real shifted(real x, int twos) { return with_top_word(x, top_word(x) + ((unsigned)twos << TOP_DIGITS)); }

// A NaN passes.
__device__ real at_most(real size, real limit) { return size > limit ? limit : size; }

// Both are computed, and there is no branch.
__device__ real either(bool is_first, real first, real second) { return __kc_select(is_first, first, second); }
