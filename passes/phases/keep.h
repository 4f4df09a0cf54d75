// Saves what a thread or its block still needs before each stop, and restores it afterwards.
#ifndef KC_PASSES_PHASES_KEEP_H
#define KC_PASSES_PHASES_KEEP_H

#include "passes/phases/plan.h"

// The stops are in `scope`, whose own variables must have been promoted. Before and after it, `place` is not 0 for a
// thread that resumes, or has stopped.
void keep_across_stops(Phases *phases, IrValue *scope, IrVariable place);

#endif
