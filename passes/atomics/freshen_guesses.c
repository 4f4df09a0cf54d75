// Reads the first guess of a CAS loop from the cache that all processors share. Atomics pass a processor's own cache
// by, so a guess from there stays out of date, and every thread that takes it would try once in vain.
//
//     old = load p; loop { old = cas(p, old, f(old)) ... }          old = load.cg p; ...
#include "passes/passes.h"

// Where a loop's value comes from in its first round.
static IrValue *first_source(IrValue *value) {
    enum { MOST_STEPS = 4 };
    for (unsigned i = 0; i < MOST_STEPS && (value->op == IR_BITCAST || value->op == IR_CARRIED); i++)
        value = value->op == IR_BITCAST ? value->operands[0] : value->merge.owner->operands[value->merge.index];
    return value;
}

bool freshen_guesses(Pass *pass) {
    if (!pass->target->has_cache_hints)
        return false;
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_ATOMIC || value->access.atomic != ATOMIC_CAS || value->operands[0]->space != SPACE_GLOBAL)
            continue;
        IrValue *guess = first_source(value->operands[1]);
        if (guess->op == IR_LOAD && guess->operands[0] == value->operands[0] && !guess->access.hint &&
            !guess->access.is_volatile)
            guess->access.hint = HINT_CG;
    }
    return false;
}
