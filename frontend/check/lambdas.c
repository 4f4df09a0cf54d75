// A lambda is a class with an operator(). Its body is checked at once, since what the body uses decides the fields.
#include "frontend/check/checker.h"

typedef struct {
    Variable *variable;
    const Field *field;
    Expression *value; // of an init-capture
} Captured;

struct Closure {
    Record *record;
    int fallback; // '=', '&' or 0
    VECTOR(Captured) captures;
};

static const Field *add_capture(Checker *checker, Closure *closure, Variable *variable, bool by_reference,
                                Expression *value) {
    const Type *type = type_referred(variable->type);
    if (by_reference)
        type = type_reference(&checker->types, type, TYPE_REFERENCE);
    const Field field = {
        .name = symbol_intern_string(&checker->symbols, variable->name), .location = variable->location, .type = type};
    require_complete(checker, type, variable->location);
    const Captured captured = {variable, record_append(checker, closure->record, field, type_alignment(type)), value};
    VECTOR_PUSH(checker->arena, &closure->captures, captured);
    return captured.field;
}

Expression *capture_variable(Checker *checker, Variable *variable, Location location) {
    const Function *function = checker->context.function;
    Closure *closure = function->closure;
    if (!closure)
        return fail(checker, location, "'%s' is a local variable of another function", variable->name);
    const Field *field = NULL;
    VECTOR_FOR_EACH (captured, &closure->captures)
        if (captured->variable == variable)
            field = captured->field;
    if (!field && !closure->fallback)
        return fail(checker, location, "the lambda uses '%s' but does not capture it", variable->name);
    if (!field)
        field = add_capture(checker, closure, variable, closure->fallback == '&' && variable != checker->context.self,
                            NULL);
    return make_member(checker, make_dereference(checker, make_bound(checker, function->this_variable, location)),
                       field, location);
}

// [name = value]
static void read_init_capture(Checker *checker, Closure *closure, Span item, bool by_reference, Scope *scope) {
    Parsed parsed;
    if (!parse_span(checker, GOAL_EXPRESSION, (Span){item.begin + 2, item.end}, &parsed))
        return;
    Expression *value = check_expression(checker, parsed.expression);
    const Type *type = by_reference ? value->type : type_decayed(&checker->types, value->type);
    Variable *variable = variable_create(checker, item.begin->symbol->text, item.begin->location, type);
    scope_add_unique(checker, scope, item.begin, (Entity){.kind = ENTITY_VARIABLE, .variable = variable});
    add_capture(checker, closure, variable, by_reference, value);
}

static void read_capture(Checker *checker, Closure *closure, Span item, Scope *scope) {
    const Lexeme *at = item.begin;
    if (item.end - at == 1 && (at->kind == '=' || at->kind == '&')) {
        closure->fallback = at->kind;
        return;
    }
    const bool by_reference = at->kind == '&';
    at += by_reference;
    if (at->kind == TOKEN_NAME && at[1].kind == '=') {
        read_init_capture(checker, closure, (Span){at, item.end}, by_reference, scope);
        return;
    }
    const EntityList found = lookup(checker, at->symbol, at->position, WANT_ANY);
    Variable *variable = at->kind == TOKEN_THIS                                   ? checker->context.self
                         : found.count && found.items[0]->kind == ENTITY_VARIABLE ? found.items[0]->variable
                                                                                  : NULL;
    if (!variable || at + 1 != item.end)
        fail(checker, at->location, "a lambda can capture only local variables and 'this'");
    else if (variable->function)
        add_capture(checker, closure, variable, by_reference, NULL);
}

// Rewrites `[...] words (parameters) words -> T {...}` as the method `auto operator()(parameters) const -> T {...}`.
static Span method_text(Checker *checker, const Lexeme *start, unsigned *words) {
    const Lexeme *at = lexeme_skip(start), *end = at;
    while (end->kind != '{')
        end = lexeme_skip(end);
    end = lexeme_skip(end);
    Lexeme *text = ARENA_ARRAY(checker->arena, Lexeme, (size_t)(end - at) + 16), *next = text + 4;
    const Lexeme blank = {start->location, start->symbol, .position = start->position};
    checker->work += (uint64_t)(end - at);
    const Span span = {next, NULL};
    next[0] = next[1] = next[2] = next[3] = blank;
    next[0].kind = TOKEN_BASIC;
    next[0].value = WORD_AUTO;
    next[1].kind = TOKEN_NAME;
    next[1].symbol = symbol_intern_string(&checker->symbols, "operator()");
    next += 2;
    for (bool has_parameters = false; at < end;) {
        if (at->kind == TOKEN_SPECIFIER) {
            *words |= at++->value;
            continue;
        }
        if (!has_parameters && at->kind != '(') {
            next[0].kind = '(';
            next[0].value = 1;
            next[1].kind = ')';
            next += 2;
        }
        has_parameters = true;
        for (const Lexeme *after = lexeme_skip(at); at < after;)
            *next++ = *at++;
    }
    *next = *end;
    return (Span){span.begin, next};
}

static Function *declare_call_operator(Checker *checker, Closure *closure, const Lexeme *start) {
    unsigned words = WORD_DEVICE;
    Parsed parsed;
    if (!parse_span(checker, GOAL_DECLARATION, method_text(checker, start, &words), &parsed))
        return NULL;
    const Declarator *declarator = parsed.declaration->declarators.items[0];
    const unsigned errors = checker->diagnostics->error_count;
    Function *function =
        function_from_declarator(checker, &(Specified){basic_type(TYPE_AUTO), .words = words}, declarator);
    if (checker->diagnostics->error_count != errors)
        return NULL;
    Record *record = closure->record;
    function->closure = closure;
    function->home = record->scope;
    function->full_name = "lambda";
    function->self = type_qualified(&checker->types, record->type, words & WORD_MUTABLE ? 0 : WORD_CONST);
    add_overload(checker, record->scope, name_last(declarator->name)->lexeme,
                 (Entity){.kind = ENTITY_FUNCTION, .function = function});
    return function;
}

static Expression *captured_value(Checker *checker, const Captured *captured, Location location) {
    Expression *source = captured->value ? captured->value
                         : captured->variable == checker->context.self
                             ? check_this(checker, location)
                             : refer_to_variable(checker, captured->variable, location);
    const Type *type = captured->field->type;
    return type->kind == TYPE_ARRAY ? copy_object(checker, source) : initialize(checker, type, source, true);
}

Expression *check_lambda(Checker *checker, const Lexeme *start) {
    Scope *outer = checker->context.scope, *scope = scope_create(checker, SCOPE_OF_BLOCK, outer);
    Closure *closure = ARENA_NEW(checker->arena, Closure);
    Record *record = closure->record = record_create(checker, KEY_STRUCT, "lambda", start->location, outer);
    record_name_type(checker, record, NULL);
    record->progress = PROGRESS_BUSY;
    for (Span list = lexeme_inside(start); !span_is_empty(list);)
        read_capture(checker, closure, span_take_item(&list), scope);
    checker->context.scope = scope;
    Function *function = declare_call_operator(checker, closure, start);
    checker->context.scope = outer;
    if (function)
        check_body(checker, function);
    record_finish(record);
    if (!function || (report_has_errors(function->report) && replay_failure(checker, function->report, (Location){0})))
        return error_expression(checker, start->location);
    ExpressionList parts = {0};
    VECTOR_FOR_EACH (captured, &closure->captures)
        VECTOR_PUSH(checker->arena, &parts,
                    make_part(checker, captured->field, captured_value(checker, captured, start->location)));
    return make(checker, EXPRESSION_LIST, record->type, start->location, parts.items, parts.count);
}
