// On the CPU a kernel runs inside kc, where a stray index would spoil kc's own memory or kill it without a word.
#ifndef KC_DRIVER_RUN_CONTAINMENT_H
#define KC_DRIVER_RUN_CONTAINMENT_H

#include <signal.h>
#include <stdbool.h>

#include "runtime/kc.h"

// A buffer on the CPU with a zeroed margin on each side, and beyond those, addresses that fault. A small overrun thus
// goes on, as it would on a GPU, and can be told afterwards. False if there is no memory.
bool fenced_allocate(uint64_t bytes, kc_buffer *buffer);
bool fenced_was_overrun(kc_buffer buffer);
void fenced_free(kc_buffer buffer);

typedef struct {
    struct sigaction before[3];
} CrashTrap;

// Between these two, a crash ends the program with an error message and the status of a failed launch.
void crash_trap_set(CrashTrap *trap);
void crash_trap_clear(const CrashTrap *trap);

#endif
