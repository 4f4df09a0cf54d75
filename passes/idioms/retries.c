#include "passes/idioms/retries.h"

#include "passes/atomics/atomic_forms.h"
#include "support/bits.h"

enum { MOST_STATES = 12 };

// Of a thread at the top of a loop.
typedef struct {
    const IrValue *loop;
    const Term **terms; // the carried values, then `start` and `now` of its run; NULL as it enters the loop
    uint32_t cell_count, fact_count;
    unsigned failures;
    bool has_written;
} State;

typedef enum { GOES_ON, LEAVES, NEVER_ENDS, IS_COVERED, IS_OTHER_CODE } Ending;

typedef struct {
    const Term *start; // the last value of another thread's that it has met in the cell
    const Term *now;   // NULL before the first attempt
    const Term *expected, *seen;
    uint32_t cell_count; // of the cell terms that it has taken
    unsigned failures;
    bool has_written;
    VECTOR(State) states;
    Ending ending;
    Facts facts;
    Exit exits[2]; // the jump that leaves the code, and the last of those that follow it with only arithmetic between
} Run;

typedef struct {
    Path *path;
    Terms *terms;
    Leeway leeway;
    Retries *code;
    IrType type;
    bool exchanges, goes_on_after_writing, guesses_blindly;
    VECTOR(Run) runs;
} Judge;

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

static const Term *any_value(const Judge *judge, Run *run) {
    return cell_term(judge->terms, judge->type, run->cell_count++);
}

static void change_cell(const Judge *judge, Run *run) { run->start = run->now = any_value(judge, run); }

static bool is_read_from_cell(const Judge *judge, const Term *term) {
    bool is_read = term->op == IR_OPAQUE && term->cells;
    VECTOR_FOR_EACH (value, term->values)
        is_read |= is_same_cell(judge->terms, *value, judge->code->attempt);
    return is_read;
}

static bool are_equal(const Judge *judge, const Term *one, const Term *other) {
    return decide(judge->path, binary_term(judge->terms, IR_EQ, judge->type, one, other));
}

