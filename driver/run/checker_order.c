// Which accesses of a block come before which, whatever the order in which its threads happen to run.
//
// Barriers cut the run into epochs. Within one, vector clocks follow the order that warp operations, locks and flags
// give. Clocks only ever advance, so that nothing has to be cleared between epochs or blocks.
#include "driver/run/checker_state.h"
#include "support/bits.h"

static void catch_up(Clock *clock, const Clock *other, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        clock->times[i] = larger(clock->times[i], other->times[i]);
}

// What the thread does from now on is not yet known to any other.
static void tick(Checker *checker, uint32_t thread) { checker->threads[thread].clock->times[thread]++; }

void order_start_thread(Checker *checker, uint32_t index) {
    Thread *thread = &checker->threads[index];
    if (!thread->clock)
        thread->clock = ARENA_NEW(checker->arena, Clock);
    thread->epoch = checker->first_epoch;
    tick(checker, index);
}

Access order_now(const Checker *checker, const Site *site, uint32_t thread) {
    return (Access){site, checker->threads[thread].epoch, checker->threads[thread].clock->times[thread], thread};
}

bool order_precedes(const Checker *checker, const Access *earlier, uint32_t index) {
    const Thread *thread = &checker->threads[index];
    return earlier->epoch < thread->epoch || earlier->time <= thread->clock->times[earlier->thread];
}

static bool waits_with(const Thread *thread, uint32_t mask, uint32_t lane) {
    return mask >> lane % WARP_SIZE & 1 && thread->waits_at && ir_is_warp_operation(thread->waits_at->op);
}

// The first lane to wake does this for all, since it may be at its next operation before the others have run.
static void join_warp(Checker *checker, uint32_t index) {
    Thread *threads = checker->threads;
    const uint32_t mask = threads[index].mask, first = index - index % WARP_SIZE, end = first + WARP_SIZE;
    const uint32_t low = checker->has_signals ? 0 : first, high = checker->has_signals ? checker->thread_count : end;
    for (uint32_t lane = first; lane < end; lane++)
        if (waits_with(&threads[lane], mask, lane))
            catch_up(threads[index].clock, threads[lane].clock, low, high);
    for (uint32_t lane = first; lane < end; lane++)
        if (lane != index && waits_with(&threads[lane], mask, lane)) {
            catch_up(threads[lane].clock, threads[index].clock, low, high);
            tick(checker, lane);
            threads[lane].waits_at = NULL;
        }
    tick(checker, index);
}

void order_wake(Checker *checker, const Site *site, uint32_t index) {
    Thread *thread = &checker->threads[index];
    if (!ir_is_warp_operation(site->op))
        checker->last_epoch = larger(checker->last_epoch, ++thread->epoch);
    else if (thread->waits_at && checker->has_shared_memory)
        join_warp(checker, index);
    thread->waits_at = NULL;
}

// Beyond this many addresses in a block, the rest share one clock. That may hide a race, and invents none.
enum { SIGNAL_LIMIT = 4096 };

static const void *signal_key(const Checker *checker, const uint8_t *address) {
    return checker->signals.count < SIGNAL_LIMIT || table_find_pointer(&checker->signals, address) ? address : NULL;
}

void order_release(Checker *checker, uint32_t thread, const uint8_t *address) {
    if (!checker->has_shared_memory)
        return;
    const void *key = signal_key(checker, address);
    Clock *signal = table_find_pointer(&checker->signals, key);
    if (!signal) {
        signal = ARENA_NEW(checker->block_arena, Clock);
        table_set_pointer(&checker->signals, key, signal);
    }
    checker->has_signals = true;
    catch_up(signal, checker->threads[thread].clock, 0, checker->thread_count);
    tick(checker, thread);
}

void order_acquire(Checker *checker, uint32_t thread, const uint8_t *address) {
    const Clock *signal = table_find_pointer(&checker->signals, signal_key(checker, address));
    if (signal)
        catch_up(checker->threads[thread].clock, signal, 0, checker->thread_count);
}
