// What the passes that deal with warps share.
#ifndef KC_PASSES_THREADS_WARP_H
#define KC_PASSES_THREADS_WARP_H

#include "passes/passes.h"
#include "passes/threads/threads.h"

// Whether the code that will run has a capability. An emulation on the CPU lacks those that only hardware has.
static inline bool warp_can(const Pass *pass, Capability capability) {
    const unsigned lost = pass->options->on_cpu ? CAN_SHUFFLE_PATTERNS | CAN_REDUCE | CAN_CONVERGE : 0;
    return pass->target->capabilities & ~lost & capability;
}

static inline IrValue *ir_active_mask(IrBuilder *b) { return ir_build(b, IR_ACTIVE_MASK, IR_I32, NULL, 0); }

static inline IrValue *ir_ballot(IrBuilder *b, IrValue *mask, IrValue *vote) {
    return ir_build(b, IR_BALLOT, IR_I32, (IrValue *[]){mask, vote}, 2);
}

static inline IrValue *ir_shuffle(IrBuilder *b, IrValue *mask, IrValue *value, IrValue *lane) {
    return ir_build(b, IR_SHUFFLE, IR_I32, (IrValue *[]){mask, value, lane}, 3);
}

static inline IrValue *ir_warp_sync(IrBuilder *b, IrValue *mask) {
    return ir_build(b, IR_WARP_SYNC, IR_VOID, &mask, 1);
}

// Of an i32 or an i64.
static inline IrValue *shuffle_integer(IrBuilder *b, IrValue *mask, IrValue *integer, IrValue *lane) {
    IrValue *low = ir_shuffle(b, mask, ir_low_word(b, integer), lane);
    if (integer->type == IR_I32)
        return low;
    return ir_binary(b, IR_PACK, low, ir_shuffle(b, mask, ir_unary(b, IR_HIGH, integer), lane));
}

static inline IrValue *lowest_lane(IrBuilder *b, IrValue *lanes) {
    return ir_unary(b, IR_LEADING_ZEROS, ir_unary(b, IR_REVERSE, lanes));
}

// An if whose first block is for devices whose subgroups hold whole warps. Warp operations there get no other form.
IrValue *begin_if_native_warps(IrBuilder *b);
bool is_for_native_warps(const IrValue *instruction); // whether it is in such a block

#endif
