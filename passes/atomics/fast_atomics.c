// Does atomics that would be loops with ones that are not: 64-bit ones on halves, and float min and max on integers.
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/held_atomics.h"
#include "passes/atomics/regions.h"
#include "passes/passes.h"
#include "passes/threads/threads.h"

bool wants_fast_atomics(const Pass *pass) {
    if (pass->options->atomics != ATOMICS_AUTO && !is_repeatable(pass->options->atomics))
        return false;
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ATOMIC)
            return true;
    return false;
}

// Floats that are not negative order as signed integers do, and the others the opposite way to unsigned ones. Only a
// NaN of one sign in the cell would stay where it should give way, and a CAS loop sees to that. A look comes first:
// most terms change nothing.
static IrValue *build_float_extreme(IrBuilder *b, const IrValue *atomic) {
    const bool is_max = atomic->access.atomic == ATOMIC_FMAX;
    IrValue *pointer = atomic->operands[0], *bits = ir_reinterpret(b, cell_type(atomic), atomic->operands[1]);
    IrValue *seen = build_peek(b, bits->type, pointer);
    const IrVariable old = variable_with(b, seen, "old");
    IrValue *changes = ir_begin_if(b, ir_binary(b, IR_NE, build_update(b, atomic, seen), seen));
    IrValue *is_negative = ir_begin_if(b, ir_immediate(b, IR_LT_S, bits, 0));
    ir_set(b, old, build_like(b, atomic, is_max ? ATOMIC_MIN_U : ATOMIC_MAX_U, pointer, bits));
    ir_begin_else(b, is_negative);
    ir_set(b, old, build_like(b, atomic, is_max ? ATOMIC_MAX_S : ATOMIC_MIN_S, pointer, bits));
    ir_end(b, is_negative);
    const FloatFormat format = float_format(atomic->type);
    IrValue *last_number = ir_constant(b, bits->type, format.infinity | (is_max ? 0 : format.sign));
    IrValue *is_stuck = ir_begin_if(b, ir_binary(b, is_max ? IR_LT_S : IR_LT_U, last_number, ir_get(b, old)));
    ir_set(b, old, ir_reinterpret(b, bits->type, build_cas_loop(b, atomic)));
    ir_end(b, is_stuck);
    ir_end(b, changes);
    return ir_reinterpret(b, atomic->type, ir_get(b, old));
}

// Both halves must be left alone by everything else, through any pointer, until the next barrier.
static bool may_split(Regions *regions, const IrValue *atomic) {
    VECTOR_FOR_EACH (region, regions_of(regions, atomic)) {
        if ((*region)->form != FORM_ORDER_FREE)
            return false;
        VECTOR_FOR_EACH (access, &(*region)->accesses)
            if ((*access)->operands[0]->space != SPACE_SHARED)
                return false;
    }
    return regions_of(regions, atomic)->count;
}

static bool speed_up(Pass *pass, Regions *regions, IrValue *atomic) {
    const Target *target = pass->target;
    const IrSpace space = atomic->operands[0]->space;
    const IrAtomicOp op = atomic->access.atomic;
    IrBuilder b = ir_builder_before(pass->kernel, atomic);
    const char *form;
    if (space == SPACE_SHARED && target_can(target, CAN_SERIALISE_BLOCKS) && !pass->options->interleave) {
        form = "a load and a store: one thread of a block runs at a time";
        atomic->access.is_volatile = !atomic->access.is_explained && result_is_used(regions, atomic);
        atomic->access.held = HELD_AS_PLAIN;
        if (!holds_atomics(pass))
            expand_held_atomic(pass->kernel, atomic);
    } else if (space == SPACE_SHARED && splits_into_halves(atomic) && atomic_is_slow(target, space, atomic) &&
               has_fast_form(target, atomic) && may_split(regions, atomic)) {
        form = "an atomic on each 32-bit half: the whole would be a CAS loop";
        build_halves(&b, atomic, atomic->operands[0], atomic->operands[1]);
        ir_remove(atomic);
    } else if ((op == ATOMIC_FMIN || op == ATOMIC_FMAX) && space <= SPACE_SHARED &&
               target_has_atomic(target, space, ATOMIC_MAX_S, atomic->type)) {
        form = "an integer min or max, when the cell is seen to need it";
        ir_replace(atomic, build_float_extreme(&b, atomic));
    } else {
        return false;
    }
    if (!atomic->access.is_explained)
        report_remark(pass->diagnostics, atomic->location, "%s becomes %s", describe_atomic(pass->scratch, atomic),
                      form);
    return true;
}

bool use_fast_atomics(Pass *pass) {
    if (!wants_fast_atomics(pass))
        return false;
    Regions regions = find_regions(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        changed |= value->op == IR_ATOMIC && speed_up(pass, &regions, value);
    }
    return changed;
}
