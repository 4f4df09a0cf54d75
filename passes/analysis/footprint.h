// Which bytes of an object an access may touch, so that the fields of a struct or an array of them can be told apart.
#ifndef KC_PASSES_ANALYSIS_FOOTPRINT_H
#define KC_PASSES_ANALYSIS_FOOTPRINT_H

#include "ir/ir.h"

#define FOOTPRINT_UNBOUNDED UINT64_MAX

// `size` bytes from `start`, moved by a multiple of `period`: one from 0 to `span`, or any if that is unbounded.
typedef struct {
    uint64_t start, size, period, span;
} Footprint;

static inline Footprint footprint_of_whole(void) { return (Footprint){0, 1, 1, FOOTPRINT_UNBOUNDED}; }

Footprint footprint_of(const IrValue *access);
Footprint footprint_in_buffer(const IrValue *access); // the same, where a pointer parameter counts as an object too
bool footprints_overlap(Footprint a, Footprint b);

static inline bool footprints_are_equal(Footprint a, Footprint b) {
    return a.start == b.start && a.size == b.size && a.period == b.period && a.span == b.span;
}

// Whether each of two accesses is in one object, at a place that varies, and always by the same as the other.
bool move_in_step(const IrValue *access, const IrValue *other);

#endif
