// Takes a look at the cell out of the way of the choice of forms, where it only saves an atomic that would change
// nothing. `restore_looks` puts one back afterwards.
//
//     if (x > load p) atomic max p, x            if (x > lowest) atomic max.looks_first p, x
//
// Each path is run twice: with the look giving any value, and with it giving one that every term beats. The two runs
// must do the same things and end in the same state, but for one atomic that leaves the value seen as it is. In
// order-free memory a cell only moves one way, so that atomic would leave any later value as it is too.
#include "passes/analysis/liveness.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/idioms/idioms.h"
#include "support/bits.h"

enum { MOST_ROUNDS = 4 };

// An instruction that does something, with the term of one of its operands; or a value with its term.
typedef struct {
    IrValue *value;
    const Term *term;
} Event;

typedef VECTOR(Event) EventList;

typedef struct {
    EventList events;
    const IrValue *stop; // NULL at a return
    EventList state;     // the values that are used later and that the run has decided
} Run;

typedef struct {
    IrValue *look;
    IrValueList atomics; // that it may save
    bool as_floats;      // those on integers count as the float atomics that they are halves of
    uint64_t blank;
    Habits habits;
    IrValueList saved;
} Look;

typedef struct {
    Idioms *idioms;
    Terms terms;
    Path path;
    SideTable last_uses;
    Look *look;
    uint32_t horizon; // up to this position the two runs may be expected to differ
} Finder;

static uint32_t last_use(Finder *finder, const IrValue *value) { return SIDE(&finder->last_uses, uint32_t, value); }

static bool is_needed(Finder *finder, const IrValue *user, uint32_t operand) {
    if (user->op == IR_BREAK)
        user = user->target->construct->results.items[operand];
    else if (user->op == IR_LOOP || user->op == IR_REPEAT)
        user = (user->op == IR_LOOP ? user : user->target)->construct->carried.items[operand];
    return is_live(&finder->terms, user);
}

static bool is_among(const IrValueList *list, const IrValue *value) {
    VECTOR_FOR_EACH (item, list)
        if (*item == value)
            return true;
    return false;
}

static bool is_reread(Finder *finder, const IrValue *value) {
    return only_reads(value) && is_same_cell(&finder->terms, value, finder->look->look);
}

static bool was_loaded(Finder *finder, const Run *run, IrValue *load) {
    Terms *terms = &finder->terms;
    const Term *term = term_of(terms, load);
    bool was = can_build_term(terms, term, load) || can_build_term(terms, term, finder->look->look);
    VECTOR_FOR_EACH (event, &run->events)
        was |= event->value->op == IR_LOAD && term_of(terms, event->value) == term &&
               event->term == term_of(terms, load->operands[0]);
    return was && term_at(&finder->path, load->operands[0]) == term_of(terms, load->operands[0]);
}

// A load counts unless it has been made before: the look may be all that keeps it within bounds.
static bool does_something(Finder *finder, const Run *run, IrValue *value) {
    if (is_reread(finder, value) || (is_steady_load(&finder->terms, value) && was_loaded(finder, run, value)))
        return false;
    return value->op == IR_LOAD || value->op == IR_LOOP || ir_has_effect(value);
}

enum { HOLDS_DEED = 1, HOLDS_ATOMIC = 2, HOLDS_BARRIER = 4 };

static unsigned contents_of(Finder *finder, const Run *run, IrValue *instruction) {
    unsigned contents = 0;
    for (IrValue *value = instruction; value != instruction->next; value = ir_walk_next(instruction->block, value)) {
        contents |= does_something(finder, run, value) ? HOLDS_DEED : 0;
        contents |= is_among(&finder->look->atomics, value) || value == finder->look->look ? HOLDS_ATOMIC : 0;
        contents |= ir_is_barrier(value->op) ? HOLDS_BARRIER : 0;
    }
    return contents;
}

static void add_event(Finder *finder, Run *run, IrValue *value) {
    VECTOR_PUSH(finder->terms.arena, &run->events, (Event){value, NULL});
    for (uint32_t i = 0; i < value->operand_count && !ir_is_construct(value); i++)
        VECTOR_PUSH(finder->terms.arena, &run->events, (Event){value, term_at(&finder->path, value->operands[i])});
}

