// The counters of a loop, and the addresses that move with them by the same number of bytes in each round.
#ifndef KC_PASSES_LOOPS_COUNTERS_H
#define KC_PASSES_LOOPS_COUNTERS_H

#include "passes/loops/loop.h"

// A value in round j is `first + j * stride` modulo 2^32, however its parts wrap. Both are i32.
typedef struct {
    IrValue *first, *stride;
} Progression;

bool is_progression(Loop *loop, const IrValue *value);

// The builder stands ahead of the loop, and what is needed from the loop is hoisted.
Progression build_progression(Loop *loop, IrBuilder *b, IrValue *value);

// The comparison in `if (counter < limit) {} else break`, or the same with `<=`, if each round comes to one. Else NULL.
IrValue *find_counting_test(Loop *loop);

// Gives an i32 that the number of no round exceeds, counting from 0. That holds if the bool in `holds` is true.
IrValue *build_last_round(Loop *loop, IrBuilder *b, const IrValue *test, IrValue **holds);

#endif
