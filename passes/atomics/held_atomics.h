// On the CPU, an atomic that becomes a load and a store, or a CAS loop, is held as one instruction until the gang forms
// have been made. Lanes that did the steps together would lose updates, or retry once for every other lane.
#ifndef KC_PASSES_ATOMICS_HELD_ATOMICS_H
#define KC_PASSES_ATOMICS_HELD_ATOMICS_H

#include "passes/passes.h"

static inline bool holds_atomics(const Pass *pass) { return pass->options->simd_levels; }

// Replaces it as its `held` says. One that is volatile may be watched by a loop that waits.
void expand_held_atomic(IrFunction *function, IrValue *atomic);

#endif
