#include "passes/idioms/retries.h"

#include <string.h>

#include "passes/analysis/liveness.h"
#include "passes/atomics/atomic_forms.h"

enum { MOST_ROUNDS = 8 };

// The numbers of cell terms. After the first attempt two take turns, so that a state can come again.
enum { SEEN_ONE, SEEN_OTHER, FIRST_GUESS };

typedef struct {
    const IrValue *loop;
    const Term *now;
    const Term **carried;
    unsigned failures;
    bool has_written;
} State;

typedef enum { GOES_ON, LEAVES, NEVER_ENDS, IS_COVERED, IS_OTHER_CODE } Ending;

typedef struct {
    const Term *start; // the last value of another thread's that it has met in the cell
    const Term *now;   // NULL before the first attempt
    const Term *expected, *seen;
    unsigned guesses, failures;
    bool has_written;
    VECTOR(State) states;
    Ending ending;
    Facts facts;
    Exit exits[2]; // the jump that leaves the code, and the last of those that follow it with only arithmetic between
} Run;

typedef struct {
    Path *path;
    Terms *terms;
    SideTable *lives;
    Leeway leeway;
    Retries *code;
    IrType type;
    bool exchanges, goes_on_after_writing;
    VECTOR(Run) runs;
} Judge;

static bool is_live(const Judge *judge, const IrValue *value) { return SIDE(judge->lives, Life, value).is_live; }

static bool list_accesses(const Judge *judge) {
    Retries *code = judge->code;
    for (IrValue *value = code->first; value != code->last->next; value = ir_walk_next(code->last->block, value)) {
        if (is_same_cell(judge->terms, value, code->attempt) && (is_attempt(value) || only_reads(value)))
            VECTOR_PUSH(judge->terms->arena, &code->accesses, value);
        else if (ir_is_access(value) ? !is_steady_load(judge->terms, value) : ir_has_effect(value))
            return false;
    }
    return true;
}

static bool holds_access(const Judge *judge, const IrValue *value) {
    VECTOR_FOR_EACH (access, &judge->code->accesses)
        if (*access == value || (ir_is_construct(value) && ir_is_inside(*access, value)))
            return true;
    return false;
}

static void change_cell(const Judge *judge, Run *run) {
    const Term *one = cell_term(judge->terms, judge->type, SEEN_ONE);
    run->start = run->now = run->now == one ? cell_term(judge->terms, judge->type, SEEN_OTHER) : one;
}

static bool are_equal(const Judge *judge, const Term *one, const Term *other) {
    return decide(judge->path, binary_term(judge->terms, IR_EQ, judge->type, one, other));
}

static Ending try_swap(Judge *judge, Run *run, const IrValue *cas) {
    run->expected = term_at(judge->path, cas->operands[1]);
    bool succeeds = false;
    if (run->has_written) {
        succeeds = are_equal(judge, run->now, run->expected);
    } else if (run->now && run->now != run->expected) {
        return IS_OTHER_CODE;
    } else if (decide(judge->path, cell_term(judge->terms, IR_BOOL, run->failures))) {
        run->start = run->now = run->expected;
        succeeds = true;
    } else {
        change_cell(judge, run);
        run->failures++;
        if (are_equal(judge, run->now, run->expected))
            return IS_COVERED;
    }
    run->seen = run->now;
    run->now = succeeds ? term_at(judge->path, cas->operands[2]) : run->now;
    run->has_written |= succeeds;
    return GOES_ON;
}

static void add_site(const Judge *judge, IrValue *attempt) {
    VECTOR_FOR_EACH (site, &judge->code->sites)
        if (*site == attempt)
            return;
    VECTOR_PUSH(judge->terms->arena, &judge->code->sites, attempt);
}

static Ending access_cell(Judge *judge, Run *run, IrValue *access) {
    Path *path = judge->path;
    if (term_at(path, access->operands[0]) != term_of(judge->terms, access->operands[0]))
        return IS_OTHER_CODE;
    judge->goes_on_after_writing |= run->has_written;
    if (!is_attempt(access)) {
        if (run->now && !run->has_written)
            change_cell(judge, run);
        give_term(path, access,
                  run->now ? run->now : cell_term(judge->terms, judge->type, FIRST_GUESS + run->guesses++));
        return GOES_ON;
    }
    if (!run->now)
        add_site(judge, access);
    if (access->access.atomic == ATOMIC_CAS) {
        const Ending ending = try_swap(judge, run, access);
        give_term(path, access, run->seen);
        return ending;
    }
    if (!run->now)
        change_cell(judge, run);
    give_term(path, access, run->now);
    run->now = term_at(path, access->operands[1]);
    judge->exchanges = run->has_written = true;
    return GOES_ON;
}

