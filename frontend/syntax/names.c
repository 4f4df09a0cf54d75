// Reads a whole name: its qualifiers, and the arguments of each template in it, which stay unparsed.
#include "frontend/syntax/filter.h"

bool name_starts_at(const Lexeme *at) {
    at += at->kind == TOKEN_TYPENAME;
    at += at->kind == TOKEN_SCOPE;
    return at->kind == TOKEN_NAME || at->kind == TOKEN_OPERATOR || (at->kind == TOKEN_DECLTYPE && at[1].kind == '(');
}

static bool is_template_class(NameClass class) {
    return class == CLASS_TYPE_TEMPLATE || class == CLASS_VALUE_TEMPLATE || class == CLASS_OWN_TYPE;
}

// The `>` of the template arguments at `at`, or NULL if that `<` is a comparison.
static const Lexeme *find_arguments(const Filter *filter, Name *name, const Lexeme *at, bool is_member) {
    const NameOracle *oracle = &filter->parser->oracle;
    const Lexeme *identifier = name_last(name)->lexeme;
    if (identifier[-1].kind == TOKEN_TEMPLATE)
        return lexeme_closing_angle(at, filter->span.end);
    if (is_member) {
        // The object's type is not known yet.
        const Lexeme *closer = oracle->names_template(oracle->context, identifier->symbol)
                                   ? lexeme_closing_angle(at, filter->span.end)
                                   : NULL;
        return closer && (closer[1].kind == '(' || closer[1].kind == TOKEN_SCOPE) ? closer : NULL;
    }
    const NameClass class = filter_classify(filter, name);
    // An unknown template is read whole, so that the error can be about its name.
    const bool seems_template = name_is_qualified(name) || !filter->previous ||
                                (at[1].kind == TOKEN_BASIC && at[2].kind != '(') ||
                                (filter->goal == GOAL_DECLARATION && !filter->in_initializer);
    return is_template_class(class) || (class == CLASS_UNKNOWN && seems_template)
               ? lexeme_closing_angle(at, filter->span.end)
               : NULL;
}

static const Lexeme *read_part(Filter *filter, Name *name, const Lexeme *at, bool is_member) {
    Arena *arena = filter->parser->arena;
    if (at->kind == TOKEN_DECLTYPE) {
        VECTOR_PUSH(arena, &name->parts, (NamePart){PART_DECLTYPE, at, lexeme_inside(at + 1), NULL});
        return lexeme_skip(at + 1);
    }
    if (at->kind == TOKEN_OPERATOR) {
        const Lexeme *end = at + 1;
        while (end < filter->span.end && end->kind != '(')
            end = lexeme_skip(end);
        VECTOR_PUSH(arena, &name->parts, (NamePart){PART_CONVERSION, at, {at + 1, end}, NULL});
        return end;
    }
    const PartKind kind = at->kind == '~' ? PART_DESTRUCTOR : PART_IDENTIFIER;
    at += kind == PART_DESTRUCTOR;
    VECTOR_PUSH(arena, &name->parts, (NamePart){.kind = kind, .lexeme = at});
    at++;
    const Lexeme *closer =
        at < filter->span.end && at->kind == '<' ? find_arguments(filter, name, at, is_member) : NULL;
    if (!closer)
        return at;
    name_last(name)->arguments = (Span){at + 1, closer};
    return closer + 1;
}

static bool continues(const Lexeme *at, const Lexeme *end) {
    const Lexeme *next = at + 1 + (at[1].kind == TOKEN_TEMPLATE || at[1].kind == '~');
    return at->kind == TOKEN_SCOPE && next < end &&
           (next->kind == TOKEN_NAME || (next->kind == TOKEN_OPERATOR && at[1].kind != '~'));
}

Name *name_read(Filter *filter, bool is_member) {
    // Most names have one part, which lies beside them.
    struct {
        Name name;
        NamePart part;
    } *storage = arena_allocate(filter->parser->arena, 1, sizeof *storage);
    Name *name = &storage->name;
    name->parts.items = &storage->part;
    name->parts.capacity = 1;

    const Lexeme *at = filter->span.begin;
    at += at->kind == TOKEN_TYPENAME || at->kind == TOKEN_TEMPLATE;
    name->is_global = at->kind == TOKEN_SCOPE;
    at = read_part(filter, name, at + name->is_global, is_member);
    while (name->parts.count < BRACKET_LIMIT && continues(at, filter->span.end))
        at = read_part(filter, name, at + 1 + (at[1].kind == TOKEN_TEMPLATE), is_member);
    filter->span.begin = at < filter->span.end ? at : filter->span.end;
    return name;
}

Name *parse_name(const Parser *parser, Span *span) {
    if (span_is_empty(*span) || !name_starts_at(span->begin))
        return NULL;
    Parsed parsed = {0};
    Filter filter = {.parser = parser, .goal = GOAL_EXPRESSION, .span = *span, .out = &parsed};
    Name *name = name_read(&filter, false);
    *span = filter.span;
    return name;
}
