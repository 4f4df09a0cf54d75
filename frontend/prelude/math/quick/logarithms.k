// Logarithms and powers.

// A number as digits * 2^twos, the digits being within a factor of the root of 2 from 1. For a number that is not
// positive and finite, `twos` is its logarithm: an infinity or a NaN.
struct Split {
    real digits, twos;
};

#if ESTIMATES_FLOATS
// The hardware's logarithm gives the nearest exponent and all the special values. Infinite digits stay infinite.
__device__ Split split_unless_subnormal(real x) {
    const real shifter = WHOLE + WHOLE / 2, sum = __kc_estimate_log2(x) + shifter;
    Split result = {shifted(x, -bits_of(sum)), sum - shifter};
    return result;
}

__device__ Split split(real x) {
    const bool is_tiny = x < SMALLEST_NORMAL;
    Split result = split_unless_subnormal(is_tiny ? x * WHOLE : x);
    result.twos = is_tiny ? result.twos - (DIGITS - 1) : result.twos;
    return result;
}
#else
__device__ Split split_normal(real x) {
    const int twos = (int)(top_word(x) - ROOT_HALF_TOP) >> TOP_DIGITS;
    Split result = {shifted(x, -twos), (real)twos};
    return result;
}

__device__ Split split(real x) {
    Split result = split_normal(x);
    if (top_word(x) - top_word(SMALLEST_NORMAL) >= INFINITE_TOP - top_word(SMALLEST_NORMAL)) {
        result = split_normal(x * WHOLE);
        result.twos = log_or_special(x, result.twos - (DIGITS - 1));
    }
    return result;
}

__device__ Split split_unless_subnormal(real x) { return split(x); }
#endif

// From the series of 2 atanh(s), where s = (digits - 1) / (digits + 1). That gives about five more bits than a real
// has, or ten if the series' second term is a pair too.
__device__ Pair binary_log(Split x, bool has_second_pair) {
    const real f = x.digits - 1, reciprocal = near_reciprocal(x.digits + 1);
    const real s = f * reciprocal, s_low = mad(-s, f, mad(-2, s, f)) * reciprocal, z = s * s;
    const real lead = 2 * LOG2E_HIGH, high = mad(lead, s, x.twos), low = mad(lead, s, x.twos - high);
    if (!has_second_pair) {
        const real tail = mad(z, mad(z, atanh_bits_tail(z), CUBE_FACTOR_HIGH), 2 * LOG2E_LOW);
        return ordered_sum(high, mad(s, tail, mad(s_low, mad(3, tail, lead), low)));
    }
    const real cube = z * s, cube_low = mad(mad(s, s, -z), s, mad(z, s, -cube));
    const real sum = mad(CUBE_FACTOR_HIGH, cube, high);
    real rest = low + mad(CUBE_FACTOR_HIGH, cube, high - sum);
    rest = mad(s_low, mad(z, mad(z, lead, lead), lead), rest);
    rest = mad(cube_low, CUBE_FACTOR_HIGH, mad(s, 2 * LOG2E_LOW, rest));
    return ordered_sum(sum, mad(cube, mad(z, atanh_bits_tail(z), CUBE_FACTOR_LOW), rest));
}

#if ESTIMATES_FLOATS
// Each polynomial has an odd degree, so it is infinite where `twos` is.
__device__ real quick_log(real x) {
    const Split parts = split(x);
    const real f = parts.digits - 1;
    return mad(parts.twos, LN2, mad(quick_log_tail(f) * f, f, f));
}

// log(1 + f) + twos * log(2) + extra.
__device__ real log_and_extra(real f, real twos, real extra) {
    return mad(twos, LN2, f + mad(log_tail(f) * f, f, extra));
}

__device__ real quick_log2(real x) {
    const Split parts = split(x);
    const real f = parts.digits - 1;
    return mad(f, LOG2E_HIGH, f * mad(quick_log2_tail(f), f, LOG2E_LOW)) + parts.twos;
}

__device__ real quick_log10(real x) {
    const Split parts = split(x);
    const real f = parts.digits - 1, tail = f * mad(quick_log10_tail(f), f, LOG10E_LOW);
    return mad(parts.twos, LOWER_LOG10_2_HIGH, mad(parts.twos, LOWER_LOG10_2_LOW, mad(f, LOG10E_HIGH, tail)));
}
#else
// The series starts with 2 s, which is f - s f. So the error of s shows only in a small term.
__device__ real log_of_fraction(real f, real twos, real low) {
    const real s = f * near_reciprocal(f + 2), z = s * s;
    return mad(twos, LOWER_LN2_HIGH, f + mad(s, mad(z, quick_atanh_tail(z), -f), low));
}

__device__ real log_and_extra(real f, real twos, real extra) {
    return log_of_fraction(f, twos, mad(twos, LOWER_LN2_LOW, extra));
}

__device__ real quick_log(real x) {
    const Split parts = split(x);
    return log_of_fraction(parts.digits - 1, parts.twos, parts.twos * LOWER_LN2_LOW);
}

__device__ real quick_log2(real x) {
    const Split parts = split(x);
    return either(isfinite(parts.twos), binary_log(parts, false).high, parts.twos);
}

__device__ real quick_log10(real x) {
    const Split parts = split(x);
    const Pair bits = binary_log(parts, false);
    const real low = mad(bits.low, LOWER_LOG10_2_HIGH, bits.high * LOWER_LOG10_2_LOW);
    return either(isfinite(parts.twos), mad(bits.high, LOWER_LOG10_2_HIGH, low), parts.twos);
}
#endif

