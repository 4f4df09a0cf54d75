// Checks the statements of a body. Each is parsed only after those before it have declared their names.
#include "frontend/check/checker.h"

#include "support/bits.h"

struct Cases {
    const Type *type;
    Table values;
    StatementList labels, ranges; // with values
};

static Statement *check_statement(Checker *checker, const SyntaxStatement *written);

Statement *statement_create(Checker *checker, StatementKind kind, Location location, Expression *expression) {
    Statement *statement = ARENA_NEW(checker->arena, Statement);
    *statement = (Statement){.kind = kind, .location = location, .expression = expression};
    return statement;
}

const Statement *first_label(const Statement *statement) {
    if (!statement || statement->kind == STATEMENT_SWITCH)
        return NULL;
    const Statement *label = statement->kind == STATEMENT_CASE ? statement : first_label(statement->body);
    for (uint32_t i = 0; !label && i < statement->list.count; i++)
        label = first_label(statement->list.items[i]);
    return label;
}

static void open_scope(Checker *checker) {
    checker->context.scope = scope_create(checker, SCOPE_OF_BLOCK, checker->context.scope);
}

static void append(Checker *checker, Statement *block, Statement *statement) {
    if (statement)
        VECTOR_PUSH(checker->arena, &block->list, statement);
}

static Statement *effect(Checker *checker, Expression *expression) {
    return expression ? statement_create(checker, STATEMENT_EXPRESSION, expression->location, expression) : NULL;
}

// An expression or a declaration, in the head of another statement or by itself. NULL if it needs no code.
static Expression *check_simple(Checker *checker, const SyntaxStatement *written) {
    if (!written)
        return NULL;
    return written->declaration ? check_declaration(checker, written->declaration)
                                : check_expression(checker, written->expression);
}

// The value that a condition tests. `*before` gains what must run first.
static Expression *check_condition(Checker *checker, const SyntaxStatement *written, Expression **before) {
    if (!written->declaration)
        return check_expression(checker, written->expression);
    const Declarator *declarator = written->declaration->declarators.items[0];
    if (!declarator->name || !declarator->initializer || written->declaration->declarators.count > 1)
        return fail(checker, written->lexeme->location,
                    "a condition must be an expression, or declare one variable with a value");
    Expression *declaration = check_simple(checker, written);
    if (declaration)
        *before = make_then(checker, *before, declaration);
    return check_expression(checker, &(Syntax){SYNTAX_NAME, .lexeme = written->lexeme, .name = declarator->name});
}

static Expression *check_test(Checker *checker, const SyntaxStatement *start, const SyntaxStatement *condition) {
    if (start || condition->declaration)
        open_scope(checker);
    Expression *before = check_simple(checker, start);
    Expression *test = convert_to_bool(checker, check_condition(checker, condition, &before));
    return make_then(checker, before, test);
}

static Statement *check_substatement(Checker *checker, const SyntaxStatement *written) {
    Scope *outer = checker->context.scope;
    if (written->kind == WRITTEN_DECLARATION)
        open_scope(checker);
    Statement *statement = check_statement(checker, written);
    checker->context.scope = outer;
    return statement;
}

static Statement *check_if(Checker *checker, const SyntaxStatement *written) {
    Statement *chain = statement_create(checker, STATEMENT_IF, written->lexeme->location, NULL);
    for (; written && written->kind == WRITTEN_IF; written = written->otherwise) {
        Expression *test = check_test(checker, written->start, written->condition);
        Statement *branch = statement_create(checker, STATEMENT_BRANCH, written->lexeme->location, test);
        append(checker, chain, branch);
        if (!written->is_constexpr) {
            branch->body = check_substatement(checker, written->body);
            continue;
        }
        branch->expression = require_constant(checker, test, "the condition of 'if constexpr'");
        if (is_error(branch->expression))
            return chain;
        if (branch->expression->bits) {
            branch->body = check_substatement(checker, written->body);
            branch->expression = NULL;
            return chain->list.count == 1 ? branch->body : chain;
        }
        chain->list.count--;
    }
    if (written) {
        append(checker, chain, statement_create(checker, STATEMENT_BRANCH, written->lexeme->location, NULL));
        VECTOR_LAST(&chain->list)->body = check_substatement(checker, written);
    }
    return chain;
}

