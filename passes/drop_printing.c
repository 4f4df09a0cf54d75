// Removes `printf` and `assert`, with a warning, on the targets that have nowhere to print.
#include "passes/passes.h"

bool drop_printing(Pass *pass) {
    if (target_can(pass->target, CAN_PRINT))
        return false;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_PRINT || value->op == IR_FAIL) {
            report_warning(pass->diagnostics, value->location, "%s does nothing on %s; it works on PTX and the CPU",
                           value->op == IR_PRINT ? "printf" : "assert", pass->target->name);
            ir_remove(value);
            changed = true;
        }
    return changed;
}
