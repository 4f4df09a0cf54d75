// Takes a test that is the same in every round out of an innermost loop, which gets a copy for each outcome.
//
//     for (...) { a(); if (c) b(); }          if (c) for (...) { a(); b(); } else for (...) a();
//
// A loop that orders memory, as one with a barrier, a warp operation or an atomic does, is never split: threads that
// met in it would no longer. And a warp whose lanes disagree runs both copies, one after the other. So a test that may
// differ between threads is taken out only if the loop does little apart from it.
#include "passes/analysis/divergence.h"
#include "passes/analysis/fold.h"
#include "passes/loops/loop.h"
#include "passes/optimise/simplify.h"
#include "support/bits.h"

// In instructions: what all copies of one loop may come to, what a kernel may grow by, and what a warp may run twice.
enum { LOOP_BUDGET = 480, KERNEL_BUDGET = 4000, MOST_REPEATED = 12 };

// What a branch and a select cost in each round. The saving must be a sixteenth of the loop at least.
enum { BRANCH_GAIN = 8, SELECT_GAIN = 2, WORTHWHILE_PART = 16, MOST_TESTS = 16 };

typedef struct {
    Divergence divergence; // found when it is first needed
    uint32_t growth;
} Unswitcher;

typedef struct {
    IrValue *condition;
    uint32_t gain;
} Test;

// The driver settles the tests of its own constants.
static bool tests_switch(const IrValue *condition) {
    const IrValue *tested = condition->op == IR_NE || condition->op == IR_EQ ? condition->operands[0] : condition;
    return tested->op == IR_BUILTIN && ir_is_switch(tested->builtin.which);
}

static bool is_candidate(Loop *loop, const IrValue *condition) {
    uint64_t bits;
    return condition->type == IR_BOOL && is_invariant_in(loop, condition) && !constant_value(condition, &bits) &&
           !tests_switch(condition);
}

static uint32_t find_tests(Loop *loop, Test tests[MOST_TESTS]) {
    uint32_t count = 0;
    IR_WALK (value, ir_block(loop->construct, 0)) {
        const LoopNote *note = loop_note(loop, value);
        if ((value->op != IR_IF && value->op != IR_SELECT) || note->is_invariant || note->is_final ||
            !is_candidate(loop, value->operands[0]))
            continue;
        uint32_t i = 0;
        while (i < count && tests[i].condition != value->operands[0])
            i++;
        if (i == count && count < MOST_TESTS)
            tests[count++] = (Test){value->operands[0], 0};
        if (i < count)
            tests[i].gain += value->op == IR_IF ? BRANCH_GAIN : SELECT_GAIN;
    }
    return count;
}

// The weight of what runs in each round whatever the condition is. The two sides of its if overlap in one loop, so
// the lighter counts too.
static uint32_t common_weight(Loop *loop, const IrBlock *block, const IrValue *condition) {
    uint32_t weight = 0;
    IR_FOR_EACH (value, block) {
        if (loop_note(loop, value)->is_invariant)
            continue;
        if (value->op == IR_IF && value->operands[0] == condition) {
            weight += (uint32_t)smaller(common_weight(loop, ir_block(value, 0), condition),
                                        common_weight(loop, ir_block(value, 1), condition));
            continue;
        }
        weight += ir_is_access(value) || ir_op_has(value->op, TRAIT_COSTLY) ? HEAVY : value->type != IR_VOID;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            weight += common_weight(loop, ir_block(value, i), condition);
    }
    return weight;
}

static bool is_worthwhile(Loop *loop, Test test) {
    Unswitcher *unswitcher = loop->data;
    if (test.gain * WORTHWHILE_PART < loop->size)
        return false;
    if (test.gain >= BRANCH_GAIN && common_weight(loop, ir_block(loop->construct, 0), test.condition) <= MOST_REPEATED)
        return true;
    return is_uniform(&unswitcher->divergence, test.condition);
}

static void assume(IrFunction *kernel, IrValue *construct, const IrValue *condition, bool truth) {
    IrBuilder b = ir_builder_before(kernel, construct);
    const IrBlock *body = ir_block(construct, 0);
    for (IrValue *value = body->first; value; value = ir_walk_next(body, value)) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (ir_resolve(value->operands[i]) == condition)
                value->operands[i] = ir_bool(&b, truth);
        if (value->op == IR_IF && ir_is_constant(value->operands[0]))
            fold_condition(value);
    }
}

static bool unswitch(Loop *loop, uint32_t budget) {
    Unswitcher *unswitcher = loop->data;
    if (loop->has_inner_loop || loop->orders_memory || 2 * loop->size > budget ||
        unswitcher->growth + loop->size > KERNEL_BUDGET)
        return false;
    Test tests[MOST_TESTS], best = {0};
    const uint32_t count = find_tests(loop, tests);
    if (count && !unswitcher->divergence.notes.arena)
        unswitcher->divergence = find_divergence(loop->pass->scratch, loop->pass->kernel, false);
    for (uint32_t i = 0; i < count; i++)
        if (tests[i].gain > best.gain && is_worthwhile(loop, tests[i]))
            best = tests[i];
    if (!best.condition)
        return false;

    // The copies share all the conditions, so that what is known of those holds for both.
    for (uint32_t i = 0; i < count; i++)
        hoist(loop, tests[i].condition);
    if (budget == LOOP_BUDGET)
        report_remark(loop->pass->diagnostics, loop->construct->location,
                      "this loop is unswitched: a test that does not change in it now picks one of its copies");
    unswitcher->growth += loop->size;
    IrValue *copies[] = {copy_loop_unless(loop, best.condition), loop->construct};
    for (unsigned truth = 0; truth < 2; truth++) {
        assume(loop->pass->kernel, copies[truth], best.condition, truth);
        survey_loop(loop, copies[truth]);
        unswitch(loop, budget / 2);
    }
    return true;
}

static bool unswitch_loop(Loop *loop) { return unswitch(loop, LOOP_BUDGET); }

bool unswitch_loops(Pass *pass) { return for_each_loop(pass, unswitch_loop, WITHOUT_ALIASES, &(Unswitcher){0}); }
