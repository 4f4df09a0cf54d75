// Simplify's rules for integer arithmetic and logic. A constant stands on the right of an operation that commutes.
#include "ir/known_bits.h"
#include "passes/analysis/fold.h"
#include "passes/optimise/simplify.h"

static bool is_all_ones(const IrValue *value) { return ir_equals(value, low_mask(ir_width(value->type))); }

IrValue *negated_operand(const IrValue *value) {
    return value->op == IR_XOR && is_all_ones(value->operands[1]) ? value->operands[0] : NULL;
}

static bool is_constant_minus(const IrValue *value) {
    return value->op == IR_SUB && ir_is_constant(value->operands[0]);
}

static IrValue *constant_minus(IrBuilder *b, uint64_t bits, IrValue *x) {
    return ir_binary(b, IR_SUB, ir_constant(b, x->type, bits), x);
}

static IrValue *simplify_add(IrBuilder *b, IrValue *x, IrValue *y) {
    if (ir_equals(y, 0))
        return x;
    if (x == y)
        return ir_immediate(b, IR_SHL, x, 1);
    if (ir_is_constant(y) && is_constant_minus(x))
        return constant_minus(b, x->operands[0]->bits + y->bits, x->operands[1]);
    if (ir_is_constant(y) && negated_operand(x))
        return constant_minus(b, y->bits - 1, x->operands[0]);
    if (y->op == IR_SUB && ir_equals(y->operands[0], 0))
        return ir_binary(b, IR_SUB, x, y->operands[1]);
    return x->op == IR_SUB && x->operands[1] == y ? x->operands[0] : NULL;
}

static IrValue *simplify_sub(IrBuilder *b, IrValue *x, IrValue *y) {
    if (x == y)
        return ir_constant(b, x->type, 0);
    if (ir_is_constant(y))
        return ir_immediate(b, IR_ADD, x, -y->bits);
    if (ir_is_constant(x) && is_immediate(y, IR_ADD))
        return constant_minus(b, x->bits - y->operands[1]->bits, y->operands[0]);
    if (ir_is_constant(x) && is_constant_minus(y))
        return ir_immediate(b, IR_ADD, y->operands[1], x->bits - y->operands[0]->bits);
    int64_t from, to;
    if (x->op == IR_BITCAST && y->op == IR_BITCAST &&
        split_constant_offset(x->operands[0], &to) == split_constant_offset(y->operands[0], &from))
        return ir_constant(b, x->type, (uint64_t)to - (uint64_t)from);
    if (x->op == IR_ADD && (x->operands[0] == y || x->operands[1] == y))
        return x->operands[x->operands[0] == y];
    return NULL;
}

static IrValue *simplify_multiply(IrBuilder *b, IrValue *x, IrValue *y) {
    if (ir_is_constant(y) && is_power_of_two(y->bits))
        return ir_immediate(b, IR_SHL, x, trailing_zeros(y->bits));
    for (unsigned i = 0; i < 2; i++) {
        IrValue *power = i ? x : y;
        if (power->op == IR_SHL && ir_equals(power->operands[0], 1))
            return ir_binary(b, IR_SHL, i ? y : x, power->operands[1]);
    }
    return is_all_ones(y) ? ir_negate(b, x) : NULL;
}

static IrValue *simplify_division(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    const bool divides = op == IR_DIV_S || op == IR_DIV_U;
    if (ir_equals(y, 0))
        return divides ? ir_constant(b, x->type, UINT64_MAX) : x;
    if (op == IR_DIV_S || op == IR_REM_S) {
        if (ir_equals(y, 1) || is_all_ones(y))
            return divides ? ir_binary(b, IR_MUL, x, y) : ir_constant(b, x->type, 0);
        return ir_is_non_negative(x) && ir_is_non_negative(y) ? ir_binary(b, divides ? IR_DIV_U : IR_REM_U, x, y)
                                                              : NULL;
    }
    if (ir_possible_ones(x) < y->known.ones)
        return divides ? ir_constant(b, x->type, 0) : x;
    if (ir_is_constant(y) && is_power_of_two(y->bits))
        return divides ? ir_immediate(b, IR_SHR_U, x, trailing_zeros(y->bits))
                       : ir_immediate(b, IR_AND, x, y->bits - 1);
    if (y->op == IR_SHL && ir_equals(y->operands[0], 1) && ir_possible_ones(y->operands[1]) < ir_width(y->type))
        return divides ? ir_binary(b, IR_SHR_U, x, y->operands[1])
                       : ir_binary(b, IR_AND, x, ir_immediate(b, IR_ADD, y, UINT64_MAX));
    return NULL;
}

static IrValue *simplify_and(IrValue *x, IrValue *y) {
    if (x == y || !(ir_possible_ones(x) & ~y->known.ones))
        return x;
    return !(ir_possible_ones(y) & ~x->known.ones) ? y : NULL;
}

