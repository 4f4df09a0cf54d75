// Builds the replacement for one use of a macro: arguments go in, and #, ## and __VA_OPT__ do their work.
#include "frontend/preprocessor/state.h"

typedef struct {
    Preprocessor *preprocessor;
    const Macro *macro;
    Argument *arguments;
    const Expansion *expansion;
    TokenList out;
} Substitution;

// Whether an operand of ## begins and ends with a token, or with the nothing that an empty argument leaves.
typedef struct {
    bool has_first, has_last;
} Edges;

static TokenSpan expanded_argument(Substitution *substitution, uint32_t parameter) {
    Argument *argument = &substitution->arguments[parameter - 1];
    if (!argument->is_expanded)
        argument->expanded = expand_tokens(substitution->preprocessor, argument->written);
    argument->is_expanded = true;
    return argument->expanded;
}

static void append(Substitution *substitution, TokenSpan tokens) {
    if (spend_steps(substitution->preprocessor, tokens.count, substitution->expansion->use))
        for (uint32_t i = 0; i < tokens.count; i++)
            VECTOR_PUSH(substitution->preprocessor->transient, &substitution->out, tokens.items[i]);
}

// Replaces the tokens from `first` on with one string.
static void stringize(Substitution *substitution, uint32_t first, Token string) {
    Preprocessor *preprocessor = substitution->preprocessor;
    Text text = {.arena = preprocessor->transient};
    text_append(&text, "\"");
    for (uint32_t i = first; i < substitution->out.count; i++) {
        const Token *token = &substitution->out.items[i];
        if (!spend_steps(preprocessor, token->symbol->length, string.location))
            break;
        if (i > first && token->after_space)
            text_append(&text, " ");
        if (token->kind == PP_STRING || token->kind == PP_CHARACTER || strchr(token->symbol->text, '"'))
            append_escaped(&text, token->symbol->text);
        else
            text_append(&text, token->symbol->text);
    }
    size_t backslashes = 0;
    while (text.bytes[text.length - 1 - backslashes] == '\\')
        backslashes++;
    text_append(&text, backslashes % 2 ? "\\\"" : "\""); // a stray backslash must not take the closing quote
    string.kind = PP_STRING;
    string.symbol = symbol_intern(preprocessor->symbols, text.bytes, text.length);
    substitution->out.count = first;
    VECTOR_PUSH(preprocessor->transient, &substitution->out, string);
}

// Joins the token at `right` to the one before it.
static void paste(Substitution *substitution, uint32_t right, Location location) {
    Preprocessor *preprocessor = substitution->preprocessor;
    Token *left = &substitution->out.items[right - 1];
    const Symbol *first = left[0].symbol, *second = left[1].symbol;
    const size_t length = (size_t)first->length + second->length;
    if (!spend_steps(preprocessor, length, location))
        return;
    char *text = ARENA_ARRAY(preprocessor->transient, char, length);
    memcpy(text, first->text, first->length);
    memcpy(text + first->length, second->text, second->length);
    const TokenSpan joined = scan_made_text(preprocessor, text, length, location);
    if (joined.count != 1 || joined.items[0].symbol->length != length) {
        stop_preprocessing(preprocessor, location, "'##' joins '%s' and '%s', which do not make one token", first->text,
                           second->text);
        return;
    }
    const bool after_space = left->after_space;
    *left = joined.items[0];
    left->after_space = after_space;
    substitution->out.count--;
    memmove(left + 1, left + 2, (substitution->out.count - right) * sizeof *left);
}

static Edges substitute_range(Substitution *substitution, uint32_t index, uint32_t end);

static Edges append_operand(Substitution *substitution, uint32_t index, Token token, bool is_pasted) {
    const Macro *macro = substitution->macro;
    const Role *role = &macro->roles[index];
    const uint32_t first = substitution->out.count;
    Edges edges = {true, true};
    if (role->is_optional) {
        const bool is_present = expanded_argument(substitution, macro->parameter_count).count;
        edges = substitute_range(substitution, index + 1, index + 1 + (is_present ? role->optional_length : 0));
    } else if (role->parameter) {
        append(substitution, is_pasted || role->stringizes ? substitution->arguments[role->parameter - 1].written
                                                           : expanded_argument(substitution, role->parameter));
    } else {
        VECTOR_PUSH(substitution->preprocessor->transient, &substitution->out, token);
    }
    if (role->stringizes) {
        stringize(substitution, first, token);
        return (Edges){true, true};
    }
    return substitution->out.count > first ? edges : (Edges){false, false};
}

// GNU's `, ## __VA_ARGS__` joins nothing, and drops the comma if the variadic argument is left out.
static bool is_comma_paste(const Macro *macro, uint32_t left, uint32_t right) {
    const Role *role = &macro->roles[right];
    return macro->is_variadic && role->parameter == macro->parameter_count && !role->stringizes && !role->pastes_next &&
           macro->body.items[left].kind == PP_COMMA;
}

static Edges substitute_range(Substitution *substitution, uint32_t index, uint32_t end) {
    const Macro *macro = substitution->macro;
    TokenList *out = &substitution->out;
    Edges whole = {false, false};
    bool joins = false, in_first_chain = true, owes_space = false;
    for (uint32_t previous = index; index < end && !substitution->preprocessor->has_stopped;) {
        const Role *role = &macro->roles[index];
        Token token = macro->body.items[index];
        token.location.expansion = substitution->expansion;
        const uint32_t first = out->count;
        const Edges edges = append_operand(substitution, index, token, joins || role->pastes_next);
        const bool is_empty = out->count == first;

        if (joins && is_comma_paste(macro, previous, index)) {
            out->count -= substitution->arguments[role->parameter - 1].is_omitted;
        } else if (joins && whole.has_last && edges.has_first) {
            paste(substitution, first, token.location);
        } else {
            owes_space |= token.after_space && !joins;
            if (!is_empty)
                out->items[first].after_space = owes_space;
            owes_space &= is_empty;
        }
        whole.has_first |= in_first_chain && edges.has_first;
        whole.has_last = joins && is_empty ? whole.has_last && out->count == first : edges.has_last;
        joins = role->pastes_next;
        in_first_chain &= joins;
        previous = index;
        index += 1 + role->optional_length;
    }
    return whole;
}

TokenSpan substitute(Preprocessor *preprocessor, const Macro *macro, Argument *arguments, const Expansion *expansion) {
    Substitution substitution = {preprocessor, macro, arguments, expansion, .out = {0}};
    substitute_range(&substitution, 0, macro->body.count);
    return span_of(substitution.out);
}
