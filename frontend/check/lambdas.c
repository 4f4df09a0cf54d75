// A lambda is a class with an operator(), which is declared from a rewritten copy of the lambda's lexemes.
#include "frontend/check/checker.h"

typedef struct {
    Variable *variable;
    const Field *field;
    Expression *value; // of an init-capture
} Captured;

struct Closure {
    Record *record;
    Variable *self;
    int fallback; // '=', '&' or 0
    VECTOR(Captured) captures;
};

static const Field *find_capture(const Closure *closure, const Variable *variable) {
    VECTOR_FOR_EACH (captured, &closure->captures)
        if (captured->variable == variable)
            return captured->field;
    return NULL;
}

static void add_capture(Checker *checker, Closure *closure, Variable *variable, bool by_reference, Expression *value) {
    const Type *type = type_referred(variable->type);
    // What an enclosing lambda holds by value may be const there.
    const Function *outer = checker->context.function;
    if (by_reference && outer && outer->closure && find_capture(outer->closure, variable))
        type = refer_to_variable(checker, variable, variable->location)->type;
    if (by_reference)
        type = type_reference(&checker->types, type, TYPE_REFERENCE);
    const Field field = {
        .name = symbol_intern_string(&checker->symbols, variable->name), .location = variable->location, .type = type};
    if (!require_complete(checker, type, variable->location))
        return;
    const Captured captured = {variable, record_append(checker, closure->record, field, type_alignment(type)), value};
    VECTOR_PUSH(checker->arena, &closure->captures, captured);
}

Variable *closure_self(const Closure *closure) { return closure->self; }

Expression *capture_variable(Checker *checker, Variable *variable, Location location) {
    const Function *function = checker->context.function;
    if (!function->closure)
        return fail(checker, location, "'%s' is a local variable of another function", variable->name);
    const Field *field = find_capture(function->closure, variable);
    if (!field)
        return fail(checker, location, "the lambda uses '%s' but does not capture it", variable->name);
    return make_member(checker, make_dereference(checker, make_bound(checker, function->this_variable, location)),
                       field, location);
}

// The variable that this word of a lambda may use, or NULL.
static Variable *mentioned_variable(Checker *checker, const Lexeme *at) {
    if (at->kind == TOKEN_THIS)
        return checker->context.self;
    if (at->kind != TOKEN_NAME || at[-1].kind == '.' || at[-1].kind == TOKEN_ARROW)
        return NULL;
    const EntityList found = lookup(checker, at->symbol, at->position, WANT_ANY);
    const Entity *entity = found.count ? found.items[0] : NULL;
    if (!entity || entity->holder || entity->kind == ENTITY_VARIABLE)
        return !entity ? NULL : entity->holder ? entity->holder : entity->variable;
    return entity->kind == ENTITY_FIELD || has_methods(found) ? checker->context.self : NULL;
}

