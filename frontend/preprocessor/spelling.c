// Tokens back to text, and text to and from string literals.
#include "frontend/preprocessor/state.h"

const char *spell_tokens(Arena *arena, TokenSpan tokens) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < tokens.count; i++) {
        if (i && tokens.items[i].after_space)
            text_append(&text, " ");
        text_append(&text, tokens.items[i].symbol->text);
    }
    return text_string(&text);
}

void append_escaped(Text *out, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            text_append(out, "\\");
        text_append_bytes(out, *text == '\n' ? "n" : text, 1);
    }
}

const char *quote_text(Arena *arena, const char *text) {
    Text literal = {.arena = arena};
    text_append(&literal, "\"");
    append_escaped(&literal, text);
    text_append(&literal, "\"");
    return literal.bytes;
}

const char *unquote_text(Arena *arena, const Symbol *literal) {
    char *const text = ARENA_ARRAY(arena, char, literal->length);
    char *to = text;
    const char *const end = literal->text + literal->length - 1;
    for (const char *from = strchr(literal->text, '"') + 1; from < end; from++) {
        if (*from == '\\' && (from[1] == '"' || from[1] == '\\'))
            from++;
        *to++ = *from;
    }
    return text;
}
