#include "passes/gangs/lanes.h"

#include <string.h>

#include "ir/target.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

IrValue *build_lane(IrBuilder *b) { return lane_count(b) == 1 ? ir_i32(b, 0) : ir_builtin(b, BUILTIN_LANE, 0); }

IrValue *build_steps(IrBuilder *b, IrValue *first, int64_t stride) {
    if (!stride)
        return first;
    const bool is_pointer = first->type == IR_POINTER;
    IrValue *lane = ir_resize(b, is_pointer ? IR_I64 : first->type, build_lane(b));
    return ir_binary(b, is_pointer ? IR_OFFSET : IR_ADD, first, ir_immediate(b, IR_MUL, lane, (uint64_t)stride));
}

IrValue *build_lane_bits(IrBuilder *b, IrValue *mask) {
    if (ir_is_constant(mask))
        return ir_i32(b, mask->bits ? low_mask(lane_count(b)) : 0);
    return ir_build(b, IR_LANE_BITS, IR_I32, &mask, 1);
}

IrValue *build_any(IrBuilder *b, IrValue *mask) { return ir_immediate(b, IR_NE, build_lane_bits(b, mask), 0); }

IrValue *build_all(IrBuilder *b, IrValue *mask) {
    if (ir_is_constant(mask))
        return mask;
    return ir_immediate(b, IR_EQ, build_lane_bits(b, mask), low_mask(lane_count(b)));
}

IrValue *build_lowest_bit(IrBuilder *b, IrValue *bits) {
    IrValue *alone = ir_binary(b, IR_AND, bits, ir_negate(b, bits));
    return ir_immediate(b, IR_AND, ir_not(b, ir_unary(b, IR_LEADING_ZEROS, alone)), WARP_SIZE - 1);
}

IrValue *build_both(IrBuilder *b, IrValue *one, IrValue *other) {
    return ir_equals(one, true) ? other : ir_equals(other, true) ? one : ir_binary(b, IR_AND, one, other);
}

IrValue *build_blend(IrBuilder *b, IrValue *mask, IrValue *inside, IrValue *outside) {
    return ir_equals(mask, true) ? inside : ir_select(b, mask, inside, outside);
}

IrValue *build_pick(IrBuilder *b, IrValue *const *sources, uint32_t count, const uint16_t *picks) {
    if (count == 1 && ir_is_constant(sources[0]))
        return sources[0];
    uint16_t *kept = ARENA_ARRAY(b->function->module->arena, uint16_t, lane_count(b));
    memcpy(kept, picks, lane_count(b) * sizeof *picks);
    IrValue *picked = ir_build(b, IR_PICK_LANES, sources[0]->type, sources, count);
    picked->picks = kept;
    return picked;
}

void build_rarely(IrBuilder *b) { ir_build(b, IR_RARELY, IR_VOID, NULL, 0); }

IrValue *build_copy(IrBuilder *b, const IrValue *like, IrValue *const *operands) {
    IrValue *copy = ir_build(b, like->op, like->type, operands, like->operand_count);
    copy->name = like->name;
    copy->space = like->space;
    if (ir_is_access(like) || like->op == IR_FENCE)
        copy->access = like->access;
    return copy;
}

IrValue *build_consecutive(IrBuilder *b, IrSpace memory, IrType type, IrValue *pointer, IrValue *stored,
                           IrValue *mask) {
    IrValue *access = stored ? ir_build(b, IR_STORE_LANES, IR_VOID, (IrValue *[]){pointer, stored, mask}, 3)
                             : ir_build(b, IR_LOAD_LANES, type, (IrValue *[]){pointer, mask}, 2);
    access->access.memory = (uint8_t)memory;
    return stored ? NULL : access;
}

IrValue *slot_address(IrBuilder *b, unsigned slot) {
    const uint64_t bytes = lane_count(b) * sizeof(uint64_t);
    IrFunction *form = b->function;
    if (!form->lane_slots) {
        form->lane_slots = ir_object_create(form->module, SPACE_LOCAL, "lanes", SLOT_COUNT * bytes, 64);
        form->lane_slots->home = HOME_STACK;
    }
    return ir_offset(b, ir_address(b, form->lane_slots), (int64_t)(slot * bytes));
}

void fill_slot(IrBuilder *b, unsigned slot, IrValue *value) {
    build_consecutive(b, SPACE_LOCAL, value->type, slot_address(b, slot), value, ir_bool(b, true));
}

IrValue *read_slot(IrBuilder *b, unsigned slot, IrType type) {
    return build_consecutive(b, SPACE_LOCAL, type, slot_address(b, slot), NULL, ir_bool(b, true));
}

IrValue *slot_cell(IrBuilder *b, unsigned slot, IrType type, IrValue *lane) {
    return ir_element(b, slot_address(b, slot), lane, ir_size(type));
}

LaneLoop begin_lane_loop(IrBuilder *b, IrValue *mask) {
    const bool counts = ir_equals(mask, true);
    LaneLoop loop = {.state = variable_with(b, counts ? ir_i32(b, 0) : build_lane_bits(b, mask), "lanes")};
    loop.loop = ir_begin_loop(b);
    IrValue *state = ir_get(b, loop.state);
    ir_break_if(b, ir_immediate(b, IR_EQ, state, counts ? lane_count(b) : 0), loop.loop);
    loop.lane = counts ? state : build_lowest_bit(b, state);
    loop.next =
        counts ? ir_immediate(b, IR_ADD, state, 1) : ir_binary(b, IR_AND, state, ir_immediate(b, IR_SUB, state, 1));
    return loop;
}

void end_lane_loop(IrBuilder *b, const LaneLoop *loop) {
    ir_set(b, loop->state, loop->next);
    ir_end(b, loop->loop);
}
