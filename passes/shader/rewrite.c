#include "passes/shader/rewrite.h"

bool rewrite_pure_instructions(Pass *pass, PureRule *rule) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (!ir_op_has(value->op, TRAIT_PURE))
            continue;
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *result = rule(&b, pass, value);
        if (result)
            ir_replace(value, result);
        changed |= result != NULL;
    }
    return changed;
}
