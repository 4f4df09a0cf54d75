// Arithmetic that rounds down, up or toward zero. It rounds to nearest, finds the sign of the error, and takes a step
// if that went the wrong way.

// `direction` is -1 for down, 1 for up and 0 for toward zero. `error` has the sign of the exact result less `nearest`.
__device__ real redirected(real nearest, real error, int direction) {
    const bool is_upward = direction ? direction > 0 : signbit(nearest);
    return (is_upward ? error > 0 : error < 0) ? stepped(nearest, is_upward) : nearest;
}

// A number with the sign of a * b + c - result, where the result is within a few ulps and nothing is a NaN.
__device__ real error_of(real a, real b, real c, real result) {
    if (!isfinite(a) || !isfinite(b) || !isfinite(c))
        return 0;
    if (a == 0 || b == 0 || isinf(result))
        return c - result;
    const Scaled left = normalized(a), right = normalized(b), addend = normalized(c);
    const int exponent = left.exponent + right.exponent, reach = 2 * DIGITS + 4;
    const real sign = copysign(1, a) * copysign(1, b);
    if (c != 0 && addend.exponent - exponent > reach)
        return c == result ? sign : c - result;

    // With the product near 1, nothing overflows or vanishes. Exact sums leave terms that do not overlap, so the last
    // one that is not zero decides.
    const Pair product = exact_product(sign * left.value, right.value);
    real terms[] = {product.low, product.high, -ldexp(result, -exponent),
                    c == 0 ? 0 : copysign(addend.value * power_of_two(limited(addend.exponent - exponent, reach)), c)};
    for (int last = 2; last < 4; last++)
        for (int i = 0; i < last; i++) {
            const Pair sum = exact_sum(terms[last], terms[i]);
            terms[last] = sum.high;
            terms[i] = sum.low;
        }
    return terms[3] != 0 ? terms[3] : terms[2] != 0 ? terms[2] : terms[1] != 0 ? terms[1] : terms[0];
}

// Rounding down, terms that cancel give -0.
__device__ real directed_add(real a, real b, int direction) {
    const real sum = direction < 0 ? -(-a - b) : a + b;
    const Pair exact = magnitude(a) < magnitude(b) ? ordered_sum(b, a) : ordered_sum(a, b);
    return isfinite(a) && isfinite(b) ? redirected(sum, exact.low, direction) : sum;
}

__device__ real directed_fma(real a, real b, real c, int direction) {
    const real nearest = direction < 0 ? copysign(mad(a, b, c), -mad(-a, b, -c)) : mad(a, b, c);
    return redirected(nearest, error_of(a, b, c, nearest), direction);
}

__device__ real directed_multiply(real a, real b, int direction) {
    return redirected(a * b, error_of(a, b, 0, a * b), direction);
}

__device__ real directed_divide(real a, real b, int direction) {
    const real nearest = quotient(a, b);
    if (!is_ordinary(a) || !is_ordinary(b))
        return nearest;
    return redirected(nearest, isinf(nearest) ? -nearest : negated_if(b > 0, error_of(nearest, b, 0, a)), direction);
}

__device__ real directed_root(real x, int direction) {
    const real nearest = root(x);
    return redirected(nearest, -error_of(nearest, nearest, 0, x), direction);
}

// An integer of up to 64 bits. Only the digits that fit are converted, so that the conversion itself is exact.
__device__ real directed_from_integer(unsigned long long size, bool is_negative, int direction) {
    const int excess = 64 - __clzll(size) - DIGITS, dropped = excess > 0 ? excess : 0;
    const unsigned long long kept = size >> dropped << dropped;
    const bool grows = kept != size && direction == (is_negative ? -1 : 1);
    return negated_if(is_negative, from_bits(bits_of((real)kept) + grows));
}
