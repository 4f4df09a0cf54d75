// Tells whether code that retries a CAS or an exchange on one cell does the work of one atomic.
//
// It follows every path from the first attempt on, with the cell changing before each attempt that fails, until the
// thread leaves or is in a state that it has been in before, only with newer values of the cell. Each path that leaves
// must have done one operation with one term to the last value that it saw.
#ifndef KC_PASSES_IDIOMS_RETRIES_H
#define KC_PASSES_IDIOMS_RETRIES_H

#include "passes/idioms/idioms.h"

// Where a thread goes when it is done.
typedef struct {
    IrValue *target;     // the construct that it leaves, or NULL if it returns
    const Term **values; // for the results; NULL among them is what the cell held
} Exit;

typedef struct {
    // The code: a loop, or an attempt and a later construct in its block that holds a loop.
    IrValue *first, *last;
    IrValue *attempt; // any one

    // What is found.
    IrValueList accesses; // to the cell
    IrValueList sites;    // those that may be the first attempt
    IrAtomicOp op;
    const Term *term;
    unsigned quirks;
    bool compares_floats; // to see whether an attempt has succeeded
    const Exit *exit;     // if all paths have the same
} Retries;

static inline bool is_attempt(const IrValue *value) {
    return value->op == IR_ATOMIC && !only_reads(value) &&
           (value->access.atomic == ATOMIC_CAS || value->access.atomic == ATOMIC_EXCHANGE);
}

bool judge_retries(Path *path, Leeway leeway, Retries *retries);

#endif
