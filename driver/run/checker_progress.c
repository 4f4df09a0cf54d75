// Threads that cannot go on: deadlocks, and loops that cannot finish.
//
// A hash of the block's whole state, its memory and each thread's place and loop variables, is kept up to date. A block
// that keeps coming back to one state never leaves it. The state to watch for is chosen afresh at each power of two of
// iterations, as in Brent's method for finding cycles, so a loop that is merely long is never blamed.
#include "driver/run/checker_state.h"
#include "support/bits.h"

// Enough returns that every other thread has had its turn meanwhile, in any order.
enum { RETURNS = 40, FIRST_ANCHOR = 1024 };

static uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t hash = (a ^ a >> 31) * UINT64_C(0x9e3779b97f4a7c15) + b;
    hash = (hash ^ hash >> 29) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

void progress_note_write(Checker *checker, const uint8_t *address, uint32_t size, uint64_t old, uint64_t now) {
    for (uint32_t i = 0; i < size && old != now; i++, old >>= 8, now >>= 8)
        checker->state += ((now & 0xff) - (old & 0xff)) * mix((uintptr_t)address + i, 1);
}

static uint64_t loop_state(const Thread *thread, uint32_t depth) {
    return depth ? thread->loop_states.items[depth - 1] : 0;
}

void progress_note_place(Checker *checker, const Site *site, uint32_t index) {
    Thread *thread = &checker->threads[index];
    const uint64_t state = mix(loop_state(thread, site->loop_depth) + index, (uintptr_t)site);
    checker->state += state - thread->state;
    thread->state = state;
}

static bool waits_at_barrier(const Thread *thread) {
    return thread->waits_at && !ir_is_warp_operation(thread->waits_at->op);
}

static void note_waiting(Checker *checker, uint32_t thread) {
    report_note(checker->diagnostics, checker->threads[thread].waits_at->location, "%s waits here",
                describe_thread(checker, thread));
}

static void report_endless_loop(Checker *checker, const Site *site, uint32_t thread) {
    report_error(
        checker->diagnostics, site->location,
        "deadlock: %s spins in a loop that cannot finish, since no thread that can run changes what it waits for",
        describe_thread_and_block(checker, thread));
    const bool barriers_open = checker->threads[thread].epoch != checker->anchor.epoch;
    for (uint32_t other = 0; other < checker->thread_count && !barriers_open; other++)
        if (waits_at_barrier(&checker->threads[other])) {
            note_waiting(checker, other);
            return;
        }
}

bool progress_is_stuck(Checker *checker, const Site *site, uint32_t index, uint64_t carried) {
    Thread *thread = &checker->threads[index];
    thread->loop_states.count = site->loop_depth - 1;
    VECTOR_PUSH(checker->arena, &thread->loop_states, mix(loop_state(thread, site->loop_depth - 1), carried));
    progress_note_place(checker, site, index);

    Anchor *anchor = &checker->anchor;
    if (++checker->iterations >= FIRST_ANCHOR && is_power_of_two(checker->iterations))
        *anchor = (Anchor){.state = checker->state, .epoch = thread->epoch, .thread = index};
    if (anchor->thread != index || anchor->state != checker->state || ++anchor->returns < RETURNS)
        return false;
    report_endless_loop(checker, site, index);
    return true;
}

// A lane that the thread's warp operation names, and that waits for something else; or the thread itself.
static uint32_t missing_lane(const Checker *checker, uint32_t index) {
    const Thread *thread = &checker->threads[index];
    for (uint32_t lane = 0, first = index - index % WARP_SIZE; lane < WARP_SIZE; lane++) {
        const Thread *other = &checker->threads[first + lane];
        if (thread->mask >> lane & 1 && other->waits_at &&
            (other->waits_at->op != thread->waits_at->op || other->mask != thread->mask))
            return first + lane;
    }
    return index;
}

// A barrier that all threads have reached opens, so every deadlock has a thread at a warp operation.
bool report_deadlock(Checker *checker) {
    for (uint32_t index = 0; index < checker->thread_count; index++) {
        const Thread *thread = &checker->threads[index];
        if (!thread->waits_at || waits_at_barrier(thread) || missing_lane(checker, index) == index)
            continue;
        report_error(checker->diagnostics, thread->waits_at->location,
                     "deadlock: %s waits for the lanes of mask 0x%08x, and not all of them come",
                     describe_thread_and_block(checker, index), thread->mask);
        note_waiting(checker, missing_lane(checker, index));
        return true;
    }
    return false;
}