// The two halves of `(u64)high << 32 | low`, which `^` and `+` join just as well.
static IrValue *join_halves(IrBuilder *b, IrValue *x, IrValue *y) {
    for (unsigned i = 0; x->type == IR_I64 && i < 2; i++) {
        IrValue *high = i ? y : x, *low = i ? x : y;
        if (high->op == IR_SHL && ir_equals(high->operands[1], 32) && low->op == IR_ZERO_EXTEND &&
            low->operands[0]->type == IR_I32)
            return ir_binary(b, IR_PACK, low->operands[0], ir_resize(b, IR_I32, high->operands[0]));
    }
    return NULL;
}

static IrValue *simplify_xor(IrBuilder *b, IrValue *x, IrValue *y) {
    if (ir_equals(y, 0))
        return x;
    if (x == y)
        return ir_constant(b, x->type, 0);
    if (x->op == IR_XOR && (x->operands[0] == y || x->operands[1] == y))
        return x->operands[x->operands[0] == y];
    if ((x->op == IR_EQ || x->op == IR_NE) && ir_is_constant(y))
        return ir_binary(b, x->op == IR_EQ ? IR_NE : IR_EQ, x->operands[0], x->operands[1]);
    return NULL;
}

static IrValue *by_operation(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    switch (op) {
    case IR_ADD: return simplify_add(b, x, y);
    case IR_SUB: return simplify_sub(b, x, y);
    case IR_MUL: return simplify_multiply(b, x, y);
    case IR_MUL_HIGH_U:
        if (!ir_is_constant(y) || !is_power_of_two(y->bits))
            return NULL;
        return ir_immediate(b, IR_SHR_U, x, ir_width(x->type) - trailing_zeros(y->bits));
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return simplify_division(b, op, x, y);
    case IR_AND: return simplify_and(x, y);
    case IR_OR: return x == y || !(ir_possible_ones(y) & ~x->known.ones) ? x : NULL;
    case IR_XOR: return simplify_xor(b, x, y);
    case IR_MIN_U: return x == y || ir_possible_ones(x) <= y->known.ones ? x : NULL;
    case IR_MAX_U: return x == y || x->known.ones >= ir_possible_ones(y) ? x : NULL;
    case IR_MIN_S:
    case IR_MAX_S: return x == y ? x : NULL;
    default: return NULL;
    }
}

// `(x + 1) + 2` is `x + 3`, and so on.
static IrValue *merge_constants(IrBuilder *b, const IrValue *outer) {
    const IrValue *inner = outer->operands[0];
    IrValue *first = inner->operands[1], *second = outer->operands[1];
    IrValue *merged = ir_binary(b, outer->op, inner->operands[0], ir_binary(b, outer->op, first, second));
    const int64_t x = sign_extend(first->bits, ir_width(first->type)),
                  y = sign_extend(second->bits, ir_width(first->type));
    const int64_t limit = outer->op == IR_ADD ? INT32_MAX / 2 : INT16_MAX; // within it the new constant cannot wrap
    merged->no_wrap = outer->no_wrap && inner->no_wrap && x >= -limit && x <= limit && y >= -limit && y <= limit;
    return merged;
}

// Whether a rule has only spelled the operation another way, which overflows for the same operands: `x + x` and
// `x * 4` as shifts, or `x - 1` as `x + -1`.
static bool is_respelling(const IrValue *value, const IrValue *better) {
    const IrValue *x = value->operands[0], *y = value->operands[1];
    if (better != value->previous || better->operand_count != 2 || better->operands[0] != x)
        return false;
    if (value->op == IR_ADD)
        return x == y;
    return ir_is_constant(y) && y->bits != sign_bit(ir_width(y->type)) &&
           is_immediate(better, value->op == IR_SUB ? IR_ADD : IR_SHL);
}

IrValue *simplify_integer(IrBuilder *b, const IrValue *value) {
    const IrOp op = value->op;
    IrValue *x = value->operands[0], *y = value->operands[1];
    IrValue *better = by_operation(b, op, x, y);
    if (better && value->no_wrap && is_respelling(value, better))
        better->no_wrap = true;
    if (better)
        return better;
    if (ir_op_has(op, TRAIT_ASSOCIATES) && ir_is_constant(y) && is_immediate(x, op))
        return merge_constants(b, value);
    if (ir_ops[op].shape == SHAPE_LOGIC && is_extended_bool(x) && is_extended_bool(y))
        return ir_resize(b, x->type, ir_binary(b, op, x->operands[0], y->operands[0]));
    return op == IR_OR || op == IR_XOR || op == IR_ADD ? join_halves(b, x, y) : NULL;
}
