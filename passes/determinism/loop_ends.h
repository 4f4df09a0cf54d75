// From sm_70, ptxas takes a loop for a wait if an atomic decides whether it starts or ends. A lane in such a loop lets
// the others go on from wherever they are waiting for it, and the warp then stays in pieces, with few lanes to gather.
// Warp syncs are no cure: nested ones have hung an H200 in that state. No loop of a sum waits, so those conditions take
// a detour through local memory, which ptxas does not follow. PTX for older cards takes it too, since new ones load
// that.
//
//     if (c) break        a[i] = c; a[i ^ 1] = c; if (a[j]) break
#ifndef KC_PASSES_DETERMINISM_LOOP_ENDS_H
#define KC_PASSES_DETERMINISM_LOOP_ENDS_H

#include "ir/ir.h"

// For the loops in a scope. `detour` is NULL at first, and then the array. `bits` is any i32 that only a launch knows.
void hide_loop_ends(IrFunction *kernel, const IrValue *scope, IrObject **detour, IrValue *bits);

#endif
