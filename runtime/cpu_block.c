// A block runs in rounds. Each round calls the threads that are ready, and then wakes those whose warp operation or
// barrier has everyone that it waits for. A round that leaves no thread ready and some alive is a deadlock.
#include "cpu_block.h"

#include <stdio.h>
#include <string.h>

#include "system.h"

static uint32_t thread_count(const kc_job *job) { return job->block[0] * job->block[1] * job->block[2]; }

static uint64_t frame_stride(const kc_cpu_kernel *kernel) {
    return kernel->stops ? kc_round_up(kernel->frame_bytes, kc_larger(kernel->frame_alignment, 1)) : 0;
}

static bool reserve(void **memory, uint64_t *capacity, uint64_t bytes) {
    if (*memory && bytes <= *capacity)
        return true;
    void *larger = kc_aligned_allocate(bytes, KC_CPU_ALIGNMENT);
    if (!larger)
        return false;
    kc_aligned_free(*memory);
    *memory = larger;
    *capacity = bytes;
    return true;
}

bool kc_cpu_reserve(kc_cpu_runner *runner, const kc_job *job, const kc_cpu_gangs *gangs) {
    const kc_cpu_kernel *kernel = job->entry->cpu;
    const uint64_t fixed = gangs->code ? gangs->code->shared_bytes : job->entry->shared_bytes;
    const uint64_t shared = KC_CPU_MARGIN + kc_round_up(fixed + job->shared_bytes, KC_CPU_ALIGNMENT) + KC_CPU_MARGIN;
    const uint64_t frames =
        frame_stride(kernel) * (thread_count(job) - 1) + kernel->frame_bytes + kernel->frame_alignment;
    return reserve(&runner->shared, &runner->shared_capacity, shared) &&
           reserve(&runner->frames, &runner->frame_capacity, gangs->code ? gangs->bytes : frames);
}

void kc_cpu_release(kc_cpu_runner *runner) {
    kc_aligned_free(runner->shared);
    kc_aligned_free(runner->frames);
}

void kc_cpu_start(kc_cpu_runner *runner, const kc_job *job, const kc_cpu_gangs *gangs) {
    const kc_cpu_kernel *kernel = runner->kernel = job->entry->cpu;
    runner->thread_count = thread_count(job);
    runner->block.arguments = job->arguments;
    memcpy(runner->block.size, job->block, sizeof job->block);
    runner->block.shared = (char *)runner->shared + KC_CPU_MARGIN;
    runner->gangs = *gangs;
    if (gangs->code) {
        kc_cpu_place_gangs(&runner->gangs, runner->frames);
        return;
    }

    const uintptr_t start = (uintptr_t)runner->frames;
    char *frame = (char *)runner->frames + (kc_round_up(start, kc_larger(kernel->frame_alignment, 1)) - start);
    const uint64_t stride = frame_stride(kernel);
    kc_cpu_thread *thread = runner->threads;
    for (uint32_t z = 0; z < job->block[2]; z++)
        for (uint32_t y = 0; y < job->block[1]; y++)
            for (uint32_t x = 0; x < job->block[0]; x++, thread++)
                *thread =
                    (kc_cpu_thread){.frame = frame + stride * (uint64_t)(thread - runner->threads), .index = {x, y, z}};
}

static uint32_t lane_bit(uint32_t thread) { return UINT32_C(1) << thread % KC_CPU_WARP; }
static bool is_warp_stop(uint32_t stop) { return stop >= KC_CPU_BALLOT && stop <= KC_CPU_MATCH; }

static void start_threads(kc_cpu_runner *runner) {
    const uint32_t count = runner->thread_count;
    for (uint32_t i = 0; i < count; i++) {
        runner->threads[i].resume = 0;
        runner->ready[i] = (uint16_t)i;
    }
    for (uint32_t first = 0; first < count; first += KC_CPU_WARP)
        runner->warps[first / KC_CPU_WARP] =
            (kc_cpu_warp){count - first < KC_CPU_WARP ? lane_bit(count) - 1 : UINT32_MAX, 0};
    runner->ready_count = runner->alive_count = count;
    runner->barrier_count = runner->barrier_sum = 0;
}

// Moves a random choice of the ready threads to the front, in random order, and gives their number. Leaving some out
// lets one thread get several steps ahead of another.
static uint32_t draw_threads(kc_cpu_runner *runner) {
    const uint32_t count = 1 + (uint32_t)(kc_random(&runner->random) % runner->ready_count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = i + (uint32_t)(kc_random(&runner->random) % (runner->ready_count - i));
        const uint16_t drawn = runner->ready[other];
        runner->ready[other] = runner->ready[i];
        runner->ready[i] = drawn;
    }
    return count;
}

// Whether it is still ready afterwards.
static bool step_thread(kc_cpu_runner *runner, uint32_t index) {
    kc_cpu_thread *thread = &runner->threads[index];
    const uint32_t stop = runner->kernel->run(&runner->block, thread);
    runner->stops[index] = (uint8_t)stop;
    if (stop == KC_CPU_RETURNED) {
        runner->alive_count--;
        runner->warps[index / KC_CPU_WARP].alive &= ~lane_bit(index);
    } else if (stop == KC_CPU_BARRIER) {
        runner->barrier_count++;
        runner->barrier_sum += (uint32_t)thread->value;
    } else if (is_warp_stop(stop)) {
        runner->warps[index / KC_CPU_WARP].waiting |= lane_bit(index);
    } else if (stop == KC_CPU_FAILED) {
        runner->failed = thread;
    }
    return stop == KC_CPU_YIELDED;
}

