// Runs a striding loop several rounds at a time, with all their loads first, so that they wait for memory together. The
// loop itself then does the rounds that are left. No assembler can do this: it does not know how often such a loop
// runs.
//
//     for (; i < n; i += s) f(a[i])        for (; i < n && i + s < n; i += 2 * s) { x = a[i]; y = a[i + s]; f(x); f(y)
//     }
//                                          for (; i < n; i += s) f(a[i])
#include "ir/clone.h"
#include "passes/passes.h"
#include "passes/threads/warp.h"

enum { ROUNDS = 4, MOST_LOADS = 4, LARGEST_BODY = 160 };

typedef struct {
    IrCloner cloner; // first, so that its callback finds the rest
    IrValue *loop, *test;
    bool stays_if;      // the truth of the test's condition with which the loop goes on
    SideTable is_ahead; // of bool: the value can be worked out before its round
    IrValueList loads;
} Batch;

static bool is_ahead(Batch *batch, const IrValue *value) {
    const IrValue *owner = value->op == IR_RESULT || value->op == IR_CARRIED ? value->merge.owner : value;
    return (owner != batch->loop && owner->block != ir_block(batch->loop, 0)) || SIDE(&batch->is_ahead, bool, value);
}

static bool is_invariant(const Batch *batch, const IrValue *value, unsigned depth) {
    if (value->op == IR_CARRIED || value->op == IR_RESULT)
        return value->merge.owner != batch->loop && value->merge.owner->block != ir_block(batch->loop, 0);
    if (value->block != ir_block(batch->loop, 0))
        return true;
    bool is_fixed = depth && ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
    for (uint32_t i = 0; is_fixed && i < value->operand_count; i++)
        is_fixed = is_invariant(batch, value->operands[i], depth - 1);
    return is_fixed;
}

// Marks the counters, and returns whether one has a step that is not constant.
static bool find_counters(Batch *batch) {
    const IrValue *repeat = ir_block(batch->loop, 0)->last;
    bool strides = false;
    VECTOR_FOR_EACH (carried, &batch->loop->construct->carried) {
        const IrValue *next = repeat->operands[(*carried)->merge.index];
        if (next->op != IR_ADD || next->operands[0] != *carried || !is_invariant(batch, next->operands[1], 4))
            continue;
        SIDE(&batch->is_ahead, bool, *carried) = true;
        strides |= !ir_is_constant(next->operands[1]);
    }
    return strides;
}

static bool find_test(Batch *batch) {
    IrValue *test = ir_block(batch->loop, 0)->first;
    while (ir_op_has(test->op, TRAIT_PURE))
        test = test->next;
    if (test->op != IR_IF || test->construct->results.count)
        return false;
    const IrValue *then = ir_block(test, 0)->first, *otherwise = ir_block(test, 1)->first;
    if (then->op != IR_BREAK || otherwise->op != IR_BREAK)
        return false;
    batch->test = test;
    batch->stays_if = then->target == test;
    return batch->stays_if != (otherwise->target == test);
}

// Each round must run to its end, and neither write global memory nor learn that another thread has.
static bool is_plain(const Batch *batch) {
    unsigned size = 0;
    IR_WALK (value, ir_block(batch->loop, 0)) {
        if (is_for_native_warps(value)) // it does the work of the other branch
            continue;
        const IrSpace space = ir_is_access(value) ? value->operands[0]->space : SPACE_GENERIC;
        const bool leaves = ir_leaves(value, batch->loop);
        if (++size > LARGEST_BODY || (leaves && ir_parent(value) != batch->test) ||
            (ir_has_effect(value) && space != SPACE_SHARED && space != SPACE_LOCAL))
            return false;
    }
    return true;
}

static bool qualifies(Batch *batch, Arena *scratch) {
    const IrBlock *body = ir_block(batch->loop, 0);
    if (batch->loop->construct->unroll == UNROLL_NEVER || body->last->op != IR_REPEAT || !find_test(batch) ||
        !is_plain(batch) || !find_counters(batch))
        return false;
    IR_FOR_EACH (value, body) {
        bool ahead = ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
        for (uint32_t i = 0; i < value->operand_count; i++)
            ahead = ahead && is_ahead(batch, value->operands[i]);
        SIDE(&batch->is_ahead, bool, value) = ahead;
        if (value->op == IR_LOAD && value->operands[0]->space == SPACE_GLOBAL && is_ahead(batch, value->operands[0]))
            VECTOR_PUSH(scratch, &batch->loads, value);
    }
    return is_ahead(batch, batch->test->operands[0]) && batch->loads.count && batch->loads.count <= MOST_LOADS;
}

