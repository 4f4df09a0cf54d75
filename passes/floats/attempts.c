// Division, square root and conversions in a few instructions, on hardware whose fma rounds once and to nearest.
//
// An estimate of the result leaves a remainder, which an fma gives with one rounding. The exact result is the estimate
// plus the remainder times a slope, and the slope too is only estimated. So the last step is made twice, with a slope
// that is surely too small and one that is surely too large. If both round to the same number, so does the exact
// result.
//
//     q = x * r; rest = fma(-y, q, x)       where r is about 1 / y
//     fma(rest, r * (1 - margin), q) == fma(rest, r * (1 + margin), q)
//
// They differ for a few operands in a million, and whenever a NaN has arisen. Tests of size keep out subnormal numbers,
// which the device may flush. Nothing here is simplified afterwards, and all is in the form of ir/cells.h.
#include <math.h>

#include "ir/evaluate.h"
#include "passes/floats/float_parts.h"
#include "passes/floats/recipes.h"

// Powers of two. The hardware's estimates may be 2^-20 off, and one step of Newton's takes that to below 2^-36.
enum { FLOAT_MARGIN = -18, DOUBLE_MARGIN = -35 };

// From here up, a remainder that is flushed is too small to change the rounding.
enum { LEAST_FLOAT = -100, LEAST_FLOAT_QUOTIENT = -125 };

// Doubles have range to spare: an operand's exponent is no further than this from 0.
enum { DIVISION_REACH = 500, ROOT_REACH = 900 };

enum { TOP_FRACTION = 20, FLOAT_FRACTION = 23, DOUBLE_BIAS = 1023, FLOAT_BIAS = 127 };

static IrValue *times(IrBuilder *b, IrValue *x, IrValue *y) { return ir_binary(b, IR_FMUL, x, y); }
static IrValue *both(IrBuilder *b, IrValue *x, IrValue *y) { return ir_binary(b, IR_AND, x, y); }
static IrValue *number(IrBuilder *b, const IrValue *like, double x) { return ir_float_constant(b, like->type, x); }

// z - x * y
static IrValue *less_product(IrBuilder *b, IrValue *z, IrValue *x, IrValue *y) {
    return ir_ternary(b, IR_FMA, ir_unary(b, IR_FNEG, x), y, z);
}

static IrValue *bits_of(IrBuilder *b, IrValue *x) { return ir_reinterpret(b, layout_of(x->type).bits, x); }

static IrValue *with_top_word(IrBuilder *b, IrValue *top, IrValue *low) {
    return ir_reinterpret(b, IR_F64, ir_binary(b, IR_PACK, low, top));
}

static Attempt correct(IrBuilder *b, IrValue *estimate, IrValue *rest, IrValue *slope, double factor) {
    const double margin = ldexp(1, estimate->type == IR_F32 ? FLOAT_MARGIN : DOUBLE_MARGIN);
    IrValue *near = ir_ternary(b, IR_FMA, rest, times(b, slope, number(b, slope, factor * (1 - margin))), estimate);
    IrValue *far = ir_ternary(b, IR_FMA, rest, times(b, slope, number(b, slope, factor * (1 + margin))), estimate);
    return (Attempt){near, ir_binary(b, IR_FEQ, near, far)};
}

static IrValue *is_at_least(IrBuilder *b, IrValue *x, int exponent) {
    return ir_binary(b, IR_FLE, number(b, x, ldexp(1, exponent)), x);
}

// Of a double's top word, whose sign must be 0.
static IrValue *is_within(IrBuilder *b, IrValue *top, uint64_t reach) {
    IrValue *above_least = ir_immediate(b, IR_SUB, top, (DOUBLE_BIAS - reach) << TOP_FRACTION);
    return ir_immediate(b, IR_LT_U, above_least, 2 * reach << TOP_FRACTION);
}

// A double's bits, shifted to where a float has its fraction.
static IrValue *leading_bits(IrBuilder *b, IrValue *bits) {
    const unsigned shift = FLOAT_FRACTION - TOP_FRACTION;
    IrValue *upper = ir_immediate(b, IR_SHL, top_word(b, bits), shift);
    return ir_binary(b, IR_OR, upper, ir_immediate(b, IR_SHR_U, ir_low_word(b, bits), 32 - shift));
}

