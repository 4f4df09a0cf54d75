// The bounds are those of the appendix "Mathematical Functions" of the CUDA C++ Programming Guide.
#include "cases.h"

#include <math.h>

#define ONE(name) static int name(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
#define TWO(name) static int name(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
#define THREE(name) static int name(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t mode)
#define TEMPORARY(name) MPFR_DECL_INIT(name, 192)

static double number(mpfr_srcptr x) { return mpfr_nan_p(x) ? NAN : mpfr_get_d(x, MPFR_RNDN); }

ONE(reciprocal) { return mpfr_ui_div(r, 1, x, mode); }
ONE(exact_rsqrt) { return mpfr_sqrt(r, x, mode), reciprocal(r, r, mode); }
ONE(exact_rcbrt) { return mpfr_cbrt(r, x, mode), reciprocal(r, r, mode); }
TWO(exact_rhypot) { return mpfr_hypot(r, x, y, mode), reciprocal(r, r, mode); }
THREE(exact_norm3d) { return mpfr_hypot(r, x, y, mode), mpfr_hypot(r, r, z, mode); }
THREE(exact_rnorm3d) { return exact_norm3d(r, x, y, z, mode), reciprocal(r, r, mode); }
THREE(exact_norm4d) { return exact_norm3d(r, x, y, z, mode), mpfr_hypot(r, r, y, mode); }
THREE(exact_rnorm4d) { return exact_norm4d(r, x, y, z, mode), reciprocal(r, r, mode); }
ONE(exact_lgamma) { return mpfr_lgamma(r, &(int){0}, x, mode); }

// MPFR is slow to find that these vanish or overflow.
ONE(exact_erfc) { return mpfr_cmp_si(x, 30) > 0 ? mpfr_set_si(r, 0, mode) : mpfr_erfc(r, x, mode); }

ONE(exact_erfcx) {
    TEMPORARY(t);
    mpfr_sqr(t, x, mode);
    if (mpfr_cmp_si(x, 1000) <= 0)
        return mpfr_exp(t, t, mode), mpfr_erfc(r, x, mode), mpfr_mul(r, r, t, mode);
    // The asymptotic series, from its eighth term back.
    mpfr_set_si(r, 1, mode);
    for (int k = 7; k > 0; k--)
        mpfr_div(r, r, t, mode), mpfr_mul_d(r, r, 0.5 - k, mode), mpfr_add_si(r, r, 1, mode);
    return mpfr_const_pi(t, mode), mpfr_sqrt(t, t, mode), mpfr_mul(t, t, x, mode), mpfr_div(r, r, t, mode);
}

ONE(exact_normcdf) {
    mpfr_sqrt_ui(r, 2, mode), mpfr_div(r, x, r, mode), mpfr_neg(r, r, mode);
    return exact_erfc(r, r, mode), mpfr_div_si(r, r, 2, mode);
}

// Newton's method on erf(r) = value or erfc(r) = value, from the host's answer by bisection.
static int invert(mpfr_ptr r, mpfr_srcptr value, bool is_complement) {
    long double low = 0, high = 28;
    const long double wanted = mpfr_get_ld(value, MPFR_RNDN);
    for (int i = 0; i < 50; i++) {
        const long double middle = (low + high) / 2;
        *((is_complement ? erfcl(middle) > wanted : erfl(middle) < wanted) ? &low : &high) = middle;
    }
    mpfr_set_ld(r, low, MPFR_RNDN);
    TEMPORARY(step);
    for (int i = 0; i < 2; i++) {
        (is_complement ? mpfr_erfc : mpfr_erf)(step, r, MPFR_RNDN);
        mpfr_sub(step, step, value, MPFR_RNDN);
        TEMPORARY(factor);
        mpfr_sqr(factor, r, MPFR_RNDN), mpfr_exp(factor, factor, MPFR_RNDN), mpfr_mul(step, step, factor, MPFR_RNDN);
        mpfr_const_pi(factor, MPFR_RNDN), mpfr_sqrt(factor, factor, MPFR_RNDN), mpfr_mul(step, step, factor, MPFR_RNDN);
        mpfr_div_si(step, step, is_complement ? 2 : -2, MPFR_RNDN), mpfr_add(r, r, step, MPFR_RNDN);
    }
    return 0;
}

