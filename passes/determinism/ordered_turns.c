// Ordered accesses in general: threads that collide take turns.
#include "passes/determinism/ordered_form.h"
#include "passes/determinism/soft_float.h"
#include "passes/threads/threads.h"

// Moves an access into `if (active)`, and gives what stands for its value after that.
static IrValue *copy_guarded(IrBuilder *b, const IrValue *access, IrValue *active) {
    const IrVariable result = variable_with(b, ir_constant(b, access->type, 0), access->name);
    IrValue *guard = ir_begin_if(b, active);
    IrValue *copy = ir_build(b, access->op, access->type, access->operands, access->operand_count);
    copy->access = access->access;
    ir_set(b, result, copy);
    ir_end(b, guard);
    return ir_get(b, result);
}

void order_load(Pass *pass, IrValue *load, IrValue *active) {
    IrBuilder b = ir_builder_before(pass->kernel, load);
    if (!ir_is_constant(active))
        ir_replace(load, copy_guarded(&b, load, active));
}

void order_together(Pass *pass, IrValue *atomic, IrValue *active) {
    IrBuilder b = ir_builder_before(pass->kernel, atomic);
    atomic->access.is_explained = true;
    ir_barrier(&b);
    IrValue *old = copy_guarded(&b, atomic, active);
    ir_barrier(&b);
    ir_replace(atomic, old);
}

typedef struct {
    IrBuilder b;
    const Target *target;
    const IrValue *access;
    IrValue *active;
    IrVariable old; // of an atomic
} Turns;

IrValue *build_ordered_update(IrBuilder *b, const Target *target, const IrValue *atomic, IrValue *old) {
    if (atomic->access.atomic != ATOMIC_FADD)
        return build_update(b, atomic, old);
    if (!target_can(target, CAN_KEEP_SUBNORMALS))
        return build_soft_add(b, atomic->type, old, ir_reinterpret(b, old->type, atomic->operands[1]));
    IrValue *sum = build_update(b, atomic, old);
    return ir_select(b, build_is_nan(b, atomic->type, sum), ir_constant(b, old->type, float_format(atomic->type).nan),
                     sum);
}

// No other thread is at the cell, so an atomic is a load and a store.
static void take_turn(Turns *turns, IrValue *is_own_turn) {
    IrBuilder *b = &turns->b;
    const IrValue *access = turns->access;
    IrValue *guard = ir_begin_if(b, ir_binary(b, IR_AND, turns->active, is_own_turn)), *value = access->operands[1];
    if (access->op == IR_ATOMIC) {
        IrValue *old = build_peek(b, cell_type(access), access->operands[0]);
        ir_set(b, turns->old, old);
        value = build_ordered_update(b, turns->target, access, old);
    }
    IrValue *store = ir_store(b, access->operands[0], value);
    store->access.alignment = access->access.alignment;
    store->access.is_volatile = true;
    ir_end(b, guard);
}

static void take_turns_by_thread(Turns *turns) {
    IrBuilder *b = &turns->b;
    IrValue *thread = thread_index(b);
    const CountedLoop loop = begin_counted_loop(b, ir_i32(b, 0), thread_count(b), ir_i32(b, 1));
    take_turn(turns, ir_binary(b, IR_EQ, loop.index, thread));
    ir_barrier(b);
    end_counted_loop(b, &loop);
}

// Within a warp's turn, a lane waits only for the lanes below it that have its address.
static void take_turns_by_warp(Turns *turns) {
    IrBuilder *b = &turns->b;
    IrValue *everyone = ir_i32(b, UINT32_MAX), *thread = thread_index(b);
    IrValue *address = ir_resize(b, IR_I32, ir_reinterpret(b, IR_I64, turns->access->operands[0]));
    IrValue *peers = ir_build(b, IR_MATCH, IR_I32, (IrValue *[]){everyone, address}, 2);
    peers = ir_binary(b, IR_AND, peers, build_ballot(b, turns->active));
    IrValue *ahead = ir_binary(b, IR_AND, peers, lanes_below(b, ir_immediate(b, IR_AND, thread, WARP_SIZE - 1)));
    IrValue *rank = ir_unary(b, IR_POPCOUNT, ahead), *own_warp = ir_immediate(b, IR_AND, thread, ~(WARP_SIZE - 1u));

    const CountedLoop warps = begin_counted_loop(b, ir_i32(b, 0), thread_count(b), ir_i32(b, WARP_SIZE));
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_EQ, warps.index, own_warp));
    const CountedLoop ranks = begin_counted_loop(b, ir_i32(b, 0), ir_i32(b, WARP_SIZE), ir_i32(b, 1));
    ranks.loop->construct->unroll = UNROLL_NEVER;
    take_turn(turns, ir_binary(b, IR_EQ, ranks.index, rank));
    ir_build(b, IR_WARP_SYNC, IR_VOID, &everyone, 1);
    IrValue *waiting = build_ballot(b, ir_binary(b, IR_AND, turns->active, ir_binary(b, IR_LT_U, ranks.index, rank)));
    ir_break_if(b, ir_immediate(b, IR_EQ, waiting, 0), ranks.loop);
    end_counted_loop(b, &ranks);
    ir_end(b, branch);
    ir_barrier(b);
    end_counted_loop(b, &warps);
}

void order_by_turns(Pass *pass, IrValue *access, IrValue *active) {
    Turns turns = {ir_builder_before(pass->kernel, access), pass->target, access, active, {0}};
    IrBuilder *b = &turns.b;
    if (access->op == IR_ATOMIC)
        turns.old = variable_with(b, ir_constant(b, cell_type(access), 0), access->name);
    // Often one thread acts for the block.
    IrValue *alone = ir_begin_if(b, ir_immediate(b, IR_LE_U, build_barrier_count(b, active), 1));
    take_turn(&turns, ir_bool(b, true));
    ir_barrier(b);
    ir_begin_else(b, alone);
    // Stores that are not aligned may overlap without having one address.
    if (target_can(pass->target, CAN_SHUFFLE) && access->access.alignment >= ir_size(ir_access_type(access)))
        take_turns_by_warp(&turns);
    else
        take_turns_by_thread(&turns);
    ir_end(b, alone);
    if (access->op == IR_ATOMIC)
        ir_replace(access, ir_reinterpret(b, access->type, ir_get(b, turns.old)));
    else
        ir_remove(access);
}
