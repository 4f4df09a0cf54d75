// Lets the runtime split a grid into dispatches, by making each block see its place in the whole grid.
//
//     blockIdx.x, gridDim.x        dispatch_index.x + first_block.x, grid.x
#include "passes/passes.h"

static IrValue *hidden_word(IrBuilder *b, uint32_t *index, const char *name, ParameterRole role, uint32_t axis) {
    if (*index == UINT32_MAX)
        *index = ir_add_hidden_parameter(b->function, name, role);
    return ir_parameter(b, IR_I32, *index, 4 * axis);
}

static void check_plain_launch(Pass *pass) {
    const IrFunction *kernel = pass->kernel;
    const char *need = kernel->finisher ? "a final pass" : kernel->needs.one_block_at_a_time ? "block order" : NULL;
    VECTOR_FOR_EACH (parameter, &kernel->parameters)
        if (parameter->role != ROLE_SOURCE && !need)
            need = parameter->role == ROLE_SCRATCH ? "scratch memory" : "to be told of its launch";
    if (need)
        report_error(pass->diagnostics, kernel->location,
                     "with -split=off '%s' is launched without its stub, but its atomics need %s", kernel->name, need);
}

static void explain_splitting(const Pass *pass) {
    const IrFunction *kernel = pass->kernel;
    const Target *target = pass->options->target;
    const uint32_t *most = target->max_groups;
    if (kernel->needs.one_block_at_a_time)
        report_remark(pass->diagnostics, kernel->location,
                      "the stub gives each block of '%s' a dispatch of its own, to keep them in order", kernel->name);
    else if (most[0] != UINT32_MAX)
        report_remark(pass->diagnostics, kernel->location,
                      "%s a grid of '%s' past %u x %u x %u blocks, the limit of one dispatch on %s",
                      pass->options->whole_grid ? "with -split=off the stub refuses" : "the stub splits", kernel->name,
                      most[0], most[1], most[2], target->name);
    VECTOR_FOR_EACH (parameter, &kernel->parameters)
        if (parameter->role == ROLE_SCRATCH && parameter->scratch.per_block)
            report_remark(
                pass->diagnostics, kernel->location,
                "the stub also splits a grid of '%s' to bound the scratch memory that each block of a dispatch takes",
                kernel->name);
}

bool lower_grid(Pass *pass) {
    IrFunction *kernel = pass->kernel;
    const bool is_whole = pass->options->whole_grid;
    if (is_whole)
        check_plain_launch(pass);
    explain_splitting(pass);
    IrBuilder b = ir_builder_before(kernel, kernel->body.first);
    b.location = kernel->location;
    uint32_t first_block = UINT32_MAX, grid = UINT32_MAX, dispatch = UINT32_MAX;
    const bool knows_dispatch = !pass->target->direct3d.is_set;
    bool changed = false;
    IR_WALK (value, &kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *leaf = value->operands[i];
            if (leaf->op != IR_BUILTIN || leaf->replacement)
                continue;
            const uint32_t axis = leaf->builtin.axis;
            if (leaf->builtin.which == BUILTIN_GRID_SIZE && is_whole && !knows_dispatch) {
                report_error(pass->diagnostics, value->location,
                             "%s has no gridDim, and with -split=off no parameter can bring it; pass it yourself",
                             pass->target->name);
            } else if (leaf->builtin.which == BUILTIN_DISPATCH_SIZE && !knows_dispatch) {
                ir_replace(leaf, hidden_word(&b, &dispatch, "dispatch", ROLE_DISPATCH, axis));
            } else if (leaf->builtin.which == BUILTIN_GRID_SIZE) {
                ir_replace(leaf, is_whole ? ir_builtin(&b, BUILTIN_DISPATCH_SIZE, axis)
                                          : hidden_word(&b, &grid, "grid", ROLE_GRID, axis));
            } else if (leaf->builtin.which == BUILTIN_BLOCK_INDEX) {
                IrValue *index = ir_builtin(&b, BUILTIN_DISPATCH_INDEX, axis);
                if (!is_whole) {
                    index = ir_binary(&b, IR_ADD, index,
                                      hidden_word(&b, &first_block, "first_block", ROLE_FIRST_BLOCK, axis));
                    index->name = (const char *const[]){"block_x", "block_y", "block_z"}[axis];
                }
                ir_replace(leaf, index);
            }
            changed |= leaf->replacement != NULL;
        }
    return changed;
}
