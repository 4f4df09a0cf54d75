// What `__restrict__` tells: memory that the kernel writes and reaches through such a pointer is reached through no
// other. The pass mark_restricted notes this on each access, for the back ends.
#ifndef KC_PASSES_ANALYSIS_RESTRICTED_H
#define KC_PASSES_ANALYSIS_RESTRICTED_H

#include "passes/analysis/origins.h"

static inline bool is_restricted(const Origins *origins, const Origin *origin) {
    return origin->kind == ORIGIN_BUFFER && origins->kernel->parameters.items[origin->buffer.parameter].is_restrict;
}

// By origin: whether it is global memory that stays as it is while the kernel runs.
bool *find_invariant_origins(Origins *origins);

#endif
