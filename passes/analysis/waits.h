// Finds the loops in which a thread may wait for another, and the writes that may end those waits.
//
//     while (atomicCAS(lock, 0, 1) != 0) {}       a wait; the CAS is its poll (see polls.h)
//     ...
//     atomicExch(lock, 0);                        a signal, and a release
//
// A signal is any write to the variable or buffer that a wait watches. A release is one that plainly is no other data
// there: an atomic, or a store to the address of a poll.
#ifndef KC_PASSES_ANALYSIS_WAITS_H
#define KC_PASSES_ANALYSIS_WAITS_H

#include "passes/analysis/origins.h"

typedef struct {
    IrValue *loop;
    OriginSet watched;

    // What kind of wait it is.
    bool is_sure;   // it can go round with nothing changing; else it may be a search, or have a time limit
    bool is_lock;   // a poll also writes, to take something
    bool is_global; // it watches global memory, so it may be waiting for another block
    bool roams;     // a poll's address may change from round to round

    // Where its signals are.
    bool is_in_block;        // a thread of its own block may signal, and no barrier in the loop lets that thread run
    bool holds_signal;       // in the loop itself, apart from its polls
    bool is_signalled_later; // by code that follows it, or that a loop around it comes back to
} Wait;

typedef struct {
    Origins origins;
    VECTOR(Wait) list;    // last loop first
    IrValueList steering; // loads that may see another thread's write, and decide the end of a loop that seems no wait
    SideTable notes;
} Waits;

Waits find_waits(Arena *arena, const IrFunction *kernel);

// find_waits leaves out loops that are seldom waits, such as `while (!flag) __syncwarp()`. This gives the first loop
// that could be one all the same, or NULL.
const IrValue *find_possible_wait(Arena *arena, const IrFunction *kernel);

// The wait that an instruction is the loop of, if it `is_in_block`; else NULL.
const Wait *wait_in_block(Waits *waits, const IrValue *instruction);

// Whether an instruction is or holds any of these parts of the waits that are in the block.
enum { PART_WAIT = 1, PART_POLL = 2, PART_SIGNAL = 4, PART_RELEASE = 8 };
bool has_part(Waits *waits, const IrValue *instruction, unsigned parts);

// The next instruction in the same block that is or holds a release, or NULL if there is none before the next wait.
IrValue *release_after(Waits *waits, const IrValue *instruction);

// The write that gives a wait's lock back, if that plainly follows it in the same block; else NULL.
const IrValue *unlock_of(Waits *waits, const Wait *wait);

// The reads that decide whether a wait ends, and that may see another thread's write.
const IrValueList *watched_reads(Waits *waits, const Wait *wait);

// For messages: the name of what a wait watches.
const char *watched_name(const Waits *waits, const Wait *wait);

#endif
