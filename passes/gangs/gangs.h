// Runs a block's threads on the CPU in gangs: 16 threads, say, as the 16 lanes of vectors.
//
//     i = first + threadIdx.x                    i = first + x of lane 0
//     if (i < n)                                 mask = i + lane < n
//         b[i] = a[i] * 2                        if (any(mask)) store_lanes b + i, (load_lanes a + i, mask) * 2, mask
//
// The kernel itself stays as it is, for the launches that gangs do not serve. A copy of it, called a form, goes through
// the steps below, in their order. It is a masked form once it is past mask_lanes. A gang stops at a barrier as a
// single thread does, and the back end loops over the block's gangs from one barrier to the next.
//
// A row is the threads of a block that share threadIdx.y and threadIdx.z.
#ifndef KC_PASSES_GANGS_GANGS_H
#define KC_PASSES_GANGS_GANGS_H

#include "passes/gangs/shapes.h"
#include "passes/passes.h"

// Why a kernel has to run one thread at a time. `reason` is NULL if nothing is in the way.
typedef struct {
    const char *reason;
    Location location;
} Obstacle;

extern const char too_long_to_compile[];

// A masked form, or why there is none. With gangs of one thread, the obstacle is what stood in the way of vectors.
// Both are missing after an error. `may_widen` says that gangs of twice the width are worth a try.
typedef struct {
    IrFunction *form;
    Obstacle obstacle;
    bool may_widen;
} Attempt;

// widths.c. `block` is NULL if its size is not known.
Attempt find_best_gangs(Pass *pass, const uint32_t *block);

// A masked form of its own for one instruction set, or NULL if that is to have none. With `is_whole` it serves only
// rows of whole gangs, and so needs no mask at its start.
IrFunction *gangs_for_simd(Pass *pass, const IrFunction *masked, const Simd *simd, bool is_whole);

// Whether a masked form is for rows that may end within a gang.
static inline bool serves_ragged_rows(const IrFunction *masked) {
    return masked->gangs.least_row > masked->gangs.row_multiple;
}

// The steps.

Obstacle find_gang_obstacle(Arena *arena, const IrFunction *kernel);

// Puts threadIdx and the addresses of local variables in terms of the lane. It is still the program of one thread.
bool spread_threads(Pass *pass);

Obstacle find_warp_obstacle(Shapes *shapes);

// How vectors look to do against gangs of one thread.
typedef enum { VECTORS_LOSE, VECTORS_WIN, WIDER_VECTORS_MAY_WIN } Prospect;
Prospect judge_vectors(Shapes *shapes);

// Makes all lanes take the same way, under masks.
bool mask_lanes(Pass *pass);

// Suits the form to its instruction set.
bool fit_lanes(Pass *pass);

// Both set `is_varying`. The second also gives a cell for each lane to the variables that hold such values.
void find_vectors(Arena *arena, IrFunction *form);
bool mark_vectors(Pass *pass);

// Sets `is_called` on the instructions that the back end does by a call of a helper.
bool mark_calls(Pass *pass);

// The most bytes of vectors that are in use at once, which bounds the stack.
uint64_t most_live_bytes(Arena *arena, const IrFunction *form);

#endif
