// Simplify's rules for integer and pointer comparisons, and for selects.
#include "ir/known_bits.h"
#include "passes/analysis/fold.h"
#include "passes/optimise/simplify.h"
#include "passes/rotates/counts.h"

static IrValue *equals_constant(IrBuilder *b, IrOp op, IrValue *x, uint64_t bits) {
    if (x->type == IR_BOOL)
        return (op == IR_EQ) == (bits != 0) ? x : ir_not(b, x);
    if (x->op == IR_ZERO_EXTEND)
        return x->operands[0]->type == IR_BOOL ? ir_immediate(b, op, x->operands[0], bits) : NULL;
    if (x->op == IR_SELECT && (ir_is_constant(x->operands[1]) || ir_is_constant(x->operands[2])))
        return ir_select(b, x->operands[0], ir_immediate(b, op, x->operands[1], bits),
                         ir_immediate(b, op, x->operands[2], bits));
    if (x->type == IR_POINTER && !bits && x->op == IR_ADDRESS)
        return ir_bool(b, op == IR_NE);
    return NULL;
}

static IrValue *simplify_equality(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    if (x == y)
        return ir_bool(b, op == IR_EQ);
    if ((x->known.zeros & y->known.ones) | (x->known.ones & y->known.zeros))
        return ir_bool(b, op == IR_NE);
    if (is_extended_bool(x) && is_extended_bool(y))
        return ir_binary(b, op, x->operands[0], y->operands[0]);
    return ir_is_constant(y) ? equals_constant(b, op, x, y->bits) : NULL;
}

// The bounds of a value, with a signed one's sign bit flipped so that they order as unsigned numbers.
static void find_bounds(const IrValue *value, bool is_signed, uint64_t bounds[2]) {
    const uint64_t sign = is_signed ? sign_bit(ir_width(value->type)) : 0;
    bounds[0] = (value->known.ones & ~sign) | (value->known.zeros & sign);
    bounds[1] = (ir_possible_ones(value) & ~sign) | (~value->known.ones & sign);
}

static IrValue *simplify_order(IrBuilder *b, IrOp op, const IrValue *x, const IrValue *y) {
    const bool is_signed = op == IR_LT_S || op == IR_LE_S, is_strict = op == IR_LT_S || op == IR_LT_U;
    if (x == y)
        return ir_bool(b, !is_strict);
    uint64_t left[2], right[2];
    find_bounds(x, is_signed, left);
    find_bounds(y, is_signed, right);
    if (is_strict ? left[1] < right[0] : left[1] <= right[0])
        return ir_bool(b, true);
    return (is_strict ? left[0] >= right[1] : left[0] > right[1]) ? ir_bool(b, false) : NULL;
}

// Pointers at known distances from one base compare as those distances, so that loops over them unroll.
static IrValue *compare_offsets(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    int64_t left, right;
    if (split_constant_offset(x, &left) != split_constant_offset(y, &right))
        return NULL;
    op = op == IR_LT_U ? IR_LT_S : op == IR_LE_U ? IR_LE_S : op;
    return ir_binary(b, op, ir_i64(b, (uint64_t)left), ir_i64(b, (uint64_t)right));
}

static IrValue *select_of_bools(IrBuilder *b, IrValue *condition, IrValue *x, IrValue *y) {
    if (ir_is_constant(x))
        return x->bits ? ir_binary(b, IR_OR, condition, y) : ir_binary(b, IR_AND, ir_not(b, condition), y);
    if (ir_is_constant(y))
        return y->bits ? ir_binary(b, IR_OR, ir_not(b, condition), x) : ir_binary(b, IR_AND, condition, x);
    return NULL;
}

