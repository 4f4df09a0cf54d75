// What keeps a kernel from being cut into phases. The answer is the same on every target.
#ifndef KC_PASSES_PHASES_OBSTACLES_H
#define KC_PASSES_PHASES_OBSTACLES_H

#include "passes/phases/spans.h"

// A reason for a message, or NULL if the kernel can stop at each of `accesses`.
const char *find_obstacle(Arena *arena, Spans *spans, const IrValueList *accesses);

#endif
