// What Direct3D asks of a kernel in the form of ir/cells.h, beyond what Vulkan does. Not every HLSL compiler checks it.
#include "ir/bindings.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/passes.h"

static bool is_extreme(const IrValue *value, bool is_signed) {
    return value->op == IR_ATOMIC && (value->access.atomic == (is_signed ? ATOMIC_MIN_S : ATOMIC_MIN_U) ||
                                      value->access.atomic == (is_signed ? ATOMIC_MAX_S : ATOMIC_MAX_U));
}

// The module's variables are one array, which stands first.
static uint32_t array_number(const IrValue *access) {
    const IrValue *root = ir_access_root(access);
    return root->op == IR_ADDRESS && root->object->space != SPACE_SHARED ? 0 : root->id + 1;
}

// An array's type picks the sign of its atomic min and max. In one that has both, the unsigned become CAS loops.
bool separate_signs(Pass *pass) {
    if (!pass->target->direct3d.is_set)
        return false;
    bool *is_signed = ARENA_ARRAY(pass->scratch, bool, pass->kernel->value_count + 1), changed = false;
    IR_WALK (value, &pass->kernel->body)
        if (is_extreme(value, true))
            is_signed[array_number(value)] = true;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (!is_extreme(value, false) || !is_signed[array_number(value)])
            continue;
        report_remark(pass->diagnostics, value->location,
                      "%s became a CAS loop: an array has one sign on %s, and this one has a signed min or max too",
                      describe_atomic(pass->scratch, value), pass->target->name);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        ir_replace(value, build_cas_loop(&b, value));
        changed = true;
    }
    return changed;
}

static void check_buffers(Pass *pass) {
    const Direct3dLimits *limits = &pass->target->direct3d;
    const IrFunction *kernel = pass->kernel;
    const Bindings bindings = ir_bindings(pass->scratch, kernel, pass->target);
    uint32_t written = 0;
    VECTOR_FOR_EACH (binding, &bindings.buffers)
        written += binding->is_written;
    if (written > limits->most_written_buffers)
        report_error(pass->diagnostics, kernel->location, "'%s' writes %u buffers, above the limit of %u on %s",
                     kernel->name, written, limits->most_written_buffers, pass->target->name);
    else if (bindings.buffers.count > limits->most_buffers)
        report_error(pass->diagnostics, kernel->location, "'%s' uses %u buffers, above the limit of %u on %s",
                     kernel->name, bindings.buffers.count, limits->most_buffers, pass->target->name);
    else if (written > limits->usual_written_buffers)
        report_warning(pass->diagnostics, kernel->location,
                       "'%s' writes %u buffers, so it needs feature level 11_1: the limit of 11_0 is %u", kernel->name,
                       written, limits->usual_written_buffers);
}

// What follows an arm that jumps away is not nested in the if.
static const IrValue *find_too_deep(const IrBlock *block, uint32_t room) {
    IR_FOR_EACH (value, block)
        for (unsigned i = 0; i < ir_block_count(value); i++) {
            const bool is_flat = value->op == IR_IF && !ir_falls_through(ir_block(value, !i)) &&
                                 (i == 1 || ir_falls_through(ir_block(value, 0)));
            const IrValue *found = room ? find_too_deep(ir_block(value, i), room - !is_flat) : value;
            if (found)
                return found;
        }
    return NULL;
}

bool check_direct3d(Pass *pass) {
    const Direct3dLimits *limits = &pass->target->direct3d;
    if (!limits->is_set)
        return false;
    check_buffers(pass);
    const IrValue *deep = find_too_deep(&pass->kernel->body, limits->deepest_nesting);
    if (deep)
        report_error(pass->diagnostics, deep->location, "branches and loops nest deeper than the limit of %u on %s",
                     limits->deepest_nesting, pass->target->name);
    return false;
}
