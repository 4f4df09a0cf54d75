#include "frontend/preprocessor/scanner.h"

#include <string.h>

// The length of a splice that starts at a backslash, or 0. Blanks that an editor left before the line's end are
// allowed.
static size_t splice_length(const char *backslash, const char *end) {
    for (const char *at = backslash + 1; at < end; at++) {
        if (*at == '\n')
            return (size_t)(at + 1 - backslash);
        if (*at == '\xc2' && at + 1 < end && at[1] == '\xa0')
            at++;
        else if (*at != ' ' && *at != '\t')
            break;
    }
    return 0;
}

static size_t copy_without_splices(Scanner *scanner) {
    const char *from = scanner->file->text, *const end = from + scanner->file->length;
    char *to = scanner->copy;
    uint32_t removed = 0;
    while (from < end) {
        const char *backslash = memchr(from, '\\', (size_t)(end - from));
        const size_t splice = backslash ? splice_length(backslash, end) : 0;
        const size_t kept = (size_t)((backslash ? backslash + !splice : end) - from);
        memcpy(to, from, kept);
        to += kept;
        from += kept + splice;
        removed += (uint32_t)splice;
        if (splice)
            VECTOR_PUSH(scanner->arena, &scanner->splices, (Splice){(uint32_t)(to - scanner->copy), removed});
    }
    // At each zero byte flex would go back over the token so far. Any other control character means as little.
    for (char *zero = scanner->copy; (zero = memchr(zero, 0, (size_t)(to - zero)));)
        *zero = '\1';
    return (size_t)(to - scanner->copy);
}

Scanner *scanner_create(Arena *arena, Symbols *symbols, const SourceFile *file, Diagnostics *diagnostics) {
    Scanner *scanner = ARENA_NEW(arena, Scanner);
    scanner->arena = arena;
    scanner->symbols = symbols;
    scanner->diagnostics = diagnostics;
    scanner->file = file;
    scanner->copy = ARENA_ARRAY(arena, char, (size_t)file->length + 2);
    patterns_start(scanner, copy_without_splices(scanner));
    return scanner;
}

// Places must be asked for in ascending order.
static Location locate(Scanner *scanner, const char *place) {
    const uint32_t at = (uint32_t)(place - scanner->copy);
    while (scanner->splices_passed < scanner->splices.count && scanner->splices.items[scanner->splices_passed].at <= at)
        scanner->splices_passed++;
    const uint32_t removed = scanner->splices_passed ? scanner->splices.items[scanner->splices_passed - 1].removed : 0;
    return (Location){.file = scanner->file, .offset = at + removed};
}

void scanner_saw_odd_space(Scanner *scanner, const char *at) {
    if (scanner->diagnostics && !scanner->has_warned_of_space)
        report_warning(
            scanner->diagnostics, locate(scanner, at),
            "a no-break space or other Unicode space counts as a plain space, here and in the rest of the file");
    scanner->has_warned_of_space = true;
}

void scanner_saw_no_end(Scanner *scanner, const char *what) {
    if (scanner->diagnostics)
        report_error(scanner->diagnostics, locate(scanner, scanner->start), "this %s is never closed", what);
}

static Symbol *spelling(Scanner *scanner, TokenKind kind, Location location) {
    if (scanner->is_raw) { // splices do not count in a raw string
        const uint32_t end = locate(scanner, scanner->end - 1).offset + 1;
        return symbol_intern(scanner->symbols, scanner->file->text + location.offset, end - location.offset);
    }
    const size_t length = (size_t)(scanner->end - scanner->start);
    if (kind < PP_LEFT_PAREN || scanner->is_alternative)
        return symbol_intern(scanner->symbols, scanner->start, length);
    Symbol **known = &scanner->punctuators[kind - PP_LEFT_PAREN];
    if (!*known)
        *known = symbol_intern(scanner->symbols, scanner->start, length);
    return *known;
}

Token scanner_next(Scanner *scanner) {
    scanner->starts_line = !scanner->has_started;
    scanner->has_started = true;
    scanner->after_space = scanner->is_raw = scanner->is_alternative = false;
    const TokenKind kind = scanner->has_ended ? PP_END : (TokenKind)patterns_match(scanner->flex);
    if (kind == PP_END) {
        scanner->has_ended = true;
        const uint32_t length = scanner->file->length;
        return (Token){.location = {.file = scanner->file, .offset = length ? length - 1 : 0},
                       .symbol = symbol_intern_string(scanner->symbols, ""),
                       .starts_line = true};
    }
    const Location location = locate(scanner, scanner->start);
    return (Token){.location = location,
                   .symbol = spelling(scanner, kind, location),
                   .kind = kind,
                   .after_space = scanner->after_space || scanner->starts_line,
                   .starts_line = scanner->starts_line};
}
