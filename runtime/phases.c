// Runs a kernel in phases, as kc_stub.h describes: wave by wave, and each wave round by round.
//
// Only the device knows when a wave is over, and asking it takes as long as several rounds. A round in which no thread
// is left does nothing, so rounds go out in batches, the first about as long as recent waves took.
#include <string.h>

#include "run.h"

enum { SHORTEST_BATCH = 2, LONGEST_BATCH = 128, MOST_SETTLER_BLOCKS = 4096 };

typedef struct {
    kc_context *context;
    const kc_plan *plan;
    kc_run *kernel, *settler;
    uint32_t origin[3], size[3]; // of the wave
    kc_phase phase;
} Wave;

kc_status kc_check_phases(kc_context *context, const kc_plan *plan) {
    if (!plan->phase || !plan->recording || plan->phase->source)
        return KC_OK;
    return kc_fail(context, KC_ERROR_ARGUMENT,
                   "kernel '%s' cannot go into a graph or a recording: the order of its atomics takes a number of "
                   "dispatches that is only known as it runs",
                   plan->entry->name);
}

static kc_status run_kernel(Wave *wave, kc_step step, bool ends_launch) {
    wave->phase.round++;
    wave->phase.step = step;
    kc_set_argument(&wave->kernel->job, wave->kernel->phase, &wave->phase);
    const kc_plan *plan = wave->plan;
    const kc_split split = kc_split_grid(wave->size, plan->max_groups, plan->max_blocks, false);
    return kc_dispatch_all(wave->context, plan, wave->kernel, split, wave->origin, ends_launch);
}

// Each block of the settler takes `share` of the wave's threads at a time.
static kc_status run_step(Wave *wave, uint32_t step, uint64_t share) {
    const uint64_t threads = (uint64_t)wave->phase.blocks * wave->phase.threads;
    wave->phase.step = step;
    kc_set_argument(&wave->settler->job, wave->settler->phase, &wave->phase);
    return kc_dispatch_row(wave->context, wave->plan, wave->settler,
                           kc_smaller(kc_round_up(threads, share) / share, MOST_SETTLER_BLOCKS), false);
}

static kc_status settle(Wave *wave) {
    const uint32_t flags = wave->settler->job.entry->flags;
    if (flags & KC_ENTRY_CLAIMS)
        KC_TRY(run_step(wave, KC_STEP_CLAIM, 4 * (uint64_t)KC_SETTLER_THREADS));
    for (uint32_t step = KC_STEP_SORT; flags & KC_ENTRY_SORTS && step < KC_STEP_COUNT; step++)
        KC_TRY(run_step(wave, step, step < KC_STEP_APPLY ? KC_SORT_TILE : KC_SETTLER_THREADS));
    return flags & KC_ENTRY_COUNTS ? run_step(wave, KC_STEP_COUNT, (uint64_t)KC_SETTLER_THREADS * wave->phase.threads)
                                   : KC_OK;
}

static kc_status run_rounds(Wave *wave, uint32_t count, bool ends_launch) {
    for (uint32_t i = 1; i <= count; i++) {
        KC_TRY(settle(wave));
        KC_TRY(run_kernel(wave, KC_STEP_RESUME, ends_launch && i == count));
    }
    return KC_OK;
}

// The last round in which a thread stopped is the first word of the scratch memory after the phase.
static kc_status read_last_stop(const Wave *wave, uint32_t *round) {
    const kc_job *job = &wave->kernel->job;
    kc_buffer word = job->buffers[wave->kernel->phase - job->entry->parameters + 1];
    word.bytes = sizeof *round;
    return wave->context->device->read(wave->context, word, round);
}

static kc_status run_until_done(Wave *wave, uint32_t *usual_rounds) {
    const uint32_t first = wave->phase.round;
    uint32_t batch = (uint32_t)kc_larger(*usual_rounds, SHORTEST_BATCH), last_stop;
    for (uint32_t more = SHORTEST_BATCH;; more = (uint32_t)kc_smaller(2 * (uint64_t)more, LONGEST_BATCH)) {
        KC_TRY(run_rounds(wave, batch, false));
        KC_TRY(read_last_stop(wave, &last_stop));
        if (last_stop != wave->phase.round)
            break;
        batch = more;
    }
    const uint32_t taken = last_stop + 1 - first <= wave->phase.round - first ? last_stop + 1 - first : 0;
    *usual_rounds = (uint32_t)kc_smaller(kc_larger(taken, (*usual_rounds + (uint64_t)taken + 1) / 2), LONGEST_BATCH);
    return KC_OK;
}

kc_status kc_run_phases(kc_context *context, const kc_plan *plan, kc_run *kernel, kc_run *settler) {
    const uint32_t *block = plan->launch->block, most_rounds = plan->phase->source;
    const bool counts_rounds = most_rounds && (plan->recording || most_rounds <= SHORTEST_BATCH);
    Wave wave = {context, plan, kernel, settler, .phase.threads = block[0] * block[1] * block[2]};
    kc_split waves = plan->split;
    while (kc_split_next(&waves, wave.origin, wave.size)) {
        wave.phase.first_block += wave.phase.blocks;
        wave.phase.blocks = wave.size[0] * wave.size[1] * wave.size[2];
        KC_TRY(run_kernel(&wave, KC_STEP_START, false));
        KC_TRY(counts_rounds ? run_rounds(&wave, most_rounds, waves.is_done && !settler->job.entry->finisher)
                             : run_until_done(&wave, &plan->states->usual_rounds));
    }
    return KC_OK;
}
