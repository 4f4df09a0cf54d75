// Exponentials and the hyperbolic functions.

// (1 + rest * factor) * 2^twos.
struct Growth {
    real rest, factor;
    int twos;
};

__device__ Growth growth_after(Nearest twos, real rest) {
    Growth result = {rest, mad(quick_exp_tail(rest), rest, 1), twos.integer};
    return result;
}

// These two give exp(x).
__device__ Growth growth_of(real x) {
    const Nearest twos = nearest_to_product(x, SHORT_LOG2E);
    return growth_after(twos, mad(twos.value, -SHORT_LN2_LOW, mad(twos.value, -SHORT_LN2_HIGH, x)));
}

__device__ Growth growth_of(Pair x) {
    const Nearest twos = nearest_to_product(x.high, SHORT_LOG2E);
    return growth_after(twos, mad(twos.value, -SHORT_LN2_HIGH, x.high) + mad(twos.value, -SHORT_LN2_LOW, x.low));
}

__device__ real digits_of(Growth growth) { return mad(growth.rest, growth.factor, 1); }

// digits * 2^twos, which is exp(x) in a base whose binary logarithm is `bits`.
__device__ real power_of_base(real digits, int twos, real x, real bits) {
    real result = shifted(digits, twos);
    if (!is_below(x, (BIAS - 3) / bits))
        result = is_below(x, (BIAS + DIGITS + 2) / bits) ? scaled(digits, twos) : x < 0 ? 0 : x + infinity();
    return result;
}

// 2^(x * y) as (1 + excess) * 2^twos, if `product` is small enough for that. Less than half an ulp is lost before the
// sum is rounded, so a result that can be exact is.
struct Power {
    real excess, product;
    int twos;
};

__device__ Power two_to_the(Pair x, real y) {
    const real product = x.high * y, low = mad(x.low, y, mad(x.high, y, -product));
    const Nearest twos = nearest_to_product(x.high, y);
    const real high = product - twos.value, rest = high + low;
    const real tail = mad(low, LN2, rest * mad(quick_exp2_tail(rest), rest, LN2_REST));
    Power result = {mad(high, LN2, tail), product, twos.integer};
    return result;
}

#if ESTIMATES_FLOATS
// base^x / 2^halvings, where `bits` is the binary logarithm of the base. The hardware takes what is left of the
// exponent after an integer, which stays within the range of floats: beyond that, the estimate overflows or vanishes.
__device__ real estimated_power(real x, Pair bits, int halvings) {
    const real span = 2 * BIAS - 1, least = 1 - BIAS + halvings;
    const real share = __kc_fmin(__kc_fmax(mad(x, bits.high / span, -least / span), 0.0f), 1.0f);
    const real biased = mad(share, span, WHOLE + 1), fall = (WHOLE + 1 - least) - biased;
    return __kc_estimate_exp2(mad(x, bits.low, mad(x, bits.high, fall))) * from_bits(bits_of(biased) << TOP_DIGITS);
}

__device__ real quick_exp(real x) { return estimated_power(x, pair(LOWER_LOG2E_HIGH, LOWER_LOG2E_LOW), 0); }
__device__ real quick_exp10(real x) { return estimated_power(x, pair(LOWER_LOG2_10_HIGH, LOWER_LOG2_10_LOW), 0); }
__device__ real quick_exp2(real x) { return __kc_is_constant(x) ? __kc_estimate_exp2(x) : __kc_rough_exp2(x); }

// (exp(size) + sign * exp(-size)) / 2.
__device__ real mean_of_exponentials(real size, real sign) {
    const real half = estimated_power(size, pair(LOWER_LOG2E_HIGH, LOWER_LOG2E_LOW), 1);
    return mad(0.25f * sign, near_reciprocal(half), half);
}

__device__ real tanh_of_large(real size) {
    return mad(-2, near_reciprocal(__kc_estimate_exp2(size * (2 * LOG2E_HIGH)) + 1), 1);
}
#else
__device__ real quick_exp(real x) {
    const Growth growth = growth_of(x);
    return power_of_base(digits_of(growth), growth.twos, x, LOG2E_HIGH);
}

__device__ real quick_exp2(real x) {
    const Nearest twos = nearest_to_product(x, 1);
    const real rest = x - twos.value;
    return power_of_base(mad(rest, mad(quick_exp2_tail(rest), rest, LN2), 1), twos.integer, x, 1);
}

__device__ real quick_exp10(real x) {
    const Power power = two_to_the(pair(LOWER_LOG2_10_HIGH, LOWER_LOG2_10_LOW), x);
    return power_of_base(1 + power.excess, power.twos, x, LOG2_10);
}

// It works on a sixteenth of the result, whose reciprocal is normal.
__device__ real mean_of_exponentials(real size, real sign) {
    const Growth growth = growth_of(at_most(size, (int)((BIAS + 3) * LN2)));
    const real scale = power_of_two(growth.twos - 5), rest = growth.rest * scale;
    const real inverse = near_reciprocal(mad(rest, growth.factor, scale)) * (0x1p-10f * sign);
    return (mad(rest, growth.factor, inverse) + scale) * 16;
}

__device__ real tanh_of_large(real size) {
    const Growth growth = growth_of(2 * at_most(size, DIGITS / 2));
    return mad(-2, near_reciprocal(mad(digits_of(growth), power_of_two(growth.twos), 1)), 1);
}
#endif

// Half of the result comes first, since the whole power of two may overflow.
__device__ real quick_expm1(real x) {
    const real within = x < -DIGITS ? -DIGITS : at_most(x, (int)((BIAS + 2) * LN2));
    const Nearest twos = nearest_to_product(within, SHORT_LOG2E);
    const real high = mad(twos.value, -SHORT_LN2_HIGH, within), low = twos.value * -SHORT_LN2_LOW, rest = high + low;
    const real scale = power_of_two(twos.integer - 1), lead = scale - 0.5f, lost = scale - lead - 0.5f;
    const real tail = mad(rest * rest, exp_tail(rest), low);
    return is_below(x, TINY * TINY) ? x : 2 * (mad(scale, high, lead) + mad(scale, tail, lost));
}

// size + size^3 * tail, with the sign of x; or for a larger x, `large` with that sign. The estimates are so short that
// floats compute both.
#if ESTIMATES_FLOATS
#define ODD_FUNCTION(x, reach, tail, large)                                                                            \
    flipped_by(either(is_below(x, reach), mad(tail(x * x) * (x * x), magnitude(x), magnitude(x)), large), top_word(x))
#else
#define ODD_FUNCTION(x, reach, tail, large)                                                                            \
    flipped_by(is_below(x, reach) ? mad(tail(x * x) * (x * x), magnitude(x), magnitude(x)) : large, top_word(x))
#endif

__device__ real quick_cosh(real x) { return mean_of_exponentials(magnitude(x), 1); }
__device__ real quick_sinh(real x) {
    return ODD_FUNCTION(x, SINH_REACH, quick_sinh_tail, mean_of_exponentials(magnitude(x), -1));
}
__device__ real quick_tanh(real x) { return ODD_FUNCTION(x, TANH_REACH, quick_tanh_tail, tanh_of_large(magnitude(x))); }
#undef ODD_FUNCTION
