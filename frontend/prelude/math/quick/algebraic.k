// Roots, lengths and remainders.

#if !CAN_APPROXIMATE
__device__ real quick_rsqrt(real x) { return rsqrt(x); }
__device__ real quick_cbrt(real x) { return cbrt(x); }
#else
// A step of Newton's method toward the cube root of x. `inverse_square` is about x^(-2/3).
__device__ real closer_cube_root(real x, real rough, real inverse_square) {
    return mad(mad(-rough * rough, rough, x), inverse_square * (TWO_THIRDS_HIGH / 2), rough);
}

__device__ float inverse_square_of_cube_root(float size) {
    return __kc_estimate_exp2(__kc_estimate_log2(size) * (-2.0f / 3));
}

#if IS_SINGLE
__device__ real quick_rsqrt(real x) { return __kc_is_constant(x) ? __kc_estimate_rsqrt(x) : __kc_rough_rsqrt(x); }

// Only zero and infinity are their own doubles.
__device__ real quick_cbrt(real x) {
    const bool is_tiny = is_below(x, 0x1p-75f);
    const real normal = is_tiny ? x * 0x1p75f : x, inverse_square = inverse_square_of_cube_root(magnitude(normal));
    const real root = closer_cube_root(normal, normal * inverse_square, inverse_square);
    return x + x == x ? x : is_tiny ? root * 0x1p-25f : root;
}
#else
__device__ real moderate_rsqrt(real x) {
    const real estimate = __kc_estimate_rsqrt(x), error = mad(-x, estimate * estimate, 1);
    return mad(mad(0.375f, error, 0.5f), error * estimate, estimate);
}

__device__ real quick_rsqrt(real x) {
    real result = moderate_rsqrt(x);
    if (!is_moderate(x)) {
        const real scale = x < 1 ? 0x1p128 : 0x1p-128, ordinary = moderate_rsqrt(x * scale * scale) * scale;
        result = x == 0 ? flipped_by(infinity(), top_word(x)) : x == infinity() ? 0 : x > 0 ? ordinary : not_a_number();
    }
    return result;
}

__device__ real quick_cbrt(real x) {
    const bool is_tiny = top_word(magnitude(x)) < top_word(SMALLEST_NORMAL);
    const real size = magnitude(x) * (is_tiny ? 0x1p54 : 1);
    const int twos = (int)((top_word(size) >> TOP_DIGITS) / 3) - BIAS / 3;
    const real value = shifted(size, -3 * twos), inverse_square = inverse_square_of_cube_root((float)value);
    const real rough = closer_cube_root(value, value * inverse_square, inverse_square);
    const real root = shifted(closer_cube_root(value, rough, inverse_square), is_tiny ? twos - 18 : twos);
    return top_word(size) - 1 < INFINITE_TOP - 1 ? flipped_by(root, top_word(x)) : x;
}
#endif
#endif

// A sum that is too large or too small is taken again, of scaled squares.
__device__ real quick_hypot(real x, real y) {
    const real sum = mad(x, x, y * y);
    real result = near_root(sum, sum);
    if (!is_moderate(sum)) {
        const int twos = sum < 1 ? 3 * BIAS / 4 : -(BIAS / 2 + 6);
        const real first = x * power_of_two(twos), second = y * power_of_two(twos);
        const real moderate = mad(first, first, second * second);
        result = near_root(moderate, moderate + SMALLEST_NORMAL) * power_of_two(-twos);
        result = isinf(x) || isinf(y) ? infinity() : result;
    }
    return result;
}

// A short quotient is found from a reciprocal, or is one less than that.
__device__ real quick_fmod(real x, real y) {
    const real size = magnitude(x), divisor = magnitude(y);
    const real nearest = nearest_to_product(size, near_reciprocal(divisor)).value;
    real rest = mad(signbit(mad(-nearest, divisor, size)) ? 1 - nearest : -nearest, divisor, size);
    if (!is_below(nearest, WHOLE / 8) || !is_moderate(divisor))
        rest = long_division(x, y).rest;
    return flipped_by(rest, top_word(x));
}
