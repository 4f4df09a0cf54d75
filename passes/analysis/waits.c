#include "passes/analysis/waits.h"

#include "passes/analysis/addresses.h"
#include "passes/analysis/liveness.h"
#include "passes/analysis/polls.h"
#include "passes/analysis/repeats.h"

typedef struct {
    uint32_t position;          // in a walk
    uint32_t phase;             // how many barriers of the kernel's outermost block come before it
    uint32_t wait;              // of a loop: one more than its place in the list
    IrValueList polls, watched; // of that wait
    bool is_poll;               // of any wait
    unsigned parts;
} Note;

static Note *note(Waits *waits, const IrValue *value) { return &SIDE(&waits->notes, Note, value); }

static void mark_part(Waits *waits, const IrValue *value, unsigned parts) {
    for (; value && !(note(waits, value)->parts & parts); value = ir_parent(value))
        note(waits, value)->parts |= parts;
}

static bool has_polls(const IrValue *loop) {
    IR_WALK (value, ir_block(loop, 0))
        if (sees_other_threads(value) || value->op == IR_FENCE)
            return true;
    return false;
}

// `atomicMax(p, 0)` is just another way to read.
static bool may_take_lock(const IrValue *poll) {
    const IrAtomicOp op = poll->access.atomic;
    return changes_memory(poll) && op != ATOMIC_MAX_S && op != ATOMIC_MAX_U && op != ATOMIC_MIN_S && op != ATOMIC_MIN_U;
}

static void add_wait(Waits *waits, Wait wait, const Polling *polling) {
    Origins *origins = &waits->origins;
    VECTOR_FOR_EACH (read, &polling->watched) {
        index_set_include(origins->arena, &wait.watched, *origins_of(origins, (*read)->operands[0]));
        VECTOR_PUSH(origins->arena, &note(waits, wait.loop)->watched, *read);
    }
    VECTOR_FOR_EACH (origin, &wait.watched)
        wait.is_global |= origins->list.items[*origin].space == SPACE_GLOBAL;
    VECTOR_FOR_EACH (poll, &polling->polls) {
        wait.is_lock |= may_take_lock(*poll) && (wait.is_sure || !may_be_update(*poll));
        note(waits, *poll)->is_poll = true;
        VECTOR_PUSH(origins->arena, &note(waits, wait.loop)->polls, *poll);
    }
    VECTOR_PUSH(origins->arena, &waits->list, wait);
    note(waits, wait.loop)->wait = waits->list.count;
}

static void study_loop(Waits *waits, Surroundings *surroundings, IrValue *loop) {
    bool holds_wait = false, holds_barrier = false;
    IR_WALK (value, ir_block(loop, 0)) {
        const uint32_t inner = value->op == IR_LOOP ? note(waits, value)->wait : 0;
        holds_wait |= inner && waits->list.items[inner - 1].is_sure;
        holds_barrier |= ir_is_barrier(value->op);
    }
    Arena *scratch = arena_create_child(waits->origins.arena);
    const Polling polling = find_polls(scratch, surroundings, loop, holds_wait);
    if (polling.polls.count) {
        Wait wait = {.loop = loop, .is_sure = polling.can_spin, .roams = polling.roams};
        wait.is_in_block = !holds_barrier || (wait.is_sure && may_repeat(scratch, loop, GIVEN_NO_BARRIER));
        add_wait(waits, wait, &polling);
    } else {
        VECTOR_FOR_EACH (read, &polling.watched)
            if ((*read)->op == IR_LOAD && reads_written_memory(surroundings, *read))
                VECTOR_PUSH(waits->origins.arena, &waits->steering, *read);
    }
    arena_destroy(scratch);
}

// In a chain of blocks, each waits for `done[blockIdx.x - 1]` and then sets `done[blockIdx.x]`, which is no signal to
// it.
static bool misses(const IrValue *write, const IrValueList *reads) {
    VECTOR_FOR_EACH (read, reads)
        if (!are_apart_in_block(*read, write))
            return false;
    return true;
}

// Whether a write looks like a signal, rather than like data that goes into a hash table.
static bool looks_deliberate(const IrValue *write) {
    if (write->op == IR_ATOMIC)
        return !is_step(write->access.atomic);
    const IrValue *previous = write->previous;
    while (previous && ir_op_has(previous->op, TRAIT_PURE))
        previous = previous->previous;
    return write->access.is_volatile || (previous && previous->op == IR_FENCE);
}

// Rounds are costly, so a loop that may be no wait needs more evidence.
static bool is_evidence(Waits *waits, const Wait *wait, const IrValue *write) {
    return wait->is_sure || (!note(waits, write)->is_poll && (!wait->roams || looks_deliberate(write)));
}

static void mark_parts(Waits *waits, const Wait *wait, const IrValueList *signals) {
    const IrValueList *polls = &note(waits, wait->loop)->polls;
    mark_part(waits, wait->loop, PART_WAIT);
    VECTOR_FOR_EACH (poll, polls)
        mark_part(waits, *poll, PART_POLL);
    VECTOR_FOR_EACH (signal, signals) {
        mark_part(waits, *signal, PART_SIGNAL);
        VECTOR_FOR_EACH (poll, polls)
            if (!note(waits, *signal)->is_poll && ((*signal)->op == IR_ATOMIC || has_same_address(*signal, *poll)))
                mark_part(waits, *signal, PART_RELEASE);
    }
}

