// The circular functions and their inverses.

// quarters * pi / 2 + rest, the rest being within about pi / 4 of 0.
struct Angle {
    Pair rest;
    int quarters;
};

// Multiplies the digits of x, as an integer, by just those words of 2 / pi that bear on the fraction and on the last
// bits before it (Payne and Hanek's method). Taking each word of the product as signed rounds to the nearest quarter
// turn, and lets the words be summed with no cancellation.
__device__ Angle reduce_large(real x) {
    const Bits leading_one = (Bits)1 << (DIGITS - 1), digits = (bits_of(x) & (leading_one - 1)) | leading_one;
    const unsigned low_digits = (unsigned)digits, high_digits = (unsigned)(digits >> 16 >> 16);
    const int exponent = (int)((top_word(x) & ~SIGN) >> TOP_DIGITS) - BIAS - (DIGITS - 1);
    unsigned low_carry = 0, high_carry = 0, previous = 0, word;
    Pair fraction = pair(0, 0);
#pragma unroll 1
    for (int place = FRACTION_WORDS;; place--) {
        const int index = (exponent + 64 >> 5) + place;
        const unsigned factor = __funnelshift_l(TWO_OVER_PI_BITS[index], TWO_OVER_PI_BITS[index - 1], exponent);
        const unsigned long long low = (unsigned long long)low_digits * factor + low_carry;
        const unsigned long long sum = (unsigned long long)high_digits * previous + high_carry + (unsigned)low;
        word = (unsigned)sum;
        if (!place)
            break;
        low_carry = (unsigned)(low >> 32);
        high_carry = (unsigned)(sum >> 32) + (word >> 31);
        previous = factor;
        const Pair term = ordered_sum((real)(int)(word & ~0xffu), (real)(int)(word & 0xffu));
        fraction = times_power(add(fraction, term), 0x1p-32f);
    }
    const Pair rest = multiply(times_power(fraction, copysign(1, x)), pair(HALF_PI_HIGH, HALF_PI_LOW));
    Angle result = {ordered_sum(rest.high, rest.low), (int)(signbit(x) ? -word : word)};
    return result;
}

__device__ Angle reduce(real x, bool needs_low) {
    if (magnitude(x) >= QUICK_ANGLE_REACH && isfinite(x))
        return reduce_large(x);
    const Nearest turns = nearest_to_product(x, TWO_OVER_PI);
    const real rough = residual(x, turns.value, HALF_PI_HIGH);
    Angle result = {pair(mad(turns.value, -HALF_PI_LOWEST, residual(rough, turns.value, HALF_PI_LOW)), 0),
                    turns.integer};
    if (needs_low || !CAN_ROUND_EXACTLY) {
        const Pair middle = exact_product(turns.value, -HALF_PI_LOW), sum = exact_sum(rough, middle.high);
        result.rest = ordered_sum(sum.high, mad(turns.value, -HALF_PI_LOWEST, sum.low + middle.low));
    }
    return result;
}

// The sine of an angle and further quarter turns.
__device__ real plain_sine(Angle angle, int quarters) {
    const real x = angle.rest.high, square = x * x;
    const real sine = mad(sin_tail(square) * square, x, x), cosine = mad(cos_tail(square), square, 1);
    quarters += angle.quarters;
    return negated_if(quarters & 2, quarters & 1 ? cosine : sine);
}

__device__ Pair careful_sine(Angle angle, int quarters) {
    const real x = angle.rest.high, low = angle.rest.low;
    const Pair square = exact_product(x, x);
    const real z = square.high;
    const Pair sine = ordered_sum(x, mad(sin_tail(z) * z, x, mad(-0.5f * z, low, low)));
    const Pair fall = exact_product(cos_tail(z), z), lead = ordered_sum(1, fall.high);
    const Pair cosine = ordered_sum(lead.high, mad(-x, low, mad(-0.5f, square.low, lead.low + fall.low)));
    quarters += angle.quarters;
    const Pair chosen = quarters & 1 ? cosine : sine;
    return quarters & 2 ? negated(chosen) : chosen;
}

__device__ real sin(real x) { return x == 0 ? x : plain_sine(reduce(x, false), 0); }
__device__ real cos(real x) { return plain_sine(reduce(x, false), 1); }

__device__ void sincos(real x, real *sine, real *cosine) {
    const Angle angle = reduce(x, false);
    *sine = x == 0 ? x : plain_sine(angle, 0);
    *cosine = plain_sine(angle, 1);
}

__device__ real tan(real x) {
    const Angle angle = reduce(x, true);
    return magnitude(x) < TINY ? x : value_of(divide(careful_sine(angle, 0), careful_sine(angle, 1)));
}

// The angle pi * x.
__device__ Angle half_turns(real x) {
    const real within_turn = mad(-2, rint(0.5f * x), x);
    const Nearest turns = nearest_to_product(within_turn, 2);
    Angle result = {multiply(pair(PI_HIGH, PI_LOW), mad(-0.5f, turns.value, within_turn)), turns.integer};
    return result;
}

__device__ real sinpi(real x) {
    const real sine = careful_sine(half_turns(x), 0).high;
    return may_flush(x) ? PI_HIGH * x : sine == 0 ? copysign(0, x) : sine;
}

__device__ real cospi(real x) {
    const real cosine = careful_sine(half_turns(x), 1).high;
    return copysign(cosine, cosine == 0 ? 1 : cosine);
}

__device__ void sincospi(real x, real *sine, real *cosine) {
    *sine = sinpi(x);
    *cosine = cospi(x);
}

// quarters * pi / 2 + lead + tail, for 0 to 2 quarters.
__device__ real after_quarters(real quarters, real lead, real tail) {
    const Pair sum = ordered_sum(quarters * HALF_PI_HIGH, lead);
    return sum.high + (mad(quarters, HALF_PI_LOW, sum.low) + tail);
}

// quarters * pi / 2 + sign * asin(size). Above a half, asin(size) is pi / 2 - 2 asin(sqrt((1 - size) / 2)).
__device__ real arcsine_after(real quarters, real sign, real size) {
    const bool is_near_one = size > 0.5f;
    const real square = is_near_one ? mad(-0.5f, size, 0.5f) : size * size;
    const real lead = is_near_one ? -2 * sign * root(square) : sign * size;
    const real angle =
        after_quarters(is_near_one ? quarters + sign : quarters, lead, asin_tail(square) * square * lead);
    return size > 1 ? not_a_number() : angle;
}

__device__ real asin(real x) { return copysign(arcsine_after(0, 1, magnitude(x)), x); }
__device__ real acos(real x) { return arcsine_after(1, copysign(1, -x), magnitude(x)); }

// The slope is at most 1 in size.
__device__ real arctangent_after(real quarters, real slope) {
    const real square = slope * slope;
    return after_quarters(quarters, slope, atan_tail(square) * square * slope);
}

__device__ real atan(real x) {
    const real size = magnitude(x);
    return copysign(arctangent_after(size > 1 ? 1 : 0, size > 1 ? loose_quotient(-1, size) : size), x);
}

__device__ real atan2(real y, real x) {
    const bool is_steep = magnitude(y) > magnitude(x);
    const real rise = magnitude(is_steep ? x : y), run = magnitude(is_steep ? y : x);
    const real slope = rise == 0 ? 0 : rise == run ? 1 : quotient(rise, run);
    const real angle = arctangent_after(is_steep ? 1 : signbit(x) ? 2 : 0, negated_if(is_steep != signbit(x), slope));
    return isnan(x) || isnan(y) ? not_a_number() : copysign(angle, y);
}
