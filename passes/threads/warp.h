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

#endif