static void find_signals(Waits *waits, const IrValueList *writes, Wait *wait) {
    const Note *own = note(waits, wait->loop);
    IrValueList signals = {0};
    bool has_evidence = false;
    VECTOR_FOR_EACH (write, writes) {
        if (note(waits, *write)->phase != own->phase || !may_share_memory(&waits->origins, *write, &wait->watched) ||
            misses(*write, &own->watched))
            continue;
        VECTOR_PUSH(waits->origins.arena, &signals, *write);
        has_evidence |= is_evidence(waits, wait, *write);
        if (ir_is_inside(*write, wait->loop))
            wait->holds_signal |= !note(waits, *write)->is_poll;
        else
            wait->is_signalled_later |= note(waits, *write)->position > own->position || ir_is_in_loop(wait->loop);
    }
    wait->is_in_block &= has_evidence;
    if (wait->is_in_block)
        mark_parts(waits, wait, &signals);
}

// Gives the loops that pass the test. The surroundings are complete only if there are any.
static IrValueList find_loops(Arena *arena, const IrFunction *kernel, bool (*test)(const IrValue *), Waits *waits,
                              Surroundings *surroundings) {
    *waits = (Waits){.notes = SIDE_TABLE(arena, Note)};
    *surroundings = (Surroundings){.origins = &waits->origins, .barriers = SIDE_TABLE(arena, uint32_t)};
    IrValueList loops = {0};
    uint32_t position = 0, phase = 0, barriers = 0;
    IR_WALK (value, &kernel->body) {
        barriers += ir_is_barrier(value->op);
        phase += ir_is_barrier(value->op) && !ir_parent(value);
        if (changes_memory(value))
            VECTOR_PUSH(arena, &surroundings->writes, value);
        else if (value->op == IR_LOOP && test(value))
            VECTOR_PUSH(arena, &loops, value);
        else
            continue;
        SIDE(&surroundings->barriers, uint32_t, value) = barriers;
        *note(waits, value) = (Note){.position = position++, .phase = phase};
    }
    if (loops.count) {
        waits->origins = find_origins(arena, kernel);
        surroundings->breaks = find_breaks(arena, kernel);
        surroundings->is_written = find_written_origins(&waits->origins);
    }
    return loops;
}

Waits find_waits(Arena *arena, const IrFunction *kernel) {
    Waits waits;
    Surroundings surroundings;
    const IrValueList loops = find_loops(arena, kernel, has_polls, &waits, &surroundings);
    for (uint32_t i = loops.count; i--;)
        study_loop(&waits, &surroundings, loops.items[i]);
    VECTOR_FOR_EACH (wait, &waits.list)
        find_signals(&waits, &surroundings.writes, wait);
    return waits;
}

// Whether threads that take turns on the CPU may let others run in it. A loop with a name only retries an update.
static bool gives_way(const IrValue *loop) {
    IR_WALK (value, ir_block(loop, 0))
        if (ir_is_warp_operation(value->op))
            return true;
    return !loop->name && has_polls(loop);
}

const IrValue *find_possible_wait(Arena *arena, const IrFunction *kernel) {
    Waits waits;
    Surroundings surroundings;
    const IrValueList loops = find_loops(arena, kernel, gives_way, &waits, &surroundings);
    VECTOR_FOR_EACH (loop, &loops) {
        Arena *scratch = arena_create_child(arena);
        const bool may_wait = may_need_other_threads(scratch, &surroundings, *loop);
        arena_destroy(scratch);
        if (may_wait)
            return *loop;
    }
    return NULL;
}

const Wait *wait_in_block(Waits *waits, const IrValue *instruction) {
    const uint32_t place = note(waits, instruction)->wait;
    return place && waits->list.items[place - 1].is_in_block ? &waits->list.items[place - 1] : NULL;
}

bool has_part(Waits *waits, const IrValue *instruction, unsigned parts) {
    return note(waits, instruction)->parts & parts;
}

IrValue *release_after(Waits *waits, const IrValue *instruction) {
    IrValue *later = instruction->next;
    while (later && !has_part(waits, later, PART_WAIT | PART_RELEASE))
        later = later->next;
    return later && !has_part(waits, later, PART_WAIT) ? later : NULL;
}

const IrValue *unlock_of(Waits *waits, const Wait *wait) {
    const bool leaves_with_lock = wait->is_in_block && wait->is_lock && !wait->holds_signal;
    const IrValue *release = leaves_with_lock ? release_after(waits, wait->loop) : NULL;
    VECTOR_FOR_EACH (poll, &note(waits, wait->loop)->polls)
        if (release && ir_is_access(release) && has_same_address(release, *poll))
            return release;
    return NULL;
}

const IrValueList *watched_reads(Waits *waits, const Wait *wait) { return &note(waits, wait->loop)->watched; }

const char *watched_name(const Waits *waits, const Wait *wait) {
    return origin_name(&waits->origins, VECTOR_LAST(&wait->watched));
}
