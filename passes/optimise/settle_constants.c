// Simplifying has made `is_constant` true wherever its operand is one. This makes the rest false, so that the code
// which the math library keeps for constant arguments is gone before any loop is measured.
#include "passes/passes.h"

bool settle_constants(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_IS_CONSTANT) {
            IrBuilder b = ir_builder_before(pass->kernel, value);
            ir_replace(value, ir_bool(&b, false));
            changed = true;
        }
    return changed;
}