static uint32_t check_unroll(Checker *checker, const Lexeme *pragma) {
    Parsed parsed;
    int64_t count;
    if (!pragma)
        return UNROLL_DEFAULT;
    if (span_is_empty(lexeme_inside(pragma)))
        return UNROLL_FULLY;
    Capture capture;
    capture_begin(checker, &capture);
    const bool is_sound = parse_span(checker, GOAL_EXPRESSION, lexeme_inside(pragma), &parsed) &&
                          check_integer_constant(checker, parsed.expression, "a count", &count) && count > 0;
    capture_end(checker, &capture);
    if (is_sound)
        return (uint32_t)smaller((uint64_t)count, UNROLL_FULLY);
    report_warning(checker->diagnostics, pragma->location,
                   "this #pragma unroll is ignored, since its count is not a positive constant");
    return UNROLL_DEFAULT;
}

static Statement *check_loop_body(Checker *checker, const SyntaxStatement *written) {
    const bool was_in_loop = checker->context.in_loop;
    checker->context.in_loop = true;
    Statement *body = check_substatement(checker, written);
    checker->context.in_loop = was_in_loop;
    return body;
}

static Statement *after(Checker *checker, Expression *first, Statement *second) {
    Statement *block = statement_create(checker, STATEMENT_BLOCK, first ? first->location : (Location){0}, NULL);
    append(checker, block, effect(checker, first));
    append(checker, block, second);
    return block;
}

static Statement *check_loop(Checker *checker, const SyntaxStatement *written) {
    Statement *loop = statement_create(checker, STATEMENT_LOOP, written->lexeme->location, NULL);
    loop->tests_last = written->kind == WRITTEN_DO;
    open_scope(checker);
    Expression *start = check_simple(checker, written->start);
    loop->unroll = check_unroll(checker, written->unroll);
    if (loop->tests_last)
        loop->body = check_loop_body(checker, written->body);
    if (written->condition)
        loop->expression = check_test(checker, NULL, written->condition);
    if (written->expression)
        loop->step = check_expression(checker, written->expression);
    if (!loop->tests_last)
        loop->body = check_loop_body(checker, written->body);
    return after(checker, start, loop);
}

// A variable that the source cannot name. Its declaration is added to `*start`.
static Expression *hidden_variable(Checker *checker, const char *name, const Type *type, Expression *value,
                                   Expression **start) {
    Variable *variable = variable_create(checker, name, value->location, type);
    Expression *declaration = define_local(checker, variable, value, false);
    if (declaration)
        *start = make_then(checker, *start, declaration);
    return is_error(value) ? value : refer_to_variable(checker, variable, value->location);
}

static Expression *call_bound(Checker *checker, const Lexeme *at, Expression *range, const char *name) {
    Call call = {name, range->location, .object = range};
    call.candidates = lookup_in(checker, range->type->record->scope, symbol_intern_string(&checker->symbols, name),
                                at->position, WANT_ANY);
    if (!call.candidates.count || !call.candidates.items[0]->is_overload)
        return fail(checker, range->location, "a range needs a method '%s', and '%s' has none", name,
                    spelled(checker, range->type));
    Function *function = choose_overload(checker, &call, true);
    return function ? make_call(checker, function, &call) : error_expression(checker, range->location);
}

