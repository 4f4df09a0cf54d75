#include "passes/determinism/soft_float.h"

#include "support/bits.h"

Unpacked unpack_float(IrBuilder *b, IrType type, IrValue *bits) {
    const FloatFormat format = float_format(type);
    IrValue *magnitude = ir_immediate(b, IR_AND, bits, format.nan);
    IrValue *exponent = ir_resize(b, IR_I32, ir_immediate(b, IR_SHR_U, magnitude, format.fraction_width));
    IrValue *shift = ir_immediate(b, IR_ADD, ir_immediate(b, IR_MAX_U, exponent, 1), UINT32_MAX);
    // Taking the shift out of the exponent field leaves 1 there, the hidden bit, in all but subnormals.
    IrValue *scale = ir_immediate(b, IR_SHL, ir_resize(b, format.bits, shift), format.fraction_width);
    return (Unpacked){ir_binary(b, IR_SUB, magnitude, scale), shift};
}

IrValue *round_to_float(IrBuilder *b, IrType type, IrValue *top, IrValue *position) {
    const FloatFormat format = float_format(type);
    IrValue *kept = ir_immediate(b, IR_MIN_U, position, format.fraction_width); // bits below the leading one
    IrValue *mantissa = ir_binary(b, IR_SHR_U, top, ir_binary(b, IR_SUB, ir_i32(b, 63), kept));
    IrValue *rest = ir_binary(b, IR_SHL, top, ir_immediate(b, IR_ADD, kept, 1));
    // A tie goes up from an odd mantissa.
    IrValue *threshold = ir_binary(b, IR_SUB, ir_i64(b, sign_bit(64)), ir_immediate(b, IR_AND, mantissa, 1));
    IrValue *rounds_up = ir_binary(b, IR_LT_U, threshold, rest);
    // The hidden bit adds one to the exponent field, and so does a mantissa that rounding makes overflow.
    IrValue *shift = ir_resize(b, IR_I64, ir_binary(b, IR_SUB, position, kept));
    IrValue *bits = ir_binary(b, IR_ADD, ir_immediate(b, IR_SHL, shift, format.fraction_width), mantissa);
    bits = ir_binary(b, IR_ADD, bits, ir_resize(b, IR_I64, rounds_up));
    return ir_resize(b, format.bits, ir_immediate(b, IR_MIN_U, bits, format.infinity));
}

// The magnitude of the sum of two finite floats, of which `large` is not the smaller.
static IrValue *add_finite(IrBuilder *b, IrType type, IrValue *large, IrValue *small, IrValue *subtracts) {
    const unsigned guard = 61 - float_format(type).fraction_width;
    const Unpacked x = unpack_float(b, type, large), y = unpack_float(b, type, small);
    IrValue *distance = ir_immediate(b, IR_MIN_U, ir_binary(b, IR_SUB, x.shift, y.shift), 63);
    IrValue *first = ir_immediate(b, IR_SHL, ir_resize(b, IR_I64, x.mantissa), guard);
    IrValue *whole = ir_immediate(b, IR_SHL, ir_resize(b, IR_I64, y.mantissa), guard);
    IrValue *second = ir_binary(b, IR_SHR_U, whole, distance);
    IrValue *is_inexact = ir_binary(b, IR_NE, ir_binary(b, IR_SHL, second, distance), whole);
    second = ir_binary(b, IR_OR, second, ir_resize(b, IR_I64, is_inexact));
    IrValue *sum = ir_binary(b, IR_ADD, first, ir_select(b, subtracts, ir_negate(b, second), second));
    IrValue *zeros = ir_resize(b, IR_I32, ir_unary(b, IR_LEADING_ZEROS, sum));
    IrValue *position = ir_binary(b, IR_SUB, ir_immediate(b, IR_ADD, x.shift, 63 - guard), zeros);
    IrValue *rounded = round_to_float(b, type, ir_binary(b, IR_SHL, sum, zeros), position);
    return ir_select(b, ir_immediate(b, IR_EQ, sum, 0), ir_constant(b, rounded->type, 0), rounded);
}

IrValue *build_soft_add(IrBuilder *b, IrType type, IrValue *x, IrValue *y) {
    const FloatFormat format = float_format(type);
    IrValue *size_x = ir_immediate(b, IR_AND, x, format.nan), *size_y = ir_immediate(b, IR_AND, y, format.nan);
    IrValue *swaps = ir_binary(b, IR_LT_U, size_x, size_y);
    IrValue *large = ir_select(b, swaps, y, x), *small = ir_select(b, swaps, x, y), *both = ir_binary(b, IR_XOR, x, y);
    IrValue *cancels = ir_immediate(b, IR_EQ, both, format.sign);

    IrValue *size = add_finite(b, type, large, small, ir_immediate(b, IR_LT_S, both, 0));
    IrValue *sum = ir_binary(b, IR_OR, size, ir_immediate(b, IR_AND, large, format.sign));
    sum = ir_select(b, cancels, ir_constant(b, format.bits, 0), sum);

    IrValue *is_finite = ir_immediate(b, IR_LT_U, ir_immediate(b, IR_AND, large, format.nan), format.infinity);
    IrValue *is_nan = ir_binary(b, IR_OR, cancels, build_is_nan(b, type, large));
    return ir_select(b, is_finite, sum, ir_select(b, is_nan, ir_constant(b, format.bits, format.nan), large));
}
