// Macro expansion. A use of a macro pushes its replacement as a context, which is read before anything else and so is
// scanned for further macros. The macro is active until its context is left, and its name, if read meanwhile, is
// painted: never to be expanded. Nothing is scanned twice but arguments, so time is linear in the tokens copied.
#include "frontend/preprocessor/state.h"

// What an Expansion, which is kept for good, counts for in the budget.
enum { STEPS_FOR_A_USE = 4 };

void push_context(Preprocessor *preprocessor, Context context) {
    if (context.macro)
        context.macro->is_active = true;
    VECTOR_PUSH(preprocessor->scratch, &preprocessor->contexts, context);
}

static void pop_context(Preprocessor *preprocessor) {
    Macro *macro = VECTOR_LAST(&preprocessor->contexts).macro;
    if (macro)
        macro->is_active = false;
    preprocessor->contexts.count--;
}

// The context that has the next token or ends the reading. NULL if it is the file's turn.
static Context *current_context(Preprocessor *preprocessor) {
    for (; preprocessor->contexts.count; pop_context(preprocessor)) {
        Context *context = &VECTOR_LAST(&preprocessor->contexts);
        if (context->rest.count || context->is_fenced)
            return context;
    }
    return NULL;
}

static Token take_from_context(Context *context) {
    Token token = *context->rest.items++;
    context->rest.count--;
    if (context->expansion)
        token.location.expansion = context->expansion;
    token.is_painted |= token.symbol->macro && token.symbol->macro->is_active;
    return token;
}

Token next_unexpanded(Preprocessor *preprocessor) {
    while (!preprocessor->has_stopped) {
        Context *context = current_context(preprocessor);
        if (context)
            return context->rest.count ? take_from_context(context) : preprocessor->end;
        if (!preprocessor->nesting)
            begin_use(preprocessor);
        const Token *next = &current_file(preprocessor)->next;
        if (next->kind == PP_HASH && next->starts_line)
            run_directive(preprocessor);
        else if (next->kind != PP_END)
            return take_from_file(preprocessor);
        else if (preprocessor->files.count > 1)
            close_file(preprocessor);
        else
            return *next;
    }
    return preprocessor->end;
}

static bool parenthesis_follows(Preprocessor *preprocessor) {
    const Context *context = current_context(preprocessor);
    return context ? span_starts_with(context->rest, PP_LEFT_PAREN)
                   : current_file(preprocessor)->next.kind == PP_LEFT_PAREN;
}

typedef VECTOR(Argument) ArgumentList;

// Reads from the opening parenthesis to the closing one. The commas of the variadic argument stay in it.
static bool read_arguments(Preprocessor *preprocessor, const Macro *macro, Location use, ArgumentList *arguments) {
    next_unexpanded(preprocessor);
    TokenList tokens = {0};
    for (uint32_t depth = 0;;) {
        Token token = next_unexpanded(preprocessor);
        if (token.kind == PP_END || !spend_steps(preprocessor, 1, use)) {
            stop_preprocessing(preprocessor, use, "the arguments of the macro '%s' have no closing ')'",
                               macro->name->text);
            return false;
        }
        const bool is_in_variadic = macro->is_variadic && arguments->count + 1 == macro->parameter_count;
        if (!depth && (token.kind == PP_RIGHT_PAREN || (token.kind == PP_COMMA && !is_in_variadic))) {
            VECTOR_PUSH(preprocessor->transient, arguments, (Argument){.written = span_of(tokens)});
            tokens = (TokenList){0};
            if (token.kind == PP_RIGHT_PAREN)
                return true;
            continue;
        }
        depth += (token.kind == PP_LEFT_PAREN) - (token.kind == PP_RIGHT_PAREN);
        token.starts_line = false;
        VECTOR_PUSH(preprocessor->transient, &tokens, token);
    }
}

