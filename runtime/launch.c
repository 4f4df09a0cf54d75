// Runs a planned launch: provides scratch, fills in the parameters, and hands the device each dispatch and the
// finisher. Whatever can fail for want of memory or by a limit comes before the first dispatch.
#include <stdlib.h>
#include <string.h>

#include "run.h"
#include "system.h"

enum { FINISHER_MAX_BLOCKS = 8192 };

static const uint32_t grid_start[3] = {0, 0, 0};

void kc_set_argument(kc_job *job, const kc_parameter *parameter, const void *value) {
    if (parameter->size)
        memcpy(job->arguments + parameter->offset, value, parameter->size);
}

// A finisher may have more parameters than its kernel, so a field is known by its place among the arguments.
static void set_bytes(const kc_plan *plan, kc_job *job, const kc_parameter *parameter) {
    const kc_parameter *source = &job->entry->parameters[parameter->source], *planned = plan->entry->parameters;
    uint32_t index = source->role == KC_ROLE_FIELD ? 0 : parameter->source;
    while (planned[index].role != source->role || planned[index].offset != source->offset)
        index++;
    const kc_buffer buffer = kc_buffer_argument(plan, index);
    kc_set_argument(job, parameter, &buffer.bytes);
}

static kc_status set_buffer(kc_context *context, kc_job *job, uint32_t index, kc_buffer buffer) {
    if (job->entry->parameters[index].flags & KC_PARAMETER_BOUND && !buffer.handle) {
        kc_memory *spare = &context->state->spare;
        if (!spare->handle)
            KC_TRY(kc_allocate_memory(context, 1, spare));
        buffer = kc_buffer_of(*spare, spare->bytes);
    }
    job->buffers[index] = buffer;
    return KC_OK;
}

static kc_status set_pointer(kc_context *context, kc_job *job, uint32_t index, kc_buffer buffer) {
    uint32_t number = 0;
    while (!context->limits.has_addresses && number < index && job->buffers[number].handle != buffer.handle)
        number++;
    const kc_pointer pointer = kc_pointer_to(context, buffer, number);
    kc_set_argument(job, &job->entry->parameters[index], &pointer);
    return set_buffer(context, job, index, buffer);
}

static kc_status set_stray_flags(kc_context *context, const kc_plan *plan, kc_job *job, uint32_t index) {
    kc_buffer flags;
    KC_TRY(kc_provide_stray_flags(context, plan, &flags));
    return set_pointer(context, job, index, flags);
}

// Only the kernel's own entry has the formulas.
static void set_sum_layout(const kc_plan *plan, kc_job *job, uint32_t index) {
    const uint32_t layout = kc_plan_sum(plan, &plan->entry->parameters[index]).layout;
    kc_set_argument(job, &job->entry->parameters[index], &layout);
}

// The struct that holds it has been copied by now.
static kc_status set_field(kc_context *context, kc_job *job, uint32_t index) {
    kc_pointer pointer;
    memcpy(&pointer, job->arguments + job->entry->parameters[index].offset, sizeof pointer);
    kc_buffer buffer;
    kc_buffer_at(context, pointer, &buffer);
    return set_buffer(context, job, index, buffer);
}

static kc_status set_parameters(kc_context *context, const kc_plan *plan, kc_run *run) {
    kc_job *job = &run->job;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++) {
        const kc_parameter *parameter = &job->entry->parameters[i];
        switch ((kc_role)parameter->role) {
        case KC_ROLE_VALUE: kc_set_argument(job, parameter, plan->arguments[i]); break;
        case KC_ROLE_BUFFER: KC_TRY(set_pointer(context, job, i, kc_buffer_argument(plan, i))); break;
        case KC_ROLE_FIRST_BLOCK: run->first_block = parameter; break;
        case KC_ROLE_DISPATCH: run->dispatch_size = parameter; break;
        case KC_ROLE_PHASE: run->phase = parameter; break;
        case KC_ROLE_GRID:
            run->grid = parameter;
            kc_set_argument(job, parameter, plan->launch->grid);
            break;
        case KC_ROLE_SCRATCH: KC_TRY(set_pointer(context, job, i, kc_scratch_buffer(context, plan, slot++))); break;
        case KC_ROLE_BUFFER_BYTES: set_bytes(plan, job, parameter); break;
        case KC_ROLE_SHARED_BYTES: kc_set_argument(job, parameter, &plan->launch->shared_bytes); break;
        case KC_ROLE_FIELD: KC_TRY(set_field(context, job, i)); break;
        case KC_ROLE_STORAGE:
            KC_TRY(set_buffer(context, job, i, kc_buffer_of(plan->loaded->storage, job->image->storage.bytes)));
            break;
        case KC_ROLE_STRAY_FLAGS: KC_TRY(set_stray_flags(context, plan, job, i)); break;
        case KC_ROLE_SUM_LAYOUT: set_sum_layout(plan, job, i); break;
        case KC_ROLE_GUARDED:
        case KC_ROLE_TERMS: break;
        }
    }
    return KC_OK;
}

static kc_status make_entry_state(kc_context *context, const kc_entry *entry, kc_entry_state *state) {
    const size_t bytes = (size_t)kc_round_up((uint64_t)entry->argument_bytes + 1, 16);
    if (!state->arguments) {
        state->arguments = kc_aligned_allocate(bytes, KC_CPU_ALIGNMENT);
        if (state->arguments)
            memset(state->arguments, 0, bytes);
    }
    if (!state->buffers)
        state->buffers = calloc((size_t)entry->parameter_count + 1, sizeof *state->buffers);
    return state->arguments && state->buffers ? KC_OK : kc_out_of_memory(context);
}

