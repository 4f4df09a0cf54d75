// Warns where `atomicAdd_system`, its kin or `__threadfence_system` cannot reach the host and other devices, and so
// will do no more than the plain form.
#include "passes/atomics/regions.h"
#include "passes/passes.h"

static bool has_system_scope(const IrValue *value, IrOp op) {
    return value->op == op && value->access.scope == SCOPE_SYSTEM;
}

static void check_atomic(Pass *pass, Regions *regions, const IrValue *atomic) {
    VECTOR_FOR_EACH (region, regions_of(regions, atomic)) {
        if (region_origin(regions, *region)->space != SPACE_GLOBAL)
            continue;
        if (!pass->target->has_system_atomics)
            report_warning(pass->diagnostics, atomic->location,
                           "%s has no system-wide atomics, so this one is atomic only among the device's own threads",
                           pass->target->name);
        else if (is_repeatable(pass->options->atomics) && (*region)->form != FORM_ORDER_FREE)
            report_warning(pass->diagnostics, atomic->location,
                           "the %s form of this system-wide atomic is atomic only among the launch's own "
                           "threads",
                           repeatable_name(pass->options->atomics));
    }
}

bool warn_of_scopes(Pass *pass) {
    Regions regions = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (has_system_scope(value, IR_FENCE) && !pass->target->has_system_fences)
            report_warning(pass->diagnostics, value->location,
                           "%s has no system-wide fence, so this one orders memory only for the device's own threads",
                           pass->target->name);
        if (!has_system_scope(value, IR_ATOMIC))
            continue;
        if (!regions.origins.kernel)
            regions = find_regions_for_mode(pass->scratch, pass->kernel, pass->options->atomics);
        check_atomic(pass, &regions, value);
    }
    return false;
}
