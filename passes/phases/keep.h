// Saves what a thread or its block still needs before each stop, and restores it afterwards.
#ifndef KC_PASSES_PHASES_KEEP_H
#define KC_PASSES_PHASES_KEEP_H

#include "passes/phases/plan.h"

// The variable for a value that is live across a stop, and the block that defines the value.
typedef struct {
    IrVariable variable;
    IrBlock *block;
} Home;

typedef VECTOR(Home) Homes;

// The stops are in `scope`, whose own variables must have been promoted. Before and after it, `place` is not 0 for a
// thread that resumes, or has stopped.
Homes keep_across_stops(Phases *phases, IrValue *scope, IrVariable place);

// A thread that resumes skips the code that sets a home, which would thus seem to be live around every loop that it is
// in. This sets each at the start of its block, and must come after end_resumable.
void confine_homes(IrFunction *kernel, const Homes *homes);

#endif
