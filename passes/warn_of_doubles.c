// Warns when a literal with no `f` is all that makes a kernel need doubles, on a target whose devices may lack them.
// The front end knows that the source never asks for a double; only now is it known whether any double is left.
#include "passes/passes.h"

bool warn_of_doubles(Pass *pass) {
    Location place = pass->kernel->double_literal;
    bool needs_doubles = false;
    if (!place.file)
        return false;
    IR_WALK (value, &pass->kernel->body) {
        needs_doubles |= value->type == IR_F64;
        // The first literal may be one that did no harm, so a surviving use of one is the better place.
        bool takes_literal = false;
        for (uint32_t i = 0; i < value->operand_count; i++)
            takes_literal |= value->operands[i]->type == IR_F64 && ir_is_constant(value->operands[i]);
        if (takes_literal && value->location.file && !value->location.file->is_builtin) {
            place = value->location;
            needs_doubles = true;
            break;
        }
    }
    if (needs_doubles)
        report_warning(pass->diagnostics, place,
                       "a literal here is a double, and so '%s' needs doubles, which not every %s device has; an 'f' "
                       "after a literal makes it a float",
                       pass->kernel->name, pass->target->name);
    return false;
}
