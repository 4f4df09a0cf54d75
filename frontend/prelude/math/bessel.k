// Bessel functions of the first kind and modified ones, of order 0 and 1. Those of order 1 are odd.

// x^2 - zero^2, with all its digits however near x is to the zero.
__device__ Pair zero_factor(real x, real high, real low) { return multiply(add(exact_sum(x, -high), -low), add(pair(high, low), x)); }

#define ZERO_FACTOR(name) zero_factor(size, name##_HIGH, name##_LOW)
#define ZERO_FACTORS(name) value_of(multiply(multiply(ZERO_FACTOR(name##1), ZERO_FACTOR(name##2)), ZERO_FACTOR(name##3)))

// Hankel's form, with the phase x - pi / 4 or x - 3 pi / 4 taken apart so that only x itself is reduced.
__device__ real bessel_wave(real size, int order, real p, real q) {
    const Angle angle = reduce(size, false);
    const real sine = quick_sine(angle, -order), cosine = quick_sine(angle, 1 - order);
    return isinf(size) ? 0 : mad(p, cosine + sine, q * (cosine - sine)) * RSQRT_PI / root(size);
}

__device__ real j0(real x) {
    const real size = magnitude(x), r = 1 / size;
    if (size < 8)
        return size < TINY ? 1 : ZERO_FACTORS(J0_ZERO) * j0_near(mad(-x, x, 64));
    return bessel_wave(size, 0, j0_cosine(r * r), r * j0_sine(r * r));
}

__device__ real j1(real x) {
    const real size = magnitude(x), r = 1 / size;
    if (size < 8)
        return x * (size < TINY ? 0.5f : ZERO_FACTORS(J1_ZERO) * j1_near(mad(-x, x, 64)));
    return negated_if(signbit(x), bessel_wave(size, 1, j1_cosine(r * r), r * j1_sine(r * r)));
}

#undef ZERO_FACTOR
#undef ZERO_FACTORS

// factor * exp(size) / sqrt(size), which overflows later than exp does.
__device__ real bessel_growth(real size, real factor) {
    const Exponential e = exponential(pair(size, 0));
    return scaled(value_of(multiply(digits_of(e), quotient(factor, root(limited(size, EXP_REACH))))), e.exponent);
}

__device__ real cyl_bessel_i0(real x) {
    const real size = magnitude(x);
    return size < 6 ? i0_near(x * x) : bessel_growth(size, i0_far(12 / size - 1));
}

__device__ real cyl_bessel_i1(real x) {
    const real size = magnitude(x);
    return size < 6 ? x * i1_near(x * x) : copysign(bessel_growth(size, i1_far(12 / size - 1)), x);
}
