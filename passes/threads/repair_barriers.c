// A barrier waits for all threads that have not returned. In a shader every thread of the block must come to it, by
// control flow that a compiler can see to be uniform, and before sm_70 one lane arrives for its whole warp. So threads
// that would miss one stay, idle:
//
//     if (i >= n) return; a(); barrier; b()        active = i < n; if (active) a(); barrier; if (active) b()
#include "passes/threads/lock_step.h"

static bool is_barrier(void *data, const IrValue *value) {
    (void)data;
    return ir_is_barrier(value->op);
}

static bool holds_barrier(const IrBlock *block) {
    IR_WALK (value, block)
        if (ir_is_barrier(value->op))
            return true;
    return false;
}

// The innermost reason why some threads may miss the barrier.
static const IrValue *find_cause(Divergence *divergence, const IrValue *barrier) {
    for (const IrValue *place = barrier; place; place = ir_parent(place)) {
        for (const IrValue *before = place->previous; before; before = before->previous)
            if (ir_is_construct(before) && is_escaped(divergence, before))
                return before;
        const IrValue *around = ir_parent(place);
        if (around && (around->op == IR_IF
                           ? !is_uniform(divergence, around->operands[0])
                           : around->op == IR_LOOP && (is_split(divergence, around) || is_escaped(divergence, around))))
            return around;
    }
    return barrier;
}

static bool is_in_varying_loop(Divergence *divergence, const IrValue *barrier) {
    for (const IrValue *around = ir_parent(barrier); around; around = ir_parent(around))
        if (around->op == IR_LOOP && (is_split(divergence, around) || is_escaped(divergence, around)))
            return true;
    return false;
}

static void explain(Pass *pass, Divergence *divergence, const IrValue *barrier) {
    report_remark(pass->diagnostics, barrier->location,
                  "barrier repaired: %s needs every thread to reach it, so those that would not now come along idle%s",
                  pass->target->name,
                  is_in_varying_loop(divergence, barrier) ? ", and the block votes on each round of the loop" : "");
    report_note(pass->diagnostics, find_cause(divergence, barrier)->location, "threads may part here");
}

static bool is_in_split(Divergence *divergence, const IrValue *value) {
    return ir_parent(value) && (is_split(divergence, ir_parent(value)) || is_in_split(divergence, ir_parent(value)));
}

// Whether threads miss barriers only by `if (...) return;`, with nothing left to do once they have parted.
static bool leavers_only_return(Divergence *divergence, const IrFunction *kernel) {
    const IrValue *last_barrier = NULL;
    IR_WALK (value, &kernel->body)
        if (ir_is_barrier(value->op)) {
            if (is_in_split(divergence, value))
                return false;
            last_barrier = value;
        }
    while (ir_parent(last_barrier))
        last_barrier = ir_parent(last_barrier);
    IR_WALK (value, &kernel->body) {
        if (value == last_barrier->next)
            break;
        if (value->op == IR_RETURN && !is_convergent(divergence, value) &&
            (value->previous || is_in_split(divergence, ir_parent(value))))
            return false;
    }
    return true;
}

static void mark_apart(Divergence *divergence, const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (ir_is_barrier(value->op))
            value->is_apart = !is_convergent(divergence, value);
}

bool repair_barriers(Pass *pass) {
    if (!holds_barrier(&pass->kernel->body))
        return false;
    Divergence divergence = find_divergence(pass->scratch, pass->kernel, false);
    if (target_can(pass->target, CAN_RETURN_EARLY) && leavers_only_return(&divergence, pass->kernel))
        return false;
    if (target_can(pass->target, CAN_WAIT_APART)) {
        mark_apart(&divergence, pass->kernel);
        return false;
    }
    bool is_needed = false;
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_barrier(value->op) && !is_convergent(&divergence, value)) {
            is_needed = true;
            if (pass->diagnostics->explain)
                explain(pass, &divergence, value);
        }
    if (!is_needed)
        return false;
    lock_step(pass, &divergence, is_barrier, NULL);
    return true;
}
