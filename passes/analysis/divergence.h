// Which values, and which places in a kernel, are the same for all threads of a block.
#ifndef KC_PASSES_ANALYSIS_DIVERGENCE_H
#define KC_PASSES_ANALYSIS_DIVERGENCE_H

#include "passes/analysis/origins.h"

typedef struct {
    SideTable notes;
    bool distrusts_conditions;
} Divergence;

// With `distrusts_conditions`, every if is taken to part the threads.
Divergence find_divergence(Arena *arena, const IrFunction *kernel, bool distrusts_conditions);

// Whether all threads of the block would compute the same value there, even those that have not come that way.
bool is_uniform(Divergence *divergence, const IrValue *value);

// Whether all threads of the block come to the instruction together, or none does.
bool is_convergent(Divergence *divergence, const IrValue *instruction);

// Whether threads that enter a construct together may leave it by different breaks, or in different rounds.
bool is_split(Divergence *divergence, const IrValue *construct);

// Whether some threads may return in a construct, or jump to a split one around it, while others stay.
bool is_escaped(Divergence *divergence, const IrValue *construct);

#endif