ONE(exact_erfinv) {
    if (!(fabs(number(x)) < 1))
        return mpfr_set_d(r, fabs(number(x)) == 1 ? number(x) * INFINITY : NAN, mode);
    TEMPORARY(size);
    mpfr_abs(size, x, mode);
    const bool is_complement = number(size) > 0.5;
    if (is_complement)
        mpfr_si_sub(size, 1, size, mode);
    return invert(r, size, is_complement), mpfr_copysign(r, r, x, mode);
}

ONE(exact_erfcinv) {
    TEMPORARY(t);
    mpfr_si_sub(t, 1, x, mode);
    if (number(x) > 0 && number(x) < 0.5)
        return invert(r, x, true);
    return number(x) < 0 ? mpfr_set_d(r, NAN, mode) : exact_erfinv(r, t, mode);
}

ONE(exact_normcdfinv) {
    TEMPORARY(t);
    mpfr_mul_si(t, x, 2, mode), exact_erfcinv(r, t, mode), mpfr_sqrt_ui(t, 2, mode);
    return mpfr_mul(r, r, t, mode), mpfr_zero_p(r) || mpfr_neg(r, r, mode);
}

// MPFR takes minutes over some large arguments. They are left out.
static int bessel(mpfr_ptr r, int order, mpfr_srcptr x, bool is_second_kind) {
    if (fabs(number(x)) > 1e4 && isfinite(number(x)))
        return mpfr_set_d(r, NAN, MPFR_RNDN);
    return (is_second_kind ? mpfr_yn : mpfr_jn)(r, order, x, MPFR_RNDN);
}
ONE(exact_j5) { return (void)mode, bessel(r, 5, x, false); }
ONE(exact_j128) { return (void)mode, bessel(r, 128, x, false); }
ONE(exact_y5) { return (void)mode, bessel(r, 5, x, true); }

// The power series, whose terms have one sign.
static int modified_bessel(mpfr_ptr r, mpfr_srcptr x, int order) {
    if (!(fabs(number(x)) < 800))
        return mpfr_set_d(r, (order ? number(x) : fabs(number(x))) * INFINITY, MPFR_RNDN);
    mpfr_set_si(r, 1, MPFR_RNDN);
    for (long k = 40 + (long)fabs(number(x)); k > 0; k--) {
        mpfr_mul(r, r, x, MPFR_RNDN), mpfr_mul(r, r, x, MPFR_RNDN);
        mpfr_div_si(r, r, 4 * k * (k + order), MPFR_RNDN), mpfr_add_si(r, r, 1, MPFR_RNDN);
    }
    return order ? mpfr_mul(r, r, x, MPFR_RNDN), mpfr_div_si(r, r, 2, MPFR_RNDN) : 0;
}
ONE(exact_i0) { return (void)mode, modified_bessel(r, x, 0); }
ONE(exact_i1) { return (void)mode, modified_bessel(r, x, 1); }

// What is exact in a long double comes from the host's library.
#define BY_HOST(name, expression)                                                                                      \
    TWO(name) {                                                                                                        \
        const long double a = number(x), b = number(y);                                                                \
        const int n = fabsl(b) < 1e9 ? (int)b : 0;                                                                     \
        (void)a, (void)n;                                                                                              \
        return mpfr_set_ld(r, expression, mode);                                                                       \
    }
