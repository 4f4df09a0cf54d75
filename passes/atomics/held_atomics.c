#include "passes/atomics/held_atomics.h"

#include "passes/atomics/atomic_forms.h"

void expand_held_atomic(IrFunction *function, IrValue *atomic) {
    IrBuilder b = ir_builder_before(function, atomic);
    ir_replace(atomic, atomic->access.held == HELD_AS_PLAIN ? build_unshared(&b, atomic, atomic->access.is_volatile)
                                                            : build_cas_loop(&b, atomic));
}

bool expand_held_atomics(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (value->op == IR_ATOMIC && value->access.held) {
            expand_held_atomic(pass->kernel, value);
            changed = true;
        }
    }
    return changed;
}