static bool match_parameters(Preprocessor *preprocessor, const Macro *macro, Location use, ArgumentList *arguments) {
    const bool is_empty = arguments->count == 1 && !arguments->items[0].written.count;
    if (is_empty && macro->parameter_count == macro->is_variadic)
        arguments->count = 0;
    if (macro->is_variadic && arguments->count + 1 == macro->parameter_count)
        VECTOR_PUSH(preprocessor->transient, arguments, (Argument){.is_omitted = true});
    if (arguments->count == macro->parameter_count)
        return true;
    const uint32_t wanted = macro->parameter_count - macro->is_variadic;
    report_error(preprocessor->diagnostics, use, "the macro '%s' takes %s%u argument%s, not %u", macro->name->text,
                 macro->is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s", arguments->count);
    report_note(preprocessor->diagnostics, macro->location, "it is defined here");
    preprocessor->has_stopped |= diagnostics_are_full(preprocessor->diagnostics);
    return false;
}

static void push_replacement(Preprocessor *preprocessor, Macro *macro, Location use) {
    ArgumentList arguments = {0};
    if (macro->kind == MACRO_FUNCTION && !(read_arguments(preprocessor, macro, use, &arguments) &&
                                           match_parameters(preprocessor, macro, use, &arguments)))
        return;
    if (!spend_steps(preprocessor, STEPS_FOR_A_USE + macro->body.count, use))
        return;
    Expansion *expansion = ARENA_NEW(preprocessor->arena, Expansion);
    *expansion = (Expansion){macro->name->text, use};
    if (macro->roles)
        push_context(preprocessor,
                     (Context){substitute(preprocessor, macro, arguments.items, expansion), .macro = macro});
    else
        push_context(preprocessor, (Context){macro->body, macro, .expansion = expansion});
}

// The token that __LINE__ or one of its kin stands for.
static Token computed_token(Preprocessor *preprocessor, MacroKind kind, Token token) {
    // Finding the place in the file takes as long as the chain of expansions is.
    Location place = token.location;
    for (; place.expansion; place = place.expansion->use)
        preprocessor->steps++;
    const char *text;
    if (kind == MACRO_FILE)
        text = quote_text(preprocessor->transient, place.file->path);
    else
        text = arena_format(preprocessor->transient, "%u",
                            kind == MACRO_LINE      ? location_line(place)
                            : kind == MACRO_COUNTER ? preprocessor->counter++
                                                    : preprocessor->files.count - 1);
    token.kind = kind == MACRO_FILE ? PP_STRING : PP_NUMBER;
    token.symbol = symbol_intern_string(preprocessor->symbols, text);
    spend_steps(preprocessor, token.symbol->length, place);
    return token;
}

Token next_expanded(Preprocessor *preprocessor) {
    for (bool after_space = false;;) {
        Token token = next_unexpanded(preprocessor);
        token.after_space |= after_space;
        Macro *macro = token.symbol->macro;
        if (!macro || token.kind != PP_IDENTIFIER || token.is_painted || macro->kind == MACRO_INERT)
            return token;
        if (macro->kind != MACRO_OBJECT && macro->kind != MACRO_FUNCTION)
            return computed_token(preprocessor, macro->kind, token);
        if (macro->kind == MACRO_FUNCTION && !parenthesis_follows(preprocessor))
            return token;

        if (++preprocessor->nesting > NESTING_LIMIT)
            stop_preprocessing(preprocessor, location_outermost(token.location),
                               "macros nest in each other's arguments deeper than the limit of %d", NESTING_LIMIT);
        else
            push_replacement(preprocessor, macro, token.location);
        preprocessor->nesting--;
        after_space = token.after_space;
    }
}

uint32_t enter_fence(Preprocessor *preprocessor, TokenSpan tokens) {
    push_context(preprocessor, (Context){tokens, .is_fenced = true});
    return preprocessor->contexts.count - 1;
}

void leave_fence(Preprocessor *preprocessor, uint32_t fence) {
    while (preprocessor->contexts.count > fence)
        pop_context(preprocessor);
}

TokenSpan expand_tokens(Preprocessor *preprocessor, TokenSpan tokens) {
    uint32_t plain = 0;
    while (plain < tokens.count && !tokens.items[plain].symbol->macro)
        plain++;
    if (plain == tokens.count)
        return tokens;

    const uint32_t fence = enter_fence(preprocessor, tokens);
    TokenList expanded = {0};
    for (Token token;
         (token = next_expanded(preprocessor)).kind != PP_END && spend_steps(preprocessor, 1, token.location);)
        VECTOR_PUSH(preprocessor->transient, &expanded, token);
    leave_fence(preprocessor, fence);
    return span_of(expanded);
}
