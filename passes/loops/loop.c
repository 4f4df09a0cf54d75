#include "passes/loops/loop.h"

#include "ir/clone.h"
#include "passes/analysis/fold.h"
#include "support/bits.h"

// A loop with more levels inside it is left alone, which keeps the time linear.
enum { MOST_LEVELS = 8, LONGEST_HEAD = 48, LONGEST_CHAIN = 4096 };

static bool reads_constant_memory(const IrValue *value) {
    const IrObject *object = value->op == IR_LOAD && is_plain_access(value) ? enclosing_object(value) : NULL;
    return object && ir_is_read_only(object);
}

// On PTX, constant memory at a known address is an operand like any other.
static uint32_t weight_of(const Loop *loop, const IrValue *value) {
    int64_t offset;
    if (value->op == IR_LOAD)
        return !target_can(loop->pass->target, CAN_POINT) ||
                       split_constant_offset(value->operands[0], &offset)->op != IR_ADDRESS
                   ? HEAVY
                   : 1;
    if (ir_op_has(value->op, TRAIT_COSTLY) || ir_is_rough(value->op))
        return HEAVY;
    return value->op >= IR_SIGNED_TO_FLOAT && value->op <= IR_FLOAT_TO_FLOAT ? HEAVY / 4 : 1;
}

void weigh(Loop *loop, IrValue *instruction) {
    LoopNote *note = loop_note(loop, instruction);
    ir_update_operands(instruction);
    note->is_invariant = false;
    uint64_t weight = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = instruction->operands[i];
        if (!is_invariant_in(loop, operand))
            return;
        weight += is_in_loop(loop, operand) ? loop_note(loop, operand)->weight : 0;
    }
    if (weight > LONGEST_CHAIN || (!ir_op_has(instruction->op, TRAIT_PURE) && !reads_constant_memory(instruction)))
        return;
    note->is_invariant = true;
    note->weight = (uint32_t)weight + weight_of(loop, instruction);
}

const IrBlock *leaving_side(const Loop *loop, const IrValue *test) {
    for (unsigned i = 0; test->op == IR_IF && !test->construct->results.count && i < 2; i++) {
        const IrBlock *side = ir_block(test, i), *other = ir_block(test, !i);
        if (ir_leaves(side->first, loop->construct) && other->first == other->last && ir_falls_through(other))
            return side;
    }
    return NULL;
}

// Whether an instruction, with all that it holds, has no effect and goes on to the next.
static bool only_computes(const IrValue *value, const IrValue *outermost, unsigned *size, bool *reads) {
    *reads |= ir_op_has(value->op, TRAIT_READS);
    if (++*size > LONGEST_HEAD || value->op == IR_LOOP || value->op == IR_REPEAT || ir_has_effect(value) ||
        ir_is_in_run(value) || (ir_leaves(value, outermost) && (value->op == IR_RETURN || value->target != outermost)))
        return false;
    for (unsigned i = 0; i < ir_block_count(value); i++)
        IR_FOR_EACH (inner, ir_block(value, i))
            if (!only_computes(inner, outermost, size, reads))
                return false;
    return true;
}

static void find_head(Loop *loop) {
    unsigned size = 0;
    bool reads = false;
    for (const IrValue *value = ir_block(loop->construct, 0)->first; value->next; value = value->next) {
        if (leaving_side(loop, value) && ++size <= LONGEST_HEAD) {
            loop->last_test = value;
            loop->head_reads = reads;
        } else if (!only_computes(value, value, &size, &reads)) {
            return;
        }
    }
}

static void enlist(Loop *loop, IrValue *value) {
    Arena *arena = loop->pass->scratch;
    if (is_plain_access(value))
        VECTOR_PUSH(arena, &loop->accesses, value);
    if (ir_has_effect(value) || (ir_is_access(value) && !is_plain_access(value)))
        VECTOR_PUSH(arena, &loop->effects, value);
    loop->size++;
    loop->has_inner_loop |= value->op == IR_LOOP;
    loop->orders_memory |= orders_memory(value);
}

static void add_merges(Loop *loop, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges)
        *loop_note(loop, *merge) = (LoopNote){.survey = loop->survey};
}

static bool is_exit(Loop *loop, const IrValue *value) {
    return value->op == IR_RETURN || (value->op == IR_BREAK && !is_in_loop(loop, value->target));
}