static bool is_batched(IrCloner *cloner, IrValue *value) {
    const Batch *batch = (Batch *)cloner;
    VECTOR_FOR_EACH (load, &batch->loads)
        if (*load == value)
            return true;
    return value == batch->test || value == ir_block(batch->loop, 0)->last;
}

// Makes the carried values stand for `values`.
static void start_round(Batch *batch, IrValue *const *values) {
    VECTOR_FOR_EACH (carried, &batch->loop->construct->carried)
        ir_set_copy(&batch->cloner, *carried, values[(*carried)->merge.index]);
}

static IrValue **end_round(Batch *batch, Arena *scratch) {
    const IrValue *repeat = ir_block(batch->loop, 0)->last;
    IrValue **next = ARENA_ARRAY(scratch, IrValue *, repeat->operand_count);
    for (uint32_t i = 0; i < repeat->operand_count; i++)
        next[i] = ir_copy_of(&batch->cloner, repeat->operands[i]);
    return next;
}

// Works out whether all rounds will run, and the address of each load in each. Only counters matter to that.
static IrValue *look_ahead(Batch *batch, Arena *scratch, IrValue **values, IrValue *addresses[ROUNDS][MOST_LOADS]) {
    IrBuilder *b = batch->cloner.b;
    IrValue *all_run = ir_bool(b, true);
    for (unsigned round = 0; round < ROUNDS; round++, values = end_round(batch, scratch)) {
        start_round(batch, values);
        IR_FOR_EACH (value, ir_block(batch->loop, 0))
            if (SIDE(&batch->is_ahead, bool, value))
                ir_clone(&batch->cloner, value)->no_wrap = false;
        IrValue *condition = ir_copy_of(&batch->cloner, batch->test->operands[0]);
        all_run = ir_binary(b, IR_AND, all_run, batch->stays_if ? condition : ir_not(b, condition));
        for (uint32_t i = 0; i < batch->loads.count; i++)
            addresses[round][i] = ir_copy_of(&batch->cloner, batch->loads.items[i]->operands[0]);
    }
    return all_run;
}

static void add_batched_loop(Batch *batch, IrBuilder *b, Arena *scratch) {
    IrValue *loop = batch->loop, *batched = ir_begin_loop(b), *loaded[ROUNDS][MOST_LOADS];
    batched->construct->unroll = loop->construct->unroll = UNROLL_NEVER;
    ir_append_operands(b->function, batched, loop->operands, loop->operand_count);
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        ir_add_carried(b->function, batched, loop->operands[i]->type)->name = loop->construct->carried.items[i]->name;
        loop->operands[i] = ir_add_result(b->function, batched, loop->operands[i]->type);
    }
    IrValue **values = batched->construct->carried.items;
    IrValue *ends = ir_begin_if(b, ir_not(b, look_ahead(batch, scratch, values, loaded)));
    ir_build(b, IR_BREAK, IR_VOID, values, loop->operand_count)->target = batched;
    ir_end(b, ends);
    for (unsigned round = 0; round < ROUNDS; round++)
        for (uint32_t i = 0; i < batch->loads.count; i++) {
            b->location = batch->loads.items[i]->location;
            loaded[round][i] = ir_load(b, batch->loads.items[i]->type, loaded[round][i]);
            loaded[round][i]->access = batch->loads.items[i]->access;
        }
    for (unsigned round = 0; round < ROUNDS; round++, values = end_round(batch, scratch)) {
        start_round(batch, values);
        for (uint32_t i = 0; i < batch->loads.count; i++)
            ir_set_copy(&batch->cloner, batch->loads.items[i], loaded[round][i]);
        ir_clone_block(&batch->cloner, ir_block(loop, 0));
    }
    ir_build(b, IR_REPEAT, IR_VOID, values, loop->operand_count)->target = batched;
}

bool batch_loads(Pass *pass) {
    if (!target_can(pass->target, CAN_OVERLAP_LOADS))
        return false;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_LOOP)
            continue;
        Arena *scratch = arena_create_child(pass->scratch);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        Batch batch = {.cloner = {&b, SIDE_TABLE(scratch, IrValue *), NULL, is_batched, NULL},
                       .loop = value,
                       .is_ahead = SIDE_TABLE(scratch, bool)};
        if (qualifies(&batch, scratch)) {
            add_batched_loop(&batch, &b, scratch);
            changed = true;
        }
        arena_destroy(scratch);
    }
    return changed;
}
