// Finds loops that wait for another thread to release a lock. In lock step the holder never gets that far.
#ifndef KC_PASSES_DETERMINISM_SPIN_LOCKS_H
#define KC_PASSES_DETERMINISM_SPIN_LOCKS_H

#include "passes/analysis/divergence.h"
#include "passes/passes.h"

// For an ordered atomic: an error if threads of a block are sure to wait for each other in its loop, or a warning if
// they may.
void check_for_spin_lock(Pass *pass, Divergence *divergence, const IrValue *atomic);

#endif
