// The IR of statements.
//
//     while (c) body              loop { if (!c) break; scope { body } step; repeat }
//     switch (v) { case 1: a }    scope { on = on || v == 1; if (on) { a } ... }
#include "frontend/generate/generator.h"

// A longer chain of else-ifs is laid out flat, so that no pass has to recurse as deep as it is long.
enum { NESTED_BRANCH_LIMIT = 32 };

static IrValue *begin_branch(Generator *g, const Statement *branch) {
    IrValue *condition = emit_value(g, branch->expression);
    locate(g, branch->location);
    return ir_begin_if(&g->b, condition);
}

static void emit_flat_chain(Generator *g, const Statement *chain) {
    IrValue *scope = ir_begin_scope(&g->b);
    VECTOR_FOR_EACH (item, &chain->list) {
        IrValue *test = (*item)->expression ? begin_branch(g, *item) : NULL;
        emit_statement(g, (*item)->body);
        ir_break(&g->b, scope);
        if (test)
            ir_end(&g->b, test);
    }
    ir_end(&g->b, scope);
}

static void emit_nested_chain(Generator *g, const Statement *chain) {
    IrValue **open = ARENA_ARRAY(g->unit->module->arena, IrValue *, chain->list.count + 1);
    uint32_t count = 0;
    VECTOR_FOR_EACH (item, &chain->list) {
        IrValue *test = (*item)->expression ? begin_branch(g, *item) : NULL;
        emit_statement(g, (*item)->body);
        if (test) {
            ir_begin_else(&g->b, test);
            open[count++] = test;
        }
    }
    while (count)
        ir_end(&g->b, open[--count]);
}

static void emit_test(Generator *g, const Statement *statement, IrValue *loop) {
    if (!statement->expression)
        return;
    IrValue *condition = emit_value(g, statement->expression);
    locate(g, statement->location);
    ir_break_if(&g->b, ir_not(&g->b, condition), loop);
}

static void emit_loop(Generator *g, const Statement *statement) {
    IrValue *outer_break = g->break_target, *outer_continue = g->continue_target;
    IrValue *loop = ir_begin_loop(&g->b);
    loop->construct->unroll = statement->unroll;
    if (!statement->tests_last)
        emit_test(g, statement, loop);
    IrValue *iteration = ir_begin_scope(&g->b);
    g->break_target = loop;
    g->continue_target = iteration;
    emit_statement(g, statement->body);
    g->break_target = outer_break;
    g->continue_target = outer_continue;
    ir_end(&g->b, iteration);
    if (statement->tests_last)
        emit_test(g, statement, loop);
    if (statement->step)
        emit_effects(g, statement->step);
    locate(g, statement->location);
    ir_end(&g->b, loop);
}

static IrValue *matches(Generator *g, IrValue *value, const Statement *label) {
    return ir_immediate(&g->b, IR_EQ, value, label->expression->bits);
}

static IrValue *matches_no_case(Generator *g, IrValue *value, const Statement *statement) {
    IrValue *any = ir_bool(&g->b, false);
    VECTOR_FOR_EACH (item, &statement->list)
        if ((*item)->kind == STATEMENT_CASE && (*item)->expression)
            any = ir_binary(&g->b, IR_OR, any, matches(g, value, *item));
    return ir_not(&g->b, any);
}

static void emit_switch(Generator *g, const Statement *statement) {
    IrBuilder *b = &g->b;
    IrValue *value = emit_value(g, statement->expression), *outer_break = g->break_target;
    locate(g, statement->location);
    IrValue *scope = g->break_target = ir_begin_scope(b), *on = NULL, *group = NULL;
    VECTOR_FOR_EACH (item, &statement->list) {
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
        IrValue *match = next->expression ? matches(g, value, next) : matches_no_case(g, value, statement);
        on = on ? ir_binary(b, IR_OR, on, match) : match;
    }
    if (group)
        ir_end(b, group);
    g->break_target = outer_break;
    ir_end(b, scope);
}

static void emit_return(Generator *g, const Statement *statement) {
    const Expression *expression = statement->expression;
    IrValue *value = NULL;
    if (g->result) {
        const Place result = place_at(g->result, expression->type);
        emit_into(g, expression, &result);
    } else if (g->b.function->result_type != IR_VOID) {
        value = emit_value(g, expression);
    } else if (expression) {
        emit_effects(g, expression);
    }
    locate(g, statement->location);
    ir_return(&g->b, value);
}

void emit_statement(Generator *g, const Statement *statement) {
    if (!statement || !ir_is_reachable(&g->b))
        return;
    locate(g, statement->location);
    switch (statement->kind) {
    case STATEMENT_EXPRESSION: emit_effects(g, statement->expression); break;
    case STATEMENT_IF:
        (statement->list.count > NESTED_BRANCH_LIMIT ? emit_flat_chain : emit_nested_chain)(g, statement);
        break;
    case STATEMENT_LOOP: emit_loop(g, statement); break;
    case STATEMENT_SWITCH: emit_switch(g, statement); break;
    case STATEMENT_RETURN: emit_return(g, statement); break;
    case STATEMENT_BREAK: ir_break(&g->b, g->break_target); break;
    case STATEMENT_CONTINUE: ir_break(&g->b, g->continue_target); break;
    default:
        VECTOR_FOR_EACH (item, &statement->list)
            emit_statement(g, *item);
        break;
    }
}
