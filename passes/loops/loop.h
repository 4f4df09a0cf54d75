// What the passes on loops share: which values are invariant, what is sure to run, and the place ahead of a loop.
#ifndef KC_PASSES_LOOPS_LOOP_H
#define KC_PASSES_LOOPS_LOOP_H

#include "passes/analysis/aliases.h"
#include "passes/passes.h"

// The weight of a division or a load: about what it takes to be worth a register throughout a loop.
enum { HEAVY = 16 };

// What is noted of each value in the loop.
typedef struct {
    uint32_t survey;   // the last that found it in its loop
    uint32_t weight;   // of an invariant value: what it and those that it needs from the loop cost
    bool is_invariant; // it is the same in every round, and may run anywhere
    bool is_sure;      // once guard_loop has let a thread in, it runs before the thread can leave
    bool is_final;     // it is on a way out, and so runs once at most
} LoopNote;

typedef struct {
    Pass *pass;
    Aliases *aliases; // if they were asked for
    void *data;       // the pass's own
    SideTable notes;
    uint32_t survey;

    IrValue *construct;
    IrValueList accesses; // plain loads and stores
    IrValueList effects;  // all other accesses, all stores, and whatever orders memory
    IrValueList exits;    // the breaks and returns that leave it
    uint32_t size;
    bool has_inner_loop, orders_memory;

    // The head is the code up to the last of the tests with which a round starts. It has no effects.
    const IrValue *last_test; // NULL if there is none, or guard_loop has dealt with it
    bool head_reads;
} Loop;

typedef enum { WITHOUT_ALIASES, WITH_ALIASES } LoopNeeds;

// Surveys and visits each loop, inner ones first, and returns whether any visit changed something.
bool for_each_loop(Pass *pass, bool visit(Loop *loop), LoopNeeds needs, void *data);

// Whether loops may also grow for the sake of speed.
bool wants_unrolling(const Pass *pass);

// Makes `loop` describe this construct as it is now.
void survey_loop(Loop *loop, IrValue *construct);

static inline LoopNote *loop_note(Loop *loop, const IrValue *value) { return &SIDE(&loop->notes, LoopNote, value); }
static inline bool is_in_loop(Loop *loop, const IrValue *value) {
    return loop_note(loop, value)->survey == loop->survey;
}
static inline bool is_invariant_in(Loop *loop, const IrValue *value) {
    return !is_in_loop(loop, value) || loop_note(loop, value)->is_invariant;
}

// The side by which `if (...) break;` leaves the loop, or NULL if the instruction is no such test.
const IrBlock *leaving_side(const Loop *loop, const IrValue *test);

// Brings an instruction's `is_invariant` and `weight` up to date with those of its operands.
void weigh(Loop *loop, IrValue *instruction);

// Runs a copy of the head ahead of the loop, so that a thread which comes to the loop gets past its first tests:
//
//     loop (i = 0) { if (i >= n) break; ... }          if (0 < n) { loop (i = 0) { if (i >= n) break; ... } }
void guard_loop(Loop *loop);

// Moves a value ahead of the loop, along with all that it needs from the loop, which must be invariant. It does nothing
// to a value from outside. A load or a construct is moved on the caller's word.
void hoist(Loop *loop, IrValue *value);

// Puts the loop into one side of a new if, which takes its results over. Gives a builder for the other, empty side.
IrBuilder put_under_condition(Loop *loop, IrValue *condition, bool when);

// Begins a loop just ahead of this one, with the same carried values. When end_ahead_if ends it, this one goes on from
// there. The caller closes it with a repeat.
IrValue *begin_loop_ahead(const Loop *loop, IrBuilder *b);
void end_ahead_if(IrBuilder *b, IrValue *condition, IrValue *ahead);

// Puts the loop into an if, and a copy of it into the else. Gives the copy.
IrValue *copy_loop_unless(Loop *loop, IrValue *condition);

// The work of hoist.c and promote_cells.c on one loop. They need its aliases, and return whether they changed it.
bool hoist_from_loop(Loop *loop, bool follows_unswitching);
bool promote_in_loop(Loop *loop, bool explains);

#endif
