// -E: tokens as text that compiles to the same thing, with gcc's line markers.
#include "frontend/preprocessor/state.h"

enum { MOST_BLANK_LINES = 8, MOST_INDENTATION = 120, OUTPUT_LIMIT = 4 * SOURCE_BYTE_LIMIT };

typedef struct {
    Text *out;
    const SourceFile *file;
    uint32_t line;
    const Token *previous; // on the line being written, or NULL
} Printer;

static void end_line(Printer *printer) {
    text_append(printer->out, "\n");
    printer->line++;
    printer->previous = NULL;
}

// Tokens that came from one use of a macro stay on one line, even if its arguments span several.
static void move_to(Printer *printer, Location place) {
    const uint32_t line = location_line(place);
    if (place.file == printer->file && line <= printer->line && (printer->previous || line == printer->line))
        return;
    if (printer->previous)
        end_line(printer);
    if (place.file != printer->file || line < printer->line || line - printer->line > MOST_BLANK_LINES) {
        text_format(printer->out, "# %u \"", line);
        append_escaped(printer->out, place.file->path);
        text_append(printer->out, "\"\n");
        printer->file = place.file;
        printer->line = line;
    }
    while (printer->line < line)
        end_line(printer);
    uint32_t length;
    const char *text = location_line_text(place, &length);
    for (uint32_t at = 0; at < length && at < MOST_INDENTATION && (text[at] == ' ' || text[at] == '\t'); at++)
        text_append_bytes(printer->out, &text[at], 1);
}

static bool never_joins(TokenKind kind) { return kind >= PP_LEFT_PAREN && kind <= PP_COMMA; }
static bool is_word(TokenKind kind) { return kind == PP_IDENTIFIER || kind == PP_STRING || kind == PP_CHARACTER; }
static bool is_sign(const Token *token) {
    return token->kind >= PP_LEFT_PAREN && strchr("!#%&*+-./:<=>?^|~", token->symbol->text[0]);
}

// Whether two tokens that a macro brought together might be read as one.
static bool might_join(const Token *left, const Token *right) {
    if (left->location.file == right->location.file && left->location.expansion == right->location.expansion &&
        left->location.offset + left->symbol->length == right->location.offset &&
        strncmp(left->location.file->text + left->location.offset, left->symbol->text, left->symbol->length) == 0)
        return false;
    if (never_joins(left->kind) || never_joins(right->kind))
        return false;
    return !(is_word(left->kind) && is_sign(right)) &&
           !(is_sign(left) && left->kind != PP_DOT && (is_word(right->kind) || right->symbol->text[0] != '.') &&
             !is_sign(right));
}

static void print_token(Printer *printer, const Token *token) {
    if (printer->previous && (token->after_space || might_join(printer->previous, token)))
        text_append(printer->out, " ");
    text_append_bytes(printer->out, token->symbol->text, token->symbol->length);
    for (const char *at = token->symbol->text; (at = strchr(at, '\n')); at++)
        printer->line++;
    printer->previous = token;
}

bool frontend_preprocess(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics, Text *out) {
    Symbols symbols = {.table = {.arena = arena}};
    Preprocessed result;
    if (!preprocess(&symbols, options, diagnostics, &result))
        return false;
    Printer printer = {.out = out};
    bool in_pragma = false;
    for (const Token *token = result.tokens.items; token->kind != PP_END; token++) {
        const bool opens_pragma = token->kind == PP_PRAGMA_UNROLL || token->kind == PP_PRAGMA_PACK;
        if (printer.previous && (opens_pragma || token->kind == PP_PRAGMA_END))
            end_line(&printer);
        if (!in_pragma)
            move_to(&printer, location_outermost(token->location));
        if (opens_pragma)
            text_append(out, "#pragma ");
        if (token->kind != PP_PRAGMA_END)
            print_token(&printer, token);
        in_pragma = opens_pragma || (in_pragma && token->kind != PP_PRAGMA_END);
        if (out->length > OUTPUT_LIMIT) {
            report_error(diagnostics, token->location, "the preprocessed text passes the limit of %d MiB",
                         OUTPUT_LIMIT >> 20);
            return false;
        }
    }
    if (printer.previous)
        end_line(&printer);
    return true;
}
