// Makes one atomic of a warp's, where its lanes come together with one address.
//
//     atomic fadd p, x        if (the whole warp is here) x = sum over lanes
//                             if (lane == 0 || not the whole warp) atomic fadd p, x
#include "passes/analysis/liveness.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/regions.h"
#include "passes/passes.h"
#include "passes/threads/warp.h"

// Shared addresses that differ do so in their low words.
static IrValue *lanes_with_first_address(IrBuilder *b, IrValue *lanes, IrValue *pointer) {
    IrValue *address = ir_reinterpret(b, IR_I64, pointer), *agrees = ir_bool(b, true);
    IrValue *words[] = {ir_resize(b, IR_I32, address), ir_unary(b, IR_HIGH, address)};
    for (unsigned i = 0; i < (pointer->space == SPACE_SHARED ? 1 : 2); i++)
        agrees =
            ir_binary(b, IR_AND, agrees, ir_binary(b, IR_EQ, words[i], ir_shuffle(b, lanes, words[i], ir_i32(b, 0))));
    return ir_ballot(b, lanes, agrees);
}

// The atomic stays, for lane 0 if the terms have been combined and for all lanes if not.
static void combine_in_warp(IrBuilder *b, IrValue *atomic, bool is_uniform) {
    IrValue *lanes = ir_active_mask(b), *lane = own_lane(b);
    if (!is_uniform)
        lanes = lanes_with_first_address(b, lanes, atomic->operands[0]);
    IrValue *is_whole = ir_immediate(b, IR_EQ, lanes, UINT32_MAX);
    const IrVariable term = variable_with(b, atomic->operands[1], "term");
    IrValue *branch = ir_begin_if(b, is_whole), *bits = ir_reinterpret(b, cell_type(atomic), atomic->operands[1]);
    for (uint32_t distance = WARP_SIZE / 2; distance; distance /= 2)
        bits = build_combination(b, atomic, bits, build_shuffle(b, bits, ir_immediate(b, IR_XOR, lane, distance)));
    ir_set(b, term, ir_reinterpret(b, atomic->type, bits));
    ir_end(b, branch);
    atomic->operands[1] = ir_get(b, term);
    branch = ir_begin_if(b, ir_binary(b, IR_OR, ir_not(b, is_whole), ir_immediate(b, IR_EQ, lane, 0)));
    ir_remove(atomic);
    ir_insert(b->block, NULL, atomic);
    ir_end(b, branch);
}

// The lowest lane adds for all that are here, however many, and each works its own old value out.
static void count_in_warp(IrBuilder *b, IrValue *atomic) {
    IrValue *lanes = ir_active_mask(b), *step = atomic->operands[1];
    IrValue *rank = ir_unary(b, IR_POPCOUNT, ir_binary(b, IR_AND, lanes, lanes_below(b, own_lane(b))));
    const IrVariable first = variable_with(b, ir_i32(b, 0), "first");
    IrValue *branch = ir_begin_if(b, ir_immediate(b, IR_EQ, rank, 0));
    IrValue *total = ir_binary(b, IR_MUL, ir_unary(b, IR_POPCOUNT, lanes), step);
    ir_set(b, first, build_like(b, atomic, ATOMIC_ADD, atomic->operands[0], total));
    ir_end(b, branch);
    IrValue *leader = ir_unary(b, IR_LEADING_ZEROS, ir_unary(b, IR_REVERSE, lanes));
    IrValue *old = ir_shuffle(b, lanes, ir_get(b, first), leader);
    ir_replace(atomic, ir_binary(b, IR_ADD, old, ir_binary(b, IR_MUL, rank, step)));
}

static bool aggregate(Pass *pass, IrValue *atomic, bool is_uniform, bool is_used) {
    const IrSpace space = atomic->operands[0]->space;
    const IrAtomicOp op = atomic->access.atomic;
    if (atomic->access.is_explained || (space != SPACE_SHARED && space != SPACE_GLOBAL))
        return false;
    IrBuilder b = ir_builder_before(pass->kernel, atomic);
    const bool is_slow = atomic_is_slow(pass->target, space, atomic);
    // Adding 0 is how a thread waits for another, and lanes that wait are best left free of each other.
    const bool counts = op == ATOMIC_ADD && ir_is_constant(atomic->operands[1]) && atomic->operands[1]->bits;
    if (is_slow && is_uniform && counts && atomic->type == IR_I32) {
        report_remark(pass->diagnostics, atomic->location, "%s becomes one for each warp: its address is uniform",
                      describe_atomic(pass->scratch, atomic));
        count_in_warp(&b, atomic);
        return true;
    }
    // The assembler combines fast 32-bit integer atomics by itself. Comparing addresses costs little beside a loop,
    // or beside a warp's float adds to one global cell, which run one after another.
    const bool is_costly = space == SPACE_GLOBAL ? is_slow || op == ATOMIC_FADD : is_slow;
    const bool pays =
        is_uniform ? is_slow || atomic->type != IR_I32 : is_costly && !has_fast_form(pass->target, atomic);
    if (is_used || !pays || (!atomic_commutes(atomic) && op != ATOMIC_FADD))
        return false;
    report_remark(pass->diagnostics, atomic->location, "%s becomes one for each whole warp%s",
                  describe_atomic(pass->scratch, atomic),
                  is_uniform ? ": its address is uniform" : " that has one address");
    combine_in_warp(&b, atomic, is_uniform);
    return true;
}

// Lanes may meet from different rounds of a loop, so the address must be uniform in all of them.
static bool is_always_same(const IrValue *pointer, unsigned depth) {
    if (ir_is_leaf(pointer))
        return pointer->op != IR_BUILTIN || pointer->builtin.which != BUILTIN_THREAD_INDEX;
    bool is_same = depth && ir_op_has(pointer->op, TRAIT_PURE);
    for (uint32_t i = 0; is_same && i < pointer->operand_count; i++)
        is_same = is_always_same(pointer->operands[i], depth - 1);
    return is_same;
}

static bool aggregate_all(Pass *pass) {
    if (!wants_fast_atomics(pass) || !target_can(pass->target, CAN_CONVERGE) || !target_can(pass->target, CAN_SHUFFLE))
        return false;
    SideTable uses = count_uses(pass->scratch, pass->kernel);
    IrValueList atomics = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ATOMIC)
            VECTOR_PUSH(pass->scratch, &atomics, value);
    bool changed = false;
    VECTOR_FOR_EACH (atomic, &atomics) {
        ir_update_operands(*atomic);
        changed |= aggregate(pass, *atomic, is_always_same((*atomic)->operands[0], 8), SIDE(&uses, uint32_t, *atomic));
    }
    return changed;
}

static bool has_lock_loops(const Target *target) {
    return atomic_set_has(target->slow_shared_atomics, ATOMIC_ADD, IR_I32);
}

// Where every shared atomic takes a lock, combining comes before replicate_bins, so that an atomic may get both forms.
// Elsewhere it only serves those that get no copies.
bool aggregate_locks(Pass *pass) { return has_lock_loops(pass->target) && aggregate_all(pass); }
bool aggregate_atomics(Pass *pass) { return !has_lock_loops(pass->target) && aggregate_all(pass); }
