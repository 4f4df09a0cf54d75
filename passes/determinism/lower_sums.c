// Spells out each add to a sum on global memory. Until here it is one instruction, so that no pass takes its loops for
// waits, and no loop around it looks too large to unroll.
//
//     sum table, is_wanted, cell, x        if (is_wanted) { slot = find(cell); atomics on the slot's words }
#include "passes/atomics/atomic_forms.h"
#include "passes/determinism/accumulator.h"
#include "passes/determinism/strays.h"
#include "passes/determinism/sum_table.h"
#include "passes/determinism/window.h"
#include "passes/threads/warp.h"
#include "support/bits.h"

// In pieces that are small enough for a warp's sum to fit a word.
static IrValue *sum_over_lanes(IrBuilder *b, IrValue *lanes, IrValue *digit, unsigned width) {
    enum { PIECE_WIDTH = 26 };
    IrValue *total = ir_constant(b, digit->type, 0);
    for (unsigned done = 0; done < width; done += PIECE_WIDTH) {
        IrValue *piece = ir_low_word(b, ir_immediate(b, IR_SHR_S, digit, done));
        if (done + PIECE_WIDTH < width)
            piece = ir_immediate(b, IR_AND, piece, low_mask(PIECE_WIDTH));
        IrValue *sum = ir_build(b, IR_REDUCE_ADD, IR_I32, (IrValue *[]){lanes, piece}, 2);
        total =
            ir_binary(b, IR_ADD, total, ir_immediate(b, IR_SHL, ir_convert(b, IR_SIGN_EXTEND, digit->type, sum), done));
    }
    return total;
}

// Atomics on one address run one after another. So the lanes that have the highest lane's cell and window leave it to
// the highest of them. Gives whether this lane still has a term to add.
static IrValue *combine_in_warp(const Pass *pass, IrBuilder *b, const Planes *planes, IrValue *is_wanted, IrValue *cell,
                                WindowTerm *term) {
    const WindowFormat format = window_format(planes);
    IrValue *lanes = ir_active_mask(b), *leader = highest_lane(b, lanes), *is_peer = is_wanted;
    IrValue *keys[] = {
        ir_low_word(b, cell),
        ir_binary(b, IR_OR, ir_immediate(b, IR_SHL, ir_unary(b, IR_HIGH, cell), format.tag_width), term->tag)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_peer = ir_binary(b, IR_AND, is_peer, ir_binary(b, IR_EQ, keys[i], ir_shuffle(b, lanes, keys[i], leader)));
    IrValue *peers = ir_ballot(b, lanes, is_peer);
    IrValue *pays =
        ir_binary(b, IR_LE_U, ir_i32(b, warp_can(pass, CAN_REDUCE) ? 2 : 4), ir_unary(b, IR_POPCOUNT, peers));
    const IrVariable adds = variable_with(b, is_wanted, "adds");
    const IrVariable digits[] = {variable_with(b, term->digits[0], "even"), variable_with(b, term->digits[1], "odd")};
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_AND, is_peer, pays));
    for (size_t i = 0; i < COUNT_OF(digits); i++)
        ir_set(b, digits[i], sum_over_lanes(b, peers, term->digits[i], format.digit_width));
    ir_set(b, adds, ir_binary(b, IR_EQ, own_lane(b), highest_lane(b, peers)));
    ir_end(b, branch);
    for (size_t i = 0; i < COUNT_OF(digits); i++)
        term->digits[i] = ir_get(b, digits[i]);
    return ir_get(b, adds);
}

static void add_in_window(const Pass *pass, IrBuilder *b, const SumTable *table, IrValue *const *operands,
                          IrVariable is_full, IrValue *done) {
    IrValue *is_wanted = operands[SUM_IS_WANTED], *cell = operands[SUM_CELL];
    WindowTerm term = to_window_term(b, &table->planes, operands[SUM_TERM]);
    if (table->planes.can_vote)
        is_wanted = combine_in_warp(pass, b, &table->planes, is_wanted, cell, &term);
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
        add_in_window(pass, &b, &table, sum->operands, is_full, scope);
    ir_end(&b, scope);
    if (table.layout->fault) {
        IrValue *branch = ir_begin_if(&b, ir_get(&b, is_full));
        build_fault_report(pass, &b, table.layout->fault);
        ir_end(&b, branch);
    }
    ir_remove(sum);
}

bool lower_sums(Pass *pass) {
    IrValueList sums = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_SUM)
            VECTOR_PUSH(pass->scratch, &sums, value);
    VECTOR_FOR_EACH (sum, &sums)
        lower_sum(pass, *sum);
    return sums.count;
}