static long double exponent_part(long double x) {
    int exponent;
    return frexpl(x, &exponent), isfinite(x) ? exponent : 0;
}
static long double quotient_bits(long double x, long double y) {
    int bits;
    return isnan(remquol(x, y, &bits)) ? 0 : bits % 8;
}
static long double clamped(long double x, long double low, long double high) {
    return isnan(x) ? 0 : fminl(fmaxl(x, low), high) + 0;
}
BY_HOST(exact_ldexp, ldexpl(a, n))
BY_HOST(exact_frexp, frexpl(a, &(int){0}))
BY_HOST(exact_frexp_exponent, exponent_part(a))
BY_HOST(exact_modf, modfl(a, &(long double){0}))
BY_HOST(exact_logb, logbl(a))
BY_HOST(exact_ilogb, ilogbl(a))
BY_HOST(exact_copysign, copysignl(a, b))
BY_HOST(exact_quotient_bits, quotient_bits(a, b))
BY_HOST(exact_nextafter, nextafter((double)a, (double)b))
BY_HOST(exact_nextafterf, nextafterf((float)a, (float)b))
BY_HOST(exact_class, !!isnan(a) + 2 * !!isinf(a) + 4 * !!isfinite(a) + 8 * !!signbit(a))
BY_HOST(exact_saturate, clamped(a, 0, 1))
BY_HOST(exact_int_rn, clamped(rintl(a), -0x1p31, 0x1p31 - 1))
BY_HOST(exact_int_rd, clamped(floorl(a), -0x1p31, 0x1p31 - 1))
BY_HOST(exact_uint_ru, clamped(ceill(a), 0, 0x1p32 - 1))
BY_HOST(exact_llround, clamped(roundl(a), -0x1p63, 0x1p63L - 1))
BY_HOST(exact_integer, (long double)n * 1234567891)
BY_HOST(exact_n, n)
TWO(narrowed_down) { return (void)y, mpfr_set_flt(r, mpfr_get_flt(x, MPFR_RNDD), mode); }
TWO(narrowed_inward) { return (void)y, mpfr_set_flt(r, mpfr_get_flt(x, MPFR_RNDZ), mode); }

#define POWER(name, exponent)                                                                                          \
    ONE(name) {                                                                                                        \
        TEMPORARY(y);                                                                                                  \
        return mpfr_set_d(y, exponent, mode), mpfr_pow(r, x, y, mode);                                                 \
    }
POWER(cube, 3)
POWER(fourth_power, 4)
POWER(high_power, 31)
POWER(inverse_square, -2)
POWER(inverse_power, -13)
POWER(half_power, 0.5)
POWER(inverse_half_power, -0.5)
POWER(three_halves_power, 1.5)
ONE(power_of_ten) { return mpfr_ui_pow(r, 10, x, mode); }
ONE(seventh) { return mpfr_div_si(r, x, -7, mode); }

#define SLACK(name, expression)                                                                                        \
    static double name(double x, double y, double exact, bool is_float) {                                              \
        return (void)x, (void)y, (void)exact, (void)is_float, (expression);                                            \
    }
#define ONLY_IF(condition, slack) ((condition) ? (slack) : INFINITY)
SLACK(no_nan, ONLY_IF(!isnan(x), 0))
SLACK(lgamma_zeros, x > (is_float ? -10.001 : -23.0001) && x < -2.2637 ? (is_float ? 0x1p-22 : 0x1p-51) : 0)
SLACK(far_bessel, fabs(x) < 8 ? 0 : is_float ? 2.2e-6 : 5e-12)
SLACK(normal_remainder, ONLY_IF(!(fabs(y) < (is_float ? 0x1p-100 : 0x1p-960)), 0))
SLACK(any_order, ONLY_IF(fabs(x) <= 1e4 || !isfinite(x), is_float ? 2.2e-6 : 5e-12))
SLACK(fifth_order, ONLY_IF(fabs(x) <= 1e4 || !isfinite(x), fabs(x) < 5 ? 0 : is_float ? 2.2e-6 : 5e-12))
SLACK(rough_exp, ONLY_IF(fabs(x) < 80, fabs(1.173 * x) * exact * 0x1p-23))
SLACK(rough_exp10, ONLY_IF(fabs(x) < 35, fabs(2.97 * x) * exact * 0x1p-23))
SLACK(rough_log, ONLY_IF(x > 0x1p-126 && isfinite(x), x >= 0.5 && x <= 2 ? exp2(-21.41) : 0))
SLACK(rough_sine, ONLY_IF(fabs(x) <= 3.1415, exp2(-21.19)))
SLACK(rough_divisor, ONLY_IF(fabs(y) >= 0x1p-126 && fabs(y) <= 0x1p126, 0))
SLACK(rough_power, ONLY_IF(x > 0.5 && x < 20 && fabs(y) < 8, exact * 0x1p-16))