// The terms of results or carried values. Those that nothing needs count as 0.
static const Term **live_terms(const Judge *judge, const IrValueList *merges) {
    const Term **terms = ARENA_ARRAY(judge->terms->arena, const Term *, merges->count + 1);
    for (uint32_t i = 0; i < merges->count; i++)
        terms[i] = is_live(judge, merges->items[i]) ? term_at(judge->path, merges->items[i])
                                                    : constant_term(judge->terms, merges->items[i]->type, 0);
    return terms;
}

static bool are_same_terms(const Term *const *one, const Term *const *other, uint32_t count) {
    return !memcmp((const void *)one, (const void *)other, count * sizeof(const Term *));
}

static Ending begin_round(const Judge *judge, Run *run, const IrValue *loop) {
    const IrValueList *carried = &loop->construct->carried;
    const State state = {loop, run->now, live_terms(judge, carried), run->failures, run->has_written};
    VECTOR_FOR_EACH (earlier, &run->states)
        if (run->now && earlier->loop == loop && earlier->now == run->now && earlier->has_written == run->has_written &&
            are_same_terms(earlier->carried, state.carried, carried->count))
            return earlier->failures == run->failures ? NEVER_ENDS : IS_COVERED;
    VECTOR_PUSH(judge->terms->arena, &run->states, state);
    return run->states.count > MOST_ROUNDS ? IS_OTHER_CODE : GOES_ON;
}

// Floats that are equal have the same bits, but for zeros, and the same bits are equal, but for NaN.
static bool tests_success_on_floats(const Judge *judge, const Run *run, const IrValue *test) {
    if ((test->op != IR_FEQ && test->op != IR_FNE) || judge->leeway != LEEWAY_FORMS || !run->seen)
        return false;
    const Term *x = term_at(judge->path, test->operands[0]), *y = term_at(judge->path, test->operands[1]);
    return (x == run->seen && y == run->expected) || (y == run->seen && x == run->expected);
}

static bool leaves(const Judge *judge, const IrValue *value) {
    return value->op == IR_RETURN || (value->op == IR_BREAK && !ir_is_inside(value->target, judge->code->last));
}

static void leave(const Judge *judge, Run *run, IrValue *jump) {
    for (IrValue *value = jump; value->op == IR_BREAK || value->op == IR_RETURN || ir_op_has(value->op, TRAIT_PURE);) {
        if (value->op == IR_RETURN) {
            run->exits[1] = (Exit){0};
            return;
        }
        IrValue *next = advance(judge->path, value);
        if (value->op == IR_BREAK)
            run->exits[1] = (Exit){value->target, live_terms(judge, &value->target->construct->results)};
        if (value == jump)
            run->exits[0] = run->exits[1];
        value = next;
    }
}

static Ending follow(Judge *judge, Run *run) {
    Path *path = judge->path;
    Ending ending = GOES_ON;
    for (IrValue *value = judge->code->first; ending == GOES_ON;) {
        if (is_spent(path) || value->op == IR_UNREACHABLE)
            return IS_OTHER_CODE;
        if (leaves(judge, value)) {
            if (run->now)
                leave(judge, run, value);
            return run->now ? LEAVES : IS_COVERED;
        }
        if (ir_is_access(value) && holds_access(judge, value)) {
            ending = access_cell(judge, run, value);
            value = value->next;
        } else if (tests_success_on_floats(judge, run, value)) {
            judge->code->compares_floats = true;
            give_term(path, value,
                      constant_term(judge->terms, IR_BOOL, (run->seen == run->expected) == (value->op == IR_FEQ)));
            value = value->next;
        } else if (ir_is_construct(value) && !holds_access(judge, value) && is_unaffected(path, value)) {
            value = skip(path, value);
        } else {
            const IrValue *loop = value->op == IR_REPEAT ? value->target : NULL;
            value = advance(path, value);
            ending = loop ? begin_round(judge, run, loop) : GOES_ON;
        }
    }
    return ending;
}

static bool follow_all(Judge *judge) {
    first_path(judge->path);
    do {
        Run run = {0};
        begin_run(judge->path);
        run.ending = follow(judge, &run);
        if (run.ending == IS_OTHER_CODE)
            return false;
        run.facts = copy_facts(judge->path);
        if (run.ending != IS_COVERED)
            VECTOR_PUSH(judge->terms->arena, &judge->runs, run);
    } while (next_path(judge->path));
    return !is_spent(judge->path);
}

