// The error function and its relatives.

__device__ real quick_erf(real x) {
    const real size = magnitude(x);
#if ESTIMATES_FLOATS
    const real large = 1 - __kc_estimate_exp2(log2_erfc(__kc_fmin(size, ERF_REACH)));
    return flipped_by(either(size >= 1, large, mad(erf_tail(x * x), size, size)), top_word(x));
#else
    if (!(size >= 1))
        return mad(erf_tail(x * x), x, x);
    const Growth growth = growth_of(log_erfc(at_most(size, ERF_REACH) - 1));
    return flipped_by(mad(-digits_of(growth), power_of_two(growth.twos), 1), top_word(x));
#endif
}

// As erfcx_of_size. Each quotient is corrected by its residual, which does not go through the rounded divisor.
__device__ real quick_erfcx_of_size(real size) {
    const real first = near_reciprocal(size + 3), rough = mad(-6, first, 1);
    const real tail = erfcx_tail(mad(mad(-rough, size, mad(rough + 1, -3, size)), first, rough));
    const real second = near_reciprocal(mad(2, size, 1)), ratio = mad(tail, second, second);
    return mad(mad(ratio, -2 * size, 1) + (tail - ratio), second, ratio);
}

// erfc(x * factor) * 2^twos, where the square of the factor is 2^twos too. The square of x comes apart, since its error
// would be magnified.
__device__ real erfc_of_multiple(real x, real factor, int twos) {
    const real size = at_most(magnitude(x), ERFC_REACH / magnitude(factor)), scaled_size = size * -power_of_two(twos);
    const real square = scaled_size * size, ratio = quick_erfcx_of_size(size * magnitude(factor));
    const Growth growth = growth_of(pair(square, mad(scaled_size, size, -square)));
    const real tail = scaled(mad(growth.rest * growth.factor, ratio, ratio), growth.twos + twos);
    return (factor < 0 ? x > 0 : x < 0) ? power_of_two(1 + twos) - tail : tail;
}

__device__ real quick_erfc(real x) { return erfc_of_multiple(x, 1, 0); }
__device__ real quick_normcdf(real x) { return erfc_of_multiple(x, -SQRT2_HIGH / 2, -1); }

// As inverse_erf.
__device__ real quick_inverse_erf(real x, real complement) {
    const real w = -quick_log(complement), t = w - 1;
    if (w < 4)
        return mad(x, ERFINV_LEAD_HIGH, x * mad(t, erfinv_near(t), ERFINV_LEAD_LOW));
    const real v = quick_log(w), root = near_root(w, w);
    const real low = mad(-root, root, w) * (0.5f * near_reciprocal(root));
    const real tail = mad(root, w < 20 ? erfinv_middle(v - 2) : erfinv_far(v - 4), low);
    return w == infinity() ? x * w : mad(x, root, x * tail);
}

__device__ real quick_erfinv(real x) {
    const real size = quick_inverse_erf(magnitude(x), mad(-x, x, 1));
    return may_flush(x) ? x * (0.5f / RSQRT_PI) : flipped_by(size, top_word(x));
}

__device__ real quick_erfcinv(real y) { return quick_inverse_erf(1 - y, y * (2 - y)); }
__device__ real quick_normcdfinv(real p) { return mad(quick_erfcinv(2 * p), -SQRT2_HIGH, 0); }
