// Follows a thread through some code with terms for values. Where a test could go either way it picks one, and the
// caller runs the code again for each combination of picks:
//
//     do { begin_run(&path); ... value = advance(&path, value); ... } while (next_path(&path));
#ifndef KC_PASSES_IDIOMS_PATHS_H
#define KC_PASSES_IDIOMS_PATHS_H

#include "passes/idioms/terms.h"

typedef struct {
    const Term *test;
    bool holds;
} Fact;

typedef VECTOR(Fact) Facts;

bool is_known(const Facts *facts, const Term *test, bool holds);

// What the ifs around an instruction tell, and those shortly before it of which one side always jumps away.
Facts facts_at(Terms *terms, const IrValue *instruction);

typedef struct {
    Terms *terms;
    Facts facts; // the picks so far
    VECTOR(bool) picks;
    SideTable values;
    IrValueList given; // the values that have got a term in this run
    uint32_t run, budget;
} Path;

Path create_path(Terms *terms);

// Starts on the first path through some code.
void first_path(Path *path);
bool next_path(Path *path);

// The picks so far, with what is known at the instruction where the path starts.
Facts facts_from(const Path *path, const IrValue *start);

// Forgets the values but not the facts, so that two runs on one path can be compared.
void begin_run(Path *path);

// Whether following this code has cost too much. No conclusion may then be drawn.
static inline bool is_spent(const Path *path) { return !path->budget; }

const Term *term_at(Path *path, IrValue *value);
void give_term(Path *path, IrValue *value, const Term *term);
bool decide(Path *path, const Term *test);

// Whether a construct uses no value to which this run has given a term of its own, and ends only by coming to its end.
// What it gives is then known without going through it.
bool is_unaffected(Path *path, const IrValue *construct);
IrValue *skip(Path *path, const IrValue *construct);

// Does a pure instruction, a load or a jump, or enters a construct. Gives the instruction that comes next.
IrValue *advance(Path *path, IrValue *value);

#endif
