// One entry of a launch that is ready to be dispatched.
#ifndef KC_RUNTIME_RUN_H
#define KC_RUNTIME_RUN_H

#include "plan.h"

typedef struct {
    kc_job job;
    const kc_parameter *first_block, *grid, *dispatch_size, *phase; // or NULL
} kc_run;

// launch.c

void kc_set_argument(kc_job *job, const kc_parameter *parameter, const void *value);

// Dispatches each box of a split, whose own first block is `origin` in the whole grid. `ends_launch` if no other work
// of the launch follows.
kc_status kc_dispatch_all(kc_context *context, const kc_plan *plan, kc_run *run, kc_split split,
                          const uint32_t origin[3], bool ends_launch);

// A row of blocks for a kernel that strides over its work: as many as are wanted, if one dispatch takes them.
kc_status kc_dispatch_row(kc_context *context, const kc_plan *plan, kc_run *run, uint64_t blocks, bool ends_launch);

// phases.c

kc_status kc_check_phases(kc_context *context, const kc_plan *plan);
kc_status kc_run_phases(kc_context *context, const kc_plan *plan, kc_run *kernel, kc_run *settler);

#endif
