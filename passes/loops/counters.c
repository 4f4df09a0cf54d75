#include "passes/loops/counters.h"

enum { MOST_STEPS = 32, LONGEST_WAY = 1 << 30 };

// What a carried value of the loop goes up by in each round, or NULL if it is no counter.
static IrValue *step_of(Loop *loop, const IrValue *value) {
    if (value->op != IR_CARRIED || value->merge.owner != loop->construct || ir_width(value->type) < 32)
        return NULL;
    const IrValue *next = ir_block(loop->construct, 0)->last->operands[value->merge.index];
    for (unsigned i = 0; (next->op == IR_ADD || next->op == IR_OFFSET) && i < 2; i++)
        if (next->operands[i] == value && is_invariant_in(loop, next->operands[!i]))
            return next->operands[!i];
    return NULL;
}

static bool progresses(Loop *loop, const IrValue *value, unsigned *steps) {
    if (ir_width(value->type) < 32 || ++*steps > MOST_STEPS)
        return false;
    if (is_invariant_in(loop, value) || step_of(loop, value))
        return true;
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_OFFSET: return progresses(loop, operands[0], steps) && progresses(loop, operands[1], steps);
    case IR_MUL:
        return is_invariant_in(loop, operands[0])
                   ? progresses(loop, operands[1], steps)
                   : is_invariant_in(loop, operands[1]) && progresses(loop, operands[0], steps);
    case IR_SHL: return ir_is_constant(operands[1]) && progresses(loop, operands[0], steps);
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_TRUNCATE: return progresses(loop, operands[0], steps);
    default: return false;
    }
}

bool is_progression(Loop *loop, const IrValue *value) {
    unsigned steps = 0;
    return progresses(loop, value, &steps);
}

static IrValue *low_word_ahead(Loop *loop, IrBuilder *b, IrValue *value) {
    hoist(loop, value);
    return ir_low_word(b, value->type == IR_POINTER ? ir_reinterpret(b, IR_I64, value) : value);
}

static IrValue *first_value(const IrValue *carried) { return carried->merge.owner->operands[carried->merge.index]; }

Progression build_progression(Loop *loop, IrBuilder *b, IrValue *value) {
    if (is_invariant_in(loop, value))
        return (Progression){low_word_ahead(loop, b, value), ir_i32(b, 0)};
    if (value->op == IR_CARRIED) {
        IrValue *first = low_word_ahead(loop, b, first_value(value));
        return (Progression){first, low_word_ahead(loop, b, step_of(loop, value))};
    }
    const bool swaps = value->op == IR_MUL && is_invariant_in(loop, value->operands[0]);
    const Progression x = build_progression(loop, b, value->operands[swaps]);
    if (value->operand_count == 1)
        return x;
    IrValue *other = value->operands[!swaps];
    Progression y = value->op == IR_SHL ? (Progression){other, other} : build_progression(loop, b, other);
    y.stride = value->op == IR_MUL ? y.first : y.stride;
    const IrOp op = value->op == IR_OFFSET ? IR_ADD : value->op;
    IrValue *first = ir_binary(b, op, x.first, y.first);
    return (Progression){first, ir_binary(b, op, x.stride, y.stride)};
}

IrValue *find_counting_test(Loop *loop) {
    IR_FOR_EACH (value, ir_block(loop->construct, 0)) {
        if (value->op != IR_IF || !ir_leaves(ir_block(value, 1)->first, loop->construct))
            continue;
        IrValue *test = value->operands[0];
        if (test->op >= IR_LT_S && test->op <= IR_LE_U && ir_is_integer(test->operands[0]->type) &&
            step_of(loop, test->operands[0]) && is_invariant_in(loop, test->operands[1]))
            return test;
    }
    return NULL;
}

// The counter goes up, and does not wrap on its way past the limit.
IrValue *build_last_round(Loop *loop, IrBuilder *b, const IrValue *test, IrValue **holds) {
    IrValue *first = first_value(test->operands[0]), *step = step_of(loop, test->operands[0]),
            *limit = test->operands[1];
    const IrOp less = test->op == IR_LT_S || test->op == IR_LE_S ? IR_LT_S : IR_LT_U;
    hoist(loop, step);
    hoist(loop, limit);
    IrValue *way = ir_binary(b, IR_SUB, limit, first);
    IrValue *is_near = ir_immediate(b, IR_LT_U, way, LONGEST_WAY);
    IrValue *has_small_step = ir_immediate(b, IR_LT_U, step, LONGEST_WAY);
    IrValue *passes_limit = ir_binary(b, less, limit, ir_binary(b, IR_ADD, limit, step));
    *holds = ir_binary(b, IR_AND, ir_binary(b, IR_AND, is_near, has_small_step), passes_limit);
    IrValue *low_way = ir_low_word(b, way);
    return ir_immediate(b, IR_ADD, ir_binary(b, IR_DIV_U, low_way, ir_low_word(b, step)), 1);
}
