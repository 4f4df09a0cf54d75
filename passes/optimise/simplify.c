// Folds constants, applies algebraic rules, shares equal values and loads, and straightens control flow, in one walk.
#include "passes/optimise/simplify.h"

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "passes/rotates/counts.h"

// What is noted of each value.
typedef struct {
    IrValueList breaks;        // of a construct: those that leave it
    const IrBlock *open;       // of a construct: the block that the walk is in
    const IrBlock *fact_block; // of a bool: while the walk is in this block, it is `fact`
    bool fact;
} Note;

typedef struct {
    Pass *pass;
    SideTable notes;
    Table seen;
    MemoryAges ages;
    bool changed;
} Simplifier;

static Note *note(Simplifier *s, const IrValue *value) { return &SIDE(&s->notes, Note, value); }

static bool is_open(Simplifier *s, const IrBlock *block) {
    return block && (!block->owner || note(s, block->owner)->open == block);
}

static void learn(Simplifier *s, const IrBlock *block, const IrValue *condition, bool truth) {
    Note *known = note(s, condition);
    if (ir_is_constant(condition) || is_open(s, known->fact_block))
        return;
    known->fact_block = block;
    known->fact = truth;
}

static void update_operands(Simplifier *s, IrBuilder *b, IrValue *value) {
    ir_update_operands(value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->type == IR_BOOL && is_open(s, note(s, operand)->fact_block)) {
            value->operands[i] = ir_bool(b, note(s, operand)->fact);
            s->changed = true;
        }
    }
}

IrValue *fold_constants(IrBuilder *b, IrValue *value) {
    value->known = ir_compute_known_bits(value);
    if (value->type <= IR_I64 && (value->known.zeros | value->known.ones) == low_mask(ir_width(value->type)))
        return ir_constant(b, value->type, value->known.ones);
    uint64_t operands[3] = {0}, bits;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (!ir_is_constant(value->operands[i]))
            return NULL;
        operands[i] = value->operands[i]->bits;
    }
    if (!ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &bits))
        return NULL;
    return ir_constant(b, value->type, bits);
}

static bool belongs_right(IrOp op, const IrValue *x, const IrValue *y) {
    return ir_is_constant(x) || (op == IR_AND && is_sliding_mask(x) && !is_sliding_mask(y) && !ir_is_constant(y));
}

static IrValue *apply_rules(IrBuilder *b, IrValue *value) {
    if (ir_op_has(value->op, TRAIT_COMMUTES) && belongs_right(value->op, value->operands[0], value->operands[1])) {
        IrValue *first = value->operands[0];
        value->operands[0] = value->operands[1];
        value->operands[1] = first;
    }
    switch (ir_ops[value->op].shape) {
    case SHAPE_INTEGER_2:
    case SHAPE_LOGIC: return simplify_integer(b, value);
    case SHAPE_SHIFT:
    case SHAPE_FUNNEL: return simplify_shift(b, value);
    case SHAPE_COMPARE: return simplify_comparison(b, value);
    default: return value->op == IR_SELECT ? simplify_comparison(b, value) : simplify_conversion(b, value);
    }
}

// The instruction that was last seen under a key, if it is in reach. Otherwise `value` takes its place.
static IrValue *recall(Simplifier *s, const uint32_t key[4], IrValue *value) {
    void **slot = table_slot(&s->seen, key, 4 * sizeof *key);
    IrValue *earlier = *slot;
    if (earlier && earlier != value && is_open(s, earlier->block))
        return earlier;
    *slot = value;
    return NULL;
}

static IrValue *simplify_pure(Simplifier *s, IrBuilder *b, IrValue *value) {
    if (value->op == IR_OFFSET) // it may come to stand for another one, which is no subscript
        value->array_bytes = 0;
    IrValue *better = fold_constants(b, value);
    if (better || (better = apply_rules(b, value)))
        return better;
    uint32_t key[4] = {(uint32_t)value->op << 8 | value->type};
    const bool swaps = ir_op_has(value->op, TRAIT_COMMUTES) && value->operands[0]->id > value->operands[1]->id;
    for (uint32_t i = 0; i < value->operand_count; i++)
        key[i + 1] = value->operands[i ^ swaps]->id;
    return recall(s, key, value);
}