// Sets up the test and the step of a loop over `range`, and gives the element.
static Expression *iterate(Checker *checker, const Lexeme *at, Expression *range, Statement *loop, Expression **start) {
    const Type *deduced = basic_type(TYPE_AUTO);
    if (range->kind == EXPRESSION_BRACES && range->count)
        range = initialize(
            checker,
            type_array(&checker->types, type_decayed(&checker->types, range->operands[0]->type), UNKNOWN_LENGTH), range,
            false);
    if (!require_complete(checker, range->type, range->location))
        return error_expression(checker, range->location);
    if (!type_is_aggregate(range->type))
        return fail(checker, range->location, "a range must be an array or a class, not '%s'",
                    spelled(checker, range->type));
    range = hidden_variable(checker, "range", type_reference(&checker->types, deduced, TYPE_RVALUE_REFERENCE), range,
                            start);
    if (is_error(range))
        return range;
    const bool is_array = range->type->kind == TYPE_ARRAY;
    const Type *index = basic_type(is_array && range->type->count > INT32_MAX ? TYPE_LONG : TYPE_INT);
    Expression *position = hidden_variable(
        checker, "position", deduced,
        is_array ? make_constant(checker, index, 0, at->location) : call_bound(checker, at, range, "begin"), start);
    Expression *end = is_array ? make_constant(checker, index, range->type->count, at->location)
                               : hidden_variable(checker, "end", deduced, call_bound(checker, at, range, "end"), start);
    loop->expression =
        convert_to_bool(checker, check_binary(checker, is_array ? '<' : TOKEN_NOT_EQUAL, at, position, end));
    loop->step = check_unary(checker, &(Syntax){SYNTAX_PREFIX, TOKEN_INCREMENT, .lexeme = at}, position);
    return is_array ? check_index(checker, at, range, position)
                    : check_unary(checker, &(Syntax){SYNTAX_PREFIX, '*', .lexeme = at}, position);
}

static Expression *declare_element(Checker *checker, const Declaration *declaration, Expression *element) {
    const Declarator *declarator = declaration->declarators.items[0];
    const Specified specified = check_specifiers(checker, declaration->specifiers, false);
    if (!declarator->name)
        return fail(checker, declarator->location, "expected a name to declare");
    Variable *variable = variable_from_declarator(checker, &specified, declarator);
    if (variable->space != SPACE_LOCAL)
        fail(checker, variable->location, "the variable of a range loop must be a plain local one");
    scope_add(checker, checker->context.scope, name_last(declarator->name)->lexeme,
              (Entity){.kind = ENTITY_VARIABLE, .variable = variable});
    return define_local(checker, variable, element, false);
}

static Statement *check_range_loop(Checker *checker, const SyntaxStatement *written) {
    Statement *loop = statement_create(checker, STATEMENT_LOOP, written->lexeme->location, NULL);
    const Declarator *declarator = written->declaration->declarators.items[0];
    loop->unroll = check_unroll(checker, written->unroll);
    Expression *start = NULL, *element = iterate(checker, written->lexeme,
                                                 check_expression(checker, written->expression), loop, &start);
    open_scope(checker);
    Expression *declaration =
        (declarator->bindings ? declare_bindings : declare_element)(checker, written->declaration, element);
    loop->body = after(checker, declaration, check_loop_body(checker, written->body));
    return after(checker, start, loop);
}

static Expression *check_case_value(Checker *checker, const Syntax *syntax) {
    Expression *value = require_constant(checker, check_expression(checker, syntax), "the value of a case");
    if (type_is_float(value->type))
        value = fail(checker, value->location, "the value of a case must be an integer, not '%s'",
                     spelled(checker, value->type));
    return convert(checker, value, checker->context.cases->type);
}

static bool is_below(const Expression *left, const Expression *right) {
    const uint64_t sign = (uint64_t)type_is_signed(left->type) << (ir_width(type_ir(left->type)) - 1);
    return (left->bits ^ sign) < (right->bits ^ sign);
}

