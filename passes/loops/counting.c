#include "passes/loops/counting.h"

#include "passes/analysis/linear.h"
#include "support/bits.h"

enum { LARGEST_STEP = 1 << 24, SEARCH_DEPTH = 24 };

typedef struct {
    bool is_seen, is_constant;
    int64_t step;
} Step;

Increment increment_of(Loop *loop, const IrValue *carried) {
    if (carried->op != IR_CARRIED || carried->merge.owner != loop->construct)
        return (Increment){0};
    const IrValue *next = ir_resolve(ir_block(loop->construct, 0)->last->operands[carried->merge.index]);
    const unsigned sides = next->op == IR_ADD ? 2 : next->op == IR_OFFSET || next->op == IR_SUB;
    for (unsigned i = 0; i < sides; i++)
        if (next->operands[i] == carried && is_invariant_in(loop, next->operands[!i]))
            return (Increment){next->operands[!i], next->op == IR_SUB};
    return (Increment){0};
}

static bool progresses(Loop *loop, const IrValue *value, unsigned *steps) {
    if (ir_width(value->type) < 32 || ++*steps > 2 * SEARCH_DEPTH)
        return false;
    if (is_invariant_in(loop, value) || increment_of(loop, value).amount)
        return true;
    IrValue *const *operands = value->operands;
    if (is_addition(value) || value->op == IR_SUB)
        return progresses(loop, operands[0], steps) && progresses(loop, operands[1], steps);
    if (value->op == IR_MUL && is_invariant_in(loop, operands[0]))
        return progresses(loop, operands[1], steps);
    const bool scales = (value->op == IR_MUL || value->op == IR_SHL) && is_invariant_in(loop, operands[1]);
    return (scales || value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND || value->op == IR_TRUNCATE) &&
           progresses(loop, operands[0], steps);
}

bool is_progression(Loop *loop, const IrValue *value) {
    unsigned steps = 0;
    return progresses(loop, value, &steps);
}

static bool step_within(Counting *counting, const IrValue *value, unsigned depth, int64_t *step);

static bool step_of_carried(Loop *loop, const IrValue *carried, int64_t *step) {
    const Increment increment = increment_of(loop, carried);
    if (!increment.amount || !ir_is_constant(increment.amount))
        return false;
    *step = sign_extend(increment.falls ? -increment.amount->bits : increment.amount->bits, ir_width(carried->type));
    return true;
}

static bool step_of_operation(Counting *counting, const IrValue *value, unsigned depth, int64_t *step) {
    int64_t steps[3] = {0};
    if (!depth || !ir_op_has(value->op, TRAIT_PURE) || ir_op_has(value->op, TRAIT_COSTLY))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!step_within(counting, value->operands[i], depth - 1, &steps[i]))
            return false;
    if (!steps[0] && !steps[1] && !steps[2])
        return true;
    const IrValue *last = value->operands[value->operand_count - 1];
    const bool adds = is_addition(value) || value->op == IR_TRUNCATE;
    uint64_t bits;
    if (adds || value->op == IR_SUB)
        bits = (uint64_t)(adds ? steps[0] + steps[1] : steps[0] - steps[1]);
    else if (ir_is_constant(last) && (value->op == IR_MUL || value->op == IR_SHL))
        bits = value->op == IR_MUL ? (uint64_t)steps[0] * last->bits
                                   : shift_left((uint64_t)steps[0], (unsigned)smaller(last->bits, 64));
    else
        return false;
    *step = sign_extend(bits, ir_width(value->type));
    return true;
}

static bool step_within(Counting *counting, const IrValue *value, unsigned depth, int64_t *step) {
    *step = 0;
    if (is_invariant_in(counting->loop, value))
        return true;
    Step found = SIDE(&counting->steps, Step, value);
    if (!found.is_seen) {
        found.is_seen = true;
        found.is_constant = value->op == IR_CARRIED ? step_of_carried(counting->loop, value, &found.step)
                                                    : step_of_operation(counting, value, depth, &found.step);
        found.is_constant &= found.step >= -LARGEST_STEP && found.step <= LARGEST_STEP;
        SIDE(&counting->steps, Step, value) = found;
    }
    *step = found.step;
    return found.is_constant;
}

bool find_step(Counting *counting, const IrValue *value, int64_t *step) {
    return step_within(counting, value, SEARCH_DEPTH, step);
}

