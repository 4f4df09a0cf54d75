// Old reductions and scans take it for granted that the lanes of a warp run together, and pass values through volatile
// shared memory with no barrier. Where the hardware does not run warps so, this pass makes it true:
//
//     x = volatile load p     ->      warp_sync active_mask
//                                     x = volatile load p
//
// That puts the block in lock step, in which a thread that waits for another would wait for ever. So a kernel that
// seems to wait on a flag or a lock is left alone.
#include "passes/threads/warp.h"

static bool is_volatile_shared(const IrValue *value) {
    if ((value->op != IR_LOAD && value->op != IR_STORE) || !value->access.is_volatile)
        return false;
    return value->operands[0]->space == SPACE_SHARED || value->operands[0]->space == SPACE_GENERIC;
}

static bool has_volatile_shared(const IrBlock *block, IrOp op) {
    IR_WALK (value, block)
        if (value->op == op && is_volatile_shared(value))
            return true;
    return false;
}

// Whether a loop that repeats this could be waiting for another thread. A loop that retries an update does not: it
// expects the value that it last saw, or stores what it then reads back.
static bool polls(const IrValue *value, bool loop_stores) {
    if (value->op == IR_LOAD)
        return value->access.is_volatile && !(loop_stores && is_volatile_shared(value));
    if (value->op != IR_ATOMIC)
        return false;
    return value->access.atomic == ATOMIC_EXCHANGE || ir_equals(value->operands[1], 0) ||
           (value->access.atomic == ATOMIC_CAS && ir_is_constant(value->operands[1]));
}

// Marks what depends on polling inside loops, and gives whether a branch in a loop does.
static bool branches_on_polling(SideTable *polled, const IrBlock *block, const IrValue *loop) {
    const bool loop_stores = loop && has_volatile_shared(ir_block(loop, 0), IR_STORE);
    bool found = false;
    IR_FOR_EACH (value, block) {
        bool depends = loop && polls(value, loop_stores);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            if (!SIDE(polled, bool, value->operands[i]))
                continue;
            depends = true;
            if (value->op == IR_BREAK || value->op == IR_REPEAT) {
                const IrConstruct *target = value->target->construct;
                SIDE(polled, bool, (value->op == IR_BREAK ? target->results : target->carried).items[i]) = true;
            }
        }
        SIDE(polled, bool, value) = depends;
        found |= loop && value->op == IR_IF && depends;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            found |= branches_on_polling(polled, ir_block(value, i), value->op == IR_LOOP ? value : loop);
    }
    return found;
}

// The second walk sees what the first has carried round the loops.
static bool may_wait(Pass *pass) {
    SideTable polled = SIDE_TABLE(pass->scratch, bool);
    branches_on_polling(&polled, &pass->kernel->body, NULL);
    return branches_on_polling(&polled, &pass->kernel->body, NULL);
}

static void synchronise_before(IrFunction *kernel, IrValue *place, Location location) {
    IrBuilder b = ir_builder_before(kernel, place);
    b.location = location;
    ir_warp_sync(&b, ir_active_mask(&b));
}

// Whether the next thing that is not arithmetic is a wait, or will get one.
static bool is_followed_by_wait(const IrValue *value) {
    do
        value = value->next;
    while (ir_op_has(value->op, TRAIT_PURE));
    return is_volatile_shared(value) || value->op == IR_BARRIER || value->op == IR_WARP_SYNC;
}

bool synchronise_volatile(Pass *pass) {
    const IrBlock *body = &pass->kernel->body;
    if (warp_can(pass, CAN_CONVERGE) || !has_volatile_shared(body, IR_LOAD) || !has_volatile_shared(body, IR_STORE) ||
        may_wait(pass))
        return false;
    IR_WALK (value, body) {
        if (!is_volatile_shared(value))
            continue;
        synchronise_before(pass->kernel, value, value->location);
        if (value->op == IR_STORE && !is_followed_by_wait(value))
            synchronise_before(pass->kernel, value->next, value->location);
    }
    return true;
}