#define DIRECTED(suffix, mode)                                                                                         \
    {"__$add_" suffix "(x, y)",                                                                                        \
     0,                                                                                                                \
     0,                                                                                                                \
     8,                                                                                                                \
     .of_two = mpfr_add,                                                                                               \
     .rounding = mode,                                                                                                 \
     .needs_exact_arithmetic = (mode) != MPFR_RNDN},                                                                   \
        {"__$mul_" suffix "(x, y)", 0, 0, 8, .of_two = mpfr_mul, .rounding = mode},                                    \
        {"__$div_" suffix "(x, y)", 0, 0, 8, .of_two = mpfr_div, .rounding = mode},                                    \
        {"__$sqrt_" suffix "(x)", 0, 0, 8, mpfr_sqrt, .rounding = mode}, {"__fma@_" suffix "(x, y, z)",                \
                                                                          0,                                           \
                                                                          0,                                           \
                                                                          8,                                           \
                                                                          .of_three = mpfr_fma,                        \
                                                                          .rounding = mode,                            \
                                                                          .needs_exact_arithmetic = true},             \
        {"__ll2float_" suffix "(n * 1234567891ll)", 0, UNTESTED, 1e9, .of_two = exact_integer, .rounding = mode},      \
        {"__ll2double_" suffix "(n * 1234567891ll)", UNTESTED, 0, 1e9, .of_two = exact_integer, .rounding = mode}, {   \
        "__int2float_" suffix "(n)", 0, UNTESTED, 1e9, .of_two = exact_n, .rounding = mode                             \
    }