// Whether `tested` runs towards `limit`. The loop goes on while they differ, or while `op` holds of them in the order
// that `is_below` gives.
static bool counts(Counting *c, IrValue *tested, IrValue *limit, bool is_below) {
    int64_t limit_step;
    const bool is_extended = tested->op == IR_SIGN_EXTEND || tested->op == IR_ZERO_EXTEND;
    c->extension = is_extended && !c->is_inequality ? tested->op : IR_CONSTANT;
    c->tested = c->extension ? tested->operands[0] : tested;
    c->limit = limit;
    if (limit->type == IR_POINTER && (tested->space != SPACE_GLOBAL || !target_can(c->loop->pass->target, CAN_POINT)))
        return false;
    if (c->tested->type < IR_I32 || !find_step(c, limit, &limit_step) || limit_step ||
        !find_step(c, c->tested, &c->step) || !c->step)
        return false;
    return c->is_inequality || is_below == (c->step > 0);
}

static bool is_counting_test(Counting *c, IrValue *test) {
    const IrBlock *side = leaving_side(c->loop, test);
    if (!side || ir_ops[test->operands[0]->op].shape != SHAPE_COMPARE)
        return false;
    const IrValue *condition = test->operands[0];
    const IrOp op = condition->op;
    const bool stays_if = side == ir_block(test, 1);
    c->test = test;
    c->is_inequality = op == IR_EQ || op == IR_NE;
    c->is_signed = op == IR_LT_S || op == IR_LE_S;
    c->is_strict = c->is_inequality || (op == IR_LT_S || op == IR_LT_U) == stays_if;
    if (c->is_inequality && (op == IR_NE) != stays_if)
        return false;
    IrValue *x = condition->operands[0], *y = condition->operands[1];
    return counts(c, x, y, stays_if) || counts(c, y, x, !stays_if);
}

void start_counting(Counting *counting, Loop *loop, Arena *arena) {
    *counting = (Counting){.loop = loop,
                           .arena = arena,
                           .steps = SIDE_TABLE(arena, Step),
                           .first = {.b = &counting->ahead, .copies = SIDE_TABLE(arena, IrValue *)},
                           .ahead = ir_builder_before(loop->pass->kernel, loop->construct)};
}

bool find_counted_exit(Counting *counting) {
    IR_FOR_EACH (value, ir_block(counting->loop->construct, 0))
        if (is_counting_test(counting, value))
            return true;
    return false;
}

// `round` is NULL for the first.
static IrValue *counter_in_round(Counting *counting, IrValue *counter, IrValue *round) {
    IrBuilder *b = &counting->ahead;
    IrValue *first = counting->loop->construct->operands[counter->merge.index];
    if (!round)
        return first;
    const Increment increment = increment_of(counting->loop, counter);
    IrValue *amount = value_in_first_round(counting, increment.amount);
    IrValue *way = ir_binary(b, IR_MUL, amount, ir_resize(b, amount->type, round));
    return ir_binary(b, first->type == IR_POINTER ? IR_OFFSET : increment.falls ? IR_SUB : IR_ADD, first, way);
}

static IrValue *copy_ahead(Counting *counting, IrCloner *cloner, IrValue *value, IrValue *round) {
    if (!is_in_loop(counting->loop, value) || ir_copy_of(cloner, value) != value)
        return ir_copy_of(cloner, value);
    if (value->op == IR_CARRIED) {
        ir_set_copy(cloner, value, counter_in_round(counting, value, round));
    } else {
        for (uint32_t i = 0; i < value->operand_count; i++)
            copy_ahead(counting, cloner, value->operands[i], round);
        ir_clone(cloner, value)->no_wrap = false;
    }
    return ir_copy_of(cloner, value);
}

IrValue *value_in_first_round(Counting *counting, IrValue *value) {
    return copy_ahead(counting, &counting->first, value, NULL);
}

IrValue *value_in_round(Counting *counting, IrValue *value, IrValue *round) {
    IrCloner cloner = {.b = &counting->ahead, .copies = SIDE_TABLE(counting->arena, IrValue *)};
    return copy_ahead(counting, &cloner, value, round);
}

IrValue *as_ordered(IrBuilder *b, IrValue *value, bool is_signed) {
    return is_signed ? ir_immediate(b, IR_XOR, value, sign_bit(ir_width(value->type))) : value;
}