// Notes the label, and gives an earlier one that shares a value with it, or NULL.
static const Statement *add_label(Checker *checker, Cases *cases, Statement *label) {
    const Expression *first = label->expression;
    void **slot =
        first ? table_slot(&cases->values, &first->bits, sizeof first->bits) : table_slot(&cases->values, "", 1);
    const Statement *earlier = *slot;
    *slot = label;
    if (!first)
        return earlier;
    const bool is_range = label->step != first;
    const StatementList *others = is_range ? &cases->labels : &cases->ranges;
    checker->work += others->count / 16;
    VECTOR_FOR_EACH (other, others)
        if (!is_below(label->step, (*other)->expression) && !is_below((*other)->step, first))
            earlier = *other;
    VECTOR_PUSH(checker->arena, &cases->labels, label);
    if (is_range)
        VECTOR_PUSH(checker->arena, &cases->ranges, label);
    return earlier;
}

static Statement *check_case(Checker *checker, const SyntaxStatement *written) {
    const Location location = written->lexeme->location;
    if (!checker->context.cases) {
        fail(checker, location, "a case label must be inside a switch");
        return NULL;
    }
    Statement *label = statement_create(checker, STATEMENT_CASE, location, NULL);
    if (written->expression) {
        label->expression = check_case_value(checker, written->expression);
        label->step = written->last ? check_case_value(checker, written->last) : label->expression;
        if (is_error(label->expression) || is_error(label->step))
            return NULL;
        if (is_below(label->step, label->expression))
            fail(checker, location, "this case range is empty");
    }
    const Statement *earlier = add_label(checker, checker->context.cases, label);
    if (earlier) {
        fail(checker, location, "this switch already has %s",
             label->expression ? "a case with this value" : "a default");
        report_note(checker->diagnostics, earlier->location, "it is here");
    }
    return label;
}

static Statement *check_labelled(Checker *checker, const SyntaxStatement *written) {
    Statement *label = written->kind == WRITTEN_CASE ? check_case(checker, written) : NULL;
    if (!written->body)
        return label;
    Statement *block = statement_create(checker, STATEMENT_BLOCK, written->lexeme->location, NULL);
    append(checker, block, label);
    append(checker, block, check_substatement(checker, written->body));
    return block;
}

// What a statement with a syntax error would have declared must not be reported as unknown.
static void declare_poisoned(Checker *checker, NameList names) {
    VECTOR_FOR_EACH (name, &names) {
        const Lexeme *lexeme = name_last(*name)->lexeme;
        Variable *variable = variable_create(checker, lexeme->symbol->text, lexeme->location, basic_type(TYPE_ERROR));
        scope_add(checker, checker->context.scope, lexeme,
                  (Entity){.kind = ENTITY_VARIABLE, .variable = variable, .is_tag = true});
    }
}

static void check_statements(Checker *checker, const Lexeme *opener, Statement *block) {
    Span rest = lexeme_inside(opener);
    while (rest.begin < rest.end && !diagnostics_are_full(checker->diagnostics) && !checker->is_exhausted) {
        Parsed parsed;
        if (rest.begin->kind == TOKEN_UNROLL && lexeme_skip(rest.begin) == rest.end)
            break;
        if (!parse_span(checker, GOAL_STATEMENT, rest, &parsed)) {
            declare_poisoned(checker, parsed.declared);
            rest.begin = outline_statement_end(rest);
            continue;
        }
        rest.begin = parsed.next;
        append(checker, block, check_statement(checker, parsed.statement));
    }
}

Statement *check_block(Checker *checker, const Lexeme *opener) {
    Statement *block = statement_create(checker, STATEMENT_BLOCK, opener->location, NULL);
    check_statements(checker, opener, block);
    return block;
}

static Statement *check_switch(Checker *checker, const SyntaxStatement *written) {
    open_scope(checker);
    Expression *before = check_simple(checker, written->start);
    Expression *value =
        promote(checker, convert_class_to_scalar(checker, check_condition(checker, written->condition, &before)));
    if (type_is_integral(value->type))
        value = make_scalar_cast(checker, value, promoted_type(value));
    else if (value->type->kind != TYPE_ENUM && !is_error(value))
        value = fail(checker, value->location, "a switch needs an integer or an enum, not '%s'",
                     spelled(checker, value->type));
    Statement *statement =
        statement_create(checker, STATEMENT_SWITCH, written->lexeme->location, make_then(checker, before, value));
    Cases cases = {value->type, .values = {.arena = checker->arena}}, *outer = checker->context.cases;
    checker->context.cases = &cases;
    open_scope(checker);
    if (written->body->kind == WRITTEN_BLOCK)
        check_statements(checker, written->body->lexeme, statement);
    else
        append(checker, statement, check_statement(checker, written->body));
    checker->context.cases = outer;
    return statement;
}

