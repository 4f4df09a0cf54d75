// Estimates of a reciprocal and of a reciprocal root, from a shader's instructions for floats. Those of a double are
// made from its leading bits. Nothing here is simplified afterwards, and all is in the form of ir/cells.h.
#include "passes/floats/float_parts.h"
#include "passes/floats/recipes.h"

enum { TOP_FRACTION = 20, FLOAT_FRACTION = 23, DOUBLE_BIAS = 1023, FLOAT_BIAS = 127 };

// A double's bits, shifted to where a float has its fraction.
static IrValue *leading_bits(IrBuilder *b, IrValue *bits) {
    const unsigned shift = FLOAT_FRACTION - TOP_FRACTION;
    IrValue *upper = ir_immediate(b, IR_SHL, top_word(b, bits), shift);
    return ir_binary(b, IR_OR, upper, ir_immediate(b, IR_SHR_U, ir_low_word(b, bits), 32 - shift));
}

// A double near the float `x` times 2^(more - n). `fall` has n where a top word has its exponent, and the result's
// sign.
static IrValue *scaled_down(IrBuilder *b, IrValue *x, IrValue *fall, uint64_t more) {
    IrValue *top = ir_immediate(b, IR_SHR_U, ir_reinterpret(b, IR_I32, x), FLOAT_FRACTION - TOP_FRACTION);
    top = ir_binary(b, IR_SUB, ir_immediate(b, IR_ADD, top, (DOUBLE_BIAS - FLOAT_BIAS + more) << TOP_FRACTION), fall);
    return ir_reinterpret(b, IR_F64, ir_binary(b, IR_PACK, ir_i32(b, 0), top));
}

// Of a float that is not negative, to 21 bits. NVIDIA's driver would make a whole division of 1 / y, or with
// RelaxedPrecision one of 16-bit floats.
static IrValue *squared_rsqrt(IrBuilder *b, IrValue *y) {
    IrValue *root = ir_unary(b, IR_ROUGH_RSQRT, y);
    return ir_binary(b, IR_FMUL, root, root);
}

// With a step of Newton's method. For zero and infinity the error is a NaN, which the minimum passes over.
static IrValue *float_reciprocal(IrBuilder *b, IrValue *y) {
    IrValue *one = ir_float_constant(b, IR_F32, 1), *size = squared_rsqrt(b, ir_unary(b, IR_FABS, y));
    IrValue *sign = ir_immediate(b, IR_AND, ir_reinterpret(b, IR_I32, y), sign_bit(32));
    IrValue *rough = ir_reinterpret(b, IR_F32, ir_binary(b, IR_OR, ir_reinterpret(b, IR_I32, size), sign));
    IrValue *error = ir_ternary(b, IR_FMA, ir_unary(b, IR_FNEG, y), rough, one);
    return ir_ternary(b, IR_FMA, rough, ir_binary(b, IR_FMIN, error, one), rough);
}

IrValue *estimate_reciprocal(IrBuilder *b, IrValue *y) {
    if (y->type == IR_F32)
        return float_reciprocal(b, y);
    IrValue *bits = ir_reinterpret(b, IR_I64, y);
    IrValue *fraction = ir_immediate(b, IR_AND, leading_bits(b, bits), low_mask(FLOAT_FRACTION));
    IrValue *leading = ir_reinterpret(b, IR_F32, ir_immediate(b, IR_OR, fraction, FLOAT_BIAS << FLOAT_FRACTION));
    IrValue *field = ir_immediate(b, IR_AND, top_word(b, bits), ~low_mask(TOP_FRACTION));
    return scaled_down(b, squared_rsqrt(b, leading), field, DOUBLE_BIAS);
}

// For a double, the hardware gets a float from 1 up to 4: the significand, doubled if the exponent is odd.
IrValue *estimate_rsqrt(IrBuilder *b, IrValue *x) {
    if (x->type == IR_F32)
        return ir_unary(b, IR_ROUGH_RSQRT, x);
    IrValue *bits = ir_reinterpret(b, IR_I64, x);
    IrValue *digits = ir_immediate(b, IR_AND, leading_bits(b, bits), low_mask(FLOAT_FRACTION + 1));
    digits = ir_immediate(b, IR_XOR, digits, UINT64_C(1) << FLOAT_FRACTION);
    IrValue *leading = ir_reinterpret(b, IR_F32, ir_immediate(b, IR_ADD, digits, FLOAT_BIAS << FLOAT_FRACTION));
    IrValue *next_field = ir_immediate(b, IR_ADD, top_word(b, bits), UINT64_C(1) << TOP_FRACTION);
    IrValue *half_field =
        ir_immediate(b, IR_SHL, ir_immediate(b, IR_SHR_U, next_field, TOP_FRACTION + 1), TOP_FRACTION);
    return scaled_down(b, estimate_rsqrt(b, leading), half_field, (DOUBLE_BIAS + 1) / 2);
}