// A double near the float `x` times 2^(more - n). `fall` has n where a top word has its exponent, and the result's
// sign.
static IrValue *scaled_down(IrBuilder *b, IrValue *x, IrValue *fall, uint64_t more) {
    IrValue *top = ir_immediate(b, IR_SHR_U, bits_of(b, x), FLOAT_FRACTION - TOP_FRACTION);
    top = ir_immediate(b, IR_ADD, top, (DOUBLE_BIAS - FLOAT_BIAS + more) << TOP_FRACTION);
    return with_top_word(b, ir_binary(b, IR_SUB, top, fall), ir_i32(b, 0));
}

static IrValue *rough_reciprocal(IrBuilder *b, IrValue *y) { return ir_binary(b, IR_ROUGH_DIVIDE, number(b, y, 1), y); }

IrValue *estimate_reciprocal(IrBuilder *b, IrValue *y) {
    if (y->type == IR_F32)
        return rough_reciprocal(b, y);
    IrValue *bits = bits_of(b, y), *fraction = ir_immediate(b, IR_AND, leading_bits(b, bits), low_mask(FLOAT_FRACTION));
    IrValue *leading = ir_reinterpret(b, IR_F32, ir_immediate(b, IR_OR, fraction, FLOAT_BIAS << FLOAT_FRACTION));
    IrValue *field = ir_immediate(b, IR_AND, top_word(b, bits), ~low_mask(TOP_FRACTION));
    return scaled_down(b, rough_reciprocal(b, leading), field, DOUBLE_BIAS);
}

static IrValue *double_reciprocal(IrBuilder *b, IrValue *y) {
    IrValue *first = estimate_reciprocal(b, y);
    return ir_ternary(b, IR_FMA, first, less_product(b, number(b, y, 1), y, first), first);
}

// Adding the correction to -0 may give +0.
static IrValue *with_sign_of(IrBuilder *b, IrValue *x, IrValue *estimate) {
    IrValue *sign = ir_immediate(b, IR_AND, top_word(b, bits_of(b, estimate)), sign_bit(32)), *bits = bits_of(b, x);
    IrValue *top = ir_binary(b, IR_OR, top_word(b, bits), sign);
    return x->type == IR_F32 ? ir_reinterpret(b, IR_F32, top) : with_top_word(b, top, ir_low_word(b, bits));
}

static IrValue *unsigned_top(IrBuilder *b, IrValue *x) {
    return ir_immediate(b, IR_AND, top_word(b, bits_of(b, x)), INT32_MAX);
}

// Zero is a common dividend.
static IrValue *is_ordinary_division(IrBuilder *b, IrValue *x, IrValue *y, IrValue *estimate) {
    IrValue *size = unsigned_top(b, x);
    if (x->type == IR_F32) {
        IrValue *is_large = is_at_least(b, ir_unary(b, IR_FABS, x), LEAST_FLOAT);
        is_large = both(b, is_large, is_at_least(b, ir_unary(b, IR_FABS, estimate), LEAST_FLOAT_QUOTIENT));
        return ir_binary(b, IR_OR, is_large, ir_immediate(b, IR_EQ, size, 0));
    }
    IrValue *is_zero = ir_immediate(b, IR_EQ, ir_binary(b, IR_OR, size, ir_low_word(b, bits_of(b, x))), 0);
    IrValue *x_serves = ir_binary(b, IR_OR, is_within(b, size, DIVISION_REACH), is_zero);
    return both(b, x_serves, is_within(b, unsigned_top(b, y), DIVISION_REACH));
}

Attempt attempt_division(IrBuilder *b, IrValue *const *operands) {
    IrValue *x = operands[0], *y = operands[1];
    IrValue *reciprocal = x->type == IR_F32 ? rough_reciprocal(b, y) : double_reciprocal(b, y);
    IrValue *estimate = times(b, x, reciprocal);
    const Attempt attempt = correct(b, estimate, less_product(b, x, y, estimate), reciprocal, 1);
    IrValue *result = with_sign_of(b, attempt.result, estimate);
    return (Attempt){result, both(b, attempt.is_right, is_ordinary_division(b, x, y, estimate))};
}

