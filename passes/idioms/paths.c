#include "passes/idioms/paths.h"

// In instructions, over all the paths through one piece of code.
enum { BUDGET = 40000, DEEPEST = 16 };

typedef struct {
    const Term *term;
    uint32_t run;
} Given;

Path create_path(Terms *terms) { return (Path){.terms = terms, .values = SIDE_TABLE(terms->arena, Given)}; }

void first_path(Path *path) {
    path->facts.count = path->picks.count = 0;
    path->budget = BUDGET;
}

bool next_path(Path *path) {
    while (path->picks.count && !VECTOR_LAST(&path->picks))
        path->picks.count--;
    if (path->picks.count)
        VECTOR_LAST(&path->picks) = false;
    path->facts.count = 0;
    return path->picks.count && !is_spent(path);
}

void begin_run(Path *path) {
    path->run++;
    path->given.count = 0;
}

const Term *term_at(Path *path, IrValue *value) {
    const Given *given = &SIDE(&path->values, Given, value);
    return given->run == path->run ? given->term : term_of(path->terms, value);
}

void give_term(Path *path, IrValue *value, const Term *term) {
    SIDE(&path->values, Given, value) = (Given){term, path->run};
    VECTOR_PUSH(path->terms->arena, &path->given, value);
}

static void spend(Path *path) { path->budget -= path->budget > 0; }

static bool pick(Path *path, const Term *test) {
    VECTOR_FOR_EACH (fact, &path->facts)
        if (fact->test == test)
            return fact->holds;
    if (path->facts.count == path->picks.count)
        VECTOR_PUSH(path->terms->arena, &path->picks, true);
    VECTOR_PUSH(path->terms->arena, &path->facts, (Fact){test, path->picks.items[path->facts.count]});
    return VECTOR_LAST(&path->facts).holds;
}

static bool decide_by_parts(Path *path, const Term *test, unsigned depth) {
    spend(path);
    if (test->op == IR_CONSTANT || is_spent(path))
        return test->bits;
    if (!depth || (test->op != IR_SELECT && ir_ops[test->op].shape != SHAPE_LOGIC))
        return pick(path, test);
    const bool first = decide_by_parts(path, test->operands[0], depth - 1);
    if (test->op == (first ? IR_OR : IR_AND))
        return first;
    const bool second = decide_by_parts(path, test->operands[test->op == IR_SELECT && !first ? 2 : 1], depth - 1);
    return test->op == IR_XOR ? first != second : second;
}

bool decide(Path *path, const Term *test) { return decide_by_parts(path, test, DEEPEST); }

static bool has_usual_operands(Path *path, const IrValue *value, const IrValue *construct) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (term_at(path, value->operands[i]) != term_of(path->terms, value->operands[i]) &&
            !ir_is_inside(value->operands[i], construct))
            return false;
    return true;
}

bool is_unaffected(Path *path, const IrValue *construct) {
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i)) {
            const bool leaves = value->op == IR_BREAK && value->target != construct;
            spend(path);
            if (is_spent(path) || value->op == IR_RETURN || (leaves && !ir_is_inside(value->target, construct)) ||
                !has_usual_operands(path, value, construct))
                return false;
        }
    return has_usual_operands(path, construct, construct);
}

IrValue *skip(Path *path, const IrValue *construct) {
    VECTOR_FOR_EACH (result, &construct->construct->results)
        give_term(path, *result, term_of(path->terms, *result));
    return construct->next;
}

static void hand_on(Path *path, const IrValue *from, const IrValueList *merges) {
    const Term **handed = ARENA_ARRAY(path->terms->arena, const Term *, from->operand_count);
    for (uint32_t i = 0; i < from->operand_count; i++)
        handed[i] = term_at(path, from->operands[i]);
    for (uint32_t i = 0; i < from->operand_count; i++)
        give_term(path, merges->items[i], handed[i]);
}

// Tests of the cell are decided at once. A flag that keeps one is then a constant, in whatever type it is kept.
static const Term *compute(Path *path, IrValue *value) {
    const Term *operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = term_at(path, value->operands[i]);
    const Term *term = term_with(path->terms, value, operands);
    if (term->type == IR_BOOL && term->cells)
        return constant_term(path->terms, IR_BOOL, decide(path, term));
    return term;
}

IrValue *advance(Path *path, IrValue *value) {
    spend(path);
    switch (value->op) {
    case IR_IF: return ir_block(value, !decide(path, term_at(path, value->operands[0])))->first;
    case IR_SCOPE: return ir_block(value, 0)->first;
    case IR_LOOP: hand_on(path, value, &value->construct->carried); return ir_block(value, 0)->first;
    case IR_REPEAT: hand_on(path, value, &value->target->construct->carried); return value->block->first;
    case IR_BREAK: hand_on(path, value, &value->target->construct->results); return value->target->next;
    default: give_term(path, value, compute(path, value)); return value->next;
    }
}

static void add_fact(Arena *arena, Facts *facts, const Term *test, bool holds, unsigned depth) {
    if (depth && test->op == IR_XOR && term_equals(test->operands[1], true)) {
        add_fact(arena, facts, test->operands[0], !holds, depth - 1);
    } else if (depth && test->op == (holds ? IR_AND : IR_OR)) {
        add_fact(arena, facts, test->operands[0], holds, depth - 1);
        add_fact(arena, facts, test->operands[1], holds, depth - 1);
    } else {
        VECTOR_PUSH(arena, facts, (Fact){test, holds});
    }
}

Facts facts_at(Terms *terms, const IrValue *instruction) {
    enum { NEARBY = 256 };
    Facts facts = {0};
    const IrValue *value = instruction;
    for (unsigned steps = 0; steps < NEARBY && (value->previous || ir_parent(value)); steps++) {
        const IrBlock *side = value->previous ? NULL : value->block;
        value = value->previous ? value->previous : ir_parent(value);
        const IrValueList *breaks = &SIDE(&terms->breaks, IrValueList, value);
        if (!side && breaks->count == 1 && ir_parent(breaks->items[0]) == value)
            side = breaks->items[0]->block;
        if (side && value->op == IR_IF)
            add_fact(terms->arena, &facts, term_of(terms, value->operands[0]), side == ir_block(value, 0), DEEPEST / 2);
    }
    return facts;
}

Facts facts_from(const Path *path, const IrValue *start) {
    Facts facts = facts_at(path->terms, start);
    VECTOR_FOR_EACH (fact, &path->facts)
        VECTOR_PUSH(path->terms->arena, &facts, *fact);
    return facts;
}

bool is_known(const Facts *facts, const Term *test, bool holds) {
    VECTOR_FOR_EACH (fact, facts)
        if (fact->test == test && fact->holds == holds)
            return true;
    return false;
}
