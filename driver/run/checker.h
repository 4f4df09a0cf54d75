// `kc run -check`: watches a kernel on the CPU, one block at a time, and reports its faults as errors.
#ifndef KC_DRIVER_RUN_CHECKER_H
#define KC_DRIVER_RUN_CHECKER_H

#include "passes/instrument.h"
#include "support/diagnostics.h"

// What to give the passes. The launch must then run on one thread.
Observer *checker_create(Arena *arena, Diagnostics *diagnostics);

// Tells it of a buffer that the kernel reaches through a field of a parameter.
void checker_add_buffer(Observer *observer, uint64_t address, uint64_t bytes);

// Reports what only the end of a launch shows. Gives whether the checker has said why a launch that `failed` did.
bool checker_finish(Observer *observer, bool failed);

#endif