static void step_ready_threads(kc_cpu_runner *runner) {
    const uint32_t chosen = runner->shuffle ? draw_threads(runner) : runner->ready_count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < runner->ready_count && !runner->failed; i++)
        if (i >= chosen || step_thread(runner, runner->ready[i]))
            runner->ready[kept++] = runner->ready[i];
    runner->ready_count = kept;
}

// The lanes that the thread's warp operation joins, or 0 while one of them has not come to it.
static uint32_t complete_group(const kc_cpu_runner *runner, uint32_t index) {
    const kc_cpu_warp *warp = &runner->warps[index / KC_CPU_WARP];
    const uint32_t first = index - index % KC_CPU_WARP;
    const uint32_t named = runner->threads[index].mask & warp->alive;
    if (!(named & lane_bit(index)))
        return lane_bit(index); // undefined in CUDA; here the lane goes on alone
    if (named & ~warp->waiting)
        return 0;
    for (uint32_t other = first; other < first + KC_CPU_WARP; other++)
        if (named & lane_bit(other) &&
            (runner->stops[other] != runner->stops[index] || (runner->threads[other].mask & warp->alive) != named))
            return 0;
    return named;
}

static uint32_t lanes_with_value(const kc_cpu_thread *lanes, uint32_t group, uint64_t value) {
    uint32_t found = 0;
    for (uint32_t lane = 0; lane < KC_CPU_WARP; lane++)
        if (group & lane_bit(lane) && lanes[lane].value == value)
            found |= lane_bit(lane);
    return found;
}

static void finish_warp_operation(kc_cpu_runner *runner, uint32_t first, uint32_t group, uint32_t stop) {
    kc_cpu_thread *lanes = &runner->threads[first];
    const uint32_t ballot = stop == KC_CPU_BALLOT ? group & ~lanes_with_value(lanes, group, 0) : 0;
    for (uint32_t lane = 0; lane < KC_CPU_WARP; lane++) {
        if (!(group & lane_bit(lane)))
            continue;
        kc_cpu_thread *thread = &lanes[lane];
        if (stop == KC_CPU_SHUFFLE)
            thread->result = group & lane_bit(thread->lane) ? (uint32_t)lanes[thread->lane % KC_CPU_WARP].value : 0;
        else
            thread->result = stop == KC_CPU_MATCH ? lanes_with_value(lanes, group, thread->value) : ballot;
        runner->ready[runner->ready_count++] = (uint16_t)(first + lane);
    }
    runner->warps[first / KC_CPU_WARP].waiting &= ~group;
}

static void wake_warps(kc_cpu_runner *runner) {
    for (uint32_t first = 0; first < runner->thread_count; first += KC_CPU_WARP) {
        const kc_cpu_warp *warp = &runner->warps[first / KC_CPU_WARP];
        for (uint32_t index = first; warp->waiting && index < first + KC_CPU_WARP; index++) {
            const uint32_t group = warp->waiting & lane_bit(index) ? complete_group(runner, index) : 0;
            if (group)
                finish_warp_operation(runner, first, group, runner->stops[index]);
        }
    }
}

static void wake_barrier(kc_cpu_runner *runner) {
    if (!runner->alive_count || runner->barrier_count != runner->alive_count)
        return;
    for (uint32_t i = 0; i < runner->thread_count; i++)
        if (runner->stops[i] == KC_CPU_BARRIER) {
            runner->threads[i].result = runner->barrier_sum;
            runner->ready[runner->ready_count++] = (uint16_t)i;
        }
    runner->barrier_count = runner->barrier_sum = 0;
}

bool kc_cpu_run_block(kc_cpu_runner *runner) {
    runner->failed = NULL;
    if (runner->gangs.code)
        return kc_cpu_run_gangs(&runner->gangs, &runner->block, &runner->failure);
    if (!runner->kernel->stops && !runner->shuffle) {
        for (uint32_t i = 0; i < runner->thread_count; i++)
            if (runner->kernel->run(&runner->block, &runner->threads[i]) == KC_CPU_FAILED) {
                runner->failed = &runner->threads[i];
                return false;
            }
        return true;
    }
    start_threads(runner);
    while (runner->ready_count && !runner->failed) {
        step_ready_threads(runner);
        wake_warps(runner);
        wake_barrier(runner);
    }
    return runner->alive_count == 0;
}

// In a deadlock some thread is at a warp operation, since a barrier with all the others at it would have opened.
static void explain_deadlock(const kc_cpu_runner *runner, char *text, size_t size) {
    uint32_t index = 0;
    while (index + 1 < runner->thread_count && !is_warp_stop(runner->stops[index]))
        index++;
    const kc_cpu_thread *thread = &runner->threads[index];
    (void)snprintf(
        text, size,
        "deadlock: thread (%u,%u,%u) waits at a warp operation for the lanes of mask 0x%08x, and some of them "
        "wait at a barrier or at another warp operation",
        (unsigned)thread->index[0], (unsigned)thread->index[1], (unsigned)thread->index[2], (unsigned)thread->mask);
}

void kc_cpu_explain(const kc_cpu_runner *runner, char *text, size_t size) {
    if (!runner->gangs.code && !runner->failed) {
        explain_deadlock(runner, text, size);
        return;
    }
    kc_cpu_failure cause = runner->failure.cause;
    const unsigned number = runner->failed ? (unsigned)(runner->failed - runner->threads) : runner->failure.thread;
    const unsigned x = runner->block.size[0], y = runner->block.size[1];
    if (runner->failed)
        memcpy(&cause, runner->failed->frame, sizeof cause);
    (void)snprintf(text, size, "%s:%u: assertion '%s' failed in %s, thread (%u,%u,%u)", cause.file,
                   (unsigned)cause.line, cause.condition, cause.function, number % x, number / x % y, number / x / y);
}
