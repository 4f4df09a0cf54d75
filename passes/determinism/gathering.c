#include "passes/determinism/gathering.h"

#include "passes/threads/warp.h"
#include "support/bits.h"

Gathering begin_gathering(IrBuilder *b, const Planes *planes, IrValue *may_join, IrValue *key) {
    Gathering gathering = {.lanes = ir_active_mask(b), .is_spared = variable_with(b, ir_bool(b, false), "is_spared")};
    IrValue *lanes = gathering.lanes, *leader = highest_lane(b, lanes), *low = ir_low_word(b, key);
    IrValue *is_near = ir_binary(b, IR_AND, may_join, ir_binary(b, IR_EQ, low, ir_shuffle(b, lanes, low, leader)));
    IrValue *count = ir_unary(b, IR_POPCOUNT, ir_ballot(b, lanes, is_near));
    gathering.is_near = is_near;
    gathering.near_count = count;
    gathering.branch = ir_begin_if(b, ir_binary(b, IR_LE_U, ir_i32(b, planes->fewest_peers), count));
    IrValue *high = ir_unary(b, IR_HIGH, key);
    gathering.is_peer = ir_binary(b, IR_AND, is_near, ir_binary(b, IR_EQ, high, ir_shuffle(b, lanes, high, leader)));
    return gathering;
}

static IrValue *reduce(IrBuilder *b, const Gathering *gathering, IrOp op, IrValue *word) {
    return ir_build(b, op, IR_I32,
                    (IrValue *[]){gathering->lanes, ir_select(b, gathering->is_peer, word, ir_i32(b, 0))}, 2);
}

// In pieces that are small enough for a warp's sum to fit a word.
IrValue *sum_of_peers(IrBuilder *b, const Gathering *gathering, IrValue *number, unsigned width) {
    enum { PIECE_WIDTH = 26 };
    IrValue *total = ir_constant(b, number->type, 0);
    for (unsigned done = 0; done < width; done += PIECE_WIDTH) {
        IrValue *piece = ir_low_word(b, ir_immediate(b, IR_SHR_S, number, done));
        if (done + PIECE_WIDTH < width)
            piece = ir_immediate(b, IR_AND, piece, low_mask(PIECE_WIDTH));
        IrValue *sum = ir_convert(b, IR_SIGN_EXTEND, number->type, reduce(b, gathering, IR_REDUCE_ADD, piece));
        total = ir_binary(b, IR_ADD, total, ir_immediate(b, IR_SHL, sum, done));
    }
    return ir_select(b, gathering->is_peer, total, number);
}

IrValue *largest_of_peers(IrBuilder *b, const Gathering *gathering, IrValue *number) {
    return ir_select(b, gathering->is_peer, reduce(b, gathering, IR_REDUCE_MAX_U, number), number);
}

IrValue *end_gathering(IrBuilder *b, const Gathering *gathering) {
    IrValue *adder = highest_lane(b, ir_ballot(b, gathering->lanes, gathering->is_peer));
    ir_set(b, gathering->is_spared, ir_binary(b, IR_AND, gathering->is_peer, ir_binary(b, IR_NE, own_lane(b), adder)));
    ir_end(b, gathering->branch);
    return ir_get(b, gathering->is_spared);
}

IrValue *is_crowd(IrBuilder *b, const Gathering *gathering) {
    enum { SMALLEST_CROWD = 8 };
    return ir_binary(b, IR_AND, gathering->is_near,
                     ir_binary(b, IR_LE_U, ir_i32(b, SMALLEST_CROWD), gathering->near_count));
}
