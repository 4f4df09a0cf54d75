// What `kc run`, the tests and the benchmarks need of a context beyond the public API. It may change in any release.
#ifndef KC_RUNTIME_CONTROL_H
#define KC_RUNTIME_CONTROL_H

#include <stdbool.h>

#include "kc_stub.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t max_groups[3]; // lowers the dispatch limit; 0 leaves an axis as it is
    bool shuffle;           // on the CPU, one thread runs blocks and their threads in an order drawn from `seed`
    uint64_t seed;
    uint32_t cpu_threads; // 0 for one on each processor

    uint64_t dispatches; // counts up, finishers included
} kc_control;

// The settings of an open context, to be changed between launches.
kc_control *kc_control_of(kc_context *context);

// The time that the work between the two calls takes, by the device's clock where it has one. Stopping waits for it.
kc_status kc_start_timer(kc_context *context);
kc_status kc_stop_timer(kc_context *context, double *seconds);

// The image that this context runs.
kc_status kc_chosen_image(kc_context *context, const kc_module *module, const kc_image **image);

#ifdef __cplusplus
}
#endif

#endif