// The instruction that comes after this one, or NULL if the run stops here.
static IrValue *step(Finder *finder, Run *run, IrValue *value) {
    Path *path = &finder->path;
    if (value->op == IR_REPEAT)
        return idiom_note(finder->idioms, value->target)->is_retry_loop ? advance(path, value) : NULL;
    if (value->op == IR_BREAK || ir_op_has(value->op, TRAIT_PURE))
        return advance(path, value);
    if (ir_op_has(value->op, TRAIT_ENDS_BLOCK))
        return NULL;
    const unsigned contents = contents_of(finder, run, value);
    const bool is_near = position_of(&finder->terms, value) <= finder->horizon;
    if (contents & HOLDS_BARRIER && (!is_near || !ir_is_construct(value) || value->op == IR_LOOP))
        return NULL;
    if (!ir_is_construct(value) || (contents <= HOLDS_DEED && is_unaffected(path, value))) {
        if (contents && !is_near)
            return NULL;
        if (contents)
            add_event(finder, run, value);
        return ir_is_construct(value) ? skip(path, value) : value->next;
    }
    const bool can_enter = value->op != IR_LOOP || idiom_note(finder->idioms, value)->is_retry_loop;
    return (is_near || !contents) && can_enter ? advance(path, value) : NULL;
}

static bool is_decided(Finder *finder, IrValue *value) {
    return term_at(&finder->path, value) != term_of(&finder->terms, value);
}

static bool follow(Finder *finder, Run *run, const Term *seen) {
    Path *path = &finder->path;
    IrValue *look = finder->look->look, *value = look;
    begin_run(path);
    for (uint32_t rounds = 0, known = 0; !is_spent(path) && rounds <= MOST_ROUNDS;) {
        for (; known < path->given.count && seen->cells; known++)
            if (position_of(&finder->terms, value) <= finder->horizon && is_decided(finder, path->given.items[known]))
                finder->horizon = (uint32_t)larger(finder->horizon, last_use(finder, path->given.items[known]));
        if (value == look)
            give_term(path, look, seen);
        IrValue *next = value == look ? look->next : step(finder, run, value);
        if (!next)
            break;
        rounds += value->op == IR_REPEAT;
        value = next;
    }
    const IrValue *loop = ir_innermost_loop(value);
    if (value->op == IR_RETURN || is_spent(path) || (loop && idiom_note(finder->idioms, loop)->is_retry_loop))
        return value->op == IR_RETURN;
    run->stop = value;
    VECTOR_FOR_EACH (given, &path->given)
        if (last_use(finder, *given) >= position_of(&finder->terms, value) && is_decided(finder, *given))
            VECTOR_PUSH(finder->terms.arena, &run->state, (Event){*given, term_at(path, *given)});
    return true;
}

static bool is_same_event(Event one, Event other) { return one.value == other.value && one.term == other.term; }

static bool includes(const EventList *whole, const EventList *part) {
    bool has_all = true;
    VECTOR_FOR_EACH (wanted, part) {
        bool has_it = false;
        VECTOR_FOR_EACH (event, whole)
            has_it |= is_same_event(*event, *wanted);
        has_all &= has_it;
    }
    return has_all;
}

static IrAtomicOp op_of(Finder *finder, const IrValue *atomic) {
    const IrAtomicOp float_op = idiom_note(finder->idioms, atomic)->float_op;
    return finder->look->as_floats && float_op ? float_op : atomic->access.atomic;
}

typedef enum { DONE_BY_BOTH, SAVED_BY_LOOK, LOST_WITHOUT_LOOK } Difference;

// Whether the source may do to a sample what the atomic does without the look, if it has the habits that this notes.
static bool sample_fits(Finder *finder, const Samples *samples, const IrValue *atomic, Difference difference) {
    const IrAtomicOp op = samples->op, own_op = atomic->access.atomic;
    const unsigned habits = USUAL_HABITS ^ idiom_note(finder->idioms, atomic)->quirks;
    const unsigned habit = is_float_extreme(op) ? habit_at(samples) : 0;
    const uint64_t cell = samples->cell_bits;
    uint64_t real =
        habit && op == own_op ? (habits & habit ? samples->term_bits : cell) : sample_update(samples, own_op);
    real = difference == SAVED_BY_LOOK ? cell : real;
    if (is_float_extreme(op) && are_both_nan(samples))
        return true;
    if (difference == LOST_WITHOUT_LOOK || (op != own_op && is_dropped_zero(atomic, samples->term_bits)))
        return real == cell;
    if (!habit)
        return real == sample_update(samples, op);
    if (habits & habit)
        *(real == cell ? &finder->look->habits.denied : &finder->look->habits.shown) |= habit;
    return habits & habit || real == cell;
}

