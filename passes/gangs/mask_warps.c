// Does warp operations within a gang, which is then a warp. find_warp_obstacle has seen that no other lane will come.
//
//     ballot mask, c                 lane_bits(c and active) & mask
//
// A shuffle stays, as one of all lanes, for fit_lanes to find its pattern once that is simplified.
#include "passes/gangs/masker.h"
#include "passes/threads/warp.h"

static IrValue *has_bit(IrBuilder *b, IrValue *bits, IrValue *lane) {
    return ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, ir_binary(b, IR_SHR_U, bits, lane), 1), 0);
}

// The lanes that each lane meets. One that its own mask does not name goes on alone.
static IrValue *group_of(Masker *m, IrValue *named) {
    IrBuilder *b = &m->b;
    if (ir_equals(named, UINT32_MAX))
        return named;
    named = vector_of(m, named);
    return ir_select(b, has_bit(b, named, build_lane(b)), named, ir_binary(b, IR_SHL, ir_i32(b, 1), build_lane(b)));
}

static IrValue *build_match(Masker *m, IrValue *own) {
    IrBuilder *b = &m->b;
    fill_slot(b, 0, own);
    const IrVariable found = variable_with(b, ir_i32(b, 0), "peers");
    const LaneLoop loop = begin_lane_loop(b, m->mask);
    IrValue *is_equal = ir_binary(b, IR_EQ, own, ir_load(b, own->type, slot_cell(b, 0, own->type, loop.lane)));
    IrValue *bit = ir_select(b, is_equal, ir_binary(b, IR_SHL, ir_i32(b, 1), loop.lane), ir_i32(b, 0));
    ir_set(b, found, ir_binary(b, IR_OR, ir_get(b, found), bit));
    end_lane_loop(b, &loop);
    return ir_get(b, found);
}

void mask_warp_operation(Masker *m, IrValue *value) {
    IrBuilder *b = &m->b;
    if (value->op == IR_WARP_SYNC)
        return;
    IrValue *group = group_of(m, value->operands[0]), *given = vector_of(m, value->operands[1]), *result;
    if (value->op == IR_SHUFFLE) {
        IrValue *lane = ir_immediate(b, IR_AND, vector_of(m, value->operands[2]), WARP_SIZE - 1);
        result = ir_shuffle(b, ir_i32(b, UINT32_MAX), build_blend(b, m->mask, given, ir_i32(b, 0)), lane);
        if (!ir_equals(group, UINT32_MAX))
            result = ir_select(b, has_bit(b, group, lane), result, ir_i32(b, 0));
    } else {
        result = value->op == IR_MATCH ? build_match(m, given) : build_lane_bits(b, build_both(b, given, m->mask));
        result = ir_binary(b, IR_AND, result, group);
    }
    set_copy(m, value, result);
}