static Attempt attempt_float_root(IrBuilder *b, IrValue *x) {
    IrValue *reciprocal = ir_unary(b, IR_ROUGH_RSQRT, x), *estimate = times(b, x, reciprocal);
    const Attempt attempt = correct(b, estimate, less_product(b, x, estimate, estimate), reciprocal, 0.5);
    return (Attempt){attempt.result, both(b, attempt.is_right, is_at_least(b, x, LEAST_FLOAT))};
}

// The hardware gets a float from 1 up to 4: the significand, doubled if the exponent is odd.
static IrValue *rough_double_rsqrt(IrBuilder *b, IrValue *bits) {
    IrValue *digits = ir_immediate(b, IR_AND, leading_bits(b, bits), low_mask(FLOAT_FRACTION + 1));
    digits = ir_immediate(b, IR_XOR, digits, UINT64_C(1) << FLOAT_FRACTION);
    IrValue *leading = ir_reinterpret(b, IR_F32, ir_immediate(b, IR_ADD, digits, FLOAT_BIAS << FLOAT_FRACTION));
    IrValue *next_field = ir_immediate(b, IR_ADD, top_word(b, bits), UINT64_C(1) << TOP_FRACTION);
    IrValue *half_field =
        ir_immediate(b, IR_SHL, ir_immediate(b, IR_SHR_U, next_field, TOP_FRACTION + 1), TOP_FRACTION);
    return scaled_down(b, ir_unary(b, IR_ROUGH_RSQRT, leading), half_field, (DOUBLE_BIAS + 1) / 2);
}

IrValue *estimate_rsqrt(IrBuilder *b, IrValue *x) {
    return x->type == IR_F32 ? ir_unary(b, IR_ROUGH_RSQRT, x) : rough_double_rsqrt(b, bits_of(b, x));
}

static Attempt attempt_double_root(IrBuilder *b, IrValue *x) {
    IrValue *bits = bits_of(b, x), *first = rough_double_rsqrt(b, bits), *root = times(b, x, first);
    IrValue *slope = times(b, first, number(b, x, 0.5)), *error = less_product(b, number(b, x, 0.5), root, slope);
    root = ir_ternary(b, IR_FMA, root, error, root);
    slope = ir_ternary(b, IR_FMA, slope, error, slope);
    const Attempt attempt = correct(b, root, less_product(b, x, root, root), slope, 1);
    return (Attempt){attempt.result, both(b, attempt.is_right, is_within(b, top_word(b, bits), ROOT_REACH))};
}

Attempt attempt_square_root(IrBuilder *b, IrValue *const *operands) {
    return (operands[0]->type == IR_F32 ? attempt_float_root : attempt_double_root)(b, operands[0]);
}

Attempt attempt_double_scaling(IrBuilder *b, IrValue *const *operands) {
    const double reciprocal = 1 / ir_float_from_bits(IR_F64, operands[1]->bits);
    return (Attempt){times(b, operands[0], number(b, operands[0], reciprocal)), NULL};
}

// hide_special_values keeps a driver from seeing through the `opaque`, and so from dropping the rounding.
static IrValue *convert(IrBuilder *b, IrOp op, IrValue *x) {
    return ir_reinterpret(b, IR_F32, ir_unary(b, IR_OPAQUE, bits_of(b, ir_convert(b, op, IR_F32, x))));
}

Attempt attempt_signed_conversion(IrBuilder *b, IrValue *const *operands) {
    return (Attempt){convert(b, IR_SIGNED_TO_FLOAT, operands[0]), NULL};
}

Attempt attempt_unsigned_conversion(IrBuilder *b, IrValue *const *operands) {
    return (Attempt){convert(b, IR_UNSIGNED_TO_FLOAT, operands[0]), NULL};
}

// The result must not be subnormal. A double whose top word is only a sign gives zero.
Attempt attempt_narrowing(IrBuilder *b, IrValue *const *operands) {
    const uint64_t least = (uint64_t)(DOUBLE_BIAS - FLOAT_BIAS + 1) << TOP_FRACTION;
    IrValue *result = convert(b, IR_FLOAT_TO_FLOAT, operands[0]);
    IrValue *twice = ir_immediate(b, IR_SHL, top_word(b, bits_of(b, operands[0])), 1);
    return (Attempt){result, ir_binary(b, IR_LE_U, ir_i32(b, 2 * least - 1), ir_immediate(b, IR_SUB, twice, 1))};
}
