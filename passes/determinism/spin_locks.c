#include "passes/determinism/spin_locks.h"

#include "passes/analysis/fold.h"
#include "passes/analysis/waits.h"

typedef struct {
    const IrValue *loop;
    unsigned budget;
} Spin;

// Whether a value stops changing from round to round: it counts nothing, and sees memory only if `may_watch`.
static bool is_steady(Spin *spin, const IrValue *value, bool may_watch) {
    if (!ir_is_inside(value, spin->loop))
        return true;
    if (!spin->budget)
        return false;
    spin->budget--;
    if (value->op == IR_CARRIED) {
        const IrValue *repeat = ir_block(spin->loop, 0)->last;
        return value->merge.owner == spin->loop && repeat->op == IR_REPEAT &&
               is_steady(spin, repeat->operands[value->merge.index], may_watch);
    }
    if (!ir_op_has(value->op, TRAIT_PURE) && !(may_watch && ir_is_access(value)))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_steady(spin, value->operands[i], may_watch))
            return false;
    return true;
}

// Whether a side of an if may take a thread out of the loop.
static bool may_leave(const IrValue *branch, unsigned side, const IrValue *loop) {
    IR_WALK (value, ir_block(branch, side))
        if (ir_leaves(value, loop))
            return true;
    return false;
}

static bool is_exit(const IrValue *value, const IrValue *loop) {
    return value->op == IR_IF && (may_leave(value, 0, loop) || may_leave(value, 1, loop));
}

// A lock is taken by trying one write again and again, in a loop that writes nothing else and that nothing counts down.
static bool spins(const IrValue *loop, const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    Spin spin = {loop, 256};
    bool is_spin = op == ATOMIC_CAS || op == ATOMIC_EXCHANGE || op == ATOMIC_OR;
    for (uint32_t i = 0; is_spin && i < atomic->operand_count; i++)
        is_spin = is_steady(&spin, atomic->operands[i], false);
    const IrBlock *body = ir_block(loop, 0);
    for (const IrValue *value = body->first; is_spin && value; value = ir_walk_next(body, value))
        is_spin = is_exit(value, loop) ? is_steady(&spin, value->operands[0], true)
                                       : value == atomic || !ir_op_has(value->op, TRAIT_WRITES);
    return is_spin;
}

typedef enum { WAITS_NEVER, WAITS_PERHAPS, WAITS_SURELY } Rivalry;

// What a thread does that finds the value which another has just written.
static Rivalry meet_rival(const IrValue *loop, const IrValue *atomic) {
    uint64_t taken, truth;
    if (!constant_value(atomic->operands[atomic->operand_count - 1], &taken))
        return WAITS_PERHAPS;
    Rivalry wait = WAITS_SURELY;
    IR_WALK (value, ir_block(loop, 0)) {
        if (!is_exit(value, loop))
            continue;
        if (!constant_value_if(value->operands[0], atomic, taken, &truth))
            wait = WAITS_PERHAPS;
        else if (may_leave(value, !truth, loop))
            return WAITS_NEVER;
    }
    return wait;
}

// Returns whether it has reported the atomic's loop.
static bool check_for_spin_lock(Pass *pass, Divergence *divergence, const IrValue *loop, const IrValue *atomic) {
    const Rivalry wait = is_split(divergence, loop) && spins(loop, atomic) ? meet_rival(loop, atomic) : WAITS_NEVER;
    if (wait == WAITS_SURELY && is_uniform(divergence, atomic->operands[0]) && is_convergent(divergence, loop))
        report_error(pass->diagnostics, atomic->location,
                     "this spin lock cannot finish with -atomics=%s: in lock step, the thread that has the "
                     "lock waits at the end of the loop for those that want it",
                     repeatable_name(pass->options->atomics));
    else if (wait != WAITS_NEVER)
        report_warning(pass->diagnostics, atomic->location,
                       "with -atomics=%s, this spin lock never finishes if two threads of a block want the "
                       "same lock",
                       repeatable_name(pass->options->atomics));
    return wait != WAITS_NEVER;
}

void check_waits_in_lock_step(Pass *pass, Divergence *divergence, LockStepPicker *is_ordered, void *data) {
    SideTable reported = SIDE_TABLE(pass->scratch, bool);
    bool has_order = false;
    IR_WALK (value, &pass->kernel->body) {
        has_order |= is_ordered(data, value);
        const IrValue *loop = value->op == IR_ATOMIC && is_ordered(data, value) ? ir_innermost_loop(value) : NULL;
        if (loop && check_for_spin_lock(pass, divergence, loop, value))
            SIDE(&reported, bool, loop) = true;
    }
    if (!has_order)
        return;
    const Waits waits = find_waits(pass->scratch, pass->kernel);
    for (uint32_t i = waits.list.count; i--;) {
        const Wait *wait = &waits.list.items[i];
        if (wait->is_sure && wait->is_in_block && wait->is_signalled_later && !SIDE(&reported, bool, wait->loop))
            report_warning(pass->diagnostics, wait->loop->location,
                           "-atomics=%s runs this block in lock step, so this loop may never end if it "
                           "waits for one of its threads to write %s further on",
                           repeatable_name(pass->options->atomics), watched_name(&waits, wait));
    }
}
