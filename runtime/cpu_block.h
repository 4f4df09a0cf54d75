// Runs one block on one host thread, as gangs if it can, and else switching between the block's threads wherever one
// has to wait.
#ifndef KC_RUNTIME_CPU_BLOCK_H
#define KC_RUNTIME_CPU_BLOCK_H

#include "cpu_gangs.h"

enum { KC_CPU_MAX_THREADS = 1024, KC_CPU_WARP = 32 };

// Which lanes of a warp have not returned, and which of those are stopped at a warp operation.
typedef struct {
    uint32_t alive, waiting;
} kc_cpu_warp;

// What a host thread needs to run blocks, one after another. It starts zeroed.
typedef struct {
    const kc_cpu_kernel *kernel;
    kc_cpu_block block;
    uint32_t thread_count;
    bool shuffle;
    uint64_t random;
    const kc_cpu_thread *failed; // whose assertion did, or NULL
    kc_cpu_gangs gangs;
    kc_cpu_gang_failure failure;

    uint64_t shared_capacity, frame_capacity;
    void *shared, *frames;

    kc_cpu_thread threads[KC_CPU_MAX_THREADS];
    uint8_t stops[KC_CPU_MAX_THREADS];
    uint16_t ready[KC_CPU_MAX_THREADS];
    kc_cpu_warp warps[KC_CPU_MAX_THREADS / KC_CPU_WARP];
    uint32_t ready_count, alive_count, barrier_count, barrier_sum;
} kc_cpu_runner;

// Makes sure of the memory for a job's blocks. False when there is none.
bool kc_cpu_reserve(kc_cpu_runner *runner, const kc_job *job, const kc_cpu_gangs *gangs);
void kc_cpu_release(kc_cpu_runner *runner);

// Takes on a job that was reserved.
void kc_cpu_start(kc_cpu_runner *runner, const kc_job *job, const kc_cpu_gangs *gangs);

// Runs the block at `runner->block.index`. False if it cannot finish; kc_cpu_explain then says why.
bool kc_cpu_run_block(kc_cpu_runner *runner);
void kc_cpu_explain(const kc_cpu_runner *runner, char *text, size_t size);

// The next of a repeatable sequence of well-mixed numbers (SplitMix64).
static inline uint64_t kc_random(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
