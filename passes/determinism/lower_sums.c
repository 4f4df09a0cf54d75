// Spells out each add to a sum on global memory. Until here it is one instruction, so that no pass takes its loops for
// waits, and a short loop around it is still unrolled.
//
//     sum table, is_wanted, cell, x        if (is_wanted) { slot = find(cell); atomics on the slot's words }
#include "passes/analysis/liveness.h"
#include "passes/analysis/waits.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/determinism/accumulator.h"
#include "passes/determinism/strays.h"
#include "passes/determinism/sum_table.h"
#include "passes/determinism/window.h"
#include "passes/threads/warp.h"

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

static void lower_sum(const Pass *pass, IrValue *sum) {
    IrBuilder b = ir_builder_before(pass->kernel, sum);
    ir_update_operands(sum);
    const SumTable table =
        open_sum_table(pass, &b, (uint32_t)sum->operands[SUM_LAYOUT]->bits, sum->operands[SUM_CELLS]);
    const IrVariable is_full = variable_with(&b, ir_bool(&b, false), "is_full");
    IrValue *scope = ir_begin_scope(&b);
    if (table.layout->is_exact)
        add_exactly(&b, &table, sum->operands, is_full, scope);
    else
        add_in_window(&b, &table, sum->operands, is_full, scope);
    ir_end(&b, scope);
    if (table.layout->fault) {
        IrValue *branch = ir_begin_if(&b, ir_get(&b, is_full));
        build_fault_report(pass, &b, table.layout->fault);
        ir_end(&b, branch);
    }
    ir_remove(sum);
}

static void rejoin_after(IrFunction *kernel, IrValue *instruction) {
    IrBuilder b = ir_builder_before(kernel, instruction);
    IrValue *lanes = ir_active_mask(&b);
    b.before = instruction->next;
    ir_warp_sync(&b, lanes);
}

// Where lanes can wait apart, one that goes round the loop of a CAS lets all others go on, wherever they were waiting
// for it. The warp would stay in pieces, with few lanes to gather. So lanes meet after each sum, and within a loop
// after each construct around one, if all that enter are sure to come out.
static void keep_lanes_together(Pass *pass, const IrValueList *sums) {
    IrFunction *kernel = pass->kernel;
    const bool has_waits = kernel->runs_in_rounds || find_waits(pass->scratch, kernel).list.count;
    SideTable is_settled = find_escapes(pass->scratch, kernel);
    IR_WALK (value, &kernel->body)
        if (value->op == IR_RETURN || ir_is_barrier(value->op) || ir_is_warp_operation(value->op))
            for (const IrValue *around = value; (around = ir_parent(around));)
                SIDE(&is_settled, bool, around) = true;
    VECTOR_FOR_EACH (sum, sums) {
        rejoin_after(kernel, *sum);
        for (IrValue *around = ir_parent(*sum); around && ir_is_in_loop(around) && !has_waits;
             around = ir_parent(around)) {
            if (!SIDE(&is_settled, bool, around))
                rejoin_after(kernel, around);
            SIDE(&is_settled, bool, around) = true;
        }
    }
}

bool lower_sums(Pass *pass) {
    IrValueList sums = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_SUM)
            VECTOR_PUSH(pass->scratch, &sums, value);
    if (sums.count && fewest_peers(pass) && warp_can(pass, CAN_WAIT_APART))
        keep_lanes_together(pass, &sums);
    VECTOR_FOR_EACH (sum, &sums)
        lower_sum(pass, *sum);
    return sums.count;
}