// `events` are those of an atomic: itself, its address and its term.
static bool atomic_fits(Finder *finder, const Event *events, const Term *seen, Difference difference) {
    const IrValue *atomic = events->value;
    const IrAtomicOp op = op_of(finder, atomic);
    if (events[1].term != term_of(&finder->terms, atomic->operands[0]) || events[2].term->cells)
        return false;
    const Facts facts = facts_from(&finder->path, finder->look->look);
    if (op == ATOMIC_FADD)
        return difference == DONE_BY_BOTH || adds_nothing(&finder->terms, &facts, seen, events[2].term);
    for (Samples samples = samples_of(&facts, op, seen, events[2].term); next_sample(&samples);)
        if (!sample_fits(finder, &samples, atomic, difference))
            return false;
    if (difference == SAVED_BY_LOOK && !is_among(&finder->look->saved, atomic))
        VECTOR_PUSH(finder->terms.arena, &finder->look->saved, events->value);
    return true;
}

static bool runs_agree(Finder *finder, const Run *real, const Run *blind, const Term *seen) {
    enum { EVENTS_OF_ATOMIC = 3 };
    if (real->stop != blind->stop || !includes(&real->state, &blind->state) || !includes(&blind->state, &real->state))
        return false;
    const bool saves = blind->events.count > real->events.count;
    const EventList *more = saves ? &blind->events : &real->events, *fewer = saves ? &real->events : &blind->events;
    uint32_t matched = 0;
    for (uint32_t i = 0; i < more->count; i++) {
        const Event *event = &more->items[i];
        const bool is_shared = matched < fewer->count && is_same_event(*event, fewer->items[matched]);
        const bool is_atomic = !event->term && is_among(&finder->look->atomics, event->value);
        const Difference difference = is_shared ? DONE_BY_BOTH : saves ? SAVED_BY_LOOK : LOST_WITHOUT_LOOK;
        if (is_atomic ? !atomic_fits(finder, event, seen, difference) : !is_shared)
            return false;
        matched += is_shared;
        i += is_shared ? 0 : EVENTS_OF_ATOMIC - 1;
    }
    return matched == fewer->count;
}

static bool can_do_without(Finder *finder, Look *look, bool as_floats, uint64_t blank) {
    *look = (Look){look->look, look->atomics, as_floats, .blank = blank};
    const Term *seen = cell_term(&finder->terms, look->look->type, 0);
    first_path(&finder->path);
    do {
        Run real = {0}, blind = {0};
        finder->horizon = position_of(&finder->terms, VECTOR_LAST(&look->atomics));
        if (!follow(finder, &real, seen) || !follow(finder, &blind, constant_term(&finder->terms, seen->type, blank)) ||
            !runs_agree(finder, &real, &blind, seen))
            return false;
    } while (next_path(&finder->path));
    return !is_spent(&finder->path) && !(look->habits.shown & look->habits.denied) &&
           (!look->habits.denied || finder->idioms->leeway == LEEWAY_FORMS);
}

static bool judge(Finder *finder, Look *look) {
    const IrValue *atomic = look->atomics.items[0];
    IrBuilder b = ir_builder_before(finder->idioms->pass->kernel, look->look);
    finder->look = look;
    if (ir_is_float(atomic->type) && finder->idioms->leeway == LEEWAY_NONE)
        return false;
    if (can_do_without(finder, look, false, neutral_bits(&b, atomic)->bits))
        return true;
    look->as_floats = true;
    const IrAtomicOp op = op_of(finder, atomic);
    const FloatFormat format = float_format(float_type_like(atomic->type));
    return is_float_extreme(op) &&
           can_do_without(finder, look, true, format.infinity | (op == ATOMIC_FMAX ? format.sign : 0));
}

// The atomics that follow a look at their cell, up to the next look that comes after one. `accesses` starts after it.
static void list_atomics(Finder *finder, Look *look, IrValue *const *accesses, uint32_t count) {
    for (uint32_t i = 0; i < count && !(look->atomics.count && only_reads(accesses[i])); i++)
        if (may_be_saved(accesses[i]) && is_same_cell(&finder->terms, accesses[i], look->look) &&
            !result_is_used(&finder->terms.regions, accesses[i]))
            VECTOR_PUSH(finder->terms.arena, &look->atomics, accesses[i]);
}

// Whether it may be one of the loads of a vector, which some targets keep together.
static bool has_hinted_neighbour(const IrValue *load) {
    const IrValue *before = load->previous, *after = load->next;
    while (before && before->op == IR_OFFSET)
        before = before->previous;
    while (after->op == IR_OFFSET)
        after = after->next;
    return load->access.hint &&
           ((before && before->op == IR_LOAD && before->access.hint) || (after->op == IR_LOAD && after->access.hint));
}

