// The IR of a switch: a scope that holds the groups of statements in source order, each under a test.
//
//     switch (v) { case 1: a; case 2: b; }        scope { on = v == 1; if (on) { a }  on = on || v == 2; if (on) { b }
//     }
//
// With labels inside other statements, as in Duff's device, the switch starts out seeking its label. While it seeks, it
// skips each statement that does not hold the label, and enters those that do without testing their conditions.
#include "frontend/generate/generator.h"

struct Seeker {
    IrValue *value;
    IrValue *wants_default;
    IrVariable is_seeking;
};

static IrValue *matches(Generator *g, const Statement *label, IrValue *value) {
    const uint64_t first = label->expression->bits, spread = label->step->bits - first;
    return spread ? ir_immediate(&g->b, IR_LE_U, ir_immediate(&g->b, IR_SUB, value, first), spread)
                  : ir_immediate(&g->b, IR_EQ, value, first);
}

// Whether the value picks a label in this statement. With no `wants_default`, the default is not counted.
static IrValue *picks(Generator *g, const Statement *statement, IrValue *value, IrValue *wants_default,
                      IrValue *so_far) {
    if (!statement || statement->kind == STATEMENT_SWITCH)
        return so_far;
    if (statement->kind == STATEMENT_CASE) {
        IrValue *match = statement->expression ? matches(g, statement, value) : wants_default;
        return match && so_far ? ir_binary(&g->b, IR_OR, so_far, match) : match ? match : so_far;
    }
    VECTOR_FOR_EACH (item, &statement->list)
        so_far = picks(g, *item, value, wants_default, so_far);
    return picks(g, statement->body, value, wants_default, so_far);
}

static IrValue *picks_no_case(Generator *g, const Statement *body, IrValue *value) {
    IrValue *any = picks(g, body, value, NULL, NULL);
    return any ? ir_not(&g->b, any) : ir_bool(&g->b, true);
}

static void emit_groups(Generator *g, const Statement *body, IrValue *value) {
    IrBuilder *b = &g->b;
    IrValue *on = NULL, *group = NULL;
    VECTOR_FOR_EACH (item, &body->list) {
        const Statement *next = *item;
        if (next->kind != STATEMENT_CASE) {
            if (on && !group)
                group = ir_begin_if(b, on);
            if (group)
                emit_statement(g, next);
            continue;
        }
        // After a group that always leaves, only its own labels can turn the next one on.
        if (group && !ir_is_reachable(b))
            on = NULL;
        if (group)
            ir_end(b, group);
        group = NULL;
        locate(g, next->location);
        on = picks(g, next, value, next->expression ? NULL : picks_no_case(g, body, value), on);
    }
    if (group)
        ir_end(b, group);
}

IrValue *begin_unless_seeking(Generator *g, const Seeker *seeker) {
    return ir_begin_if(&g->b, ir_not(&g->b, ir_get(&g->b, seeker->is_seeking)));
}

static IrValue *holds_label(Generator *g, const Statement *statement, const Seeker *seeker) {
    return picks(g, statement, seeker->value, seeker->wants_default, ir_bool(&g->b, false));
}

static void emit_seeking_chain(Generator *g, const Statement *chain, const Seeker *seeker) {
    IrBuilder *b = &g->b;
    IrValue *scope = ir_begin_scope(b);
    VECTOR_FOR_EACH (item, &chain->list) {
        const IrVariable is_taken = ir_variable(b, IR_BOOL, "taken");
        ir_set(b, is_taken, holds_label(g, *item, seeker));
        IrValue *arrived = begin_unless_seeking(g, seeker);
        ir_set(b, is_taken, (*item)->expression ? emit_value(g, (*item)->expression) : ir_bool(b, true));
        ir_end(b, arrived);
        IrValue *branch = ir_begin_if(b, ir_get(b, is_taken));
        emit_seeking(g, (*item)->body, seeker);
        ir_break(b, scope);
        ir_end(b, branch);
    }
    ir_end(b, scope);
}

void emit_seeking(Generator *g, const Statement *statement, const Seeker *seeker) {
    IrBuilder *b = &g->b;
    if (!statement)
        return;
    locate(g, statement->location);
    IrValue *guard = ir_begin_if(
        b, ir_binary(b, IR_OR, ir_not(b, ir_get(b, seeker->is_seeking)), holds_label(g, statement, seeker)));
    if (!first_label(statement))
        emit_statement(g, statement);
    else if (statement->kind == STATEMENT_CASE)
        ir_set(b, seeker->is_seeking, ir_bool(b, false));
    else if (statement->kind == STATEMENT_LOOP)
        emit_loop(g, statement, seeker);
    else if (statement->kind == STATEMENT_IF)
        emit_seeking_chain(g, statement, seeker);
    else
        VECTOR_FOR_EACH (item, &statement->list)
            emit_seeking(g, *item, seeker);
    ir_end(b, guard);
}

static bool has_inner_labels(const Statement *body) {
    VECTOR_FOR_EACH (item, &body->list)
        if ((*item)->kind != STATEMENT_CASE && first_label(*item))
            return true;
    return false;
}

void emit_switch(Generator *g, const Statement *statement) {
    const Statement body = {STATEMENT_BLOCK, statement->location, .list = statement->list};
    IrValue *value = emit_value(g, statement->expression), *outer_break = g->break_target;
    locate(g, statement->location);
    IrValue *scope = g->break_target = ir_begin_scope(&g->b);
    if (has_inner_labels(&body)) {
        const Seeker seeker = {value, picks_no_case(g, &body, value), ir_variable(&g->b, IR_BOOL, "seeking")};
        ir_set(&g->b, seeker.is_seeking, ir_bool(&g->b, true));
        emit_seeking(g, &body, &seeker);
    } else {
        emit_groups(g, &body, value);
    }
    g->break_target = outer_break;
    ir_end(&g->b, scope);
}
