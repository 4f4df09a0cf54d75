#include "passes/analysis/polls.h"

#include "passes/analysis/addresses.h"
#include "passes/analysis/fold.h"
#include "passes/analysis/repeats.h"

typedef struct {
    bool decides;    // whether the loop ends
    uint32_t search; // the last that came by
    uint32_t choice; // of a construct or a select's condition: one more than the way that is being tried, or 0
} Note;

typedef struct {
    Arena *arena;
    Surroundings *around;
    const IrValue *loop;
    SideTable notes;
    uint32_t search, budget;
    IrValueList stores;
    IrValueList reads, carried; // that decide whether the loop ends; its inner loops' carried values too
    bool orders_memory;
} Finder;

static Note *note(Finder *finder, const IrValue *value) { return &SIDE(&finder->notes, Note, value); }

static const IrValueList *breaks_of(Finder *finder, const IrValue *construct) {
    return &SIDE(&finder->around->breaks, IrValueList, construct);
}

static IrValue *first_value(const IrValue *carried) { return carried->merge.owner->operands[carried->merge.index]; }

static IrValue *next_value(const IrValue *carried) {
    const IrValue *repeat = ir_block(carried->merge.owner, 0)->last;
    return repeat->op == IR_REPEAT ? repeat->operands[carried->merge.index] : first_value(carried);
}

bool sees_other_threads(const IrValue *value) {
    return (value->op == IR_ATOMIC || (value->op == IR_LOAD && value->access.is_volatile)) &&
           !value->access.is_explained;
}

bool is_step(IrAtomicOp op) {
    return op == ATOMIC_ADD || op == ATOMIC_SUB || op == ATOMIC_XOR || op == ATOMIC_INCREMENT ||
           op == ATOMIC_DECREMENT || op == ATOMIC_FADD;
}

bool changes_memory(const IrValue *value) {
    if (value->op != IR_ATOMIC)
        return value->op == IR_STORE;
    const IrAtomicOp op = value->access.atomic;
    if (op == ATOMIC_CAS)
        return value->operands[1] != value->operands[2];
    uint64_t term;
    const bool zero_is_neutral = op == ATOMIC_OR || (is_step(op) && op != ATOMIC_INCREMENT && op != ATOMIC_DECREMENT);
    return !zero_is_neutral || !constant_value(value->operands[1], &term) || term;
}

bool may_share_memory(Origins *origins, const IrValue *access, const OriginSet *set) {
    VECTOR_FOR_EACH (own, origins_of(origins, access->operands[0]))
        VECTOR_FOR_EACH (other, set)
            if (*own == *other && *own != ORIGIN_NULL)
                return true;
    return false;
}

// Whether `source` flows into a value within the loop; or if that is NULL, whether a read that sees other threads does.
// A comparison stops the flow: what it gives only chooses.
static bool flows_from(Finder *finder, const IrValue *value, const IrValue *source) {
    if (!ir_is_inside(value, finder->loop) || value->type == IR_BOOL || note(finder, value)->search == finder->search)
        return false;
    note(finder, value)->search = finder->search;
    bool found = source ? value == source : sees_other_threads(value);
    if (value->op == IR_CARRIED)
        return found || flows_from(finder, next_value(value), source) || flows_from(finder, first_value(value), source);
    if (value->op == IR_RESULT)
        VECTOR_FOR_EACH (jump, breaks_of(finder, value->merge.owner))
            found = found || flows_from(finder, (*jump)->operands[value->merge.index], source);
    for (uint32_t i = 0; i < value->operand_count; i++)
        found = found || flows_from(finder, value->operands[i], source);
    return found;
}

static bool comes_from(Finder *finder, const IrValue *value, const IrValue *source) {
    finder->search++;
    return flows_from(finder, value, source);
}

static bool comes_from_other_threads(Finder *finder, const IrValue *value) { return comes_from(finder, value, NULL); }

static void add_decider(Finder *finder, IrValue *value);

static void add_deciders_around(Finder *finder, const IrValue *instruction, const IrValue *limit) {
    for (IrValue *around = ir_parent(instruction); around != limit; around = ir_parent(around))
        add_decider(finder, around);
}

// What a poll has read may reach the test through an array.
static void add_read(Finder *finder, IrValue *read) {
    Origins *origins = finder->around->origins;
    VECTOR_PUSH(finder->arena, &finder->reads, read);
    VECTOR_FOR_EACH (store, &finder->stores)
        if (!sees_other_threads(read) && may_share_memory(origins, *store, origins_of(origins, read->operands[0]))) {
            add_decider(finder, (*store)->operands[1]);
            add_deciders_around(finder, *store, finder->loop);
        }
}

