// Spells out each add to a sum on global memory. Until here it is one instruction, so that no pass takes its loops for
// waits, and a short loop around it is still unrolled.
//
//     sum table, is_wanted, cell, x        if (is_wanted) { slot = find(cell); atomics on the slot's words }
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/peers.h"
#include "passes/determinism/accumulator.h"
#include "passes/determinism/loop_ends.h"
#include "passes/determinism/strays.h"
#include "passes/determinism/sum_table.h"
#include "passes/determinism/window.h"
#include "passes/threads/threads.h"

static void add_in_window(IrBuilder *b, const SumTable *table, IrValue *const *operands, IrVariable is_full,
                          IrValue *done) {
    IrValue *is_wanted = operands[SUM_IS_WANTED], *cell = operands[SUM_CELL];
    WindowTerm term = to_window_term(b, &table->planes, operands[SUM_TERM]);
    if (table->planes.fewest_peers)
        is_wanted = gather_window_terms(b, &table->planes, is_wanted, cell, &term);
    IrValue *branch = ir_begin_if(b, is_wanted);
    IrValue *slot = find_slot(b, table, ir_bool(b, true), cell, is_full, done);
    ir_set(b, is_full, add_to_window(b, &table->planes, slot, &term));
    ir_end(b, branch);
}

static void add_exactly(IrBuilder *b, const SumTable *table, IrValue *const *operands, IrVariable is_full,
                        IrValue *done) {
    IrValue *slot = find_slot(b, table, operands[SUM_IS_WANTED], operands[SUM_CELL], is_full, done);
    accumulate_if(b, &table->planes, operands[SUM_IS_WANTED], slot, operands[SUM_TERM], done);
}

// `detour` is NULL where it does no harm if the warp falls apart.
static void lower_sum(const Pass *pass, IrValue *sum, IrObject **detour) {
    IrBuilder b = ir_builder_before(pass->kernel, sum);
    ir_update_operands(sum);
    const uint32_t layout = (uint32_t)sum->operands[SUM_LAYOUT]->bits;
    const SumTable table = open_sum_table(pass, &b, layout, sum->operands[SUM_CELLS]);
    const IrVariable is_full = variable_with(&b, ir_bool(&b, false), "is_full");
    IrValue *scope = ir_begin_scope(&b);
    if (table.layout->is_exact)
        add_exactly(&b, &table, sum->operands, is_full, scope);
    else
        add_in_window(&b, &table, sum->operands, is_full, scope);
    ir_end(&b, scope);
    if (table.planes.fewest_peers && detour)
        hide_loop_ends(pass->kernel, scope, detour, ir_parameter(&b, IR_I32, layout, 0));
    if (table.layout->fault) {
        IrValue *branch = ir_begin_if(&b, ir_get(&b, is_full));
        build_fault_report(pass, &b, table.layout->fault);
        ir_end(&b, branch);
    }
    ir_remove(sum);
}

// Whether the lanes may come to a sum again with cells in common. They do not where a block strides over its bins.
static bool gathers_again(const IrValue *sum) {
    const IrValue *key = cell_key(sum->operands[SUM_CELL]);
    if (key->op == IR_CARRIED)
        key = cell_key(key->merge.owner->operands[key->merge.index]);
    return ir_is_in_loop(sum) &&
           !(key->op == IR_BUILTIN && key->builtin.which == BUILTIN_THREAD_INDEX && !key->builtin.axis);
}

bool lower_sums(Pass *pass) {
    IrValueList sums = {0};
    bool has_warp_operations = false;
    IR_WALK (value, &pass->kernel->body) {
        has_warp_operations |= ir_is_warp_operation(value->op);
        if (value->op == IR_SUM)
            VECTOR_PUSH(pass->scratch, &sums, value);
    }
    IrObject *detour = NULL;
    VECTOR_FOR_EACH (sum, &sums)
        lower_sum(pass, *sum, has_warp_operations || gathers_again(*sum) ? &detour : NULL);
    return sums.count;
}
