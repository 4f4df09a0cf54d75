// Which values go up or down by a constant in each round of a loop, and how many rounds are sure to pass its test.
#ifndef KC_PASSES_LOOPS_COUNTING_H
#define KC_PASSES_LOOPS_COUNTING_H

#include "ir/clone.h"
#include "passes/loops/loop.h"

typedef struct {
    Loop *loop;
    SideTable steps;
    IrCloner first; // makes the values of the first round, ahead of the loop
    IrBuilder ahead;

    // The loop goes on while `tested` is below `limit`, or above it if the step is negative, or differs from it.
    IrValue *test, *tested, *limit;
    int64_t step;
    bool is_signed, is_strict, is_inequality;
    IrOp extension; // if the limit is wider than `tested`
} Counting;

void start_counting(Counting *counting, Loop *loop, Arena *arena);

// False if no test of the loop compares such a value with an invariant one.
bool find_counted_exit(Counting *counting);

// Whether an integer grows by a small constant in each round, modulo its width. That is 0 for an invariant.
bool find_step(Counting *counting, const IrValue *value, int64_t *step);

// These build ahead of the loop. The first takes a value that has a step.
IrValue *value_in_first_round(Counting *counting, IrValue *value);
IrValue *build_sure_rounds(Counting *counting); // an i32; more may follow, as when the counter wraps

// An address in shared or local memory has 32 bits, and takes one instruction whichever way it is worked out.
static inline bool is_worth_stepping(const IrValue *pointer) {
    return pointer->space == SPACE_GLOBAL || pointer->space == SPACE_CONSTANT;
}

// Flips the sign bit of a signed number, so that it compares as an unsigned one.
IrValue *as_ordered(IrBuilder *b, IrValue *value, bool is_signed);

#endif
