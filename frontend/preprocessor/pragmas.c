// #pragma and _Pragma. Those that the parser needs become tokens; unknown ones are ignored, as the standard says.
#include "frontend/preprocessor/state.h"

typedef struct PushedMacro {
    Macro *macro; // or NULL if the name was not defined
    struct PushedMacro *below;
} PushedMacro;

static void hand_to_parser(Preprocessor *preprocessor, TokenKind kind, Token name, TokenSpan operands) {
    operands = expand_tokens(preprocessor, operands);
    Token *tokens = ARENA_ARRAY(preprocessor->transient, Token, operands.count + 2);
    tokens[0] = (Token){.location = name.location, .symbol = name.symbol, .kind = kind};
    for (uint32_t i = 0; i < operands.count; i++) {
        tokens[i + 1] = operands.items[i];
        tokens[i + 1].is_painted = true;
    }
    tokens[operands.count + 1] =
        (Token){.location = name.location, .symbol = preprocessor->end.symbol, .kind = PP_PRAGMA_END};
    push_context(preprocessor, (Context){.rest = {tokens, operands.count + 2}});
}

static void push_or_pop_macro(Preprocessor *preprocessor, const Token *pragma, TokenSpan operands) {
    if (!span_starts_with(operands, PP_LEFT_PAREN) || !span_starts_with(span_after(operands, 1), PP_STRING)) {
        report_error(preprocessor->diagnostics, pragma->location, "expected #pragma %s(\"NAME\")",
                     pragma->symbol->text);
        return;
    }
    Symbol *name =
        symbol_intern_string(preprocessor->symbols, unquote_text(preprocessor->transient, operands.items[1].symbol));
    PushedMacro *top = table_find_pointer(&preprocessor->pushed_macros, name);
    if (is_spelled(pragma, "push_macro")) {
        PushedMacro *pushed = ARENA_NEW(preprocessor->scratch, PushedMacro);
        *pushed = (PushedMacro){name->macro, top};
        table_set_pointer(&preprocessor->pushed_macros, name, pushed);
    } else if (top) {
        name->macro = top->macro;
        table_set_pointer(&preprocessor->pushed_macros, name, top->below);
    }
}

void run_pragma(Preprocessor *preprocessor, TokenSpan tokens) {
    if (tokens.count > 1 && is_spelled(&tokens.items[0], "GCC") && is_spelled(&tokens.items[1], "unroll"))
        tokens = span_after(tokens, 1);
    if (!tokens.count)
        return;
    Token name = tokens.items[0];
    const TokenSpan operands = span_after(tokens, 1);
    if (is_spelled(&name, "unroll")) {
        hand_to_parser(preprocessor, PP_PRAGMA_UNROLL, name, operands);
    } else if (is_spelled(&name, "nounroll")) {
        name.symbol = symbol_intern_string(preprocessor->symbols, "unroll");
        hand_to_parser(preprocessor, PP_PRAGMA_UNROLL, name, scan_made_text(preprocessor, "1", 1, name.location));
    } else if (is_spelled(&name, "pack")) {
        hand_to_parser(preprocessor, PP_PRAGMA_PACK, name, operands);
    } else if (is_spelled(&name, "push_macro") || is_spelled(&name, "pop_macro")) {
        push_or_pop_macro(preprocessor, &name, operands);
    } else if (is_spelled(&name, "once") && current_file(preprocessor)->known) {
        current_file(preprocessor)->known->is_once = true;
    }
}

void run_pragma_operator(Preprocessor *preprocessor, Location location) {
    Token operand = preprocessor->end;
    const bool is_well_formed = next_expanded(preprocessor).kind == PP_LEFT_PAREN &&
                                (operand = next_expanded(preprocessor)).kind == PP_STRING &&
                                next_expanded(preprocessor).kind == PP_RIGHT_PAREN;
    if (!is_well_formed) {
        stop_preprocessing(preprocessor, location, "_Pragma takes one string in parentheses");
    } else if (spend_steps(preprocessor, operand.symbol->length, location)) {
        const char *text = unquote_text(preprocessor->transient, operand.symbol);
        run_pragma(preprocessor, scan_made_text(preprocessor, text, strlen(text), location));
    }
}
