// Rewrites the 64-bit operations that a target lacks in terms of 32-bit ones and of plain 64-bit arithmetic.
//
// No shader language counts bits or gives the upper half of a product at 64 bits, or is sure to round a conversion to a
// float. Without 64-bit integers, division and the conversions from floats go too, and split_integers can then take all
// that is left.
#include "passes/atomics/atomic_forms.h"
#include "passes/shader/rewrite.h"
#include "passes/shader/wide_arithmetic.h"
#include "support/bits.h"

static unsigned bias_of(FloatFormat format) { return (unsigned)low_mask(format.exponent_width - 1); }

static IrValue *count_bits(IrBuilder *b, IrOp op, IrValue *x) {
    if (op == IR_LEADING_ZEROS)
        return ir_resize(b, IR_I64, build_wide_leading_zeros(b, x));
    IrValue *low = ir_unary(b, op, ir_resize(b, IR_I32, x)), *high = ir_unary(b, op, ir_unary(b, IR_HIGH, x));
    return op == IR_REVERSE ? ir_binary(b, IR_PACK, high, low) : ir_resize(b, IR_I64, ir_binary(b, IR_ADD, low, high));
}

// Each half converts exactly, so that only the sum rounds.
static IrValue *integer_to_double(IrBuilder *b, IrOp op, IrValue *x) {
    IrValue *high = ir_convert(b, op, IR_F64, ir_unary(b, IR_HIGH, x));
    IrValue *low = ir_convert(b, IR_UNSIGNED_TO_FLOAT, IR_F64, ir_resize(b, IR_I32, x));
    return ir_binary(b, IR_FADD, ir_binary(b, IR_FMUL, high, ir_float_constant(b, IR_F64, 0x1p32)), low);
}

// The leading 32 bits round as the whole does, once their lowest says whether any of the others is set.
static IrValue *integer_to_single(IrBuilder *b, IrOp op, IrValue *x) {
    IrValue *sign = op == IR_SIGNED_TO_FLOAT ? ir_immediate(b, IR_SHR_S, x, 63) : ir_i64(b, 0);
    IrValue *magnitude = build_with_sign(b, x, sign);
    IrValue *zeros = ir_immediate(b, IR_AND, build_wide_leading_zeros(b, magnitude), 63);
    IrValue *normal = ir_binary(b, IR_SHL, magnitude, zeros);
    IrValue *sticky = ir_immediate(b, IR_MIN_U, ir_resize(b, IR_I32, normal), 1);
    IrValue *leading =
        ir_convert(b, IR_UNSIGNED_TO_FLOAT, IR_F32, ir_binary(b, IR_OR, ir_unary(b, IR_HIGH, normal), sticky));
    const FloatFormat format = float_format(IR_F32);
    IrValue *scale =
        ir_immediate(b, IR_SHL, ir_binary(b, IR_SUB, ir_i32(b, bias_of(format) + 32), zeros), format.fraction_width);
    scale = ir_binary(b, IR_OR, scale, ir_immediate(b, IR_AND, ir_resize(b, IR_I32, sign), sign_bit(32)));
    return ir_binary(b, IR_FMUL, leading, ir_reinterpret(b, IR_F32, scale));
}

// Works on the bits. The significand is put at the top of 64 bits and shifted down to its place.
static IrValue *float_to_integer(IrBuilder *b, IrOp op, IrValue *x) {
    const bool is_signed = op == IR_FLOAT_TO_SIGNED;
    const FloatFormat format = float_format(x->type);
    const unsigned width = ir_width(x->type), bias = bias_of(format);
    IrValue *bits = ir_reinterpret(b, format.bits, x), *absolute = ir_immediate(b, IR_AND, bits, ~format.sign);
    IrValue *exponent = ir_resize(b, IR_I32, ir_immediate(b, IR_SHR_U, absolute, format.fraction_width));
    IrValue *significand = ir_immediate(b, IR_SHL, ir_resize(b, IR_I64, bits), 63 - format.fraction_width);
    significand = ir_immediate(b, IR_OR, significand, sign_bit(64));
    IrValue *magnitude = ir_binary(b, IR_SHR_U, significand, ir_binary(b, IR_SUB, ir_i32(b, bias + 63), exponent));
    IrValue *sign = ir_convert(b, IR_SIGN_EXTEND, IR_I64, ir_immediate(b, IR_SHR_S, bits, width - 1));
    IrValue *in_range = is_signed ? build_with_sign(b, magnitude, sign) : magnitude;
    IrValue *saturated = is_signed ? ir_immediate(b, IR_XOR, sign, low_mask(63)) : ir_i64(b, UINT64_MAX);
    IrValue *result = ir_select(b, ir_immediate(b, IR_LT_U, exponent, bias + 64 - is_signed), in_range, saturated);
    // A negative number has no unsigned value but 0, and neither has a NaN.
    IrValue *counts = ir_immediate(b, IR_LE_U, is_signed ? absolute : bits, format.infinity);
    return ir_select(b, counts, result, ir_i64(b, 0));
}

static IrValue *expand_without_int64(IrBuilder *b, const IrValue *value) {
    IrValue *x = value->operands[0];
    switch (value->op) {
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return build_wide_division(b, value->op, x, value->operands[1]);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return float_to_integer(b, value->op, x);
    default: return NULL;
    }
}

static IrValue *expand(IrBuilder *b, const Pass *pass, const IrValue *value) {
    if (value->type != IR_I64 && value->operands[0]->type != IR_I64)
        return NULL;
    switch (value->op) {
    case IR_POPCOUNT:
    case IR_LEADING_ZEROS:
    case IR_REVERSE: return count_bits(b, value->op, value->operands[0]);
    case IR_MUL_HIGH_S:
    case IR_MUL_HIGH_U: return build_multiply_high(b, value->op, value->operands[0], value->operands[1]);
    // A driver may drop the rounding of a conversion: see passes/floats/convert.c.
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT:
        return (value->type == IR_F64 ? integer_to_double : integer_to_single)(b, value->op, value->operands[0]);
    default: return target_can(pass->target, CAN_INT64) ? NULL : expand_without_int64(b, value);
    }
}

bool expand_wide_operations(Pass *pass) { return rewrite_pure_instructions(pass, expand); }
