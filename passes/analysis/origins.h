// Which variables and buffers each pointer may point into.
#ifndef KC_PASSES_ANALYSIS_ORIGINS_H
#define KC_PASSES_ANALYSIS_ORIGINS_H

#include "ir/buffers.h"
#include "ir/builder.h"
#include "ir/side_table.h"
#include "support/index_set.h"

typedef enum {
    ORIGIN_NULL,
    ORIGIN_OUTSIDE, // global memory that has no name in the kernel
    ORIGIN_BUFFER,  // a pointer parameter; in VIEW_APART also a pointer in a struct parameter
    ORIGIN_OBJECT,
} OriginKind;

typedef struct {
    OriginKind kind;
    IrSpace space;
    BufferPlace buffer;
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

typedef enum {
    VIEW_GENERAL, // a pointer in a struct parameter may name any global memory
    VIEW_COARSE,  // the released rules, which decide the bits of -atomics=deterministic
    VIEW_APART,   // a pointer in a struct parameter is a buffer of its own, for passes that have that checked
} OriginView;

Origins find_origins_in(Arena *arena, const IrFunction *kernel, OriginView view);

static inline Origins find_origins(Arena *arena, const IrFunction *kernel) {
    return find_origins_in(arena, kernel, VIEW_GENERAL);
}

// Empty for a pointer that was made after the origins were found.
static inline const OriginSet *origins_of(Origins *origins, const IrValue *pointer) {
    return &SIDE(&origins->sets, OriginSet, pointer);
}

// The space that all of them are in, else SPACE_GENERIC.
IrSpace space_of_origins(const Origins *origins, const OriginSet *set);

// By origin: whether the kernel may write it, or reads it as volatile.
bool *find_written_origins(Origins *origins);

// The leaf at which a buffer or an object starts.
IrValue *origin_start(IrBuilder *b, const Origin *origin);

// For messages. Several are joined by `or`.
const char *origin_name(const Origins *origins, uint32_t index);
const char *origin_names(const Origins *origins, const OriginSet *set);

#endif