// For a construct, it is the way that it ends which counts. The addresses of reads are left for later.
static void add_decider(Finder *finder, IrValue *value) {
    if (!ir_is_inside(value, finder->loop) || note(finder, value)->decides)
        return;
    note(finder, value)->decides = true;
    if (ir_is_access(value)) {
        add_read(finder, value);
    } else if (ir_is_construct(value)) {
        if (value->op == IR_IF)
            add_decider(finder, value->operands[0]);
        VECTOR_FOR_EACH (jump, breaks_of(finder, value))
            add_deciders_around(finder, *jump, value);
    } else if (value->op == IR_RESULT) {
        add_decider(finder, value->merge.owner);
        VECTOR_FOR_EACH (jump, breaks_of(finder, value->merge.owner))
            add_decider(finder, (*jump)->operands[value->merge.index]);
    } else if (value->op == IR_CARRIED) {
        VECTOR_PUSH(finder->arena, &finder->carried, value);
        add_decider(finder, first_value(value));
        add_decider(finder, next_value(value));
    } else {
        for (uint32_t i = 0; i < value->operand_count; i++)
            add_decider(finder, value->operands[i]);
    }
}

static void add_deciders_of_exits(Finder *finder) {
    const IrBlock *body = ir_block(finder->loop, 0);
    IR_WALK (value, body) {
        finder->orders_memory |= value->op == IR_FENCE;
        if (value->op == IR_STORE)
            VECTOR_PUSH(finder->arena, &finder->stores, value);
    }
    IR_WALK (value, body)
        if (ir_leaves(value, finder->loop))
            add_deciders_around(finder, value, finder->loop);
}

// Whether a carried value that gets `next` may soon stop changing, as `i += is_ready` and `min(2 * pause, 256)` do.
static bool may_settle(Finder *finder, const IrValue *next, const IrValue *carried) {
    if (next == carried || next->op == IR_MIN_S || next->op == IR_MIN_U || next->op == IR_MAX_S || next->op == IR_MAX_U)
        return true;
    if ((next->op == IR_ADD || next->op == IR_SUB) && (next->operands[0] == carried || next->operands[1] == carried)) {
        const IrValue *step = next->operands[next->operands[0] == carried];
        if (step->op == IR_SELECT || step->op == IR_RESULT ||
            (step->op == IR_ZERO_EXTEND && step->operands[0]->type == IR_BOOL))
            return ir_is_inside(step, finder->loop);
    }
    return !comes_from(finder, next, carried) || comes_from_other_threads(finder, next);
}

static bool all_rest_from(Finder *finder, uint32_t index);
static bool rests(Finder *finder, uint32_t index, const IrValue *next);

// Tries one way through a branch, unless another carried value has needed a different one.
static bool rests_by(Finder *finder, uint32_t index, const IrValue *branch, uint32_t way, const IrValue *next) {
    const uint32_t before = note(finder, branch)->choice;
    if (before && before != way + 1)
        return false;
    note(finder, branch)->choice = way + 1;
    const bool found = rests(finder, index, next);
    note(finder, branch)->choice = before;
    return found;
}

// Whether the carried value at `index` may rest if it gets `next`, and those after it too. Past the budget, they may.
static bool rests(Finder *finder, uint32_t index, const IrValue *next) {
    if (!finder->budget)
        return true;
    finder->budget--;
    const bool is_inside = ir_is_inside(next, finder->loop);
    if (is_inside && next->op == IR_SELECT)
        return rests_by(finder, index, next->operands[0], 0, next->operands[1]) ||
               rests_by(finder, index, next->operands[0], 1, next->operands[2]);
    if (is_inside && next->op == IR_CARRIED && next->merge.owner != finder->loop)
        return rests(finder, index, first_value(next));
    if (!is_inside || next->op != IR_RESULT)
        return may_settle(finder, next, finder->carried.items[index]) && all_rest_from(finder, index + 1);
    const IrValueList *breaks = breaks_of(finder, next->merge.owner);
    for (uint32_t i = 0; i < breaks->count; i++)
        if (rests_by(finder, index, next->merge.owner, i, breaks->items[i]->operands[next->merge.index]))
            return true;
    return false;
}

static bool all_rest_from(Finder *finder, uint32_t index) {
    while (index < finder->carried.count && finder->carried.items[index]->merge.owner != finder->loop)
        index++;
    return index == finder->carried.count || rests(finder, index, next_value(finder->carried.items[index]));
}

// Whether some way through the body leaves all the deciding carried values as they were.
static bool may_rest(Finder *finder) {
    finder->budget = 512;
    return all_rest_from(finder, 0);
}

bool reads_written_memory(Surroundings *surroundings, const IrValue *read) {
    Origins *origins = surroundings->origins;
    VECTOR_FOR_EACH (origin, origins_of(origins, read->operands[0]))
        if (surroundings->is_written[*origin] && origins->list.items[*origin].space != SPACE_LOCAL)
            return true;
    return false;
}