// As log1p, but for the sign of zero. What the sum 1 + x loses is made up for to first order.
__device__ real log_after_one(real x) {
    const real sum = 1 + x;
    const Split parts = split_unless_subnormal(sum);
    const bool loses = parts.twos != 0 && is_below(parts.twos, DIGITS);
    const real extra = either(loses, (x - (sum - 1)) * near_reciprocal(sum), 0);
    const real f = ESTIMATES_FLOATS ? __kc_fmin(parts.digits - 1, (real)1) : parts.digits - 1; // finite
    return log_and_extra(parts.twos == 0 ? x : f, parts.twos, extra);
}

__device__ real quick_log1p(real x) { return either(x == 0, x, log_after_one(x)); }

// Beside a huge x the 1 under the root is lost, and the logarithm is that of 2 x.
__device__ real quick_asinh(real x) {
    const real size = magnitude(x), square = mad(x, x, 1), root = near_root(square, square);
    const bool is_huge = size > WHOLE;
    const real angle = log_after_one(either(is_huge, size, mad(size * near_reciprocal(root + 1), size, size)));
    return flipped_by(is_huge ? angle + LN2 : angle, top_word(x));
}

__device__ real quick_acosh(real x) {
    const real excess = x - 1, square = mad(x, x, -1), root = near_root(square, square + SMALLEST_NORMAL);
    const bool is_huge = x > WHOLE;
    const real angle = log_after_one(either(is_huge, excess, excess + root));
    return x < 1 ? not_a_number() : is_huge ? angle + LN2 : angle;
}

__device__ real quick_atanh(real x) {
    const real size = magnitude(x), ratio = 2 * mad(size * near_reciprocal(1 - size), size, size);
    const real beyond = size == 1 ? infinity() : not_a_number();
    return flipped_by(0.5f * log_after_one(either(size < 1, ratio, beyond)), top_word(x));
}

__device__ real unusual_pow(real x, real y, Power power) {
    const bool is_whole = trunc(y) == y, is_in_reach = is_below(power.product, BIAS + DIGITS + 2);
    real size = either(is_in_reach, scaled(1 + power.excess, power.twos),
                            (magnitude(x) > 1) == (y > 0) ? infinity() : 0);
    size = magnitude(x) == 1 ? 1 : size;
    size = isnan(x) || isnan(y) || (x < 0 && !is_whole && isfinite(x)) ? not_a_number() : size;
    return y == 0 || x == 1 ? 1 : negated_if(signbit(x) && is_whole && magnitude(y) >= 1 && is_odd(y), size);
}

__device__ real general_pow(real x, real y) {
    const Power power = two_to_the(binary_log(split(magnitude(x)), DIGITS > 24), y);
    real result = shifted(1 + power.excess, power.twos);
    if (!is_below(power.product, BIAS - 3) || signbit(x))
        result = unusual_pow(x, y, power);
    return result;
}

const int POWER_BITS = 5; // of the largest constant exponent that is done by multiplying

// A product of pairs, with its rounded value.
struct Product {
    Pair parts;
    real value;
};

__device__ Product product_of(Pair a, Pair b) {
    const real high = a.high * b.high, cross = mad(a.low, b.high, a.high * b.low);
    Product result = {pair(high, mad(a.high, b.high, -high) + cross), mad(a.high, b.high, cross)};
    return result;
}

// By squaring, on pairs. Where the low parts are lost to an overflow, the high ones are right.
__device__ real whole_power(real x, int n) {
    const real inverse = __kc_fdiv((real)1, x);
    Pair base = n < 0 ? pair(inverse, mad(-inverse, x, 1) * inverse) : pair(x, 0);
    // Where a device may flush the low parts of a small power, it is made larger for the time being.
    const int count = n < 0 ? -n : n, twos = CAN_ROUND_EXACTLY || DIGITS > 24 ? 0 : DIGITS / count + 1;
    const bool is_small = twos && magnitude(base.high) < 1;
    base = is_small ? times_power(base, power_of_two(twos)) : base;
    Product power = {base, base.high};
#pragma unroll
    for (int bit = POWER_BITS - 2; bit >= 0; bit--) {
        const int leading = count >> bit;
        if (leading > 1)
            power = product_of(power.parts, power.parts);
        if (leading > 1 && leading & 1)
            power = product_of(power.parts, base);
    }
    const real result = isnan(power.value) ? power.parts.high : copysign(power.value, power.parts.high);
    return is_small ? result * power_of_two(-twos * count) : result;
}

__device__ real pow_of_constant(real x, real y) {
    const real square = x * x;
    if (y == 0 || y == 1 || y == 2 || y == 3 || y == 4)
        return y == 0 ? 1 : y == 1 ? x : y == 2 ? square : y == 3 ? square * x : square * square;
    if (trunc(y) == y)
        return whole_power(x, (int)y);
    const real root = x == -infinity() ? infinity() : magnitude(__kc_sqrt(x));
    return y == 0.5f ? root : y == 1.5f ? root * magnitude(x) : __kc_fdiv((real)1, root);
}

__device__ real quick_pow(real x, real y) {
    if (__kc_is_constant(y) && (magnitude(y) == 0.5f || y == 1.5f || (trunc(y) == y && magnitude(y) < 1 << POWER_BITS)))
        return pow_of_constant(x, y);
    return __kc_is_constant(x) && x == 2 ? quick_exp2(y) : general_pow(x, y);
}
