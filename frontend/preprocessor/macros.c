// #define: reads a macro's parameters, and works out once what each token of its body does.
#include "frontend/preprocessor/state.h"

typedef struct {
    Preprocessor *preprocessor;
    TokenSpan rest;
    Location last; // of the token most recently taken
    Macro *macro;
    Table parameters; // from a Symbol to its number
    Token *body;
    Role *roles;
    uint32_t count;
} Definition;

static Token take(Definition *definition) {
    if (!definition->rest.count)
        return definition->preprocessor->end;
    const Token token = definition->rest.items[0];
    definition->rest = span_after(definition->rest, 1);
    definition->last = token.location;
    return token;
}

static bool accept(Definition *definition, TokenKind kind) {
    return span_starts_with(definition->rest, kind) && take(definition).kind == kind;
}

static bool refuse(const Definition *definition, const char *rule) {
    report_error(definition->preprocessor->diagnostics, definition->last, "%s", rule);
    return false;
}

static bool read_parameter(Definition *definition) {
    const Token token = take(definition);
    if (token.kind != PP_IDENTIFIER && token.kind != PP_ELLIPSIS)
        return refuse(definition, "expected the name of a macro parameter");
    const Symbol *name = token.kind == PP_ELLIPSIS
                             ? symbol_intern_string(definition->preprocessor->symbols, "__VA_ARGS__")
                             : token.symbol;
    if (table_find_pointer(&definition->parameters, name))
        return refuse(definition, "two parameters of a macro cannot have the same name");
    uint32_t *number = ARENA_NEW(definition->parameters.arena, uint32_t);
    *number = ++definition->macro->parameter_count;
    table_set_pointer(&definition->parameters, name, number);
    definition->macro->is_variadic = token.kind == PP_ELLIPSIS || accept(definition, PP_ELLIPSIS);
    return true;
}

static bool read_parameters(Definition *definition) {
    definition->macro->kind = MACRO_FUNCTION;
    if (accept(definition, PP_RIGHT_PAREN))
        return true;
    do {
        if (!read_parameter(definition))
            return false;
    } while (!definition->macro->is_variadic && accept(definition, PP_COMMA));
    return take(definition).kind == PP_RIGHT_PAREN || refuse(definition, "expected ')' after the macro's parameters");
}

static bool read_body(Definition *definition, bool in_optional);

// A token, a parameter or a __VA_OPT__ group, perhaps after a #.
static bool read_operand(Definition *definition, bool in_optional) {
    Role *role = &definition->roles[definition->count];
    Token *token = &definition->body[definition->count++];
    *token = take(definition);
    if (token->kind == PP_HASH && definition->macro->kind == MACRO_FUNCTION) {
        const bool after_space = token->after_space;
        *token = take(definition);
        token->after_space = after_space;
        role->stringizes = true;
    }
    const uint32_t *number = table_find_pointer(&definition->parameters, token->symbol);
    role->parameter = number ? *number : 0;
    role->is_optional = !number && definition->macro->is_variadic && is_spelled(token, "__VA_OPT__");
    if (!role->is_optional)
        return number || !role->stringizes || refuse(definition, "'#' must be followed by a parameter of the macro");

    if (in_optional || !accept(definition, PP_LEFT_PAREN))
        return refuse(definition, "__VA_OPT__ takes tokens in parentheses, and cannot be nested");
    const uint32_t first = definition->count;
    const bool is_read = read_body(definition, true);
    role->optional_length = definition->count - first;
    return is_read;
}

// Up to the end of the line, or the parenthesis that closes a __VA_OPT__.
static bool read_body(Definition *definition, bool in_optional) {
    Role *previous = NULL;
    uint32_t depth = 0;
    bool is_closed = false;
    while (definition->rest.count && !(is_closed = in_optional && !depth && accept(definition, PP_RIGHT_PAREN))) {
        if (accept(definition, PP_HASH_HASH)) {
            if (!previous)
                return refuse(definition, "'##' needs a token on each side");
            previous->pastes_next = true;
            continue;
        }
        depth += span_starts_with(definition->rest, PP_LEFT_PAREN) - span_starts_with(definition->rest, PP_RIGHT_PAREN);
        previous = &definition->roles[definition->count];
        if (!read_operand(definition, in_optional))
            return false;
    }
    if (previous && previous->pastes_next)
        return refuse(definition, "'##' needs a token on each side");
    return is_closed == in_optional || refuse(definition, "expected ')' to close __VA_OPT__");
}

static Role role_at(const Macro *macro, uint32_t index) { return macro->roles ? macro->roles[index] : (Role){0}; }

static bool means_the_same(const Macro *a, const Macro *b) {
    if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic ||
        a->body.count != b->body.count)
        return false;
    for (uint32_t i = 0; i < a->body.count; i++) {
        const Role first = role_at(a, i), second = role_at(b, i);
        if (first.parameter != second.parameter || first.optional_length != second.optional_length ||
            first.stringizes != second.stringizes || first.pastes_next != second.pastes_next ||
            (!first.parameter && a->body.items[i].symbol != b->body.items[i].symbol))
            return false;
    }
    return true;
}

static bool is_users(const Macro *macro) { return macro->location.file && !macro->location.file->is_builtin; }

// The user's definition wins over kc's own without a word, whichever comes first.
static void install(Preprocessor *preprocessor, Macro *macro) {
    const Macro *old = macro->name->macro;
    if (old && is_users(old)) {
        if (!is_users(macro))
            return;
        if (!means_the_same(old, macro)) {
            report_warning(preprocessor->diagnostics, macro->location, "the macro '%s' is redefined",
                           macro->name->text);
            report_note(preprocessor->diagnostics, old->location, "the earlier definition is here");
        }
    }
    macro->name->macro = macro;
    VECTOR_PUSH(preprocessor->scratch, &preprocessor->defined, macro->name);
}

void define_macro(Preprocessor *preprocessor, TokenSpan tokens) {
    Macro *macro = ARENA_NEW(preprocessor->scratch, Macro);
    Definition definition = {preprocessor, tokens, .macro = macro, .parameters = {.arena = preprocessor->transient}};
    const Token name = take(&definition);
    macro->name = name.symbol;
    macro->location = name.location;
    if (is_spelled(&name, "defined")) {
        refuse(&definition, "'defined' cannot be the name of a macro");
        return;
    }
    if (definition.rest.count && !definition.rest.items[0].after_space && accept(&definition, PP_LEFT_PAREN) &&
        !read_parameters(&definition))
        return;

    definition.body = ARENA_ARRAY(preprocessor->scratch, Token, definition.rest.count);
    definition.roles = ARENA_ARRAY(preprocessor->scratch, Role, definition.rest.count);
    if (!read_body(&definition, false))
        return;
    macro->body = (TokenSpan){definition.body, definition.count};
    if (definition.count)
        definition.body[0].after_space = false;
    for (const Role *role = definition.roles; role != definition.roles + definition.count; role++)
        if (role->parameter || role->is_optional || role->pastes_next)
            macro->roles = definition.roles;
    install(preprocessor, macro);
}

void define_special_macro(Preprocessor *preprocessor, const char *name, MacroKind kind) {
    Macro *macro = ARENA_NEW(preprocessor->scratch, Macro);
    *macro = (Macro){.name = symbol_intern_string(preprocessor->symbols, name), .kind = kind};
    install(preprocessor, macro);
}
