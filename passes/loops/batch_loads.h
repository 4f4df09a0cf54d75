// Runs a loop several rounds at a time, with all their loads first, so that they wait for memory together. No assembler
// can do this where it does not know how often the loop runs.
//
//     for (; i < n; i += s) f(a[i])        for (; i < n; i += 2 * s) {
//                                              x = a[i]; if (i + s < n) y = a[i + s];
//                                              f(x); if (i + s >= n) break; f(y)
//                                          }
#ifndef KC_PASSES_LOOPS_BATCH_LOADS_H
#define KC_PASSES_LOOPS_BATCH_LOADS_H

#include "passes/loops/loop.h"

// The `data` of a Loop that is to be batched, which needs its aliases too. It starts empty.
typedef struct {
    const bool *is_invariant; // by origin
} Batcher;

// `rounds` is at most 4. False, with nothing changed, if the loop is not fit for it.
bool batch_loop(Loop *loop, unsigned rounds);

#endif
