// What the files that recognise the idioms of atomics share. passes/idioms/idioms.c says which mode gets which.
#ifndef KC_PASSES_IDIOMS_IDIOMS_H
#define KC_PASSES_IDIOMS_IDIOMS_H

#include "passes/idioms/samples.h"
#include "passes/passes.h"

// Which rewrites are wanted. Each level takes those of the one before.
typedef enum {
    LEEWAY_NONE,  // the bits are those of every schedule: integers only
    LEEWAY_LEGAL, // they are those of some schedule, and subnormals are kept
    LEEWAY_FORMS, // all that helps a region to a cheaper form
} Leeway;

// What a float minimum or maximum does in the cases in which its spellings differ.
enum {
    NAN_TERM_WINS = 1,
    NAN_CELL_YIELDS = 2,
    BETTER_ZERO_WINS = 4, // +0 over -0 in a maximum
    WORSE_ZERO_WINS = 8,
    USUAL_HABITS = NAN_CELL_YIELDS | BETTER_ZERO_WINS, // those of the IR's atomics
};

typedef struct {
    unsigned shown, denied;
} Habits;

typedef struct {
    bool is_refused;    // it is not to be rewritten
    bool is_retry_loop; // what is left of a CAS loop
    // Of an atomic:
    unsigned quirks;     // the habits in which it differs from the usual ones
    IrAtomicOp float_op; // of one on integers: the float minimum or maximum that it is a half of, or 0
    bool has_stray_nan;  // such a one may be given a NaN that belongs to the other half,
    bool has_stray_zero; // or the other half's zero
    bool is_seen_as_float;
} IdiomNote;

// A rewrite of `source` that holds only if the memory of `atomic` turns out not to be ordered.
typedef struct {
    const IrValue *source;
    IrValue *atomic;
} Bet;

typedef struct {
    Location location;
    const char *text;
} Finding;

typedef struct {
    const Pass *pass;
    Leeway leeway;
    SideTable notes;
    VECTOR(Bet) bets;
    VECTOR(Finding) findings; // for -explain
} Idioms;

static inline IdiomNote *idiom_note(Idioms *idioms, const IrValue *value) {
    return &SIDE(&idioms->notes, IdiomNote, value);
}

static inline void add_bet(Idioms *idioms, const IrValue *source, IrValue *atomic) {
    VECTOR_PUSH(idioms->pass->scratch, &idioms->bets, (Bet){source, atomic});
}

static inline void add_finding(Idioms *idioms, Location location, const char *text) {
    VECTOR_PUSH(idioms->pass->scratch, &idioms->findings, (Finding){location, text});
}

// Whether a look can tell that it would change nothing.
static inline bool may_be_saved(const IrValue *value) {
    return value->op == IR_ATOMIC && !only_reads(value) &&
           (is_idempotent(value->access.atomic) || value->access.atomic == ATOMIC_FADD);
}

void fold_branches(const Pass *pass);
bool free_variables(const Pass *pass);
void merge_looks(const Pass *pass);
void sink_looks(Idioms *idioms);
bool has_attempt_in_loop(const IrFunction *kernel); // whether replace_cas_loops has anything to look at
bool replace_cas_loops(Idioms *idioms);
bool remove_looks(Idioms *idioms);

bool are_both_nan(const Samples *samples);

// The habit that decides a sample of a float minimum or maximum, or 0 if all spellings agree on it.
unsigned habit_at(const Samples *samples);

// Whether a float minimum or maximum with some habits may make `result` of the sample's cell. Notes what that shows.
bool fits_habits(const Samples *samples, uint64_t result, Habits *habits);

// Whether a term is the zero of the other half, with which this half does nothing.
bool is_dropped_zero(const IrValue *half, uint64_t term);

// Notes which integer atomics are halves of a float minimum or maximum.
void find_halves(Idioms *idioms, Terms *terms);

// Gives their families to those halves, and to the float atomics with quirks.
void assign_families(Idioms *idioms);

// Spells out each atomic that has a family, once its bet is won.
void expand_families(Idioms *idioms);

// A load that may be out of date, but is never half one value and half another.
IrValue *build_look(const Pass *pass, IrBuilder *b, const IrValue *atomic);

#endif