// For a 32-bit counter that is compared in 64 bits: the last value before its extension jumps. That happens where the
// counter wraps. An int that is compared as unsigned also jumps between -1 and 0.
static IrValue *end_of_range(Counting *c, IrValue *wide_start) {
    IrBuilder *b = &c->ahead;
    if (c->extension == IR_ZERO_EXTEND)
        return ir_i64(b, c->step > 0 ? UINT32_MAX : 0);
    IrValue *end = ir_i64(b, (uint64_t)(int64_t)(c->step > 0 ? INT32_MAX : INT32_MIN));
    if (c->is_signed)
        return end;
    IrValue *is_negative = ir_immediate(b, IR_LT_S, wide_start, 0);
    return c->step > 0 ? ir_select(b, is_negative, ir_i64(b, UINT64_MAX), end)
                       : ir_select(b, is_negative, end, ir_i64(b, 0));
}

static IrValue *as_integer(IrBuilder *b, IrValue *value) {
    return value->type == IR_POINTER ? ir_reinterpret(b, IR_I64, value) : value;
}

IrValue *build_sure_rounds(Counting *c) {
    IrBuilder *b = &c->ahead;
    const bool rises = c->step > 0;
    IrValue *start = value_in_first_round(c, c->tested), *limit = value_in_first_round(c, c->limit);
    if (c->extension) {
        start = ir_convert(b, c->extension, IR_I64, start);
        const IrOp nearer = rises ? c->is_signed ? IR_MIN_S : IR_MIN_U : c->is_signed ? IR_MAX_S : IR_MAX_U;
        limit = ir_binary(b, nearer, limit, end_of_range(c, start));
    }
    IrValue *low = rises ? start : limit, *high = rises ? limit : start;
    IrValue *starts = ir_binary(b, c->is_inequality ? IR_NE : c->is_signed ? IR_LT_S : IR_LT_U, low, high);
    IrValue *distance = ir_binary(b, IR_SUB, as_integer(b, high), as_integer(b, low));
    if (!c->extension && distance->type == IR_I64)
        distance = ir_immediate(b, IR_MIN_U, distance, UINT32_MAX);
    distance = ir_immediate(b, IR_SUB, ir_low_word(b, distance), c->is_strict);
    IrValue *later_rounds = ir_immediate(b, IR_DIV_U, distance, (uint64_t)(rises ? c->step : -c->step));
    return ir_select(b, starts, ir_immediate(b, IR_ADD, later_rounds, 1), ir_i32(b, 0)); // 2^32 rounds count as none
}

IrValue *low_word_in_first_round(Counting *counting, IrValue *value) {
    return ir_low_word(&counting->ahead, as_integer(&counting->ahead, value_in_first_round(counting, value)));
}

IrValue *build_stride(Counting *counting, IrValue *value) {
    IrBuilder *b = &counting->ahead;
    IrValue *second = ir_low_word(b, as_integer(b, value_in_round(counting, value, ir_i32(b, 1))));
    return ir_binary(b, IR_SUB, second, low_word_in_first_round(counting, value));
}

IrValue *find_closing_test(Loop *loop) {
    IR_FOR_EACH (value, ir_block(loop->construct, 0)) {
        const IrValue *condition = leaving_side(loop, value) ? value->operands[0] : NULL;
        if (condition && ir_ops[condition->op].shape == SHAPE_COMPARE && !is_invariant_in(loop, condition) &&
            is_progression(loop, condition->operands[0]) && is_progression(loop, condition->operands[1]))
            return value;
    }
    return NULL;
}

// The guess is the round in which the two meet, or for an order the one after.
IrValue *build_last_round(Counting *counting, IrValue *test, IrValue **is_sure) {
    IrBuilder *b = &counting->ahead;
    IrValue *condition = test->operands[0], *x = condition->operands[0], *y = condition->operands[1];
    IrValue *start = low_word_in_first_round(counting, x), *pace = build_stride(counting, x);
    IrValue *gap = ir_binary(b, IR_SUB, low_word_in_first_round(counting, y), start);
    IrValue *meeting = ir_binary(b, IR_DIV_S, gap, ir_binary(b, IR_SUB, pace, build_stride(counting, y)));
    IrValue *round = ir_immediate(b, IR_ADD, meeting, condition->op != IR_EQ && condition->op != IR_NE);
    IrValue *truth = value_in_round(counting, condition, round);
    *is_sure = leaving_side(counting->loop, test) == ir_block(test, 0) ? truth : ir_not(b, truth);
    return round;
}
