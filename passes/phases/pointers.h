// Takes a pointer through scratch memory. Shaders have no addresses, and on the CPU local and shared memory move
// between dispatches, so a pointer is made again from the start of the buffer or array that it is in.
#ifndef KC_PASSES_PHASES_POINTERS_H
#define KC_PASSES_PHASES_POINTERS_H

#include "ir/builder.h"
#include "passes/analysis/origins.h"

typedef struct {
    IrValue *which;    // an i32: a place in the set of origins
    IrValue *distance; // an i64: the bytes from its start
} RelativePointer;

// The set must not have ORIGIN_OUTSIDE.
RelativePointer build_relative_pointer(IrBuilder *b, const Origins *origins, const OriginSet *set, IrValue *address);
IrValue *build_absolute_pointer(IrBuilder *b, const Origins *origins, const OriginSet *set, RelativePointer pointer);

// For an address in memory that does not move.
IrValue *build_pointer_at(IrBuilder *b, const Origins *origins, const OriginSet *set, IrValue *address);

bool set_has_outside(const Origins *origins, const OriginSet *set);
bool set_has_moving(const Origins *origins, const OriginSet *set);

#endif
