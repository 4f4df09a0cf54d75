// Runs one block on one host thread as gangs, whose code has the loops over them.
#ifndef KC_RUNTIME_CPU_GANGS_H
#define KC_RUNTIME_CPU_GANGS_H

#include "device.h"

// A job's block, cut into gangs.
typedef struct {
    const kc_cpu_gang_code *code; // NULL if the threads have to take turns
    uint32_t row, rows_in_plane;
    uint32_t count;
    uint64_t bytes; // of memory that the gangs need, aligned to KC_CPU_ALIGNMENT
    char *first;    // once they are placed
} kc_cpu_gangs;

// Picks the best code that serves the job, with vectors no wider than `simd`.
kc_cpu_gangs kc_cpu_plan_gangs(const kc_job *job, kc_cpu_simd simd);

void kc_cpu_place_gangs(kc_cpu_gangs *gangs, void *memory);

// False if an assertion fails.
bool kc_cpu_run_gangs(const kc_cpu_gangs *gangs, const kc_cpu_block *block, kc_cpu_gang_failure *failure);

#endif