const Case cases[] = {
    {"exp@(x)", 2, 1, 750, .of_one = mpfr_exp},
    {"exp2@(x)", 2, 1, 1100, .of_one = mpfr_exp2},
    {"exp10@(x)", 2, 1, 330, .of_one = mpfr_exp10},
    {"expm1@(x)", 1, 1, 750, .of_one = mpfr_expm1},
    {"log@(x)", 1, 1, 4, .of_one = mpfr_log},
    {"log2@(x)", 1, 1, 4, .of_one = mpfr_log2},
    {"log10@(x)", 2, 1, 4, .of_one = mpfr_log10},
    {"log1p@(x)", 1, 1, 4, .of_one = mpfr_log1p},
    {"pow@(x, y)", 4, 2, 2000, .of_two = mpfr_pow},
    {"pow@(x, 3)", 4, 2, 8, .of_one = cube},
    {"pow@(x, 4)", 4, 2, 8, .of_one = fourth_power},
    {"pow@(x, 31)", 4, 2, 20, .of_one = high_power},
    {"pow@(x, -1)", 4, 2, 8, .of_one = reciprocal},
    {"pow@(x, -2)", 4, 2, 8, .of_one = inverse_square},
    {"pow@(x, -13)", 4, 2, 2000, .of_one = inverse_power},
    {"pow@(x, 0.5)", 4, 2, 8, .of_one = half_power},
    {"pow@(x, -0.5)", 4, 2, 8, .of_one = inverse_half_power},
    {"pow@(x, 1.5)", 4, 2, 8, .of_one = three_halves_power},
    {"pow@(2, x)", 4, 2, 1100, .of_one = mpfr_exp2},
    {"pow@(10, x)", 4, 2, 330, .of_one = power_of_ten},
    {"sinh@(x)", 3, 2, 750, .of_one = mpfr_sinh},
    {"cosh@(x)", 2, 1, 750, .of_one = mpfr_cosh},
    {"tanh@(x)", 2, 1, 20, .of_one = mpfr_tanh},
    {"asinh@(x)", 3, 3, 20, .of_one = mpfr_asinh},
    {"acosh@(x)", 4, 3, 20, .of_one = mpfr_acosh},
    {"atanh@(x)", 3, 2, 1, .of_one = mpfr_atanh},
    {"sin@(x)", 2, 2, 2e5, .of_one = mpfr_sin},
    {"cos@(x)", 2, 2, 2e5, .of_one = mpfr_cos},
    {"tan@(x)", 4, 2, 2e5, .of_one = mpfr_tan},
    {"sinpi@(x)", 1, 2, 100, .of_one = mpfr_sinpi},
    {"cospi@(x)", 1, 2, 100, .of_one = mpfr_cospi},
    {"asin@(x)", 2, 2, 1, .of_one = mpfr_asin},
    {"acos@(x)", 2, 2, 1, .of_one = mpfr_acos},
    {"atan@(x)", 2, 2, 8, .of_one = mpfr_atan},
    {"atan2@(x, y)", 3, 2, 8, .of_two = mpfr_atan2},
    {"rsqrt@(x)", 2, 1, 8, .of_one = exact_rsqrt},
    {"cbrt@(x)", 1, 1, 8, .of_one = mpfr_cbrt},
    {"rcbrt@(x)", 1, 1, 8, .of_one = exact_rcbrt},
    {"hypot@(x, y)", 3, 2, 8, .of_two = mpfr_hypot},
    {"rhypot@(x, y)", 2, 1, 8, .of_two = exact_rhypot},
    {"norm3d@(x, y, z)", 3, 2, 8, .of_three = exact_norm3d},
    {"rnorm3d@(x, y, z)", 2, 1, 8, .of_three = exact_rnorm3d},
    {"norm4d@(x, y, z, y)", 3, 2, 8, .of_three = exact_norm4d},
    {"rnorm4d@(x, y, z, y)", 2, 1, 8, .of_three = exact_rnorm4d},
    {"erf@(x)", 2, 2, 7, .of_one = mpfr_erf},
    {"erfc@(x)", 4, 5, 28, .of_one = exact_erfc},
    {"erfcx@(x)", 4, 4, 28, .of_one = exact_erfcx},
    {"erfinv@(x)", 2, 5, 1, .of_one = exact_erfinv},
    {"erfcinv@(x)", 4, 6, 2, .of_one = exact_erfcinv},
    {"normcdf@(x)", 5, 5, 40, .of_one = exact_normcdf},
    {"normcdfinv@(x)", 5, 8, 1, .of_one = exact_normcdfinv},
    {"lgamma@(x)", 6, 4, 200, exact_lgamma, .slack = lgamma_zeros},
    {"tgamma@(x)", 5, 10, 200, .of_one = mpfr_gamma},
    {"j0@(x)", 9, 7, 12, mpfr_j0, .slack = far_bessel},
    {"j1@(x)", 9, 7, 12, mpfr_j1, .slack = far_bessel},
    {"y0@(x)", 9, 7, 12, mpfr_y0, .slack = far_bessel},
    {"y1@(x)", 9, 7, 12, mpfr_y1, .slack = far_bessel},
    {"jn@(128, x)", 0, 0, 300, exact_j128, .slack = any_order},
    {"jn@(5, x)", 15, 15, 12, exact_j5, .slack = fifth_order}, // CUDA bounds only ynf at this order
    {"yn@(5, x)", 15, 15, 12, exact_y5, .slack = fifth_order},
    {"cyl_bessel_i0@(x)", 6, 6, 750, .of_one = exact_i0},
    {"cyl_bessel_i1@(x)", 6, 6, 750, .of_one = exact_i1},

    {"(sincos@(x, &other, &x), other)", 2, 2, 2e5, .of_one = mpfr_sin},
    {"(sincos@(x, &x, &other), other)", 2, 2, 2e5, .of_one = mpfr_cos},
    {"(sincospi@(x, &x, &other), other)", 1, 2, 100, .of_one = mpfr_cospi},
    {"x / -7", 0, 0, 8, .of_one = seventh},
    {"fmod@(x, y)", 0, 0, 100, .of_two = mpfr_fmod},
    {"remainder@(x, y)", 0, 0, 100, .of_two = mpfr_remainder},
    {"isnan(remquo@(x, y, &count)) ? 0 : count % 8", 0, 0, 100, .of_two = exact_quotient_bits,
     .slack = normal_remainder},
    {"fdim@(x, y)", 0, 0, 8, .of_two = mpfr_dim},
    {"rint@(x)", 0, 0, 1e7, .of_one = mpfr_rint_roundeven},
    {"trunc@(x)", 0, 0, 1e7, .of_one = mpfr_rint_trunc},
    {"round@(x)", 0, 0, 1e7, .of_one = mpfr_rint_round},
    {"llround@(x)", 0, 0, 1e7, .of_two = exact_llround, .slack = no_nan},
    {"ldexp@(x, n)", 0, 0, 2200, .of_two = exact_ldexp},
    {"scalbln@(x, n)", 0, 0, 2200, .of_two = exact_ldexp},
    {"frexp@(x, &count)", 0, 0, 8, .of_two = exact_frexp},
    {"(frexp@(x, &count), count)", 0, 0, 8, .of_two = exact_frexp_exponent},
    {"modf@(x, &other)", 0, 0, 100, .of_two = exact_modf},
    {"logb@(x)", 0, 0, 8, .of_two = exact_logb},
    {"ilogb@(x)", 0, 0, 8, .of_two = exact_ilogb},
    {"copysign@(x, y)", 0, 0, 8, .of_two = exact_copysign},
    {"nextafterf(x, y)", 0, UNTESTED, 8, .of_two = exact_nextafterf},
    {"nextafter(x, y)", UNTESTED, 0, 8, .of_two = exact_nextafter},
    {"isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x)", 0, 0, 8, .of_two = exact_class},

    DIRECTED("rn", MPFR_RNDN),
    DIRECTED("rd", MPFR_RNDD),
    DIRECTED("ru", MPFR_RNDU),
    DIRECTED("rz", MPFR_RNDZ),
    {"__double2float_rd(x)", UNTESTED, 0, 8, .of_two = narrowed_down, .needs_exact_arithmetic = true},
    {"__double2float_rz(x)", UNTESTED, 0, 8, .of_two = narrowed_inward, .needs_exact_arithmetic = true},
    {"__float2int_rn(x)", 0, UNTESTED, 1e7, .of_two = exact_int_rn, .slack = no_nan},
    {"__float2uint_ru(x)", 0, UNTESTED, 1e7, .of_two = exact_uint_ru, .slack = no_nan},
    {"__double2int_rd(x)", UNTESTED, 0, 1e7, .of_two = exact_int_rd, .slack = no_nan},
    {"__hiloint2double(__double2hiint(x), __double2loint(x))", UNTESTED, 0, 8, .of_one = mpfr_set},
    {"__saturatef(x)", 0, UNTESTED, 2, .of_two = exact_saturate},
    {"__frsqrt_rn(x)", 0, UNTESTED, 8, exact_rsqrt, .needs_exact_arithmetic = true},

    // Vulkan promises less of its approximations than CUDA does.
    {"__expf(x)", 2, UNTESTED, 80, mpfr_exp, .needs_exact_arithmetic = true, .slack = rough_exp},
    {"__exp10f(x)", 2, UNTESTED, 35, mpfr_exp10, .needs_exact_arithmetic = true, .slack = rough_exp10},
    {"__logf(x)", 3, UNTESTED, 8, mpfr_log, .slack = rough_log},
    {"__log2f(x)", 3, UNTESTED, 8, mpfr_log2, .slack = rough_log},
    {"__log10f(x)", 3, UNTESTED, 8, mpfr_log10, .slack = rough_log},
    {"__sinf(x)", 0, UNTESTED, 4, mpfr_sin, .needs_exact_arithmetic = true, .slack = rough_sine},
    {"__cosf(x)", 0, UNTESTED, 4, mpfr_cos, .needs_exact_arithmetic = true, .slack = rough_sine},
    {"__powf(x, y)", 0, UNTESTED, 8, .of_two = mpfr_pow, .slack = rough_power},
    {"__fdividef(x, y)", 2, UNTESTED, 8, .of_two = mpfr_div, .slack = rough_divisor},
};

const size_t case_count = sizeof cases / sizeof cases[0];
