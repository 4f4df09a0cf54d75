// The CPU as a device. A dispatch has finished when its call returns.
//
// The calling thread and a pool of helpers take runs of consecutive blocks in ascending order, so a block that waits
// for an earlier one always waits for one that a host thread has. Under a shuffle the caller runs every block itself,
// which makes the seed decide the whole order.
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"
#include "cpu_block.h"
#include "cpu_simd.h"
#include "system.h"

enum { MAX_WORKERS = 256, MAX_SHARED = 1 << 20, BLOCK_SCRATCH = 16 << 20, RUNS_PER_WORKER = 32 };

typedef struct Cpu Cpu;

typedef struct {
    Cpu *cpu;
    kc_thread *thread; // NULL for the first, which is the caller
    uint32_t number;
    uint64_t job_number; // of the job that the runner has taken on
    kc_cpu_runner runner;
} Worker;

struct Cpu {
    kc_monitor *monitor;
    Worker *workers[MAX_WORKERS];
    uint32_t worker_count, processor_count;
    kc_cpu_simd simd;
    uint64_t shuffles; // so far, so that no two dispatches are scrambled alike

    // The dispatch that is running; guarded by the monitor.
    const kc_job *job;
    kc_cpu_gangs gangs;
    uint64_t job_number;
    uint32_t count[3];
    uint32_t team_size, busy_count;
    uint64_t next, end, run_length;
    const Worker *failed;
    bool is_closing;
};

static void *address_of(kc_buffer buffer) {
    return (void *)(uintptr_t)(buffer.handle + buffer.offset); // NOLINT(performance-no-int-to-ptr)
}

static void enter_dispatch(Worker *worker) {
    const Cpu *cpu = worker->cpu;
    if (worker->job_number != cpu->job_number)
        kc_cpu_start(&worker->runner, cpu->job, &cpu->gangs);
    worker->job_number = cpu->job_number;
    memcpy(worker->runner.block.count, cpu->count, sizeof cpu->count);
}

static bool run_blocks(kc_cpu_runner *runner, uint64_t first, uint64_t length) {
    const uint32_t *count = runner->block.count;
    uint32_t *index = runner->block.index;
    index[0] = (uint32_t)(first % count[0]);
    index[1] = (uint32_t)(first / count[0] % count[1]);
    index[2] = (uint32_t)(first / count[0] / count[1]);
    for (; length; length--) {
        if (!kc_cpu_run_block(runner))
            return false;
        for (int axis = 0; axis < 3 && ++index[axis] == count[axis]; axis++)
            index[axis] = 0;
    }
    return true;
}

// Called inside the monitor.
static void take_blocks(Worker *worker) {
    Cpu *cpu = worker->cpu;
    cpu->busy_count++;
    while (cpu->next < cpu->end) {
        const uint64_t first = cpu->next, length = kc_smaller(cpu->run_length, cpu->end - first);
        cpu->next += length;
        kc_monitor_leave(cpu->monitor);
        enter_dispatch(worker);
        const bool finished = run_blocks(&worker->runner, first, length);
        kc_monitor_enter(cpu->monitor);
        if (!finished) {
            cpu->failed = worker;
            cpu->next = cpu->end;
        }
    }
    if (--cpu->busy_count == 0 && worker->thread)
        kc_monitor_wake_all(cpu->monitor);
}

static void help(void *data) {
    Worker *worker = data;
    Cpu *cpu = worker->cpu;
    (void)fesetenv(FE_DFL_ENV);
    kc_monitor_enter(cpu->monitor);
    while (!cpu->is_closing)
        if (cpu->next < cpu->end && worker->number < cpu->team_size)
            take_blocks(worker);
        else
            kc_monitor_wait(cpu->monitor);
    kc_monitor_leave(cpu->monitor);
}

static bool add_worker(Cpu *cpu) {
    Worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return false;
    worker->cpu = cpu;
    worker->number = cpu->worker_count;
    if (worker->number) {
        worker->thread = kc_thread_start(help, worker);
        if (!worker->thread) {
            free(worker);
            return false;
        }
    }
    cpu->workers[cpu->worker_count++] = worker;
    return true;
}

// Helpers that cannot be started or given memory are done without.
static uint32_t gather_team(Cpu *cpu, uint64_t wanted) {
    uint32_t size = 1;
    while (size < wanted && (size < cpu->worker_count || add_worker(cpu)) &&
           kc_cpu_reserve(&cpu->workers[size]->runner, cpu->job, &cpu->gangs))
        size++;
    return size;
}

