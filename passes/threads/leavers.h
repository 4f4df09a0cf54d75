// A barrier waits for threads that are on their way to return, so what they still do comes before what follows it. Lock
// step would hold them at the end of the construct that they leave. Where that would show, they finish on the spot:
//
//     loop { if (done) break; barrier; x = ... } f(x)        loop { if (done) { f(x); return } barrier; x = ... }
#ifndef KC_PASSES_THREADS_LEAVERS_H
#define KC_PASSES_THREADS_LEAVERS_H

#include "passes/threads/lock_step.h"

// Returns whether it moved anything; `divergence` is then out of date. Code that `picks` takes part of is not moved.
bool finish_leavers_early(Pass *pass, Divergence *divergence, LockStepPicker *picks, void *data);

#endif
