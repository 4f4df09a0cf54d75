// Runs a compilation so that neither deep input nor a lack of memory can crash the caller.
#ifndef KC_DRIVER_LARGE_STACK_H
#define KC_DRIVER_LARGE_STACK_H

#include "support/arena.h"

#define OUT_OF_MEMORY_MESSAGE "kc: error: out of memory: the work needs more than this process's limit\n"

// Calls `work` inside arena_guard, on a thread whose stack holds the deepest nesting that kc's limits allow, and waits
// for it. False if memory ran out.
bool run_on_large_stack(Arena *arena, void (*work)(void *), void *data);

#endif
