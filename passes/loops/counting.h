// The counters of a loop, the values that move with them by the same amount in each round, and how many rounds it has.
#ifndef KC_PASSES_LOOPS_COUNTING_H
#define KC_PASSES_LOOPS_COUNTING_H

#include "ir/clone.h"
#include "passes/loops/loop.h"

// A counter is a carried value that goes up or down by an invariant amount in each round.
typedef struct {
    IrValue *amount; // NULL if it is no counter
    bool falls;
} Increment;

Increment increment_of(Loop *loop, const IrValue *carried);

// Whether the low 32 bits of an integer or an address grow by the same amount in each round, however its parts wrap.
bool is_progression(Loop *loop, const IrValue *value);

typedef struct {
    Loop *loop;
    Arena *arena;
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

// These build ahead of the loop. The first two take a value that only depends on counters and invariants.
IrValue *value_in_first_round(Counting *counting, IrValue *value);
IrValue *value_in_round(Counting *counting, IrValue *value, IrValue *round); // an unsigned i32, from 0
IrValue *build_sure_rounds(Counting *counting); // an i32; more may follow, as when the counter wraps

// Of a progression, as an i32.
IrValue *low_word_in_first_round(Counting *counting, IrValue *value);
IrValue *build_stride(Counting *counting, IrValue *value);

// A test that leaves the loop, that each round comes to, and that compares two progressions; or NULL.
IrValue *find_closing_test(Loop *loop);

// Guesses the round in which such a test leaves, as an i32. `is_sure` gets whether it does leave in that round.
IrValue *build_last_round(Counting *counting, IrValue *test, IrValue **is_sure);

// An address in shared or local memory has 32 bits, and takes one instruction whichever way it is worked out.
static inline bool is_worth_stepping(const IrValue *pointer) {
    return pointer->space == SPACE_GLOBAL || pointer->space == SPACE_CONSTANT;
}

// Flips the sign bit of a signed number, so that it compares as an unsigned one.
IrValue *as_ordered(IrBuilder *b, IrValue *value, bool is_signed);

#endif
