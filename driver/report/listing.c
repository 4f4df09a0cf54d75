#include "driver/report/listing.h"

#include <stdlib.h>
#include <string.h>

#include "support/table.h"

typedef struct {
    Arena *arena;
    Table paths; // by the number or id that the code gives them
    ListingLine origin;
    bool counts_on; // after #line, each line is the next one of the source
    bool is_in_debug_section;
} Reader;

// What follows `prefix` at the start of the line, or NULL.
static const char *after(const char *line, const char *prefix) {
    line += strspn(line, " \t");
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static const char *next_word(Arena *arena, const char **at) {
    const char *word = *at + strspn(*at, " \t");
    *at = word + strcspn(word, " \t");
    return arena_copy(arena, word, (size_t)(*at - word));
}

// The last quoted string of the line, without its escapes. NULL if there is none.
static const char *last_string(Arena *arena, const char *at) {
    const char *found = NULL;
    while ((at = strchr(at, '"'))) {
        Text string = {.arena = arena};
        for (at++; *at && *at != '"'; at++) {
            const bool is_octal = *at == '\\' && strspn(at + 1, "01234567") >= 3;
            at += *at == '\\' && at[1];
            text_format(&string, "%c", is_octal ? (at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0') : *at);
            at += is_octal ? 2 : 0;
        }
        found = text_string(&string);
        at += *at != '\0';
    }
    return found;
}

static bool read_file_name(Reader *reader, const char *line) {
    const char *rest = after(line, ".file");
    if (!rest && after(line, "%") && strstr(line, " = OpString "))
        rest = line;
    if (rest)
        table_set_string(&reader->paths, next_word(reader->arena, &rest), (void *)last_string(reader->arena, line));
    return rest;
}

// Returns whether the line is line information.
static bool read_origin(Reader *reader, const char *line) {
    const char *rest;
    if ((rest = after(line, ".loc\t")) || (rest = after(line, ".loc ")) || (rest = after(line, "OpLine "))) {
        reader->origin.path = table_find_string(&reader->paths, next_word(reader->arena, &rest));
    } else if ((rest = after(line, "#line "))) {
        reader->counts_on = true;
        reader->origin.path = strchr(rest, '"') ? last_string(reader->arena, rest) : reader->origin.path;
    } else if (after(line, "OpNoLine")) {
        rest = "0";
    } else {
        return false;
    }
    reader->origin.line = (uint32_t)strtoul(rest, NULL, 10);
    return true;
}

static bool is_for_debuggers(Reader *reader, const char *line) {
    if (after(line, ".section") || after(line, ".text") || after(line, ".data") || after(line, ".bss"))
        reader->is_in_debug_section = strstr(line, ".debug_");
    static const char *const markers[] = {".cfi_", ".Ltmp", ".Lfunc_", "$L__tmp", "$L__func_"};
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (after(line, markers[i]))
            return true;
    return reader->is_in_debug_section;
}

static bool ends_function(const char *line) {
    return *line == '}' || after(line, "OpFunctionEnd") || after(line, ".Lfunc_end");
}

Listing read_listing(Arena *arena, const Text *code) {
    Reader reader = {.arena = arena, .paths = {.arena = arena}};
    // PTX names its files at its end.
    StringList lines = {0};
    for (char *line = arena_copy(arena, code->bytes, code->length), *next; *line; line = next) {
        next = line + strcspn(line, "\n");
        if (*next)
            *next++ = '\0';
        if (!read_file_name(&reader, line))
            VECTOR_PUSH(arena, &lines, line);
    }

    Listing listing = {0};
    VECTOR_FOR_EACH (line, &lines) {
        if (ends_function(*line))
            reader.origin.line = 0;
        if (read_origin(&reader, *line) || is_for_debuggers(&reader, *line))
            continue;
        const bool is_linked = reader.origin.line && **line && !after(*line, "}");
        VECTOR_PUSH(arena, &listing, (ListingLine){*line, is_linked ? reader.origin.path : NULL, reader.origin.line});
        reader.origin.line += reader.counts_on && reader.origin.line;
    }
    return listing;
}
