// The IR of statements.
//
//     while (c) body              loop { if (!c) break; scope { body } step; repeat }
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

void emit_loop(Generator *g, const Statement *statement, const Seeker *seeker) {
    IrValue *outer_break = g->break_target, *outer_continue = g->continue_target;
    IrValue *loop = ir_begin_loop(&g->b);
    loop->construct->unroll = statement->unroll;
    IrValue *arrived = seeker ? begin_unless_seeking(g, seeker) : NULL;
    if (!statement->tests_last)
        emit_test(g, statement, loop);
    if (arrived)
        ir_end(&g->b, arrived);
    IrValue *iteration = ir_begin_scope(&g->b);
    g->break_target = loop;
    g->continue_target = iteration;
    if (seeker)
        emit_seeking(g, statement->body, seeker);
    else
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
    case STATEMENT_LOOP: emit_loop(g, statement, NULL); break;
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