// Notes each instruction of a block that lies `depth` constructs deep in the loop. Gives the depth of the outermost
// construct that a break in it may end, which is 0 for the loop itself and all around it. A construct is never
// invariant, so its `weight` is free to hold its depth.
static uint32_t survey_block(Loop *loop, const IrBlock *block, uint32_t depth, bool is_sure, bool is_final) {
    uint32_t least = depth;
    bool is_in_head = !depth && loop->last_test;
    is_final |= depth && block->owner->op == IR_IF && is_exit(loop, block->last);
    IR_FOR_EACH (value, block) {
        *loop_note(loop, value) = (LoopNote){loop->survey, depth + 1, false, is_sure, is_final};
        weigh(loop, value);
        enlist(loop, value);
        if (is_exit(loop, value))
            VECTOR_PUSH(loop->pass->scratch, &loop->exits, value);
        uint32_t reached = is_exit(loop, value) || value->op == IR_FAIL ? 0
                           : value->op == IR_BREAK                      ? loop_note(loop, value->target)->weight
                                                                        : depth + 1;
        if (ir_is_construct(value)) {
            add_merges(loop, &value->construct->carried);
            add_merges(loop, &value->construct->results);
        }
        for (unsigned i = 0; i < ir_block_count(value); i++)
            reached = (uint32_t)smaller(
                reached, survey_block(loop, ir_block(value, i), depth + 1, is_sure && value->op != IR_IF, is_final));
        is_sure &= reached > depth || is_in_head;
        is_in_head &= value != loop->last_test;
        least = (uint32_t)smaller(least, reached);
    }
    return least;
}

// A loop in which threads meet keeps its shape, so it gets no guard.
void survey_loop(Loop *loop, IrValue *construct) {
    const IrBlock *body = ir_block(construct, 0);
    loop->survey++;
    loop->construct = construct;
    loop->size = loop->accesses.count = loop->effects.count = loop->exits.count = 0;
    loop->has_inner_loop = loop->orders_memory = loop->head_reads = false;
    loop->last_test = NULL;
    bool synchronises = false;
    IR_WALK (value, body)
        synchronises |= ir_op_has(value->op, TRAIT_SYNCHRONISES);
    if (!synchronises)
        find_head(loop);
    ir_update_operands(construct);
    add_merges(loop, &construct->construct->carried);
    survey_block(loop, body, 0, true, false);
}

IrBuilder put_under_condition(Loop *loop, IrValue *condition, bool when) {
    IrFunction *kernel = loop->pass->kernel;
    IrValue *construct = loop->construct;
    IrBuilder b = ir_builder_before(kernel, construct);
    IrValue *branch = ir_build(&b, IR_IF, IR_VOID, &condition, 1);
    IrValueList *results = &construct->construct->results;
    branch->construct->results = *results;
    *results = (IrValueList){0};
    VECTOR_FOR_EACH (result, &branch->construct->results) {
        IrValue *own = ir_add_result(kernel, construct, (*result)->type);
        own->name = (*result)->name;
        own->space = (*result)->space;
        (*result)->merge.owner = branch;
    }
    b.block = ir_block(branch, !when);
    b.before = NULL;
    ir_move(construct, b.block, NULL);
    ir_build(&b, IR_BREAK, IR_VOID, results->items, results->count)->target = branch;
    b.block = ir_block(branch, when);
    return b;
}

IrValue *copy_loop_unless(Loop *loop, IrValue *condition) {
    IrBuilder b = put_under_condition(loop, condition, true);
    Arena *scratch = arena_create_child(loop->pass->scratch);
    IrValue *copy = ir_clone(&(IrCloner){.b = &b, .copies = SIDE_TABLE(scratch, IrValue *)}, loop->construct);
    arena_destroy(scratch);
    const IrValueList *results = &copy->construct->results;
    ir_build(&b, IR_BREAK, IR_VOID, results->items, results->count)->target = b.block->owner;
    return copy;
}

IrValue *begin_loop_ahead(const Loop *loop, IrBuilder *b) {
    IrValue *rest = loop->construct, *ahead = ir_begin_loop(b);
    ir_append_operands(b->function, ahead, rest->operands, rest->operand_count);
    for (uint32_t i = 0; i < rest->operand_count; i++) {
        ir_add_carried(b->function, ahead, rest->operands[i]->type)->name = rest->construct->carried.items[i]->name;
        rest->operands[i] = ir_add_result(b->function, ahead, rest->operands[i]->type);
    }
    return ahead;
}

