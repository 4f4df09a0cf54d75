// The circular functions and their inverses.

// quarters * pi / 2 + rest.
struct Turn {
    real rest;
    unsigned quarters;
};

#if IS_SINGLE
// As reduce_large, for a float: its digits times 96 bits of 2 / pi give the quarter turns as a 64-bit fixed-point
// number, and no float is so near a multiple of pi / 2 as to need more.
__device__ Turn far_turn(real x) {
    const unsigned digits = (bits_of(x) & 0x7fffff) | 0x800000, place = (bits_of(x) << 1 >> 24) - BIAS + 7;
    const unsigned *words = TWO_OVER_PI_BITS + 1 + (place >> 5);
    unsigned long long turns = __umulhi(digits, __funnelshift_l(words[3], words[2], place));
    turns += (unsigned long long)digits * __funnelshift_l(words[2], words[1], place);
    turns += (unsigned long long)(digits * __funnelshift_l(words[1], words[0], place)) << 32;
    turns = signbit(x) ? -turns : turns;
    Turn result = {(real)__mul64hi(turns << 2, FIXED_HALF_PI) * 0x1p-62f, (unsigned)(turns >> 32) + (1u << 29) >> 30};
    return result;
}
#else
// A double takes 192 bits, and needs the first four words of the product. They go into a pair.
__device__ Turn far_turn(real x) {
    const unsigned low_digits = (unsigned)bits_of(x), high_digits = (top_word(x) & 0xfffff) | 0x100000;
    const unsigned place = (top_word(x) << 1 >> 21) - BIAS + 42;
    unsigned first = 0, second = 0, third = 0, fourth = 0;
    unsigned long long carry = 0;
#pragma unroll 1
    for (int i = 5; i >= 0; i--) {
        const unsigned *words = TWO_OVER_PI_BITS + ((place >> 5) + i);
        const unsigned factor = __funnelshift_l(words[0], words[-1], place);
        const unsigned long long low = (unsigned long long)low_digits * factor + (unsigned)carry;
        carry = (unsigned long long)high_digits * factor + (low >> 32) + (carry >> 32);
        fourth = third, third = second, second = first, first = (unsigned)low;
    }
    const real lead = (int)(first << 2) * 0x1p-32, high = mad(second, 0x1p-62, lead);
    const real low = mad(mad(fourth, 0x1p-32, third), 0x1p-94, mad(second, 0x1p-62, lead - high));
    const real rest = mad(high, HALF_PI_HIGH, mad(low, HALF_PI_HIGH, high * HALF_PI_LOW));
    const unsigned quarters = first + (1u << 29) >> 30;
    Turn result = {flipped_by(rest, top_word(x)), signbit(x) ? -quarters : quarters};
    return result;
}
#endif

// The integer's last 22 bits, which are there before its offset is taken away.
__device__ unsigned last_bits(Nearest nearest) { return nearest.integer + (unsigned)bits_of(WHOLE + WHOLE / 2); }

// The parts of pi are all positive, so -0 stays -0.
__device__ Turn turn_of(real x) {
    const Nearest turns = nearest_to_product(x, TWO_OVER_PI);
    const real rough = mad(turns.value, -LOWER_HALF_PI_LOW, mad(turns.value, -LOWER_HALF_PI_HIGH, x));
    Turn result = {mad(turns.value, -LOWER_HALF_PI_LOWEST, rough), last_bits(turns)};
    if (!is_below(x, QUICK_ANGLE_REACH)) {
        result = far_turn(x);
        result.rest = isfinite(x) ? result.rest : not_a_number();
    }
    return result;
}

__device__ real sine_after(unsigned quarters, real sine, real cosine) {
    return flipped_by(quarters & 1 ? cosine : sine, quarters << 30);
}

// Adding 0 to the cube keeps the sign of a sine that is zero.
__device__ real sine_of(Turn turn, unsigned more_quarters) {
    const real x = turn.rest, square = x * x;
    const real sine = mad(quick_sin_tail(square), mad(square, x, 0), x);
    return sine_after(turn.quarters + more_quarters, sine, mad(quick_cos_tail(square), square, 1));
}

__device__ real quick_sin(real x) { return sine_of(turn_of(x), 0); }
__device__ real quick_cos(real x) { return sine_of(turn_of(x), 1); }

__device__ void quick_sincos(real x, real *sine, real *cosine) {
    const Turn turn = turn_of(x);
    *sine = sine_of(turn, 0);
    *cosine = sine_of(turn, 1);
}

