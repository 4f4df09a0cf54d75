// Cuts text into preprocessing tokens. The patterns are in patterns.l.
#ifndef KC_FRONTEND_PREPROCESSOR_SCANNER_H
#define KC_FRONTEND_PREPROCESSOR_SCANNER_H

#include "frontend/preprocessor/token.h"
#include "support/diagnostics.h"

// The patterns see a copy of the text without its backslash-newline pairs. A splice says where one was.
typedef struct {
    uint32_t at;      // in the copy
    uint32_t removed; // bytes, this splice's and all before it
} Splice;

typedef struct {
    Arena *arena;
    Symbols *symbols;
    Diagnostics *diagnostics; // or NULL for silence
    const SourceFile *file;
    void *flex;
    char *copy;
    VECTOR(Splice) splices;
    uint32_t splices_passed;
    Symbol *punctuators[PP_KIND_COUNT - PP_LEFT_PAREN]; // interned at first sight
    bool has_started, has_ended, has_warned_of_space;

    // What the patterns found.
    const char *start, *end;
    const char *delimiter; // of the raw string being read
    size_t delimiter_length;
    bool after_space, starts_line, is_raw, is_alternative;
} Scanner;

// The scanner lives in `arena`, and needs no closing.
Scanner *scanner_create(Arena *arena, Symbols *symbols, const SourceFile *file, Diagnostics *diagnostics);

// PP_END at the end, as often as asked. It counts as starting a line.
Token scanner_next(Scanner *scanner);

// Between scanner.c and patterns.l.
void patterns_start(Scanner *scanner, size_t length);
int patterns_match(void *flex);
void scanner_saw_odd_space(Scanner *scanner, const char *at);
void scanner_saw_no_end(Scanner *scanner, const char *what);

#endif
