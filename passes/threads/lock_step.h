// Makes all threads of a block come to chosen instructions together, each with a flag that says whether it is really
// there. `then` runs before `else`, as far as chosen accesses can tell, and threads rejoin at the end of each
// construct.
//
//     if (c) { f(); barrier; g() }        if (c) f(); barrier; if (c) g()
#ifndef KC_PASSES_THREADS_LOCK_STEP_H
#define KC_PASSES_THREADS_LOCK_STEP_H

#include "passes/analysis/divergence.h"
#include "passes/passes.h"

typedef struct {
    IrValue *instruction; // now run by every thread; the operands of one that is not active are garbage
    IrValue *active;      // a bool; the constant true if the instruction was convergent already
} LockStepSite;

typedef VECTOR(LockStepSite) LockStepSites;
typedef bool LockStepPicker(void *data, const IrValue *instruction);

// Gives the instructions that `picks` takes, in order. The caller replaces them as it needs, and promote_variables
// must follow. If they all are convergent, nothing changes. Otherwise every barrier becomes convergent too, no thread
// returns before the last one, and loops that threads may leave at different times ask a barrier_count whether any is
// still in them; `picks` is offered those as well. `divergence` may be NULL, and is out of date afterwards.
LockStepSites lock_step(Pass *pass, Divergence *divergence, LockStepPicker *picks, void *data);

#endif
