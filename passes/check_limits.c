// Refuses a kernel that needs more memory of some kind than the target has, and notes its shared memory for the launch.
#include <inttypes.h>

#include "ir/layout.h"
#include "passes/passes.h"
#include "support/bits.h"

static uint64_t check_space(Pass *pass, IrSpace space, const char *kind, uint64_t limit) {
    const IrLayout layout = ir_layout(pass->scratch, pass->kernel, space);
    const IrObject *largest = NULL;
    VECTOR_FOR_EACH (object, &layout.objects)
        largest = !largest || (*object)->size > largest->size ? *object : largest;
    if (largest && layout.bytes > limit)
        report_error(pass->diagnostics, largest->location.file ? largest->location : pass->kernel->location,
                     "'%s' needs %" PRIu64 " bytes of %s, above the limit of %" PRIu64 " on %s", pass->kernel->name,
                     layout.bytes, kind, limit, pass->target->name);
    return layout.bytes;
}

static void check_parameters(Pass *pass) {
    uint64_t bytes = 0;
    VECTOR_FOR_EACH (parameter, &pass->kernel->parameters)
        bytes = align_up(bytes, parameter->type->alignment) + parameter->type->size;
    if (bytes > pass->target->max_parameter_bytes)
        report_error(pass->diagnostics, pass->kernel->location,
                     "the parameters of '%s' take %" PRIu64 " bytes, above the limit of %" PRIu32 " on %s",
                     pass->kernel->name, bytes, pass->target->max_parameter_bytes, pass->target->name);
}

bool check_limits(Pass *pass) {
    const Target *target = pass->target;
    pass->kernel->needs.shared_bytes = check_space(pass, SPACE_SHARED, "shared memory", target->max_static_shared);
    check_space(pass, SPACE_CONSTANT, "constant memory", target->max_constant);
    check_space(pass, SPACE_LOCAL, "local memory for each thread", target->max_local);
    check_parameters(pass);
    return false;
}
