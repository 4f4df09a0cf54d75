#include "passes/analysis/divergence.h"

// Each starts out false, and the walk is repeated until none more turns true.
typedef struct {
    bool varies, is_masked, is_split, is_escaped;
} Note;

typedef struct {
    Divergence divergence;
    Origins origins;
    bool *is_written; // by origin
    bool changed;
} Finder;

static Note *note(Divergence *divergence, const IrValue *value) { return &SIDE(&divergence->notes, Note, value); }

bool is_uniform(Divergence *divergence, const IrValue *value) {
    if (value->op == IR_BUILTIN)
        return value->builtin.which != BUILTIN_THREAD_INDEX;
    return !note(divergence, value)->varies;
}

bool is_convergent(Divergence *divergence, const IrValue *instruction) {
    return !note(divergence, instruction)->is_masked;
}

bool is_split(Divergence *divergence, const IrValue *construct) { return note(divergence, construct)->is_split; }
bool is_escaped(Divergence *divergence, const IrValue *construct) { return note(divergence, construct)->is_escaped; }

static void turn_on(Finder *finder, bool *flag, bool holds) {
    finder->changed |= holds && !*flag;
    *flag |= holds;
}

// Memory that the kernel writes is not trusted: a race on it would become a barrier that only some threads reach.
static bool reads_fixed_memory(Finder *finder, const IrValue *load) {
    const OriginSet *set = origins_of(&finder->origins, load->operands[0]);
    VECTOR_FOR_EACH (index, set)
        if (finder->is_written[*index] || finder->origins.list.items[*index].space == SPACE_LOCAL)
            return false;
    return !load->access.is_volatile;
}

static bool varies(Finder *finder, const IrValue *value, bool is_masked) {
    if (value->op == IR_BARRIER_COUNT)
        return false;
    const bool runs_anywhere = ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
    if (!runs_anywhere && is_masked)
        return true;
    if (!ir_op_has(value->op, TRAIT_PURE) && (value->op != IR_LOAD || !reads_fixed_memory(finder, value)))
        return true;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_uniform(&finder->divergence, value->operands[i]))
            return true;
    return false;
}

static void merge(Finder *finder, const IrValue *from, const IrValueList *merges, bool all_vary) {
    for (uint32_t i = 0; i < from->operand_count; i++)
        turn_on(finder, &note(&finder->divergence, merges->items[i])->varies,
                all_vary || !is_uniform(&finder->divergence, from->operands[i]));
}

static void mark_escaped(Finder *finder, const IrValue *jump, const IrValue *target) {
    for (const IrValue *around = ir_parent(jump); around != target; around = ir_parent(around))
        turn_on(finder, &note(&finder->divergence, around)->is_escaped, true);
}

static void follow_break(Finder *finder, const IrValue *jump) {
    Note *target = note(&finder->divergence, jump->target);
    for (const IrValue *around = ir_parent(jump); around != jump->target && !target->is_split;
         around = ir_parent(around))
        turn_on(finder, &target->is_split, is_split(&finder->divergence, around));
    if (target->is_split)
        mark_escaped(finder, jump, jump->target);
    merge(finder, jump, &jump->target->construct->results, target->is_split || target->is_masked);
}

static void follow_block(Finder *finder, const IrBlock *block, bool is_masked);

static void follow_construct(Finder *finder, const IrValue *construct) {
    Note *own = note(&finder->divergence, construct);
    bool parts = false;
    if (construct->op == IR_IF) {
        turn_on(finder, &own->is_split,
                finder->divergence.distrusts_conditions || !is_uniform(&finder->divergence, construct->operands[0]));
        parts = own->is_split;
    } else if (construct->op == IR_LOOP) {
        parts = own->is_split || own->is_escaped;
        merge(finder, construct, &construct->construct->carried, false);
    }
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        follow_block(finder, ir_block(construct, i), own->is_masked || parts);
}

static void follow_block(Finder *finder, const IrBlock *block, bool is_masked) {
    IR_FOR_EACH (value, block) {
        Note *own = note(&finder->divergence, value);
        turn_on(finder, &own->is_masked, is_masked);
        if (ir_is_construct(value)) {
            follow_construct(finder, value);
            is_masked |= own->is_escaped;
        } else if (value->op == IR_BREAK) {
            follow_break(finder, value);
        } else if (value->op == IR_REPEAT) {
            merge(finder, value, &value->target->construct->carried, false);
        } else if (value->op == IR_RETURN && is_masked) {
            mark_escaped(finder, value, NULL);
        } else if (value->type != IR_VOID) {
            turn_on(finder, &own->varies, varies(finder, value, is_masked));
        }
    }
}

Divergence find_divergence(Arena *arena, const IrFunction *kernel, bool distrusts_conditions) {
    Finder finder = {.divergence = {SIDE_TABLE(arena, Note), distrusts_conditions},
                     .origins = find_origins(arena, kernel)};
    finder.is_written = find_written_origins(&finder.origins);
    do {
        finder.changed = false;
        follow_block(&finder, &kernel->body, false);
    } while (finder.changed);
    return finder.divergence;
}