void end_ahead_if(IrBuilder *b, IrValue *condition, IrValue *ahead) {
    IrValue *branch = ir_begin_if(b, condition);
    ir_build(b, IR_BREAK, IR_VOID, ahead->construct->carried.items, ahead->operand_count)->target = ahead;
    ir_end(b, branch);
}

void guard_loop(Loop *loop) {
    if (!loop->last_test)
        return;
    IrValue *construct = loop->construct;
    Arena *scratch = arena_create_child(loop->pass->scratch);
    IrBuilder b;
    IrCloner cloner = {.b = &b, .copies = SIDE_TABLE(scratch, IrValue *)};
    for (uint32_t i = 0; i < construct->operand_count; i++)
        ir_set_copy(&cloner, construct->construct->carried.items[i], construct->operands[i]);
    for (IrValue *value = ir_block(construct, 0)->first; value != loop->last_test->next; value = value->next) {
        const IrBlock *side = leaving_side(loop, value);
        if (side) {
            b = put_under_condition(loop, ir_copy_of(&cloner, value->operands[0]), side == ir_block(value, 1));
            ir_set_copy(&cloner, construct, b.block->owner);
            ir_clone_block(&cloner, side);
        } else {
            b = ir_builder_before(loop->pass->kernel, construct);
            b.location = value->location;
            ir_clone(&cloner, value);
        }
    }
    loop->last_test = NULL;
    arena_destroy(scratch);
}

static void take_out(Loop *loop, IrValue *value, bool is_speculated) {
    value->no_wrap &= !is_speculated;
    ir_update_operands(value);
    loop_note(loop, value)->survey = 0;
    if (ir_is_construct(value)) {
        VECTOR_FOR_EACH (merge, &value->construct->carried)
            loop_note(loop, *merge)->survey = 0;
        VECTOR_FOR_EACH (merge, &value->construct->results)
            loop_note(loop, *merge)->survey = 0;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        hoist(loop, value->operands[i]);
}

void hoist(Loop *loop, IrValue *value) {
    if (!is_in_loop(loop, value))
        return;
    const bool is_speculated = !loop_note(loop, value)->is_sure || loop->last_test;
    take_out(loop, value, is_speculated);
    for (unsigned i = 0; i < ir_block_count(value); i++)
        IR_WALK (inner, ir_block(value, i))
            take_out(loop, inner, is_speculated);
    ir_move(value, loop->construct->block, loop->construct);
}

// Gives the levels of loops in the block.
static unsigned visit_loops_in(Loop *loop, const IrBlock *block, bool visit(Loop *), bool *changed) {
    unsigned most = 0;
    IR_FOR_EACH (value, block) {
        unsigned levels = 0;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            levels = (unsigned)larger(levels, visit_loops_in(loop, ir_block(value, i), visit, changed));
        if (value->op == IR_LOOP && ++levels <= MOST_LEVELS && ir_block(value, 0)->last->op == IR_REPEAT) {
            survey_loop(loop, value);
            *changed |= visit(loop);
        }
        most = (unsigned)larger(most, levels);
    }
    return most;
}

static bool has_loop(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (value->op == IR_LOOP)
            return true;
    return false;
}

// A shader must know where each pointer that it loads has come from, and unrolling blurs which field an access touches.
bool wants_unrolling(const Pass *pass) {
    if (!target_can(pass->target, CAN_OVERLAP_LOADS) || pass->kernel->keeps_its_flow || pass->options->observer ||
        !has_loop(pass->kernel))
        return false;
    IR_WALK (value, &pass->kernel->body)
        if (value->type == IR_POINTER && (value->op == IR_LOAD || value->op == IR_BITCAST))
            return target_can(pass->target, CAN_POINT);
    return true;
}

bool for_each_loop(Pass *pass, bool visit(Loop *), LoopNeeds needs, void *data) {
    if (pass->options->observer || !has_loop(pass->kernel)) // -check reports each access as the source has it
        return false;
    Aliases aliases = needs == WITH_ALIASES ? find_aliases(pass->scratch, pass->kernel) : (Aliases){0};
    Loop loop = {pass, &aliases, data, .notes = SIDE_TABLE(pass->scratch, LoopNote)};
    bool changed = false;
    visit_loops_in(&loop, &pass->kernel->body, visit, &changed);
    return changed;
}
