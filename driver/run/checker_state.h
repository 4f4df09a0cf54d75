// What the parts of the checker share: checker.c takes the events and checks bounds, checker_order.c knows which
// accesses are ordered, checker_races.c watches shared memory, and checker_progress.c finds threads that cannot go on.
#ifndef KC_DRIVER_RUN_CHECKER_STATE_H
#define KC_DRIVER_RUN_CHECKER_STATE_H

#include "driver/run/checker.h"
#include "ir/target.h"

// An access, and when it was made: between which barriers, and at what time of its thread's own clock.
typedef struct {
    const Site *site; // NULL for none
    uint64_t epoch, time;
    uint32_t thread;
} Access;

// What has happened to a byte of shared memory.
typedef struct {
    Access write, racy_write, reads[2];
} History;

typedef struct {
    const Site *site;
    uint64_t bytes;
    History *histories; // for shared memory
} Region;

typedef struct {
    uint64_t start, bytes;
} Span;

// For each thread of the block, the last time of its clock that is known to have passed.
typedef struct {
    uint64_t times[MAX_BLOCK_THREADS];
} Clock;

typedef struct {
    VECTOR(const uint8_t *) starts; // of each region, which differ between threads for local memory
    uint64_t epoch;
    Clock *clock;
    const Site *waits_at; // or NULL
    uint32_t mask;
    VECTOR(uint64_t) loop_states; // a hash for each loop that it is in
    uint64_t state;
} Thread;

typedef struct {
    Access access;
    const Region *region;
    uint64_t offset;
} UnsetRead;

// A state of the block that may come round again.
typedef struct {
    uint64_t state, epoch;
    uint32_t thread, returns;
} Anchor;

typedef struct {
    Observer observer; // first, so that a report finds the rest
    Arena *arena;
    Diagnostics *diagnostics;
    bool halted;
    Table reported; // the sites that have had their error

    VECTOR(Region) regions;
    VECTOR(Span) other_buffers;
    Thread threads[MAX_BLOCK_THREADS];
    uint32_t block[3], width, height;
    uint64_t started[MAX_BLOCK_THREADS]; // the number of the block that each thread last started in
    uint64_t block_number;
    uint32_t thread_count; // so far

    bool has_shared_memory;
    bool has_signals; // threads have ordered themselves through memory, so clocks have times of other warps
    uint64_t first_epoch, last_epoch;
    Table signals; // a Clock for each address that a thread has released
    Arena *block_arena;
    VECTOR(UnsetRead) unset_reads;

    uint64_t state, iterations; // a hash of memory and of all threads, and the block's count of iterations
    Anchor anchor;
} Checker;

// checker.c

// Such as "thread (1,0,0)" and "thread (1,0,0) of block (2,0,0)".
const char *describe_thread(const Checker *checker, uint32_t thread);
const char *describe_thread_and_block(const Checker *checker, uint32_t thread);
const char *describe_access(const Site *site); // "read", "write" or "atomic"
const char *region_name(const Region *region);

// Whether no error has been reported at this site before. Now one has.
bool is_first_fault(Checker *checker, const Site *site);

// checker_order.c

void order_start_thread(Checker *checker, uint32_t index);
Access order_now(const Checker *checker, const Site *site, uint32_t thread);
bool order_precedes(const Checker *checker, const Access *earlier, uint32_t index);
void order_wake(Checker *checker, const Site *site, uint32_t index);
void order_release(Checker *checker, uint32_t thread, const uint8_t *address);
void order_acquire(Checker *checker, uint32_t thread, const uint8_t *address);

// checker_races.c

// `changes` is false for a store of the bits that are there already.
void check_shared_access(Checker *checker, const Access *access, const Region *region, uint64_t offset, bool changes);
void report_unset_reads(Checker *checker);

// checker_progress.c

void progress_note_write(Checker *checker, const uint8_t *address, uint32_t size, uint64_t old, uint64_t now);
void progress_note_place(Checker *checker, const Site *site, uint32_t index);
bool progress_is_stuck(Checker *checker, const Site *site, uint32_t index, uint64_t carried);
bool report_deadlock(Checker *checker); // false if there is none

#endif