static void deduce_result(Checker *checker, Function *function, const Expression *value, Location location) {
    if (!function->result_pattern)
        function->result_pattern = function->result;
    const Type *type = value ? deduce_auto(checker, function->result_pattern, value) : basic_type(TYPE_VOID);
    if (!function->has_return)
        function->result = type;
    else if (type != function->result && !type_is_error(type) && !type_is_error(function->result))
        fail(checker, location, "this returns '%s', but an earlier return gave '%s'", spelled(checker, type),
             spelled(checker, function->result));
}

// A local variable that is returned is moved from.
static Expression *expire(Checker *checker, Expression *value) {
    const Record *record = value->type->record;
    if (value->kind != EXPRESSION_VARIABLE || value->variable->space != SPACE_LOCAL || !record ||
        !record->has_move_constructor)
        return value;
    value = make_copy(checker, value, value->type);
    value->is_expiring = true;
    return value;
}

static Statement *check_return(Checker *checker, const SyntaxStatement *written) {
    Function *function = checker->context.function;
    const Location location = written->lexeme->location;
    Expression *value = written->expression ? check_expression(checker, written->expression) : NULL;
    if (function->deduces_result)
        deduce_result(checker, function, value, location);
    function->has_return = true;
    const Type *result = function->result;
    if (result->kind == TYPE_VOID && value && value->type->kind != TYPE_VOID && !is_error(value))
        fail(checker, location, "'%s' returns void, so this cannot return a value", function->full_name);
    else if (result->kind != TYPE_VOID && !value && !type_is_error(result))
        fail(checker, location, "'%s' must return a value of type '%s'", function->full_name, spelled(checker, result));
    else if (result->kind != TYPE_VOID && value)
        value = initialize(checker, result, result->record ? expire(checker, value) : value, false);
    return statement_create(checker, STATEMENT_RETURN, location, value);
}

static Statement *check_any(Checker *checker, const SyntaxStatement *written) {
    const Location location = written->lexeme->location;
    const Context *context = &checker->context;
    switch (written->kind) {
    case WRITTEN_EMPTY: return NULL;
    case WRITTEN_EXPRESSION:
    case WRITTEN_DECLARATION: return effect(checker, check_simple(checker, written));
    case WRITTEN_BLOCK: open_scope(checker); return check_block(checker, written->lexeme);
    case WRITTEN_IF: return check_if(checker, written);
    case WRITTEN_SWITCH: return check_switch(checker, written);
    case WRITTEN_FOR:
    case WRITTEN_DO: return check_loop(checker, written);
    case WRITTEN_RANGE_FOR: return check_range_loop(checker, written);
    case WRITTEN_RETURN: return check_return(checker, written);
    case WRITTEN_LABEL:
    case WRITTEN_CASE: return check_labelled(checker, written);
    case WRITTEN_BREAK:
        if (!context->in_loop && !context->cases)
            fail(checker, location, "'break' must be inside a loop or a switch");
        return statement_create(checker, STATEMENT_BREAK, location, NULL);
    case WRITTEN_CONTINUE:
        if (!context->in_loop)
            fail(checker, location, "'continue' must be inside a loop");
        return statement_create(checker, STATEMENT_CONTINUE, location, NULL);
    }
    return NULL;
}

static Statement *check_statement(Checker *checker, const SyntaxStatement *written) {
    if (!descend(checker, written->lexeme->location, 1))
        return NULL;
    Scope *scope = checker->context.scope;
    Statement *statement = check_any(checker, written);
    checker->context.scope = scope;
    ascend(checker, 1);
    return statement;
}
