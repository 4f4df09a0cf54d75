// Identifiers that are close to the source's, unique, and free in every HLSL compiler.
#ifndef KC_CODEGEN_HLSL_NAMES_H
#define KC_CODEGEN_HLSL_NAMES_H

#include "support/table.h"

// Start one as `Names names = {.taken = {.arena = arena}, .outer = ...}`.
typedef struct Names Names;
struct Names {
    Table taken;
    const Names *outer;
    uint32_t temporaries;
};

// Takes the name as it is.
void names_take(Names *names, const char *name);

// `wanted` may be any text, or NULL for a temporary.
const char *names_make(Names *names, const char *wanted);

#endif