static bool run_fits(const Judge *judge, const Run *run, IrAtomicOp op, const Term *term, Habits *habits) {
    const IrOp plain = plain_operation(op);
    const Term *update = binary_term(judge->terms, plain, type_for(op, judge->type), run->start, term);
    const bool is_plain =
        run->ending == LEAVES && (run->now == update || rest_of(judge->terms, run->now, plain, run->start) == term);
    if (!is_idempotent(op) || (is_plain && !is_float_extreme(op)))
        return is_plain;
    for (Samples samples = samples_of(&run->facts, op, run->start, term); next_sample(&samples);) {
        uint64_t result = sample_update(&samples, op);
        if (run->ending != LEAVES || (!is_plain && !sample_value(&samples, run->now, &result)) ||
            !(is_float_extreme(op) ? fits_habits(&samples, result, habits) : result == sample_update(&samples, op)))
            return false;
    }
    return true;
}

static bool is_wanted(const Judge *judge, IrAtomicOp op) {
    if (judge->exchanges)
        return op == ATOMIC_FADD && judge->leeway == LEEWAY_FORMS;
    if (op < ATOMIC_FADD ? judge->code->compares_floats : judge->leeway == LEEWAY_NONE)
        return false;
    // What another thread does after this one's write has not been followed.
    return !judge->goes_on_after_writing || (is_idempotent(op) && judge->leeway != LEEWAY_NONE);
}

static bool all_fit(const Judge *judge, IrAtomicOp op, const Term *term) {
    if (!term || term->is_from_cell || !is_wanted(judge, op))
        return false;
    Habits habits = {0};
    VECTOR_FOR_EACH (run, &judge->runs)
        if (!run_fits(judge, run, op, term, &habits))
            return false;
    judge->code->op = op;
    judge->code->term = term;
    judge->code->quirks = (habits.shown & ~USUAL_HABITS) | (habits.denied & USUAL_HABITS);
    return true;
}

static bool find_operation(const Judge *judge) {
    static const IrAtomicOp ops[] = {ATOMIC_ADD,  ATOMIC_FADD, ATOMIC_MIN_S, ATOMIC_MIN_U, ATOMIC_MAX_S, ATOMIC_MAX_U,
                                     ATOMIC_FMIN, ATOMIC_FMAX, ATOMIC_AND,   ATOMIC_OR,    ATOMIC_XOR};
    const Run *model = NULL;
    VECTOR_FOR_EACH (run, &judge->runs)
        if (!model && run->ending == LEAVES && (run->failures || judge->exchanges) && run->now != run->start)
            model = run;
    for (size_t i = 0; model && i < COUNT_OF(ops); i++) {
        const Term *rest = rest_of(judge->terms, model->now, plain_operation(ops[i]), model->start);
        if (all_fit(judge, ops[i], model->now->is_from_cell ? rest : model->now))
            return true;
    }
    return false;
}

static const Exit *common_exit(const Judge *judge, unsigned which) {
    const Exit *first = NULL;
    VECTOR_FOR_EACH (run, &judge->runs) {
        first = first || run->ending != LEAVES ? first : &run->exits[which];
        if (run->ending == LEAVES && run->exits[which].target != first->target)
            return NULL;
    }
    const uint32_t count = first && first->target ? first->target->construct->results.count : 0;
    Exit *exit = ARENA_NEW(judge->terms->arena, Exit);
    *exit = (Exit){first ? first->target : NULL, ARENA_ARRAY(judge->terms->arena, const Term *, count + 1)};
    for (uint32_t i = 0; i < count; i++) {
        bool is_old = true, is_fixed = !first->values[i]->is_from_cell;
        VECTOR_FOR_EACH (run, &judge->runs) {
            is_old &= run->ending != LEAVES || run->exits[which].values[i] == run->start;
            is_fixed &= run->ending != LEAVES || run->exits[which].values[i] == first->values[i];
        }
        VECTOR_FOR_EACH (site, &judge->code->sites)
            is_fixed &= can_build_term(judge->terms, first->values[i], *site);
        if (!is_old && !is_fixed)
            return NULL;
        exit->values[i] = is_old ? NULL : first->values[i];
    }
    return exit;
}

bool judge_retries(Path *path, SideTable *lives, Leeway leeway, Retries *retries) {
    Judge judge = {path, path->terms, lives, leeway, retries, .type = retries->attempt->type};
    if (!list_accesses(&judge) || !follow_all(&judge) || !find_operation(&judge))
        return false;
    VECTOR_FOR_EACH (site, &retries->sites)
        if (!can_build_term(path->terms, retries->term, *site))
            return false;
    retries->exit = common_exit(&judge, 0);
    retries->exit = retries->exit ? retries->exit : common_exit(&judge, 1);
    return true;
}