// The caller has set the job's shape.
static kc_status prepare(kc_context *context, const kc_plan *plan, const kc_entry *entry, kc_entry_state *state,
                         kc_run *run) {
    KC_TRY(make_entry_state(context, entry, state));
    kc_job *job = &run->job;
    job->module = plan->loaded->module;
    job->image = plan->loaded->image;
    job->entry = entry;
    job->loaded = plan->loaded->loaded;
    job->program = &state->program;
    job->arguments = state->arguments;
    job->buffers = state->buffers;
    KC_TRY(set_parameters(context, plan, run));
    KC_TRY(context->device->prepare(context, job));
    return kc_hold_for_job(context, plan->recording, job);
}

static kc_status prepare_all(kc_context *context, const kc_plan *plan, kc_run *runs) {
    runs[0].job.shared_bytes = plan->launch->shared_bytes;
    memcpy(runs[0].job.block, plan->launch->block, sizeof runs[0].job.block);
    KC_TRY(prepare(context, plan, plan->entry, &plan->states[0], &runs[0]));
    const kc_entry *entry = plan->entry->finisher;
    for (uint32_t i = 1; entry && i < KC_LONGEST_CHAIN; i++, entry = entry->finisher) {
        const uint32_t threads = entry->max_threads ? entry->max_threads : KC_FINISHER_THREADS;
        runs[i].job = (kc_job){.block = {(uint32_t)kc_smaller(threads, context->limits.max_threads), 1, 1}};
        KC_TRY(prepare(context, plan, entry, &plan->states[i], &runs[i]));
    }
    return KC_OK;
}

kc_status kc_dispatch_all(kc_context *context, const kc_plan *plan, kc_run *run, kc_split split,
                          const uint32_t origin[3], bool ends_launch) {
    kc_dispatch dispatch = {.is_first = true, .waits = true, .stands_alone = plan->launch->max_blocks != 0};
    uint32_t first[3];
    while (kc_split_next(&split, first, dispatch.count)) {
        for (int axis = 0; axis < 3; axis++)
            first[axis] += origin[axis];
        if (run->first_block)
            kc_set_argument(&run->job, run->first_block, first);
        if (run->dispatch_size)
            kc_set_argument(&run->job, run->dispatch_size, dispatch.count);
        dispatch.is_last = split.is_done;
        dispatch.ends_launch = ends_launch && dispatch.is_last;
        KC_TRY(context->device->dispatch(context, &run->job, &dispatch));
        context->state->control.dispatches++;
        dispatch.is_first = false;
        dispatch.waits = plan->takes_turns;
    }
    return KC_OK;
}

kc_status kc_dispatch_row(kc_context *context, const kc_plan *plan, kc_run *run, uint64_t blocks, bool ends_launch) {
    const uint64_t limit = kc_smaller(plan->max_groups[0], plan->max_blocks);
    const uint32_t grid[3] = {(uint32_t)kc_smaller(kc_larger(blocks, 1), limit), 1, 1};
    if (run->grid && !run->phase) // a settler is told the kernel's grid, and a finisher its own
        kc_set_argument(&run->job, run->grid, grid);
    return kc_dispatch_all(context, plan, run, kc_split_grid(grid, grid, grid[0], true), grid_start, ends_launch);
}

// A finisher strides over its cells, so it gets a thread for each up to what fills any device.
static kc_status run_finisher(kc_context *context, const kc_plan *plan, kc_run *run) {
    const uint64_t threads = run->job.block[0], wanted = kc_round_up(plan->finisher_cells, threads) / threads;
    return kc_dispatch_row(context, plan, run, kc_smaller(kc_larger(wanted, plan->finisher_pages), FINISHER_MAX_BLOCKS),
                           true);
}

static kc_status run_all(kc_context *context, const kc_plan *plan, kc_run *runs) {
    kc_run *finisher = &runs[plan->phase ? 2 : 1];
    KC_TRY(plan->phase ? kc_run_phases(context, plan, &runs[0], &runs[1])
                       : kc_dispatch_all(context, plan, &runs[0], plan->split, grid_start, !finisher->job.entry));
    if (finisher->job.entry)
        KC_TRY(run_finisher(context, plan, finisher));
    return context->limits.is_synchronous ? kc_check_strays(context) : KC_OK;
}

static kc_status prepare_and_run(kc_context *context, const kc_plan *plan, kc_run *runs) {
    KC_TRY(prepare_all(context, plan, runs));
    KC_TRY(kc_zero_scratch(context, plan));
    const uint64_t earlier = context->state->control.dispatches;
    const kc_status status = run_all(context, plan, runs);
    if (status != KC_OK)
        kc_discard_sums(context, plan);
    // The other errors promise that nothing ran.
    return status != KC_OK && context->state->control.dispatches != earlier ? KC_ERROR_DEVICE : status;
}

kc_status kc_stub_launch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                         const void *const *arguments) {
    kc_plan plan;
    KC_TRY(kc_plan_launch(context, module, kernel, launch, arguments, &plan));
    if (plan.split.is_done)
        return KC_OK;
    KC_TRY(kc_find_recording(context, &plan.recording));
    KC_TRY(kc_check_phases(context, &plan));
    KC_TRY(kc_provide_storage(context, plan.loaded));
    KC_TRY(kc_provide_scratch(context, &plan));
    kc_run runs[KC_LONGEST_CHAIN] = {0};
    const kc_status status = prepare_and_run(context, &plan, runs);
    for (uint32_t i = 0; i < KC_LONGEST_CHAIN && context->device->finish; i++)
        if (runs[i].job.prepared)
            context->device->finish(context, &runs[i].job);
    return status;
}
