#include "passes/spin_locks.h"

#include "passes/fold.h"

static const IrValue *innermost_loop(const IrValue *value) {
    do
        value = ir_parent(value);
    while (value && value->op != IR_LOOP);
    return value;
}

// A lock is taken by writing a fixed value, in a loop that does nothing else and that nothing counts down.
static bool spins(const IrValue *loop, const IrValue *atomic) {
    if (atomic->access.atomic != ATOMIC_CAS && atomic->access.atomic != ATOMIC_EXCHANGE)
        return false;
    uint64_t bits;
    if (!constant_value(atomic->operands[1], &bits))
        return false;
    IR_WALK (value, ir_block(loop, 0))
        if (value != atomic && (ir_op_has(value->op, TRAIT_WRITES) || value->op == IR_ADD || value->op == IR_SUB))
            return false;
    return true;
}

void check_for_spin_lock(Pass *pass, Divergence *divergence, const IrValue *atomic) {
    const IrValue *loop = innermost_loop(atomic);
    if (!loop || !is_split(divergence, loop) || !spins(loop, atomic))
        return;
    if (is_uniform(divergence, atomic->operands[0]) && is_convergent(divergence, loop))
        report_error(pass->diagnostics, atomic->location,
                     "this spin lock cannot finish with -atomics=deterministic: in lock step, the thread that has the "
                     "lock waits at the end of the loop for those that want it");
    else
        report_warning(pass->diagnostics, atomic->location,
                       "with -atomics=deterministic, this spin lock never finishes if two threads of a block want the "
                       "same lock");
}