static Ending try_swap(Judge *judge, Run *run, const IrValue *cas) {
    run->expected = term_at(judge->path, cas->operands[1]);
    judge->guesses_blindly |= !run->now && !is_read_from_cell(judge, run->expected);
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
    if (term_at(path, access->operands[0]) != term_of(judge->terms, access->operands[0]) ||
        run->cell_count == MOST_CELL_TERMS - 1)
        return IS_OTHER_CODE;
    judge->goes_on_after_writing |= run->has_written;
    if (!is_attempt(access)) {
        if (run->now && !run->has_written)
            change_cell(judge, run);
        give_term(path, access, run->now ? run->now : any_value(judge, run));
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

// The terms of results or carried values, with room for two more. Those that nothing needs count as 0.
static const Term **live_terms(const Judge *judge, const IrValueList *merges) {
    const Term **terms = ARENA_ARRAY(judge->terms->arena, const Term *, merges->count + 2);
    for (uint32_t i = 0; i < merges->count; i++)
        terms[i] = is_live(judge->terms, merges->items[i]) ? term_at(judge->path, merges->items[i])
                                                           : constant_term(judge->terms, merges->items[i]->type, 0);
    return terms;
}

// Whether all that can follow a state can follow an earlier one too: it is that state with newer values of the cell in
// place of those from `first` on, and as much is known of them.
static bool comes_again(const Judge *judge, const State *earlier, const State *state, uint32_t first) {
    const uint32_t step = state->cell_count - earlier->cell_count;
    uint64_t in_reach = low_mask(first);
    for (uint32_t i = 0; i < state->loop->construct->carried.count + 2; i++) {
        if (!earlier->terms[i] || renumber_cells(judge->terms, earlier->terms[i], first, step) != state->terms[i])
            return false;
        in_reach |= earlier->terms[i]->cells;
    }
    for (uint32_t i = 0; i < earlier->fact_count; i++) {
        const Fact *fact = &judge->path->facts.items[i];
        const bool matters = fact->test->op != IR_OPAQUE && !(fact->test->cells & ~in_reach);
        if (matters &&
            !is_known(&judge->path->facts, renumber_cells(judge->terms, fact->test, first, step), fact->holds))
            return false;
    }
    return earlier->has_written == state->has_written;
}

static void enter_loop(const Judge *judge, Run *run, const IrValue *loop) {
    VECTOR_PUSH(judge->terms->arena, &run->states, (State){loop, .cell_count = run->cell_count});
}

// Only the rounds since the loop was last entered count: values from outside it may have changed before that.
static Ending begin_round(const Judge *judge, Run *run, const IrValue *loop) {
    const IrValueList *carried = &loop->construct->carried;
    const State state = {
        loop, live_terms(judge, carried), run->cell_count, judge->path->facts.count, run->failures, run->has_written};
    state.terms[carried->count] = run->start;
    state.terms[carried->count + 1] = run->now;
    const State *entry = &VECTOR_LAST(&run->states);
    while (entry->loop != loop || entry->terms)
        entry--;
    for (const State *earlier = &VECTOR_LAST(&run->states); earlier != entry; earlier--)
        if (earlier->loop == loop && comes_again(judge, earlier, &state, entry->cell_count))
            return earlier->failures == run->failures ? NEVER_ENDS : IS_COVERED;
    VECTOR_PUSH(judge->terms->arena, &run->states, state);
    return run->states.count > MOST_STATES ? IS_OTHER_CODE : GOES_ON;
}

// Floats that are equal have the same bits, but for zeros, and the same bits are equal, but for NaN.
static bool tests_success_on_floats(const Judge *judge, const Run *run, const IrValue *test) {
    if ((test->op != IR_FEQ && test->op != IR_FNE) || judge->leeway != LEEWAY_FORMS || !run->seen)
        return false;
    const Term *x = term_at(judge->path, test->operands[0]), *y = term_at(judge->path, test->operands[1]);
    return (x == run->seen && y == run->expected) || (y == run->seen && x == run->expected);
}

static bool leaves(const Judge *judge, const IrValue *value) { return ir_leaves(value, judge->code->last); }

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
            if (value->op == IR_LOOP)
                enter_loop(judge, run, value);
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
        run.facts = facts_from(judge->path, judge->code->first);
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
    const bool keeps_cell = run->ending == LEAVES && run->now == run->start;
    if (keeps_cell && op < ATOMIC_FADD &&
        is_known(&run->facts, binary_term(judge->terms, IR_EQ, judge->type, update, run->start), true))
        return true;
    if (keeps_cell && op == ATOMIC_FADD)
        return adds_nothing(judge->terms, &run->facts, run->start, term);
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
    // A guess of 0 at a cell of -0 would pass for a success every time.
    if (judge->code->compares_floats && judge->guesses_blindly)
        return false;
    if (op < ATOMIC_FADD ? judge->code->compares_floats : judge->leeway == LEEWAY_NONE)
        return false;
    // What another thread does after this one's write has not been followed.
    return !judge->goes_on_after_writing || (is_idempotent(op) && judge->leeway != LEEWAY_NONE);
}

static bool all_fit(const Judge *judge, IrAtomicOp op, const Term *term) {
    if (!term || term->cells || !is_wanted(judge, op))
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
        if (all_fit(judge, ops[i], model->now->cells ? rest : model->now))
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
        bool is_old = true, is_fixed = !first->values[i]->cells;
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

bool judge_retries(Path *path, Leeway leeway, Retries *retries) {
    Judge judge = {path, path->terms, leeway, retries, .type = retries->attempt->type};
    if (!list_accesses(&judge) || !follow_all(&judge) || !find_operation(&judge))
        return false;
    VECTOR_FOR_EACH (site, &retries->sites)
        if (!can_build_term(path->terms, retries->term, *site))
            return false;
    retries->exit = common_exit(&judge, 0);
    retries->exit = retries->exit ? retries->exit : common_exit(&judge, 1);
    return true;
}
