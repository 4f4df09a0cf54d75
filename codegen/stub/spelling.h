// Spells what came from the user, which may be any bytes, so that C and C++ take it as a name, a string or a comment.
#ifndef KC_CODEGEN_STUB_SPELLING_H
#define KC_CODEGEN_STUB_SPELLING_H

#include "support/table.h"
#include "support/text.h"

// The names of one C scope. Start one as `Names names = {.taken.arena = arena, .outer = ...}`.
typedef struct Names Names;
struct Names {
    Table taken;
    const Names *outer; // whose names must not be hidden, or NULL
};

// An identifier like `wanted` that is no keyword or well-known macro, and is new to the scope.
const char *claim_name(Names *names, const char *wanted);

// What starts each public name of the stub for this file name.
const char *stub_prefix(Arena *arena, const char *name);

// A literal with a piece for each line.
void append_string(Text *text, const void *bytes, size_t length);

// Safe in a // comment.
const char *as_comment(Arena *arena, const char *string);

// Whether `#include "NAME"` can say it.
bool is_includable(const char *name);

#endif