static void run_together(Cpu *cpu, uint64_t blocks, uint32_t threads) {
    const uint32_t team_size = gather_team(cpu, kc_smaller(kc_smaller(threads, MAX_WORKERS), blocks));
    kc_monitor_enter(cpu->monitor);
    cpu->team_size = team_size;
    cpu->next = 0;
    cpu->end = blocks;
    cpu->run_length = kc_larger(blocks / team_size / RUNS_PER_WORKER, 1);
    if (team_size > 1)
        kc_monitor_wake_all(cpu->monitor);
    take_blocks(cpu->workers[0]);
    while (cpu->busy_count)
        kc_monitor_wait(cpu->monitor);
    kc_monitor_leave(cpu->monitor);
}

// A permutation of the numbers below `count` that takes no memory: each step is a bijection on the bits that `count`
// needs, and a result out of range is permuted again.
static uint64_t permute(uint64_t number, uint64_t count, uint64_t key) {
    unsigned bits = 1;
    while ((count - 1) >> bits)
        bits++;
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        uint64_t state = key;
        for (int round = 0; round < 4; round++) {
            const uint64_t random = kc_random(&state);
            number = (number * (random | 1) + (random >> 32)) & mask;
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= count);
    return number;
}

static void run_shuffled(Cpu *cpu, uint64_t blocks, uint64_t seed) {
    Worker *worker = cpu->workers[0];
    kc_cpu_runner *runner = &worker->runner;
    enter_dispatch(worker);
    runner->shuffle = true;
    runner->random = kc_random(&seed) + cpu->shuffles++;
    const uint64_t key = kc_random(&runner->random);
    const bool in_order = cpu->job->entry->flags & KC_ENTRY_IN_ORDER;
    for (uint64_t i = 0; i < blocks && !cpu->failed; i++)
        if (!run_blocks(runner, in_order ? i : permute(i, blocks, key), 1))
            cpu->failed = worker;
    runner->shuffle = false;
}

static kc_status report_failure(kc_context *context, const kc_job *job, const kc_cpu_runner *runner) {
    uint32_t first[3] = {0};
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->entry->parameters[i].role == KC_ROLE_FIRST_BLOCK)
            memcpy(first, job->arguments + job->entry->parameters[i].offset, sizeof first);
    char cause[1024];
    kc_cpu_explain(runner, cause, sizeof cause);
    const uint32_t *index = runner->block.index;
    return kc_fail(context, KC_ERROR_DEVICE, "kernel '%s', block (%u,%u,%u): %s", job->entry->name,
                   (unsigned)(first[0] + index[0]), (unsigned)(first[1] + index[1]), (unsigned)(first[2] + index[2]),
                   cause);
}

// Only threads that take turns can be shuffled.
static kc_cpu_gangs plan_gangs(kc_context *context, const kc_job *job) {
    const Cpu *cpu = context->data;
    return kc_control_of(context)->shuffle ? (kc_cpu_gangs){0} : kc_cpu_plan_gangs(job, cpu->simd);
}

static kc_status cpu_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch) {
    Cpu *cpu = context->data;
    const kc_control *control = kc_control_of(context);
    const uint64_t blocks = (uint64_t)dispatch->count[0] * dispatch->count[1] * dispatch->count[2];
    cpu->job = job;
    cpu->gangs = plan_gangs(context, job);
    cpu->job_number += dispatch->is_first;
    cpu->failed = NULL;
    memcpy(cpu->count, dispatch->count, sizeof cpu->count);

    // The caller may have changed the rounding mode or, by linking with -ffast-math, have subnormals flushed.
    fenv_t environment;
    (void)fegetenv(&environment);
    (void)fesetenv(FE_DFL_ENV);
    if (control->shuffle)
        run_shuffled(cpu, blocks, control->seed);
    else
        run_together(cpu, blocks, control->cpu_threads ? control->cpu_threads : cpu->processor_count);
    (void)fesetenv(&environment);
    return cpu->failed ? report_failure(context, job, &cpu->failed->runner) : KC_OK;
}

static kc_status cpu_prepare(kc_context *context, kc_job *job) {
    const Cpu *cpu = context->data;
    if (!job->entry->cpu->format || job->entry->cpu->format > KC_CPU_FORMAT)
        return kc_fail(context, KC_ERROR_TARGET, "the object file of '%s' has format %u, and this runtime knows %d",
                       job->module->name, (unsigned)job->entry->cpu->format, KC_CPU_FORMAT);
    const kc_cpu_gangs gangs = plan_gangs(context, job);
    return kc_cpu_reserve(&cpu->workers[0]->runner, job, &gangs) ? KC_OK : kc_out_of_memory(context);
}

