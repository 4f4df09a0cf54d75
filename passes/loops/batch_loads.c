#include "passes/loops/batch_loads.h"

#include "ir/clone.h"
#include "passes/analysis/restricted.h"
#include "passes/loops/counting.h"
#include "passes/threads/warp.h"

enum { MOST_ROUNDS = 4, MOST_LOADS = 4, LARGEST_BODY = 160 };

typedef struct {
    IrCloner cloner; // first, so that its callback finds the rest
    Loop *loop;
    Arena *arena;
    const IrBlock *body;
    IrValue *test;
    bool stays_if; // the truth of the test's condition with which the loop goes on
    bool writes_global, has_atomic;
    SideTable is_ahead; // of bool: the value can be worked out before its round
    IrValueList ahead;  // those instructions, in order
    IrValueList loads;
    IrVariable loaded[MOST_ROUNDS][MOST_LOADS];
    unsigned round; // that is being copied
} Batch;

static bool is_ahead(Batch *batch, const IrValue *value) {
    return !is_in_loop(batch->loop, value) || SIDE(&batch->is_ahead, bool, value);
}

static bool is_cheap(const IrValue *value) {
    return ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
}

// What a counter moves by in each round, if that is cheap to work out; else NULL.
static const IrValue *step_of(Loop *loop, const IrValue *carried) {
    const IrValue *step = increment_of(loop, carried).amount;
    return step && (!is_in_loop(loop, step) || loop_note(loop, step)->weight < HEAVY) ? step : NULL;
}

static bool find_test(Batch *batch) {
    IrValue *test = ir_block(batch->loop->construct, 0)->first;
    while (ir_op_has(test->op, TRAIT_PURE) || is_invariant_in(batch->loop, test))
        test = test->next;
    const IrBlock *side = leaving_side(batch->loop, test);
    batch->test = test;
    batch->stays_if = side && side == ir_block(test, 1);
    return side && batch->loop->exits.count == 1;
}

// No round may learn that another thread has written global memory.
static bool is_plain(Batch *batch) {
    unsigned size = 0;
    IR_WALK (value, ir_block(batch->loop->construct, 0)) {
        if (is_for_native_warps(value)) // it does the work of the other branch
            continue;
        const IrSpace space = ir_is_access(value) ? value->operands[0]->space : SPACE_GENERIC;
        const bool is_global = ir_has_effect(value) && space != SPACE_SHARED && space != SPACE_LOCAL;
        if (++size > LARGEST_BODY || (is_global && !is_plain_access(value)))
            return false;
        batch->writes_global |= is_global;
        batch->has_atomic |= value->op == IR_ATOMIC;
    }
    return true;
}

static bool may_load_early(Batch *batch, const IrValue *value) {
    Batcher *batcher = batch->loop->data;
    if (value->op != IR_LOAD || value->operands[0]->space != SPACE_GLOBAL || !is_ahead(batch, value->operands[0]))
        return false;
    Origins *origins = &batch->loop->aliases->origins;
    if (!batcher->is_invariant)
        batcher->is_invariant = find_invariant_origins(origins);
    const OriginSet *set = origins_of(origins, value->operands[0]);
    bool is_invariant = set->count;
    VECTOR_FOR_EACH (index, set)
        is_invariant = is_invariant && batcher->is_invariant[*index];
    return is_invariant || !batch->writes_global;
}

// It looks at the body, and at the straight start of each side of an if in it whose condition is known ahead.
static void survey_block(Batch *batch, const IrBlock *block) {
    const bool is_side = block->owner != batch->loop->construct;
    for (IrValue *value = block->first; value && !(is_side && ir_is_construct(value)); value = value->next) {
        bool ahead = is_cheap(value) || (value->op == IR_LOAD && is_invariant_in(batch->loop, value));
        for (uint32_t i = 0; i < value->operand_count; i++)
            ahead = ahead && is_ahead(batch, value->operands[i]);
        SIDE(&batch->is_ahead, bool, value) = ahead;
        if (ahead)
            VECTOR_PUSH(batch->arena, &batch->ahead, value);
        else if (may_load_early(batch, value))
            VECTOR_PUSH(batch->arena, &batch->loads, value);
        for (unsigned i = 0; value->op == IR_IF && i < 2 && is_ahead(batch, value->operands[0]); i++)
            survey_block(batch, ir_block(value, i));
    }
}

