// Which values and arrays a thread may still need after an instruction.
#ifndef KC_PASSES_PHASES_SPANS_H
#define KC_PASSES_PHASES_SPANS_H

#include "passes/analysis/origins.h"

// Positions in a walk of the kernel. What a loop uses counts for all of the loop.
typedef struct {
    uint32_t first, last;
} Span;

typedef struct {
    Origins *origins;
    SideTable notes;
    Span *objects; // by origin
} Spans;

Spans find_spans(Arena *arena, Origins *origins);

// The values that are defined before the instruction and may be used after it, the latest first. Leaves are left out.
IrValueList values_live_across(Arena *arena, Spans *spans, const IrValue *instruction);

// The same for an origin that is in local or shared memory; false for any other.
bool object_is_live_across(Spans *spans, uint32_t origin, const IrValue *instruction);

// Whether an origin is in local or shared memory, and so may have another address in each dispatch.
static inline bool origin_moves(const Origins *origins, uint32_t index) {
    return origins->list.items[index].space == SPACE_LOCAL || origins->list.items[index].space == SPACE_SHARED;
}

#endif
