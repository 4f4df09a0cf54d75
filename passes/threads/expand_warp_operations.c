// Puts the warp operations that a target lacks in terms of `shuffle` and `ballot`.
//
//     shuffle_down mask, x, 4, 32     ->      shuffle mask, x, (lane + 4 < 32 ? lane + 4 : lane)
#include "passes/threads/warp.h"

// A lane keeps its own value if the source would lie outside its group; `xor` may also read from earlier groups.
static IrValue *source_lane(IrBuilder *b, IrOp op, IrValue *amount, IrValue *width) {
    IrValue *lane = own_lane(b), *within = ir_immediate(b, IR_AND, ir_immediate(b, IR_SUB, width, 1), WARP_SIZE - 1);
    IrValue *first = ir_binary(b, IR_AND, lane, ir_not(b, within)), *last = ir_binary(b, IR_OR, lane, within);
    amount = ir_immediate(b, IR_AND, amount, WARP_SIZE - 1);
    if (op == IR_SHUFFLE_INDEX)
        return ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, amount, within));
    IrValue *source = ir_binary(b,
                                op == IR_SHUFFLE_UP     ? IR_SUB
                                : op == IR_SHUFFLE_DOWN ? IR_ADD
                                                        : IR_XOR,
                                lane, amount);
    IrValue *is_inside =
        op == IR_SHUFFLE_UP ? ir_binary(b, IR_LE_S, first, source) : ir_binary(b, IR_LE_U, source, last);
    return ir_select(b, is_inside, source, lane);
}

static IrOp combiner_of(IrOp reduction) {
    static const IrOp ops[] = {IR_ADD, IR_MIN_S, IR_MIN_U, IR_MAX_S, IR_MAX_U, IR_AND, IR_OR, IR_XOR};
    return ops[reduction - IR_REDUCE_ADD];
}

// Any lanes may be missing, so each links to the one before it that takes part. Following the links doubles their
// reach, and after five steps the last lane has it all.
static IrValue *reduce(IrBuilder *b, IrOp op, IrValue *mask, IrValue *value) {
    IrValue *members = ir_ballot(b, mask, ir_bool(b, true)), *no_link = ir_i32(b, WARP_SIZE);
    IrValue *lower = ir_binary(b, IR_AND, members, lanes_below(b, own_lane(b)));
    IrValue *link = ir_select(b, ir_immediate(b, IR_NE, lower, 0), highest_lane(b, lower), no_link);
    for (unsigned reach = 1; reach < WARP_SIZE; reach *= 2) {
        IrValue *is_linked = ir_binary(b, IR_NE, link, no_link), *lane = ir_immediate(b, IR_AND, link, WARP_SIZE - 1);
        IrValue *combined = ir_binary(b, op, value, ir_shuffle(b, mask, value, lane));
        value = ir_select(b, is_linked, combined, value);
        if (2 * reach < WARP_SIZE)
            link = ir_select(b, is_linked, ir_shuffle(b, mask, link, lane), no_link);
    }
    return ir_shuffle(b, mask, value, highest_lane(b, members));
}

static IrValue *equals_that_of(IrBuilder *b, IrValue *mask, IrValue *value, IrValue *lane) {
    IrValue *low = ir_resize(b, IR_I32, value);
    IrValue *is_equal = ir_binary(b, IR_EQ, low, ir_shuffle(b, mask, low, lane));
    if (value->type == IR_I32)
        return is_equal;
    return ir_binary(b, IR_AND, is_equal, equals_that_of(b, mask, ir_unary(b, IR_HIGH, value), lane));
}

// One round for each value that some lane holds.
static IrValue *match(IrBuilder *b, IrValue *mask, IrValue *value) {
    IrFunction *kernel = b->function;
    IrValue *members = ir_ballot(b, mask, ir_bool(b, true));
    IrValue *loop = ir_begin_loop(b);
    IrValue *left = ir_add_carried(kernel, loop, IR_I32), *found = ir_add_carried(kernel, loop, IR_I32);
    ir_append_operands(kernel, loop, (IrValue *[]){members, ir_i32(b, 0)}, 2);
    IrValue *is_equal = equals_that_of(b, mask, value, highest_lane(b, left)), *group = ir_ballot(b, mask, is_equal);
    IrValue *next[] = {ir_binary(b, IR_AND, left, ir_not(b, group)), ir_select(b, is_equal, group, found)};
    IrValue *done = ir_begin_if(b, ir_immediate(b, IR_EQ, next[0], 0));
    ir_append_operands(kernel, ir_break(b, loop), &next[1], 1);
    ir_end(b, done);
    ir_end(b, loop);
    ir_append_operands(kernel, ir_block(loop, 0)->last, next, COUNT_OF(next));
    return ir_add_result(kernel, loop, IR_I32);
}

static IrValue *expand(const Pass *pass, IrValue *value) {
    IrBuilder b = ir_builder_before(pass->kernel, value);
    IrValue *const *operands = value->operands;
    if (ir_is_shuffle_pattern(value->op) && !warp_can(pass, CAN_SHUFFLE_PATTERNS))
        return ir_shuffle(&b, operands[0], operands[1], source_lane(&b, value->op, operands[2], operands[3]));
    if (ir_is_reduction(value->op) && !warp_can(pass, CAN_REDUCE))
        return reduce(&b, combiner_of(value->op), operands[0], operands[1]);
    if (value->op == IR_MATCH && !warp_can(pass, CAN_MATCH))
        return match(&b, operands[0], operands[1]);
    return NULL;
}

bool expand_warp_operations(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        IrValue *expansion = ir_is_warp_operation(value->op) ? expand(pass, value) : NULL;
        if (expansion)
            ir_replace(value, expansion);
        changed |= expansion != NULL;
    }
    return changed;
}
