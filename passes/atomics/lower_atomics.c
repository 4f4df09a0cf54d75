// Leaves only atomics that the target has as instructions: each other one becomes a CAS loop.
//
//     atomic fadd p, x        old = load p; loop { seen = cas(p, old, old + x); if (seen == old) break; old = seen }
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/held_atomics.h"
#include "passes/passes.h"

// A 16-bit CAS works on the word around its cell, and tries again if only the other half has changed.
static IrValue *lower_short_cas(IrBuilder *b, const IrValue *atomic) {
    IrValue *skew = ir_immediate(b, IR_AND, ir_reinterpret(b, IR_I64, atomic->operands[0]), 2);
    IrValue *pointer = ir_binary(b, IR_OFFSET, atomic->operands[0], ir_negate(b, skew));
    IrValue *shift = ir_immediate(b, IR_SHL, ir_resize(b, IR_I32, skew), 3);
    const IrVariable word = ir_variable(b, IR_I32, "word");
    ir_set(b, word, build_peek(b, IR_I32, pointer));
    IrValue *loop = ir_begin_loop(b);
    loop->name = "atomic_cas_i16";
    IrValue *expected = ir_get(b, word), *old = ir_resize(b, IR_I16, ir_binary(b, IR_SHR_U, expected, shift));
    IrValue *change = ir_resize(b, IR_I32, ir_binary(b, IR_XOR, old, build_update(b, atomic, old)));
    IrValue *seen =
        ir_compare_and_swap(b, pointer, expected, ir_binary(b, IR_XOR, expected, ir_binary(b, IR_SHL, change, shift)));
    seen->access.scope = atomic->access.scope;
    ir_set(b, word, seen);
    ir_break_if(b, ir_binary(b, IR_EQ, seen, expected), loop);
    ir_end(b, loop);
    return ir_resize(b, IR_I16, ir_binary(b, IR_SHR_U, ir_get(b, word), shift));
}

static void explain(Pass *pass, const IrValue *atomic, const char *form) {
    const IrSpace space = atomic->operands[0]->space;
    if (pass->diagnostics->explain && !atomic->access.is_explained)
        report_remark(pass->diagnostics, atomic->location, "%s on %s memory becomes %s",
                      describe_atomic(pass->scratch, atomic),
                      space == SPACE_GENERIC ? "shared or global" : ir_space_name(space), form);
}

static IrValue *lower_atomic(Pass *pass, IrValue *atomic) {
    IrBuilder b = ir_builder_before(pass->kernel, atomic);
    const IrSpace space = atomic->operands[0]->space;
    const IrAtomicOp op = atomic->access.atomic;
    const bool is_forced = pass->options->atomics == ATOMICS_CAS && op != ATOMIC_CAS;
    if (space == SPACE_LOCAL) {
        explain(pass, atomic, "a load and a store: no other thread sees it");
        return build_unshared(&b, atomic, false);
    }
    if (space == SPACE_CONSTANT) {
        report_error(pass->diagnostics, atomic->location, "an atomic cannot change constant memory");
        return atomic;
    }
    if (atomic->type == IR_I16) {
        explain(pass, atomic, "a CAS loop on the word around it");
        return target_can(pass->target, CAN_POINT) ? lower_short_cas(&b, atomic) : atomic;
    }
    const bool has_cas = target_has_atomic(pass->target, space, ATOMIC_CAS, atomic->type);
    if (target_has_atomic(pass->target, space, op, atomic->type) && !(is_forced && has_cas)) {
        explain(pass, atomic, "the native instruction");
        return atomic;
    }
    if (!has_cas) {
        report_error(pass->diagnostics, atomic->location,
                     "%s has no form for this %s; spirv+atomic64, cs_6_6, PTX and the CPU have", pass->target->name,
                     describe_atomic(pass->scratch, atomic));
        return atomic;
    }
    explain(pass, atomic,
            is_forced ? "a CAS loop, as -atomics=cas asks"
                      : arena_format(pass->scratch, "a CAS loop: %s has no such instruction", pass->target->name));
    if (!holds_atomics(pass))
        return build_cas_loop(&b, atomic);
    atomic->access.held = HELD_AS_LOOP;
    return atomic;
}

bool lower_atomics(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        IrValue *lowered = value->op == IR_ATOMIC && !value->access.held ? lower_atomic(pass, value) : value;
        if (lowered != value)
            ir_replace(value, lowered);
        changed |= lowered != value;
    }
    return changed;
}
