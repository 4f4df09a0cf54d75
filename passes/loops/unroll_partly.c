// Runs a counted loop several rounds at a time, without its test. The loop itself then does the rounds that are left,
// which are all of them if an index is about to wrap.
//
//     for (; i < n; i++) f(i)          for (left = (n - i) / 2; left; left--, i += 2) { f(i); f(i + 1) }
//                                      for (; i < n; i++) f(i)
//
// NVIDIA's assemblers unroll the first of these further if it is small.
#include "passes/analysis/cost.h"
#include "passes/loops/batch_loads.h"
#include "passes/loops/wide_indexes.h"

enum { USUAL_ROUNDS = 4, MOST_ROUNDS = 64, USUAL_COST = 256, REQUESTED_COST = 8192 };

// Little overlaps across a branch, so a loop with branches gains less.
enum { BRANCH_COST = 8 };

// A loop up to this cost mostly waits for its loads, so the rounds that are left make theirs together.
enum { WAITING_COST = 20 };

typedef struct {
    IrCloner cloner; // first, so that its callback finds the rest
    Counting counting;
    WideIndexes indexes;
} Unroller;

static bool is_left_out(IrCloner *cloner, IrValue *value) {
    Unroller *unroller = (Unroller *)cloner;
    IrValue *wide = wide_index_for(&unroller->indexes, cloner->b, value);
    if (wide)
        ir_set_copy(cloner, value, wide);
    return wide || value == unroller->counting.test || value == ir_block(unroller->counting.loop->construct, 0)->last;
}

// 0 for a loop that must stay as it is. Threads that meet in a loop must do so in the same copy of it.
static uint32_t cost_of_round(const Loop *loop) {
    if (loop->construct->construct->unroll == UNROLL_NEVER || loop->has_inner_loop)
        return 0;
    uint32_t cost = 1;
    IR_WALK (value, ir_block(loop->construct, 0)) {
        if (ir_op_has(value->op, TRAIT_SYNCHRONISES) || value->op == IR_PRINT)
            return 0;
        cost += value->op == IR_IF && !leaving_side(loop, value) ? BRANCH_COST : machine_cost(value);
    }
    return cost;
}

static uint32_t choose_rounds(const Loop *loop, uint32_t cost) {
    const uint32_t request = loop->construct->construct->unroll;
    if (request != UNROLL_DEFAULT && request <= MOST_ROUNDS && cost <= REQUESTED_COST / request)
        return request;
    uint32_t rounds = loop->exits.count > 1 ? 1 : USUAL_ROUNDS;
    while (rounds > 1 && cost > (loop->accesses.count ? USUAL_COST : USUAL_COST / 2) / rounds)
        rounds /= 2;
    return rounds;
}

static void copy_rounds(Unroller *unroller, IrValue **values, uint32_t rounds) {
    const IrValue *loop = unroller->counting.loop->construct, *repeat = ir_block(loop, 0)->last;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < loop->operand_count; i++)
            ir_set_copy(&unroller->cloner, loop->construct->carried.items[i], values[i]);
        ir_clone_block(&unroller->cloner, ir_block(loop, 0));
        step_wide_indexes(&unroller->indexes, unroller->cloner.b);
        for (uint32_t i = 0; i < loop->operand_count; i++)
            values[i] = ir_copy_of(&unroller->cloner, repeat->operands[i]);
    }
}

// A break in the new loop has to skip the old one, so both go into a construct that takes the old one's results over.
static void enclose(Unroller *unroller, Loop *loop) {
    IrBuilder *b = &unroller->counting.ahead;
    IrBuilder other_side = put_under_condition(loop, ir_bool(b, true), true);
    ir_build(&other_side, IR_UNREACHABLE, IR_VOID, NULL, 0);
    ir_set_copy(&unroller->cloner, loop->construct, other_side.block->owner);
    *b = ir_builder_before(b->function, loop->construct);
}

static void add_unrolled_loop(Unroller *unroller, Arena *arena, uint32_t rounds) {
    IrBuilder *b = unroller->cloner.b = &unroller->counting.ahead;
    IrValue *loop = unroller->counting.loop->construct;
    IrValue *sure_rounds = start_wide_indexes(&unroller->indexes, build_sure_rounds(&unroller->counting));
    const IrVariable left = ir_variable(b, IR_I32, "left");
    ir_set(b, left, ir_immediate(b, IR_DIV_U, sure_rounds, rounds));

    IrValue *unrolled = begin_loop_ahead(unroller->counting.loop, b),
            **values = ARENA_ARRAY(arena, IrValue *, loop->operand_count);
    const bool is_requested = loop->construct->unroll != UNROLL_DEFAULT && loop->construct->unroll != UNROLL_FULLY;
    unrolled->construct->unroll = is_requested ? UNROLL_NEVER : UNROLL_DEFAULT;
    loop->construct->unroll = UNROLL_NEVER;
    for (uint32_t i = 0; i < loop->operand_count; i++)
        values[i] = unrolled->construct->carried.items[i];
    end_ahead_if(b, ir_immediate(b, IR_EQ, ir_get(b, left), 0), unrolled);
    copy_rounds(unroller, values, rounds);
    ir_set(b, left, ir_immediate(b, IR_SUB, ir_get(b, left), 1));
    ir_build(b, IR_REPEAT, IR_VOID, values, loop->operand_count)->target = unrolled;
}

// A step of a warp or more means that threads share the rounds out, and so each has few.
static bool is_likely_short(const Counting *counting, uint32_t cost) {
    return counting->step >= WARP_SIZE && counting->tested->type != IR_POINTER && cost > 2 * WAITING_COST &&
           counting->loop->construct->construct->unroll == UNROLL_DEFAULT;
}

static bool unroll(Loop *loop) {
    const uint32_t cost = cost_of_round(loop), rounds = cost ? choose_rounds(loop, cost) : 1;
    if (rounds == 1)
        return false;
    Arena *arena = arena_create_child(loop->pass->scratch);
    Unroller unroller = {.cloner = {.copies = SIDE_TABLE(arena, IrValue *), .intercept = is_left_out}};
    start_counting(&unroller.counting, loop, arena);
    const bool is_counted = find_counted_exit(&unroller.counting) && !is_likely_short(&unroller.counting, cost);
    if (is_counted) {
        unroller.indexes = find_wide_indexes(&unroller.counting, arena);
        if (loop->exits.count > 1)
            enclose(&unroller, loop);
        add_unrolled_loop(&unroller, arena, rounds);
        if (rounds == USUAL_ROUNDS && cost <= WAITING_COST)
            batch_loop(loop, rounds - 1);
    }
    arena_destroy(arena);
    return is_counted;
}

bool unroll_partly(Pass *pass) {
    return wants_unrolling(pass) && for_each_loop(pass, unroll, WITH_ALIASES, &(Batcher){0});
}
