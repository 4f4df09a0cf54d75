#include "passes/loops/wide_indexes.h"

#include "support/bits.h"

// Each takes two registers.
enum { MOST_INDEXES = 8, FARTHEST = 1 << 24, SEARCH_DEPTH = 8 };

static IrValue *split_constant(IrValue *word, int64_t *constant) {
    const bool adds = word->op == IR_ADD && ir_is_constant(word->operands[1]);
    *constant = adds ? sign_extend(word->operands[1]->bits, 32) : 0;
    if (*constant < -FARTHEST || *constant > FARTHEST)
        *constant = 0;
    return *constant ? word->operands[0] : word;
}

// Whether a signed word differs from that of the round before by its step, and not only modulo 2^32.
static bool never_wraps(Counting *counting, const IrValue *word, unsigned depth) {
    int64_t step;
    if (find_step(counting, word, &step) && !step)
        return true;
    if (word == counting->tested && counting->is_signed && counting->extension != IR_ZERO_EXTEND)
        return true;
    if (word->op == IR_CARRIED)
        return ir_resolve(ir_block(word->merge.owner, 0)->last->operands[word->merge.index])->no_wrap;
    const bool is_small = word->op == IR_ADD || word->op == IR_SUB ||
                          (word->no_wrap && word->operands[1]->bits < (word->op == IR_SHL ? 6 : 64));
    return depth && word->no_wrap && is_small && word->block == ir_block(counting->loop->construct, 0) &&
           never_wraps(counting, word->operands[0], depth - 1) && never_wraps(counting, word->operands[1], depth - 1);
}

static void add_member(WideIndexes *indexes, Arena *arena, const IrValue *extension) {
    int64_t constant, step;
    IrValue *word = extension->operands[0], *base = split_constant(word, &constant);
    if (word->type != IR_I32 || !find_step(indexes->counting, base, &step) || !step)
        return;
    uint32_t place = 0;
    while (place < indexes->list.count &&
           (indexes->list.items[place].base != base || indexes->list.items[place].extension != extension->op))
        place++;
    if (place == MOST_INDEXES)
        return;
    if (place == indexes->list.count) {
        const bool is_exact = extension->op == IR_SIGN_EXTEND && indexes->counting->loop->exits.count == 1 &&
                              never_wraps(indexes->counting, word, SEARCH_DEPTH);
        VECTOR_PUSH(arena, &indexes->list, (WideIndex){extension->op, base, step, constant, constant, is_exact, {0}});
    }
    WideIndex *index = &indexes->list.items[place];
    index->least = constant < index->least ? constant : index->least;
    index->most = constant > index->most ? constant : index->most;
    index->is_exact &= index->least == index->most;
    SIDE(&indexes->members, uint32_t, extension) = place + 1;
}

static void search_address(WideIndexes *indexes, Arena *arena, const IrValue *value, unsigned depth) {
    if (!depth || !is_in_loop(indexes->counting->loop, value))
        return;
    if (value->op == IR_SIGN_EXTEND || value->op == IR_ZERO_EXTEND)
        add_member(indexes, arena, value);
    const bool scales = (value->op == IR_MUL || value->op == IR_SHL) && ir_is_constant(value->operands[1]);
    for (unsigned i = 0; i < 2 && (scales || value->op == IR_OFFSET || value->op == IR_ADD || value->op == IR_SUB); i++)
        search_address(indexes, arena, value->operands[i], depth - 1);
}

// The addresses of shaders have 32 bits.
WideIndexes find_wide_indexes(Counting *counting, Arena *arena) {
    WideIndexes indexes = {counting, .members = SIDE_TABLE(arena, uint32_t)};
    if (target_can(counting->loop->pass->target, CAN_POINT))
        IR_WALK (value, ir_block(counting->loop->construct, 0))
            if (ir_is_access(value) && is_worth_stepping(value->operands[0]))
                search_address(&indexes, arena, value->operands[0], SEARCH_DEPTH);
    return indexes;
}

// `lowest` is the lowest of the indexes in the first round. This leaves out the last round before a wrap.
static IrValue *rounds_without_wrap(IrBuilder *b, const WideIndex *index, IrValue *lowest) {
    IrValue *below = as_ordered(b, lowest, index->extension == IR_SIGN_EXTEND);
    IrValue *span = ir_i32(b, (uint64_t)(index->most - index->least)), *above = ir_not(b, below);
    IrValue *room = index->step > 0 ? ir_binary(b, IR_SUB, above, span) : below;
    room = ir_select(b, ir_binary(b, IR_LT_U, above, span), ir_i32(b, 0), room);
    return ir_immediate(b, IR_DIV_U, room, (uint64_t)(index->step > 0 ? index->step : -index->step));
}

IrValue *start_wide_indexes(WideIndexes *indexes, IrValue *rounds) {
    IrBuilder *b = &indexes->counting->ahead;
    VECTOR_FOR_EACH (index, &indexes->list) {
        IrValue *lowest =
            ir_immediate(b, IR_ADD, value_in_first_round(indexes->counting, index->base), (uint64_t)index->least);
        index->wide = ir_variable(b, IR_I64, "index");
        ir_set(b, index->wide, ir_convert(b, index->extension, IR_I64, lowest));
        if (!index->is_exact)
            rounds = ir_binary(b, IR_MIN_U, rounds, rounds_without_wrap(b, index, lowest));
    }
    return rounds;
}

IrValue *wide_index_for(WideIndexes *indexes, IrBuilder *b, const IrValue *instruction) {
    const uint32_t place = SIDE(&indexes->members, uint32_t, instruction);
    if (!place)
        return NULL;
    const WideIndex *index = &indexes->list.items[place - 1];
    int64_t constant;
    split_constant(instruction->operands[0], &constant);
    return ir_immediate(b, IR_ADD, ir_get(b, index->wide), (uint64_t)(constant - index->least));
}

void step_wide_indexes(const WideIndexes *indexes, IrBuilder *b) {
    VECTOR_FOR_EACH (index, &indexes->list)
        ir_set(b, index->wide, ir_immediate(b, IR_ADD, ir_get(b, index->wide), (uint64_t)index->step));
}
