// Which variables and buffers each pointer may point into.
#ifndef KC_PASSES_ANALYSIS_ORIGINS_H
#define KC_PASSES_ANALYSIS_ORIGINS_H

#include "ir/side_table.h"
#include "support/index_set.h"

typedef enum {
    ORIGIN_NULL,
    ORIGIN_OUTSIDE, // global memory that has no name in the kernel
    ORIGIN_BUFFER,  // a pointer parameter
    ORIGIN_OBJECT,
} OriginKind;

typedef struct {
    OriginKind kind;
    IrSpace space;
    uint32_t parameter;
    IrObject *object;
} Origin;

// Indexes into an Origins' list.
typedef IndexSet OriginSet;

typedef struct {
    Arena *arena;
    const IrFunction *kernel;
    VECTOR(Origin) list; // null and outside first, each at its OriginKind
    SideTable sets;      // of OriginSet
    // A pointer from memory or from an integer may point at any global memory, and at whatever a pointer that was
    // stored or made an integer did.
    OriginSet global, anywhere;
} Origins;

Origins find_origins(Arena *arena, const IrFunction *kernel);

// Empty for a pointer that was made after the origins were found.
static inline const OriginSet *origins_of(Origins *origins, const IrValue *pointer) {
    return &SIDE(&origins->sets, OriginSet, pointer);
}

// The space that all of them are in, else SPACE_GENERIC.
IrSpace space_of_origins(const Origins *origins, const OriginSet *set);

// By origin: whether the kernel may write it, or reads it as volatile.
bool *find_written_origins(Origins *origins);

// For messages.
const char *origin_name(const Origins *origins, uint32_t index);

#endif
