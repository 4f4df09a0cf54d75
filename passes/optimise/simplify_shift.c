// Simplify's rules for shifts, funnel shifts and byte permutes.
#include "ir/known_bits.h"
#include "passes/optimise/simplify.h"
#include "passes/rotates/counts.h"

static IrValue *shift_by_constant(IrBuilder *b, IrOp op, IrValue *x, const IrValue *count) {
    const unsigned width = ir_width(x->type);
    if (!count->bits)
        return x;
    if (count->bits >= width)
        return op == IR_SHR_S ? ir_immediate(b, op, x, width - 1) : ir_constant(b, x->type, 0);
    if (is_immediate(x, op))
        return ir_immediate(b, op, x->operands[0], count->bits + x->operands[1]->bits);
    if (op == IR_SHR_U && count->bits == 32 && width == 64)
        return ir_resize(b, IR_I64, ir_unary(b, IR_HIGH, x));
    return count->type != IR_I32 ? ir_immediate(b, op, x, count->bits) : NULL;
}

static IrValue *simplify_plain_shift(IrBuilder *b, IrOp op, IrValue *x, IrValue *count) {
    if (ir_equals(x, 0))
        return x;
    if (op == IR_SHR_S && ir_is_non_negative(x))
        return ir_binary(b, IR_SHR_U, x, count);
    if (ir_is_constant(count))
        return shift_by_constant(b, op, x, count);
    // Every target shifts by a 32-bit count. Extending one, with or without its sign, keeps it too large if it was.
    const bool is_extended = count->op == IR_ZERO_EXTEND || count->op == IR_SIGN_EXTEND;
    if (count->type == IR_I64 && (is_extended || ir_possible_ones(count) <= UINT32_MAX))
        return ir_binary(b, op, x, ir_resize(b, IR_I32, count));
    return NULL;
}

static IrValue *funnel_by_constant(IrBuilder *b, const IrValue *funnel) {
    IrValue *high = funnel->operands[0], *low = funnel->operands[1];
    const unsigned width = ir_width(funnel->type);
    const uint64_t count = funnel->operands[2]->bits % width;
    const bool is_left = funnel->op == IR_FUNNEL_LEFT;
    if (!count)
        return is_left ? high : low;
    const uint64_t left = is_left ? count : width - count;
    if (ir_equals(low, 0))
        return ir_immediate(b, IR_SHL, high, left);
    if (ir_equals(high, 0))
        return ir_immediate(b, IR_SHR_U, low, width - left);
    if (high == low && high->op == funnel->op && high->operands[0] == high->operands[1] &&
        ir_is_constant(high->operands[2]))
        return ir_ternary(b, funnel->op, high->operands[0], high->operands[0],
                          ir_i32(b, count + high->operands[2]->bits));
    return count != funnel->operands[2]->bits ? ir_ternary(b, funnel->op, high, low, ir_i32(b, count)) : NULL;
}

static IrValue *simplify_funnel(IrBuilder *b, const IrValue *funnel) {
    IrValue *high = funnel->operands[0], *low = funnel->operands[1], *count = funnel->operands[2];
    if (ir_is_constant(count))
        return funnel_by_constant(b, funnel);
    const unsigned width = ir_width(funnel->type);
    IrValue *plain = count_modulo(count, width);
    if (plain != count)
        return ir_ternary(b, funnel->op, high, low, plain);
    if (high == low && count->op == IR_SUB && ir_is_constant(count->operands[0]) && !(count->operands[0]->bits % width))
        return ir_ternary(b, funnel->op == IR_FUNNEL_LEFT ? IR_FUNNEL_RIGHT : IR_FUNNEL_LEFT, high, low,
                          count->operands[1]);
    return NULL;
}

static IrValue *simplify_clamped(IrBuilder *b, const IrValue *funnel) {
    IrValue *high = funnel->operands[0], *low = funnel->operands[1], *count = funnel->operands[2];
    const bool is_left = funnel->op == IR_FUNNEL_LEFT_CLAMP;
    if (ir_possible_ones(count) < 32)
        return ir_ternary(b, is_left ? IR_FUNNEL_LEFT : IR_FUNNEL_RIGHT, high, low, count);
    return count->known.ones < 32 ? NULL : is_left ? low : high;
}

static IrValue *simplify_permute(const IrValue *permute) {
    const IrValue *selector = permute->operands[2];
    const uint64_t bytes = ir_is_constant(selector) ? selector->bits & 0x7777 : 0;
    return bytes == 0x3210 ? permute->operands[0] : bytes == 0x7654 ? permute->operands[1] : NULL;
}

IrValue *simplify_shift(IrBuilder *b, const IrValue *value) {
    switch (value->op) {
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: return simplify_funnel(b, value);
    case IR_FUNNEL_LEFT_CLAMP:
    case IR_FUNNEL_RIGHT_CLAMP: return simplify_clamped(b, value);
    case IR_PERMUTE: return simplify_permute(value);
    default: return simplify_plain_shift(b, value->op, value->operands[0], value->operands[1]);
    }
}
