// How many terms a thread can add to a sum, as a formula that the runtime works out for each launch. It decides only
// how much scratch memory the sum gets, never a result.
#ifndef KC_PASSES_DETERMINISM_TERM_BOUND_H
#define KC_PASSES_DETERMINISM_TERM_BOUND_H

#include "ir/ir.h"

// Adds to the formula how often a thread may come to an instruction. False, with the formula spoilt, if that has no
// bound that is known before the launch.
bool add_term_bound(Arena *arena, TermFormula *formula, const IrValue *site);

#endif
