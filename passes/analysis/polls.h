// Tells whether one loop may be waiting for another thread, and by which reads.
//
// A poll is a read, volatile or atomic, that decides whether a loop ends. A loop that retries an update or follows
// links has none, since it ends when the other threads stand still.
#ifndef KC_PASSES_ANALYSIS_POLLS_H
#define KC_PASSES_ANALYSIS_POLLS_H

#include "passes/analysis/origins.h"

// What is the same for all loops of a kernel.
typedef struct {
    Origins *origins;
    const bool *is_written; // by origin
    SideTable breaks;
    IrValueList writes; // the instructions that change memory
    SideTable barriers; // of uint32_t: how many come before each of those in a walk
} Surroundings;

typedef struct {
    IrValueList polls;   // none if it is no wait
    IrValueList watched; // the polls, and the other reads that decide its end and may see another thread's write
    bool can_spin;       // it can go round with nothing changing; else it counts, or moves on from cell to cell
    bool roams;          // a poll's address may change from round to round
} Polling;

// `holds_wait` if the loop has a wait inside. Like a fence, that lets even a plain load see new values.
Polling find_polls(Arena *arena, Surroundings *surroundings, const IrValue *loop, bool holds_wait);

// A wider net than find_polls: whether the loop might not end if the block's other threads stood still. It also counts
// plain loads, and reads that follow links.
bool may_need_other_threads(Arena *arena, Surroundings *surroundings, const IrValue *loop);

// Whether the kernel may write the global or shared memory that a read is from.
bool reads_written_memory(Surroundings *surroundings, const IrValue *read);

// Whether it is a volatile load or an atomic of the source. Those that a pass has made belong to forms that finish.
bool sees_other_threads(const IrValue *instruction);

// False for `atomicAdd(p, 0)` and its kin, which only read.
bool changes_memory(const IrValue *instruction);

// Whether an atomic moves its cell on each time, as an add does.
bool is_step(IrAtomicOp op);

bool may_share_memory(Origins *origins, const IrValue *access, const OriginSet *set);

#endif
