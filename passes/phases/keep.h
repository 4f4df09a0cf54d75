// Saves what a thread or its block still needs before each stop, and restores it afterwards.
#ifndef KC_PASSES_PHASES_KEEP_H
#define KC_PASSES_PHASES_KEEP_H

#include "passes/phases/plan.h"

// Variables must have been promoted. What only depends on the launch and the thread's index is not saved: its code
// moves to the cursor `start`, which every round must pass.
void keep_across_stops(Phases *phases, IrBuilder *start);

#endif