// It aligns by hand. The hole that an aligned block leaves in glibc's heap is too small for the next one of its size.
static kc_status cpu_allocate(kc_context *context, kc_memory *memory) {
    memory->owner = memory->bytes <= SIZE_MAX / 2 ? malloc((size_t)memory->bytes + KC_CPU_ALIGNMENT) : NULL;
    memory->handle = kc_round_up((uintptr_t)memory->owner, KC_CPU_ALIGNMENT);
    if (!memory->owner)
        return kc_fail(context, KC_ERROR_MEMORY, "out of memory for %" PRIu64 " bytes", memory->bytes);
    kc_prefer_large_pages(memory->owner, memory->bytes);
    return KC_OK;
}

static void cpu_release(kc_context *context, kc_memory memory) {
    (void)context;
    free(memory.owner);
}

static bool cpu_is_vacant(kc_context *context, uint64_t handle) {
    (void)context;
    return kc_is_unmapped(address_of((kc_buffer){handle, 0, 0}));
}

static kc_status cpu_write(kc_context *context, kc_buffer buffer, const void *data) {
    (void)context;
    memmove(address_of(buffer), data, (size_t)buffer.bytes);
    return KC_OK;
}

static kc_status cpu_read(kc_context *context, kc_buffer buffer, void *data) {
    (void)context;
    memmove(data, address_of(buffer), (size_t)buffer.bytes);
    return KC_OK;
}

static kc_status cpu_zero(kc_context *context, kc_buffer buffer) {
    (void)context;
    memset(address_of(buffer), 0, (size_t)buffer.bytes);
    return KC_OK;
}

static kc_status cpu_wait(kc_context *context) {
    (void)context;
    return KC_OK;
}

static kc_status cpu_find_variable(kc_context *context, void *loaded, const kc_variable *variable, kc_buffer *buffer) {
    (void)context;
    (void)loaded;
    *buffer = (kc_buffer){(uintptr_t)variable->address, 0, variable->bytes};
    return KC_OK;
}

static void cpu_close(kc_context *context) {
    Cpu *cpu = context->data;
    if (cpu->monitor) {
        kc_monitor_enter(cpu->monitor);
        cpu->is_closing = true;
        kc_monitor_wake_all(cpu->monitor);
        kc_monitor_leave(cpu->monitor);
    }
    for (uint32_t i = 0; i < cpu->worker_count; i++) {
        if (cpu->workers[i]->thread)
            kc_thread_join(cpu->workers[i]->thread);
        kc_cpu_release(&cpu->workers[i]->runner);
        free(cpu->workers[i]);
    }
    kc_monitor_destroy(cpu->monitor);
    free(cpu);
}

kc_status kc_cpu_open(kc_context *context, const void *index) {
    static const kc_device device = {
        .close = cpu_close,
        .allocate = cpu_allocate,
        .release = cpu_release,
        .write = cpu_write,
        .read = cpu_read,
        .zero = cpu_zero,
        .wait = cpu_wait,
        .is_vacant = cpu_is_vacant,
        .prepare = cpu_prepare,
        .dispatch = cpu_dispatch,
        .find_variable = cpu_find_variable,
    };
    if (index && *(const uint32_t *)index)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "the CPU is device 0, and there is no other");
    Cpu *cpu = context->data = calloc(1, sizeof *cpu);
    if (!cpu)
        return kc_out_of_memory(context);
    context->device = &device;
    cpu->monitor = kc_monitor_create();
    if (!cpu->monitor || !add_worker(cpu))
        return kc_out_of_memory(context);
    cpu->processor_count = kc_processor_count();
    cpu->simd = kc_best_simd();
    (void)snprintf(context->name, sizeof context->name, "CPU (%u thread%s)", (unsigned)cpu->processor_count,
                   cpu->processor_count == 1 ? "" : "s");
    context->limits = (kc_limits){
        .max_groups = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .max_block = {KC_CPU_MAX_THREADS, KC_CPU_MAX_THREADS, KC_CPU_MAX_THREADS},
        .max_threads = KC_CPU_MAX_THREADS,
        .max_shared = MAX_SHARED,
        .max_buffer = INT64_MAX,
        .block_scratch = BLOCK_SCRATCH,
        .version = UINT32_MAX,
        .features = UINT32_MAX,
        .has_addresses = true,
        .is_synchronous = true,
    };
    return KC_OK;
}