// Only loads that always run are taken if there are too many.
static bool qualifies(Batch *batch) {
    const IrValue *loop = batch->loop->construct, *repeat = ir_block(loop, 0)->last;
    if (!find_test(batch) || !is_plain(batch))
        return false;
    VECTOR_FOR_EACH (carried, &loop->construct->carried)
        SIDE(&batch->is_ahead, bool, *carried) = step_of(batch->loop, *carried);
    survey_block(batch, ir_block(loop, 0));
    VECTOR_FOR_EACH (carried, &loop->construct->carried)
        if (is_ahead(batch, *carried) && !is_ahead(batch, repeat->operands[(*carried)->merge.index]))
            return false;
    const IrValueList all = batch->loads;
    batch->loads.count = 0;
    VECTOR_FOR_EACH (load, &all)
        if (all.count <= MOST_LOADS || ir_parent(*load) == loop)
            batch->loads.items[batch->loads.count++] = *load;
    return is_ahead(batch, batch->test->operands[0]) && batch->loads.count && batch->loads.count <= MOST_LOADS;
}

static bool is_batched(IrCloner *cloner, IrValue *value) {
    const Batch *batch = (Batch *)cloner;
    for (uint32_t i = 0; i < batch->loads.count; i++)
        if (batch->loads.items[i] == value) {
            ir_set_copy(cloner, value, ir_get(cloner->b, batch->loaded[batch->round][i]));
            return true;
        }
    return value == batch->test || value == batch->body->last;
}

// Makes the carried values stand for `values`.
static void start_round(Batch *batch, IrValue *const *values) {
    VECTOR_FOR_EACH (carried, &batch->loop->construct->construct->carried)
        ir_set_copy(&batch->cloner, *carried, values[(*carried)->merge.index]);
}

static IrValue **end_round(Batch *batch) {
    const IrValue *repeat = batch->body->last;
    IrValue **next = ARENA_ARRAY(batch->arena, IrValue *, repeat->operand_count);
    for (uint32_t i = 0; i < repeat->operand_count; i++)
        next[i] = ir_copy_of(&batch->cloner, repeat->operands[i]);
    return next;
}

static IrValue *comes_out(Batch *batch, const IrValue *branch, bool truth) {
    IrValue *condition = ir_copy_of(&batch->cloner, branch->operands[0]);
    return truth ? condition : ir_not(batch->cloner.b, condition);
}

// The loads of one block of the body, in a round that runs if `runs` holds. Gives the place of the next load.
static uint32_t load_for_block(Batch *batch, unsigned round, uint32_t first, IrValue *runs) {
    IrBuilder *b = batch->cloner.b;
    const IrBlock *block = batch->loads.items[first]->block;
    uint32_t end = first;
    for (; end < batch->loads.count && batch->loads.items[end]->block == block; end++)
        batch->loaded[round][end] = variable_with(b, ir_constant(b, batch->loads.items[end]->type, 0), "ahead");
    if (block != batch->body)
        runs = ir_binary(b, IR_AND, runs, comes_out(batch, block->owner, block == ir_block(block->owner, 0)));
    IrValue *branch = ir_begin_if(b, runs);
    for (uint32_t i = first; i < end; i++) {
        b->location = batch->loads.items[i]->location;
        ir_set(b, batch->loaded[round][i], ir_clone(&batch->cloner, batch->loads.items[i]));
    }
    ir_end(b, branch);
    return end;
}

// Works out what can be of a round whose counters are `values`, and gives whether it passes its test.
static IrValue *look_ahead(Batch *batch, IrValue *const *values) {
    start_round(batch, values);
    VECTOR_FOR_EACH (value, &batch->ahead)
        ir_clone(&batch->cloner, *value)->no_wrap = false;
    return comes_out(batch, batch->test, batch->stays_if);
}