// A load gives what an earlier load or store saw at its address.
static IrValue *simplify_access(Simplifier *s, IrBuilder *b, IrValue *access) {
    note_memory_effect(&s->ages, access);
    if (access->access.is_volatile || ir_is_in_run(access))
        return NULL;
    IrValue *pointer = access->operands[0];
    const uint32_t key[4] = {(uint32_t)IR_LOAD << 8 | ir_access_type(access), pointer->id,
                             memory_age(&s->ages, pointer)};
    IrValue *earlier = recall(s, key, access);
    if (access->op == IR_STORE)
        return NULL;
    return !earlier ? fold_load(b, access) : earlier->op == IR_STORE ? earlier->operands[1] : earlier;
}

static void simplify_block(Simplifier *s, const IrBlock *block);

static bool leaves_by(const IrValueList *breaks, const IrBlock *block) {
    VECTOR_FOR_EACH (jump, breaks)
        if ((*jump)->block && (*jump)->block != block)
            return false;
    return true;
}

static IrValue *simplify_construct(Simplifier *s, IrValue *construct) {
    if (construct->op == IR_IF)
        s->changed |= fold_condition(construct);
    if (construct->op == IR_LOOP) {
        s->changed |= fold_carried(construct);
        note_memory_effect(&s->ages, construct);
    }
    Note *own = note(s, construct);
    for (unsigned i = 0; i < ir_block_count(construct); i++) {
        own->open = ir_block(construct, i);
        if (construct->op == IR_IF)
            learn(s, own->open, construct->operands[0], i == 0);
        simplify_block(s, own->open);
    }
    own->open = NULL;
    // What follows an if is reached through one side alone when the other always jumps elsewhere.
    for (unsigned i = 0; construct->op == IR_IF && i < 2; i++)
        if (leaves_by(&own->breaks, ir_block(construct, i)))
            learn(s, construct->block, construct->operands[0], i == 0);
    IrValue *resume = construct->next;
    s->changed |= fold_construct(s->pass->kernel, construct, &own->breaks, &resume);
    return resume;
}

static IrValue *simplify_break(Simplifier *s, IrValue *jump) {
    IrValue *resume = NULL;
    const IrValue *branch = merge_breaks(s->pass->kernel, jump, &resume);
    if (branch)
        note(s, branch->operands[0])->fact_block = NULL; // both of its sides come this way now
    else
        VECTOR_PUSH(s->pass->scratch, &note(s, jump->target)->breaks, jump);
    s->changed |= branch != NULL;
    return resume;
}

// Gives the instruction to go on with.
static IrValue *simplify_instruction(Simplifier *s, IrValue *value) {
    IrBuilder b = ir_builder_before(s->pass->kernel, value);
    update_operands(s, &b, value);
    if (ir_is_construct(value))
        return simplify_construct(s, value);
    if (value->op == IR_BREAK)
        return simplify_break(s, value);

    const IrValue *previous = value->previous;
    IrValue *better = NULL;
    if (ir_op_has(value->op, TRAIT_PURE))
        better = simplify_pure(s, &b, value);
    else if (value->op == IR_LOAD || value->op == IR_STORE)
        better = simplify_access(s, &b, value);
    else
        note_memory_effect(&s->ages, value);
    if (!better)
        return value->next;
    ir_replace(value, better);
    s->changed = true;
    return previous ? previous->next : b.block->first;
}

static void simplify_block(Simplifier *s, const IrBlock *block) {
    for (IrValue *value = block->first; value;)
        value = simplify_instruction(s, value);
}

bool simplify(Pass *pass) {
    Simplifier s = {
        .pass = pass,
        .notes = SIDE_TABLE(pass->scratch, Note),
        .seen = {.arena = pass->scratch},
        .ages = {.kernel = pass->kernel, .ages = SIDE_TABLE(pass->scratch, uint32_t)},
    };
    simplify_block(&s, &pass->kernel->body);
    return s.changed;
}