static bool may_see_change(Finder *finder, const IrValue *read) {
    if (read->op == IR_ATOMIC || read->access.is_volatile || !finder->orders_memory)
        return sees_other_threads(read);
    return reads_written_memory(finder->around, read);
}

// A loop that takes numbers from a counter gets on by itself, unless something puts the counter back, as in a
// semaphore.
static bool is_undone(const Finder *finder, const IrValue *step) {
    Origins *origins = finder->around->origins;
    SideTable *barriers = &finder->around->barriers;
    VECTOR_FOR_EACH (item, &finder->around->writes) {
        const IrValue *write = *item;
        const bool is_alike = write->op == IR_ATOMIC && write->access.atomic == step->access.atomic &&
                              write->operands[1] == step->operands[1];
        const bool is_start = write->op == IR_STORE && SIDE(barriers, uint32_t, write) < SIDE(barriers, uint32_t, step);
        const bool may_post = write->op == IR_ATOMIC && !are_apart_in_block(step, write) &&
                              may_share_memory(origins, write, origins_of(origins, step->operands[0]));
        if (!is_alike && !is_start && (may_post || has_same_address(write, step)))
            return true;
    }
    return false;
}

static bool may_be_poll(Finder *finder, const IrValue *read) {
    if (read->op != IR_ATOMIC || !changes_memory(read))
        return true;
    if (read->access.atomic == ATOMIC_EXCHANGE)
        return !comes_from_other_threads(finder, read->operands[1]);
    return !is_step(read->access.atomic) || is_undone(finder, read);
}

typedef enum { STAYS, ROAMS, FOLLOWS_LINKS } Motion;

// What a read's address does from one round to the next.
static Motion motion_of(Finder *finder, const IrValue *read) {
    Motion motion = STAYS;
    VECTOR_FOR_EACH (carried, &finder->carried) {
        if (!comes_from(finder, read->operands[0], *carried))
            continue;
        if (comes_from_other_threads(finder, next_value(*carried)))
            return FOLLOWS_LINKS;
        motion = (*carried)->merge.owner == finder->loop ? ROAMS : motion;
    }
    return motion;
}

// Gives whether the loop counts: in every round, some carried value that decides its end changes.
static bool find_deciding_reads(Finder *finder) {
    add_deciders_of_exits(finder);
    const bool counts = !may_rest(finder);
    for (uint32_t i = 0; i < finder->reads.count; i++)
        add_decider(finder, finder->reads.items[i]->operands[0]);
    return counts;
}

// As `atomicAdd(next, 1)` does. A term that depends on the thread may be 0 in one that only watches the others.
static bool takes_numbers(const Finder *finder, const IrValue *read) {
    if (read->op != IR_ATOMIC || !is_step(read->access.atomic) || !changes_memory(read))
        return false;
    const IrValue *term = read->operands[1];
    const bool is_thread_index = term->op == IR_BUILTIN && term->builtin.which == BUILTIN_THREAD_INDEX;
    return (term->known.ones || (ir_is_leaf(term) && !is_thread_index)) && !is_undone(finder, read);
}

bool may_need_other_threads(Arena *arena, Surroundings *surroundings, const IrValue *loop) {
    Finder finder = {arena, surroundings, loop, SIDE_TABLE(arena, Note), .orders_memory = true};
    const bool counts = find_deciding_reads(&finder);
    VECTOR_FOR_EACH (read, &finder.reads) {
        const bool only_watches = sees_other_threads(*read) && !changes_memory(*read);
        if (reads_written_memory(surroundings, *read) && (only_watches || !counts) && !takes_numbers(&finder, *read))
            return may_repeat(arena, loop, GIVEN_UPDATES_SUCCEED) && may_repeat(arena, loop, GIVEN_NO_BARRIER);
    }
    return false;
}

Polling find_polls(Arena *arena, Surroundings *surroundings, const IrValue *loop, bool holds_wait) {
    Finder finder = {arena, surroundings, loop, SIDE_TABLE(arena, Note), .orders_memory = holds_wait};
    const bool counts = find_deciding_reads(&finder);
    Polling polling = {0};
    VECTOR_FOR_EACH (read, &finder.reads) {
        if (!may_see_change(&finder, *read))
            continue;
        VECTOR_PUSH(arena, &polling.watched, *read);
        const Motion motion = motion_of(&finder, *read);
        if (motion == FOLLOWS_LINKS || (motion == ROAMS && counts) || !may_be_poll(&finder, *read))
            continue;
        polling.roams |= motion == ROAMS;
        VECTOR_PUSH(arena, &polling.polls, *read);
    }
    if (!polling.polls.count || !may_repeat(arena, loop, GIVEN_UPDATES_SUCCEED))
        return (Polling){.watched = polling.watched};
    polling.can_spin = may_rest(&finder) && may_repeat(arena, loop, GIVEN_NO_UPDATE);
    return polling;
}
