// The exact form: float adds go to accumulators, which are rounded into their cells at the next barrier for shared
// memory, and by a finisher kernel for global memory.
#ifndef KC_PASSES_DETERMINISM_EXACT_FORM_H
#define KC_PASSES_DETERMINISM_EXACT_FORM_H

#include "passes/atomics/regions.h"
#include "passes/passes.h"

typedef struct ExactStore ExactStore;

typedef struct {
    Pass *pass;
    Regions *regions;
    VECTOR(ExactStore *) stores; // one for each origin and float type
    SideTable rounded;           // by barrier: the stores that are rounded there
    uint64_t spare_shared;       // bytes
} ExactForm;

ExactForm begin_exact_form(Pass *pass, Regions *regions);

// Sends an add to the accumulators of each exact region that it may fall in. For the case that it falls in none, it
// stays if `may_miss`, and otherwise fails the launch. Nothing may name its result. Returns what -explain says of it.
const char *divert_exact_add(ExactForm *form, IrValue *atomic, bool may_miss);

// Whether sums are rounded at this barrier of the source.
bool rounds_at(ExactForm *form, const IrValue *barrier);

// Does that. All threads must come to the barrier; `active` says which of them are really there.
void round_at(ExactForm *form, IrValue *barrier, IrValue *active);

// Clears the accumulators of shared arrays at the kernel's start, and makes the finisher.
void end_exact_form(ExactForm *form);

#endif