// `n == 0 ? x : rotate(x, n)`: the guard gives what the rotate would.
static IrValue *drop_guard(const IrValue *condition, IrValue *x, IrValue *y) {
    if (!is_immediate(condition, IR_EQ) && !is_immediate(condition, IR_NE))
        return NULL;
    IrValue *guarded = condition->op == IR_EQ ? x : y, *funnel = condition->op == IR_EQ ? y : x;
    if ((funnel->op != IR_FUNNEL_LEFT && funnel->op != IR_FUNNEL_RIGHT) ||
        guarded != funnel->operands[funnel->op == IR_FUNNEL_RIGHT])
        return NULL;
    return count_vanishes(funnel->operands[2], ir_width(funnel->type), condition->operands[0],
                          condition->operands[1]->bits)
               ? funnel
               : NULL;
}

// Which bit of `*x` decides a condition alone, and whether by being set; 64 if there is none.
static unsigned tested_bit(const IrValue *condition, IrValue **x, bool *is_set) {
    const bool tests_mask =
        (condition->op == IR_EQ || condition->op == IR_NE) && is_immediate(condition->operands[0], IR_AND);
    if ((!tests_mask && condition->op != IR_LT_S) || !ir_equals(condition->operands[1], 0))
        return 64;
    *x = condition->operands[0];
    *is_set = condition->op != IR_EQ;
    const uint64_t mask = tests_mask ? (*x)->operands[1]->bits : sign_bit(ir_width((*x)->type));
    return is_power_of_two(mask) && ir_is_integer((*x)->type) ? trailing_zeros(mask) : 64;
}

IrValue *carry_as_shift(IrBuilder *b, const IrValue *condition, IrValue *if_true, IrValue *if_false) {
    IrValue *x;
    bool is_set;
    const unsigned from = tested_bit(condition, &x, &is_set);
    if (from == 64 || !ir_is_integer(if_true->type))
        return NULL;
    IrValue *with = is_set ? if_true : if_false, *without = is_set ? if_false : if_true;
    const bool adds_bit = is_immediate(with, IR_OR) && with->operands[0] == without;
    const uint64_t bit = adds_bit                                        ? with->operands[1]->bits
                         : ir_is_constant(with) && ir_equals(without, 0) ? with->bits
                                                                         : 0;
    const unsigned to = trailing_zeros(bit), span = from + to + 1;
    if (!is_power_of_two(bit) || (from && to) || span < 8 || !is_power_of_two(span))
        return NULL;
    IrValue *carry = ir_resize(b, with->type, ir_immediate(b, IR_AND, ir_immediate(b, IR_SHR_U, x, from), 1));
    return ir_binary(b, IR_OR, ir_immediate(b, IR_SHL, carry, to), without);
}

static IrValue *simplify_select(IrBuilder *b, IrValue *condition, IrValue *x, IrValue *y) {
    if (ir_is_constant(condition) || x == y)
        return ir_equals(condition, 0) ? y : x;
    if (negated_operand(condition))
        return ir_select(b, condition->operands[0], y, x);
    if (x->type == IR_BOOL)
        return select_of_bools(b, condition, x, y);
    if (x->op == IR_SELECT && x->operands[0] == condition)
        return ir_select(b, condition, x->operands[1], y);
    if (y->op == IR_SELECT && y->operands[0] == condition)
        return ir_select(b, condition, x, y->operands[2]);
    IrValue *carry = carry_as_shift(b, condition, x, y);
    if (carry)
        return carry;
    if (ir_is_integer(x->type) && ir_equals(x, 1) && ir_equals(y, 0))
        return ir_resize(b, x->type, condition);
    return drop_guard(condition, x, y);
}

IrValue *simplify_comparison(IrBuilder *b, const IrValue *value) {
    IrValue *x = value->operands[0], *y = value->operands[1];
    if (value->op == IR_SELECT)
        return simplify_select(b, x, y, value->operands[2]);
    IrValue *better = x->type == IR_POINTER ? compare_offsets(b, value->op, x, y) : NULL;
    if (better)
        return better;
    return value->op == IR_EQ || value->op == IR_NE ? simplify_equality(b, value->op, x, y)
                                                    : simplify_order(b, value->op, x, y);
}