// The bound for doubles has no room for a second rounding of the tangent that is inverted.
__device__ real quick_tan(real x) {
    const Turn turn = turn_of(x);
    const real rest = turn.rest, square = rest * rest, tail = quick_tan_tail(square) * square;
    const real tangent = mad(tail, rest, rest);
    real inverse = near_reciprocal(-tangent);
    if (DIGITS > 24)
        inverse = mad(mad(mad(tail, rest, rest - tangent), inverse, mad(tangent, inverse, 1)), inverse, inverse);
    return turn.quarters & 1 ? inverse : tangent;
}

// The sine of pi * x and further quarter turns.
__device__ real sine_of_half_turns(real x, unsigned more_quarters) {
    const real within_turn = mad(-2, rint(0.5f * x), x);
    const Nearest turns = nearest_to_product(within_turn, 2);
    const real rest = mad(-0.5f, turns.value, within_turn), square = rest * rest;
    const real sine = mad(rest, PI_HIGH, rest * mad(sinpi_tail(square), square, PI_LOW));
    return sine_after(last_bits(turns) + more_quarters, sine, mad(cospi_tail(square), square, 1));
}

__device__ real quick_sinpi(real x) {
    const real sine = sine_of_half_turns(x, 0);
    return sine == 0 ? flipped_by(0, top_word(x)) : sine;
}

__device__ real quick_cospi(real x) { return sine_of_half_turns(x, 1) + 0; }

__device__ void quick_sincospi(real x, real *sine, real *cosine) {
    *sine = quick_sinpi(x);
    *cosine = quick_cospi(x);
}

// quarters * pi / 2 + angle, for 0 to 2 quarters. The product of the two constants is closer to pi / 2 than any real.
__device__ real plus_quarters(real quarters, real angle) { return mad(quarters * HALF_PI_LEFT, HALF_PI_RIGHT, angle); }

// asin(size) up to a half, and beyond that acos(size) / 2.
__device__ real folded_arcsine(real size, bool is_near_one) {
    const real gap = mad(-0.5f, size, 0.5f), square = is_near_one ? gap : size * size;
    real lead = either(is_near_one, near_root(gap, gap + SMALLEST_NORMAL), size);
    if (DIGITS > 24 && !CAN_ROUND_EXACTLY) // there a double's estimate ignores the sign
        lead = size > 1 ? not_a_number() : lead;
    return mad(quick_asin_tail(square) * square, lead, lead);
}

__device__ real quick_asin(real x) {
    const bool is_near_one = magnitude(x) > 0.5f;
    const real angle = folded_arcsine(magnitude(x), is_near_one);
    return flipped_by(is_near_one ? plus_quarters(1, -2 * angle) : angle, top_word(x));
}

__device__ real quick_acos(real x) {
    const bool is_near_one = magnitude(x) > 0.5f;
    const real angle = flipped_by(folded_arcsine(magnitude(x), is_near_one), top_word(x));
    const real half_or_whole = x > 0.5f ? angle : plus_quarters(1, is_near_one ? angle : -angle);
    return is_near_one ? 2 * half_or_whole : half_or_whole;
}

// The slope is at most 1 in size.
__device__ real arctangent(real slope) {
    const real square = slope * slope;
    return mad(quick_atan_tail(square) * square, slope, slope);
}

// A double's reciprocal would be a NaN for infinity.
__device__ real quick_atan(real x) {
    const real size = magnitude(x), inverse = near_reciprocal(DIGITS == 24 ? size : at_most(size, 0x1p100f));
    const real angle = arctangent(size > 1 ? inverse : size);
    return flipped_by(size > 1 ? plus_quarters(1, -angle) : angle, top_word(x));
}

__device__ real quick_atan2(real y, real x) {
    const bool is_steep = magnitude(y) > magnitude(x);
    const real rise = magnitude(is_steep ? x : y), run = magnitude(is_steep ? y : x);
    real slope = near_quotient(rise, run);
    if (!is_moderate(run))
        slope = rise != run ? __kc_fdiv(rise, run) : rise == 0 ? 0 : 1;
    const real lead = is_steep ? HALF_PI_LEFT : signbit(x) ? 2 * HALF_PI_LEFT : 0;
    const real angle = flipped_by(arctangent(slope), top_word(x));
    return flipped_by(mad(lead, HALF_PI_RIGHT, is_steep ? -angle : angle), top_word(y));
}
