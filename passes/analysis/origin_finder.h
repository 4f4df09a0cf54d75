// What the files of the pointer analysis share. origins.c walks the kernel until nothing changes, and follows what is
// plainly a pointer. integer_origins.c and stored_origins.c follow the rest, or else coarse_origins.c does.
#ifndef KC_PASSES_ANALYSIS_ORIGIN_FINDER_H
#define KC_PASSES_ANALYSIS_ORIGIN_FINDER_H

#include "passes/analysis/footprint.h"
#include "passes/analysis/origins.h"

// What the stores of one footprint leave in an object.
typedef struct {
    Footprint footprint;
    Provenance held;
    uint32_t copies; // how many times it has been moved here by loops
} Deposit;

typedef struct {
    VECTOR(Deposit *) deposits;
    bool holds_address, is_read_as_pointer;
    // In the coarse view:
    OriginSet whole;  // what the pointers that are stored anywhere in it point at
    bool holds_other; // something else is stored in it too
} Contents;

typedef struct {
    Origins origins;
    OriginView view;
    Table sets;                  // of one origin, by its object or buffer
    Table deposits;              // by origin and footprint
    VECTOR(Contents *) contents; // by origin
    OriginSet null;
    bool makes_pointers; // of integers, or by loading them; if not, only pointers need to be followed
    // Doubts depend on which integers are left without an origin, so they are found once the sets are complete.
    bool finds_doubts;
    bool changed;
} OriginFinder;

static inline Provenance *provenance_in(OriginFinder *finder, const IrValue *value) {
    return provenance_of(&finder->origins, value);
}

static inline bool has_origin(OriginFinder *finder, const IrValue *value) {
    return names_memory(&provenance_in(finder, value)->set);
}

static inline void include_origins(OriginFinder *finder, OriginSet *set, OriginSet more) {
    finder->changed |= more.count && index_set_include(finder->origins.arena, set, more);
}

// integer_origins.c

// What an operand hands on to a value or a cell that may be the same as it.
Provenance provenance_as_is(OriginFinder *finder, const IrValue *value);

void add_provenance(OriginFinder *finder, Provenance *to, Provenance more);

// The same for a value. If that is a pointer, its set takes in the doubts.
void flow_into_value(OriginFinder *finder, const IrValue *value, Provenance more);

void follow_computation(OriginFinder *finder, const IrValue *value);

// stored_origins.c
void follow_access(OriginFinder *finder, const IrValue *access);

// coarse_origins.c; for accesses and bitcasts.
void follow_coarsely(OriginFinder *finder, const IrValue *value);

#endif
