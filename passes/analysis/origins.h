// Which variables and buffers each pointer may point into. Addresses are followed through arithmetic on integers, in
// pieces too, and through local and shared memory. A pointer that may have come from elsewhere may point anywhere.
#ifndef KC_PASSES_ANALYSIS_ORIGINS_H
#define KC_PASSES_ANALYSIS_ORIGINS_H

#include "ir/buffers.h"
#include "ir/builder.h"
#include "ir/side_table.h"
#include "support/index_set.h"

typedef enum {
    ORIGIN_NULL,
    ORIGIN_OUTSIDE, // global memory that has no name in the kernel
    ORIGIN_BUFFER,  // a pointer parameter, or in some views a field: a pointer in a struct parameter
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

typedef enum {
    VIEW_GENERAL, // a field may name any global memory
    VIEW_COARSE,  // the same, by the rules of coarse_origins.c, which decide the bits of -atomics=deterministic
    VIEW_APART,   // a field is a buffer of its own; for passes that have the launch check that
    VIEW_BOUND,   // the same for shaders, which have no `anywhere`: a pointer that needs it is foreign
} OriginView;

typedef struct {
    Arena *arena;
    const IrFunction *kernel;
    VECTOR(Origin) list; // null and outside first, each at its OriginKind
    SideTable values;    // of Provenance
    // A pointer of unknown source may point at any global memory, and at whatever a pointer that was stored or made an
    // integer did.
    OriginSet global, anywhere;
} Origins;

// Why a value may not be an address in its origins. The first two are what shaders refuse.
typedef enum {
    FOREIGN_LOADED = 1 << 0,  // it may have been in global memory
    FOREIGN_INTEGER = 1 << 1, // it may be an integer that never was a pointer
    MAY_BE_MIXED = 1 << 2,    // other bits may have gone into it
    MAY_BE_PIECE = 1 << 3,    // an integer: it may be a part or a difference of addresses
    MAY_BE_ZERO = 1 << 4,     // an integer
    FOREIGN = FOREIGN_LOADED | FOREIGN_INTEGER,
} Doubt;

typedef struct {
    OriginSet set;
    unsigned doubts;
} Provenance;

Origins find_origins_in(Arena *arena, const IrFunction *kernel, OriginView view);

static inline Origins find_origins(Arena *arena, const IrFunction *kernel) {
    return find_origins_in(arena, kernel, VIEW_GENERAL);
}

// Empty for a pointer that was made after the origins were found.
static inline Provenance *provenance_of(Origins *origins, const IrValue *value) {
    return &SIDE(&origins->values, Provenance, value);
}

static inline const OriginSet *origins_of(Origins *origins, const IrValue *pointer) {
    return &provenance_of(origins, pointer)->set;
}

// Whether a set has more than null.
static inline bool names_memory(const OriginSet *set) { return set->count && VECTOR_LAST(set) != ORIGIN_NULL; }

// Whether the pointers that are stored in it are followed.
static inline bool keeps_pointers(const Origin *origin) {
    return origin->space == SPACE_LOCAL || origin->space == SPACE_SHARED;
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