// The body waits to be checked, so [=] and [&] take every local variable that it names. One too many does no harm.
static void capture_mentioned(Checker *checker, Closure *closure, Span text) {
    const Function *outer = checker->context.function;
    for (const Lexeme *at = text.begin; at < text.end && spend(checker, at->location, 1); at++) {
        Variable *variable = mentioned_variable(checker, at);
        if (!variable || variable->space != SPACE_LOCAL || variable->type->is_dependent ||
            find_capture(closure, variable))
            continue;
        if (variable->function == outer || (outer && outer->closure && find_capture(outer->closure, variable)))
            add_capture(checker, closure, variable, closure->fallback == '&' && variable != closure->self, NULL);
    }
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

typedef struct {
    Checker *checker;
    const Lexeme *start;
    VECTOR(Lexeme) lexemes;
} Rewriter;

static void put(Rewriter *rewriter, int kind, unsigned value, const char *spelling) {
    const Lexeme lexeme = {rewriter->start->location,
                           symbol_intern_string(&rewriter->checker->symbols, spelling),
                           kind,
                           value,
                           rewriter->start->position,
                           0,
                           false};
    VECTOR_PUSH(rewriter->checker->arena, &rewriter->lexemes, lexeme);
}

static void put_type_parameter(Rewriter *rewriter, unsigned number) {
    put(rewriter, TOKEN_NAME, 0, arena_format(rewriter->checker->arena, "auto:%u", number));
}

static bool is_auto(const Lexeme *at) { return at->kind == TOKEN_BASIC && at->value == WORD_AUTO; }

static void put_template_header(Rewriter *rewriter, Span parameters) {
    unsigned count = 0;
    for (const Lexeme *at = parameters.begin; at < parameters.end; at++) {
        if (!is_auto(at))
            continue;
        if (!count)
            put(rewriter, TOKEN_TEMPLATE, 0, "template");
        put(rewriter, count ? ',' : '<', 0, count ? "," : "<");
        put(rewriter, TOKEN_TYPENAME, 0, "typename");
        put_type_parameter(rewriter, ++count);
    }
    if (count)
        put(rewriter, '>', 0, ">");
}

// `[...](auto x) -> T {...}` becomes `template <typename A> __device__ auto operator()(A x) const -> T {...}`.
static Span method_text(Checker *checker, const Lexeme *start, const Lexeme *body) {
    Rewriter rewriter = {checker, start, {0}};
    const Lexeme *at = lexeme_skip(start);
    while (at->kind == TOKEN_SPECIFIER && at->value != WORD_MUTABLE)
        at++;
    const Span parameters = at->kind == '(' ? lexeme_inside(at) : (Span){at, at};
    for (unsigned i = 0; i < LEXEME_MARGIN; i++)
        put(&rewriter, ';', 0, ";");
    put_template_header(&rewriter, parameters);
    put(&rewriter, TOKEN_SPECIFIER, WORD_DEVICE, "__device__");
    put(&rewriter, TOKEN_BASIC, WORD_AUTO, "auto");
    put(&rewriter, TOKEN_NAME, 0, "operator()");
    put(&rewriter, '(', (unsigned)(parameters.end - parameters.begin) + 1, "(");
    unsigned count = 0;
    for (const Lexeme *next = parameters.begin; next < parameters.end; next++)
        if (is_auto(next))
            put_type_parameter(&rewriter, ++count);
        else
            VECTOR_PUSH(checker->arena, &rewriter.lexemes, *next);
    put(&rewriter, ')', 0, ")");
    unsigned words = 0;
    for (at = at->kind == '(' ? lexeme_skip(at) : at; at->kind == TOKEN_SPECIFIER; at++)
        words |= at->value;
    if (!(words & WORD_MUTABLE))
        put(&rewriter, TOKEN_QUALIFIER, WORD_CONST, "const");
    for (; at < lexeme_skip(body); at++)
        VECTOR_PUSH(checker->arena, &rewriter.lexemes, *at);
    for (unsigned i = 0; i < LEXEME_MARGIN; i++)
        put(&rewriter, ';', 0, ";");
    checker->work += rewriter.lexemes.count;
    return (Span){rewriter.lexemes.items + LEXEME_MARGIN,
                  rewriter.lexemes.items + rewriter.lexemes.count - LEXEME_MARGIN};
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
    const Lexeme *body = start;
    while (body->kind != '{')
        body = lexeme_skip(body);
    Record *record = record_create(checker, KEY_STRUCT, "lambda", start->location, scope);
    Closure *closure = record->closure = ARENA_NEW(checker->arena, Closure);
    *closure = (Closure){record, .self = checker->context.self};
    record_name_type(checker, record, NULL);
    for (Span list = lexeme_inside(start); !span_is_empty(list);)
        read_capture(checker, closure, span_take_item(&list), scope);
    checker->context.scope = scope;
    if (closure->fallback)
        capture_mentioned(checker, closure, lexeme_inside(body));
    record_finish(record);
    checker->context.scope = record->scope;
    declare_all(checker, method_text(checker, start, body));
    checker->context.scope = outer;
    ExpressionList parts = {0};
    VECTOR_FOR_EACH (captured, &closure->captures)
        VECTOR_PUSH(checker->arena, &parts,
                    make_part(checker, captured->field, captured_value(checker, captured, start->location)));
    return make(checker, EXPRESSION_LIST, record->type, start->location, parts.items, parts.count);
}
