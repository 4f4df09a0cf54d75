// Counts the indexes of a loop's accesses in 64 bits, for as many rounds as they are sure not to wrap. The constants in
// them can then go into the accesses, and the assembler sees that the accesses of different rounds lie apart.
//
//     a[5 * i] + a[5 * i + 1]          w = 5 * first i; ... a[w] + a[w + 1]; w += 5
#ifndef KC_PASSES_LOOPS_WIDE_INDEXES_H
#define KC_PASSES_LOOPS_WIDE_INDEXES_H

#include "passes/loops/counting.h"

// The extensions of `base + constant`, for constants from `least` to `most`.
typedef struct {
    IrOp extension;
    IrValue *base;
    int64_t step, least, most;
    bool is_exact;   // that of `least` alone, which runs in each round and is known not to wrap
    IrVariable wide; // that of `least`, in the round in hand
} WideIndex;

typedef struct {
    Counting *counting;
    VECTOR(WideIndex) list;
    SideTable members; // by extension: 1 + its place in the list, or 0
} WideIndexes;

WideIndexes find_wide_indexes(Counting *counting, Arena *arena);

// Sets them ahead of the loop, and lowers a number of rounds to those in which none wraps.
IrValue *start_wide_indexes(WideIndexes *indexes, IrValue *rounds);

// In a copy of a round: what stands for an instruction of the loop, or NULL if it is none of theirs.
IrValue *wide_index_for(WideIndexes *indexes, IrBuilder *b, const IrValue *instruction);

void step_wide_indexes(const WideIndexes *indexes, IrBuilder *b);

#endif