static void remove_look(Idioms *idioms, const Look *look) {
    IrValue *read = look->look;
    VECTOR_FOR_EACH (atomic, &look->atomics) {
        IdiomNote *note = idiom_note(idioms, *atomic);
        note->quirks = ((USUAL_HABITS ^ note->quirks) & ~look->habits.denied) ^ USUAL_HABITS;
        note->is_seen_as_float |= look->as_floats && note->float_op;
        add_bet(idioms, read, *atomic);
    }
    VECTOR_FOR_EACH (atomic, &look->saved)
        (*atomic)->access.looks_first = true;
    if (look->saved.count)
        add_finding(idioms, read->location, "this look at the cell only saves an atomic that would change nothing");
    IrBuilder b = ir_builder_before(idioms->pass->kernel, read);
    ir_replace(read, ir_constant(&b, read->type, look->blank));
}

typedef VECTOR(Look) LookList;

static void find_looks(Finder *finder, const IrValueList *accesses, LookList *looks) {
    bool has_update = false;
    for (uint32_t i = accesses->count; i--;) {
        Look look = {.look = accesses->items[i]};
        has_update |= look.look->op == IR_ATOMIC && !only_reads(look.look);
        if (!has_update || !only_reads(look.look) || idiom_note(finder->idioms, look.look)->is_refused ||
            has_hinted_neighbour(look.look))
            continue;
        // A first guess that is no longer needed is still there if it is volatile or an atomic. A float add of zero is
        // an add like any other.
        if (!result_is_used(&finder->terms.regions, look.look)) {
            if (look.look->op == IR_LOAD || look.look->access.atomic != ATOMIC_FADD)
                VECTOR_PUSH(finder->terms.arena, looks, look);
            continue;
        }
        list_atomics(finder, &look, accesses->items + i + 1, accesses->count - i - 1);
        if (look.atomics.count && judge(finder, &look))
            VECTOR_PUSH(finder->terms.arena, looks, look);
    }
}

bool remove_looks(Idioms *idioms) {
    const Pass *pass = idioms->pass;
    Arena *arena = pass->scratch;
    Finder finder = {.idioms = idioms, .terms = find_terms(pass), .last_uses = SIDE_TABLE(arena, uint32_t)};
    finder.path = create_path(&finder.terms);
    if (idioms->leeway == LEEWAY_FORMS)
        find_halves(idioms, &finder.terms);
    Table by_address = {.arena = arena};
    VECTOR(IrValueList *) cells = {0};
    IR_WALK (value, &pass->kernel->body) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (is_needed(&finder, value, i))
                SIDE(&finder.last_uses, uint32_t, value->operands[i]) = position_of(&finder.terms, value);
        if (!ir_is_access(value))
            continue;
        const Term *address = term_of(&finder.terms, value->operands[0]);
        if (!table_find_pointer(&by_address, address)) {
            VECTOR_PUSH(arena, &cells, ARENA_NEW(arena, IrValueList));
            table_set_pointer(&by_address, address, VECTOR_LAST(&cells));
        }
        IrValueList *accesses = table_find_pointer(&by_address, address);
        VECTOR_PUSH(arena, accesses, value);
    }
    LookList looks = {0};
    VECTOR_FOR_EACH (accesses, &cells)
        find_looks(&finder, *accesses, &looks);
    VECTOR_FOR_EACH (look, &looks)
        remove_look(idioms, look);
    return looks.count;
}

// A plain load may come from a cache near the thread, which is what makes a look cheap when all threads want one cell.
// In a shader it might be torn, or be taken for a race.
IrValue *build_look(const Pass *pass, IrBuilder *b, const IrValue *atomic) {
    if (!target_can(pass->target, CAN_POINT))
        return build_peek(b, cell_type(atomic), atomic->operands[0]);
    return ir_load(b, cell_type(atomic), atomic->operands[0]);
}

bool restore_looks(Pass *pass) {
    if (!is_repeatable(pass->options->atomics))
        return false;
    SideTable uses = count_uses(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        if (!ir_is_access(value))
            continue;
        const bool looks = value->op == IR_ATOMIC && value->access.looks_first && !SIDE(&uses, uint32_t, value);
        value->access.family = value->access.looks_first = false;
        if (!looks)
            continue;
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *seen = build_look(pass, &b, value);
        IrValue *branch = ir_begin_if(&b, ir_binary(&b, IR_NE, build_update(&b, value, seen), seen));
        ir_remove(value);
        ir_insert(b.block, NULL, value);
        b = ir_builder_at_end(pass->kernel, b.block);
        ir_end(&b, branch);
        changed = true;
    }
    return changed;
}
