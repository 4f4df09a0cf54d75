// Gives the IR's meaning to the operations that shader languages leave undefined or to the driver: see ir/cells.h.
//
//     shl(x, n)                          n < 32 ? shl(x, n & 31) : 0
//     rem_s(x, y)                        x - div_s(x, y) * y
//
// Nothing may simplify the kernel afterwards, since to the IR these guards are needless.
#include <math.h>

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "passes/floats/float_parts.h"
#include "passes/shader/rewrite.h"

static IrValue *lower_shift(IrBuilder *b, IrOp op, IrValue *x, IrValue *count) {
    const unsigned width = ir_width(x->type);
    if (ir_possible_ones(count) < width)
        return count->type == IR_I32 ? NULL : ir_binary(b, op, x, ir_resize(b, IR_I32, count));
    if (op == IR_SHR_S)
        return ir_binary(b, op, x, ir_resize(b, IR_I32, ir_immediate(b, IR_MIN_U, count, width - 1)));
    IrValue *shifted = ir_binary(b, op, x, ir_immediate(b, IR_AND, ir_resize(b, IR_I32, count), width - 1));
    return ir_select(b, ir_immediate(b, IR_LT_U, count, width), shifted, ir_constant(b, x->type, 0));
}

// No shader language's own minimum is sure to pass over a NaN, or to put -0 below +0. Equal numbers differ in the sign
// of zero at most, which is in the upper word. A device may take a subnormal number to equal zero, but then it flushes
// that number wherever it is used.
static IrValue *choose_extreme(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    const bool is_minimum = op == IR_FMIN, is_known = ir_is_constant(y);
    if (is_known && isnan(ir_float_from_bits(y->type, y->bits)))
        return x;
    IrValue *x_wins = is_minimum ? ir_binary(b, IR_FLT, x, y) : ir_binary(b, IR_FLT, y, x);
    if (!is_known)
        x_wins = ir_binary(b, IR_OR, x_wins, ir_binary(b, IR_FNE, y, y));
    if (!is_known || y->bits == (is_minimum ? 0 : sign_bit(ir_width(y->type)))) {
        IrValue *bits = ir_reinterpret(b, ir_integer_type(ir_width(x->type)), x), *zero = ir_i32(b, 0);
        IrValue *top = x->type == IR_F64 ? ir_unary(b, IR_HIGH, bits) : bits;
        IrValue *has_sign = is_minimum ? ir_binary(b, IR_LT_S, top, zero) : ir_binary(b, IR_LE_S, zero, top);
        x_wins = ir_binary(b, IR_OR, x_wins, ir_binary(b, IR_AND, ir_binary(b, IR_FEQ, x, y), has_sign));
    }
    return ir_select(b, x_wins, x, y);
}

// Where an i64 is left, the target has 64-bit integers. Each comparison fails for a NaN, which so gives 0.
static IrValue *saturate(IrBuilder *b, IrOp op, IrType type, IrValue *x) {
    const bool is_signed = op == IR_FLOAT_TO_SIGNED;
    const unsigned width = ir_width(type);
    const double limit = ldexp(1, (int)(width - is_signed));
    IrValue *result = ir_convert(b, op, type, x), *zero = ir_constant(b, type, 0);
    IrValue *is_low_enough = ir_binary(b, IR_FLT, x, ir_float_constant(b, x->type, limit));
    result = ir_select(b, is_low_enough, result, ir_constant(b, type, low_mask(width - is_signed)));
    IrValue *lowest = ir_float_constant(b, x->type, is_signed ? -limit : 0);
    IrValue *below =
        is_signed ? ir_select(b, ir_binary(b, IR_FLE, x, lowest), ir_constant(b, type, sign_bit(width)), zero) : zero;
    return ir_select(b, ir_binary(b, IR_FLT, lowest, x), result, below);
}

static bool is_shifted_down(const IrValue *value) {
    if (value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND)
        return value->operands[0]->op == IR_HIGH;
    if (value->op == IR_XOR && ir_is_constant(value->operands[1]))
        value = value->operands[0];
    return (value->op == IR_SHR_U || value->op == IR_SHR_S) && ir_is_constant(value->operands[1]);
}

// NVIDIA's drivers take `(x << 5) + (x >> 59)` for a rotate even when the right shift is signed, or the `+` is a `-`.
static IrValue *add_halves(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    if (x->type != IR_I64 || (!is_shifted_down(x) && !is_shifted_down(y)))
        return NULL;
    IrValue *first = ir_resize(b, IR_I32, x), *second = ir_resize(b, IR_I32, y), *low = ir_binary(b, op, first, second);
    IrValue *carry = ir_binary(b, IR_LT_U, op == IR_ADD ? low : first, second);
    IrValue *high = ir_binary(b, op, ir_unary(b, IR_HIGH, x), ir_unary(b, IR_HIGH, y));
    return ir_binary(b, IR_PACK, low, ir_binary(b, op, high, ir_resize(b, IR_I32, carry)));
}

// The hardware's own instruction, on a device that has native floats. Its conversion of a double may not give 0 for a
// NaN.
static IrValue *unless_native(IrBuilder *b, const Pass *pass, const IrValue *value, IrValue *portable) {
    if (!may_use_native_floats(pass))
        return portable;
    IrValue *x = value->operands[0],
            *native = ir_build(b, value->op, value->type, value->operands, value->operand_count);
    if (x->type == IR_F64 && value->type != IR_F64)
        native = ir_select(b, ir_binary(b, IR_FLE, ir_float_constant(b, IR_F64, -INFINITY), x), native,
                           ir_constant(b, value->type, 0));
    return ir_select(b, has_native_floats(b), native, portable);
}

static IrValue *lower(IrBuilder *b, const Pass *pass, const IrValue *value) {
    IrValue *x = value->operands[0], *y = value->operands[value->operand_count - 1];
    switch (value->op) {
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S: return lower_shift(b, value->op, x, y);
    case IR_REM_S: return ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, ir_binary(b, IR_DIV_S, x, y), y));
    case IR_ADD:
    case IR_SUB: return add_halves(b, value->op, x, y);
    case IR_FMIN:
    case IR_FMAX: return unless_native(b, pass, value, choose_extreme(b, value->op, x, y));
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return unless_native(b, pass, value, saturate(b, value->op, value->type, x));
    default: return NULL;
    }
}

bool lower_arithmetic(Pass *pass) { return rewrite_pure_instructions(pass, lower); }