// So many of the rounds are known to run.
static void load_ahead(Batch *batch, IrValue **values, unsigned rounds, unsigned sure_rounds) {
    IrValue *runs = ir_bool(batch->cloner.b, true);
    for (unsigned round = 0; round < rounds; round++, values = end_round(batch)) {
        IrValue *passes = look_ahead(batch, values);
        if (round >= sure_rounds)
            runs = ir_binary(batch->cloner.b, IR_AND, runs, passes);
        for (uint32_t i = 0; i < batch->loads.count;)
            i = load_for_block(batch, round, i, runs);
    }
}

static void rewrite_in_place(Batch *batch, IrBuilder *b, unsigned rounds) {
    IrValue *loop = batch->loop->construct, **values = loop->construct->carried.items;
    IrBlock *old = ARENA_NEW(batch->arena, IrBlock);
    *b = ir_builder_at_end(b->function, ir_block(loop, 0));
    old->owner = loop;
    batch->body = old;
    ir_move_tail(b->block->first, old, NULL);
    for (batch->round = 0; batch->round < rounds; batch->round++, values = end_round(batch)) {
        start_round(batch, values);
        for (IrValue *value = old->first; value != batch->test->next; value = value->next) {
            b->location = value->location;
            ir_clone(&batch->cloner, value);
        }
        if (!batch->round)
            load_ahead(batch, values, rounds, 1);
        start_round(batch, values);
        ir_clone_block(&batch->cloner, old);
    }
    ir_build(b, IR_REPEAT, IR_VOID, values, loop->operand_count)->target = loop;
}

// The lanes of a warp part at the retries and carries of atomics, and ptxas lets them stay apart if a way out of the
// loop follows. So such a loop gets one ahead of it that runs whole batches only.
static void add_whole_batches(Batch *batch, IrBuilder *b, unsigned rounds) {
    IrValue *ahead = begin_loop_ahead(batch->loop, b), *all_run = ir_bool(b, true);
    IrValue **values = ahead->construct->carried.items;
    ahead->construct->unroll = UNROLL_NEVER;
    for (unsigned round = 0; round < rounds; round++, values = end_round(batch))
        all_run = ir_binary(b, IR_AND, all_run, look_ahead(batch, values));
    end_ahead_if(b, ir_not(b, all_run), ahead);
    values = ahead->construct->carried.items;
    load_ahead(batch, values, rounds, rounds);
    for (batch->round = 0; batch->round < rounds; batch->round++, values = end_round(batch)) {
        start_round(batch, values);
        ir_clone_block(&batch->cloner, batch->body);
    }
    ir_build(b, IR_REPEAT, IR_VOID, values, ahead->operand_count)->target = ahead;
}

bool batch_loop(Loop *loop, unsigned rounds) {
    Arena *arena = arena_create_child(loop->pass->scratch);
    IrBuilder b = ir_builder_before(loop->pass->kernel, loop->construct);
    Batch batch = {.cloner = {.b = &b, .copies = SIDE_TABLE(arena, IrValue *), .intercept = is_batched},
                   .loop = loop,
                   .body = ir_block(loop->construct, 0),
                   .arena = arena,
                   .is_ahead = SIDE_TABLE(arena, bool)};
    const bool is_fit = qualifies(&batch);
    if (is_fit) {
        loop->construct->construct->unroll = UNROLL_NEVER;
        (batch.has_atomic && rounds == MOST_ROUNDS ? add_whole_batches : rewrite_in_place)(&batch, &b, rounds);
    }
    arena_destroy(arena);
    return is_fit;
}

// A loop that counts by a constant is left to unroll_partly.
static bool batch_if_striding(Loop *loop) {
    Arena *arena = arena_create_child(loop->pass->scratch);
    Counting counting;
    start_counting(&counting, loop, arena);
    const bool is_counted = find_counted_exit(&counting);
    arena_destroy(arena);
    return !is_counted && loop->construct->construct->unroll != UNROLL_NEVER && batch_loop(loop, MOST_ROUNDS);
}

bool batch_loads(Pass *pass) {
    return target_can(pass->target, CAN_OVERLAP_LOADS) &&
           for_each_loop(pass, batch_if_striding, WITH_ALIASES, &(Batcher){0});
}
