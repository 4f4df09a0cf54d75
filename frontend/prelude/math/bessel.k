// Bessel functions. Orders 0 and 1 come from polynomials, and the higher ones from those by recurrence.

// x - zero, with all its digits however near the two are, and the same for their squares.
#define DISTANCE(x, zero) add(exact_sum(x, -zero##_HIGH), -zero##_LOW)
#define SQUARE_DISTANCE(x, zero) multiply(DISTANCE(x, zero), add(pair(zero##_HIGH, zero##_LOW), x))
#define PRODUCT(FACTOR, x, zeros)                                                                                      \
    value_of(multiply(multiply(FACTOR(x, zeros##1), FACTOR(x, zeros##2)), FACTOR(x, zeros##3)))

// Hankel's form, with the phase x - pi / 4 or x - 3 pi / 4 taken apart so that only x itself is reduced.
__device__ real bessel_wave(real size, int order, real p, real q) {
    const Angle angle = reduce(size, false);
    const real sine = plain_sine(angle, -order), cosine = plain_sine(angle, 1 - order);
    return isinf(size) ? 0 : loose_quotient(mad(p, cosine + sine, q * (cosine - sine)) * RSQRT_PI, root(size));
}

__device__ real j0(real x) {
    const real size = magnitude(x), r = loose_quotient(1, size);
    if (size < 8)
        return size < TINY ? 1 : PRODUCT(SQUARE_DISTANCE, size, J0_ZERO) * j0_near(mad(-x, x, 64));
    return bessel_wave(size, 0, j0_cosine(r * r), r * j0_sine(r * r));
}

__device__ real j1(real x) {
    const real size = magnitude(x), r = loose_quotient(1, size);
    if (size < 8)
        return x * (size < TINY ? 0.5f : PRODUCT(SQUARE_DISTANCE, size, J1_ZERO) * j1_near(mad(-x, x, 64)));
    return negated_if(signbit(x), bessel_wave(size, 1, j1_cosine(r * r), r * j1_sine(r * r)));
}

// What y0 and y1 take their polynomials of, between 1/2 and 8.
__device__ real neumann_variable(real x) {
    const real centre = x < 2 ? 1 : 5;
    return value_of(divide(pair(x - centre, 0), exact_sum(x, centre)));
}

// A quarter turn back, the wave of j is that of y.
__device__ real y0(real x) {
    const real r = loose_quotient(1, x), q = neumann_variable(x);
    if (!(x >= 0.5f))
        return TWO_OVER_PI * log(x) * j0(x) + y0_small(x * x);
    if (x < 8)
        return PRODUCT(DISTANCE, x, Y0_ZERO) * (x < 2 ? y0_near(q) : y0_middle(q));
    return bessel_wave(x, 1, j0_cosine(r * r), r * j0_sine(r * r));
}

__device__ real y1(real x) {
    const real r = loose_quotient(1, x), q = neumann_variable(x);
    if (x == 0)
        return -infinity();
    if (!(x >= 0.5f))
        return mad(TWO_OVER_PI * log(x), j1(x), x * y1_small(x * x)) - quotient(TWO_OVER_PI, x);
    if (x < 8)
        return PRODUCT(DISTANCE, x, Y1_ZERO) * (x < 2 ? y1_near(q) : y1_middle(q));
    return bessel_wave(x, 2, j1_cosine(r * r), r * j1_sine(r * r));
}

// Upward from orders 0 and 1, which is stable for y, and for j while the order is below x.
__device__ real raised_order(int order, real x, real lower, real higher) {
    for (int k = 1; k < order && isfinite(higher); k++) {
        const real next = mad(quotient(2 * (real)k, x), higher, -lower);
        lower = higher;
        higher = next;
    }
    return order < 0 ? not_a_number() : order ? higher : lower;
}

__device__ real yn(int order, real x) { return raised_order(order, x, y0(x), y1(x)); }

// Where j falls with the order, the ratios of neighbours come from a continued fraction that starts far enough above.
__device__ real jn(int order, real x) {
    const real first = j0(x), second = j1(x);
    if (order < 2 || !(magnitude(x) < (real)order))
        return raised_order(order, x, first, second);
    const bool rests_on_second = magnitude(second) > magnitude(first);
    real ratio = 0, product = 1;
    for (unsigned k = order + 8u + (unsigned)loose_root(DIGITS * (real)order); k > rests_on_second; k--) {
        const real divisor = mad(-x, ratio, 2 * (real)k);
        ratio = loose_quotient(x, divisor == 0 ? 1 / WHOLE : divisor);
        product *= k <= (unsigned)order ? ratio : 1;
    }
    return product * (rests_on_second ? second : first);
}

// factor * exp(size) / sqrt(size), which overflows later than exp does.
__device__ real bessel_growth(real size, real factor) {
    const Exponential e = exponential(pair(size, 0));
    return scaled(value_of(multiply(digits_of(e), quotient(factor, root(limited(size, EXP_REACH))))), e.exponent);
}

__device__ real cyl_bessel_i0(real x) {
    const real size = magnitude(x);
    return size < 6 ? i0_near(x * x) : bessel_growth(size, i0_far(loose_quotient(12, size) - 1));
}

__device__ real cyl_bessel_i1(real x) {
    const real size = magnitude(x);
    return size < 6 ? x * i1_near(x * x) : copysign(bessel_growth(size, i1_far(loose_quotient(12, size) - 1)), x);
}
