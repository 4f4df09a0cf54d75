// Checks a launch against the kernel and the device, and works out its dispatches and scratch. Nothing runs here.
#include "plan.h"

#include <inttypes.h>

// Drivers count the blocks of a dispatch in 32 bits, and a dispatch of this many lasts long enough to hide any gap.
#define MAX_DISPATCH_BLOCKS INT32_MAX
#define USUAL_BLOCK_SCRATCH ((uint64_t)256 << 20)

// A second limit of 0 is none.
static uint32_t lower_limit(uint32_t limit, uint32_t other) { return other && other < limit ? other : limit; }

static kc_status check_block(kc_context *context, const kc_plan *plan) {
    const uint32_t *block = plan->launch->block;
    const char *name = plan->entry->name;
    const uint64_t threads = kc_volume(block);
    if (!threads)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kernel '%s': a block of %ux%ux%u has no threads; an unused axis is 1", name, (unsigned)block[0],
                       (unsigned)block[1], (unsigned)block[2]);
    if (threads > context->limits.max_threads)
        return kc_fail(context, KC_ERROR_LIMIT,
                       "kernel '%s': a block of %" PRIu64 " threads is over the device's limit of %u", name, threads,
                       (unsigned)context->limits.max_threads);
    if (plan->entry->max_threads && threads > plan->entry->max_threads)
        return kc_fail(context, KC_ERROR_LIMIT,
                       "kernel '%s': a block of %" PRIu64 " threads is over the limit of %u in its __launch_bounds__",
                       name, threads, (unsigned)plan->entry->max_threads);
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t limit = lower_limit(context->limits.max_block[axis], plan->loaded->image->max_block[axis]);
        if (block[axis] > limit)
            return kc_fail(context, KC_ERROR_LIMIT, "kernel '%s': a block's %c of %u threads is over the limit of %u",
                           name, 'x' + axis, (unsigned)block[axis], (unsigned)limit);
    }
    return KC_OK;
}

static kc_status check_shared(kc_context *context, const kc_plan *plan) {
    if ((uint64_t)plan->entry->shared_bytes + plan->launch->shared_bytes <= context->limits.max_shared)
        return KC_OK;
    return kc_fail(context, KC_ERROR_LIMIT,
                   "kernel '%s': %u static and %u dynamic bytes of shared memory are over the device's limit of %u",
                   plan->entry->name, (unsigned)plan->entry->shared_bytes, (unsigned)plan->launch->shared_bytes,
                   (unsigned)context->limits.max_shared);
}

static kc_status check_size(kc_context *context, const kc_plan *plan, const char *what, const kc_parameter *parameter,
                            uint64_t bytes) {
    if (bytes <= context->limits.max_buffer)
        return KC_OK;
    return kc_fail(context, KC_ERROR_LIMIT,
                   "kernel '%s': %s '%s' of %" PRIu64 " bytes is over the device's limit of %" PRIu64,
                   plan->entry->name, what, parameter->name, bytes, context->limits.max_buffer);
}

static kc_status check_buffer(kc_context *context, const kc_plan *plan, uint32_t index) {
    const kc_parameter *parameter = &plan->entry->parameters[index];
    const kc_buffer buffer = kc_buffer_argument(plan, index);
    if (parameter->role == KC_ROLE_BUFFER)
        KC_TRY(kc_check_buffer(context, buffer, parameter->name));
    const uint64_t start = kc_pointer_to(context, buffer, 0);
    if (parameter->alignment && start % parameter->alignment)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kernel '%s': buffer '%s' must start at a multiple of %u bytes, as its type does",
                       plan->entry->name, parameter->name, (unsigned)parameter->alignment);
    if (!(parameter->flags & KC_PARAMETER_BOUND))
        return KC_OK;
    return check_size(context, plan, "buffer", parameter, buffer.bytes + start % KC_BINDING_ALIGNMENT);
}

static bool overlap(const kc_context *context, kc_buffer a, kc_buffer b) {
    if (context->limits.has_addresses) {
        a.offset += a.handle;
        b.offset += b.handle;
    } else if (a.handle != b.handle) {
        return false;
    }
    return kc_larger(a.offset, b.offset) < kc_smaller(a.offset + a.bytes, b.offset + b.bytes);
}

static kc_status check_buffers(kc_context *context, const kc_plan *plan) {
    const kc_entry *entry = plan->entry;
    for (uint32_t i = 0; i < entry->parameter_count; i++) {
        const kc_parameter *parameter = &entry->parameters[i];
        if (parameter->role == KC_ROLE_BUFFER || parameter->role == KC_ROLE_FIELD)
            KC_TRY(check_buffer(context, plan, i));
        else if (parameter->role == KC_ROLE_STORAGE)
            KC_TRY(check_size(context, plan, "the storage", parameter, plan->loaded->image->storage.bytes));
    }
    for (uint32_t i = 0; i < entry->apart_count; i++) {
        const uint32_t first = entry->apart[i][0], second = entry->apart[i][1];
        if (overlap(context, kc_buffer_argument(plan, first), kc_buffer_argument(plan, second)))
            return kc_fail(context, KC_ERROR_ARGUMENT,
                           "kernel '%s': buffers '%s' and '%s' overlap, and the form of its atomics needs them apart",
                           entry->name, entry->parameters[first].name, entry->parameters[second].name);
    }
    return KC_OK;
}

static uint64_t scratch_cells(const kc_plan *plan, const kc_parameter *parameter) {
    switch (parameter->extent) {
    case KC_EXTENT_BUFFER: return kc_buffer_argument(plan, parameter->source).bytes / parameter->cell_size;
    case KC_EXTENT_SHARED: return plan->launch->shared_bytes / parameter->cell_size;
    case KC_EXTENT_GRID: return kc_volume(plan->launch->grid);
    default: return 1;
    }
}

uint64_t kc_whole_scratch(const kc_plan *plan, const kc_parameter *parameter) {
    return kc_saturating_product(scratch_cells(plan, parameter), parameter->bytes_per_cell);
}

uint64_t kc_scratch_bytes(const kc_plan *plan, const kc_parameter *parameter) {
    if (parameter->flags & KC_PARAMETER_SUMS)
        return kc_sum_part_bytes(plan, parameter);
    if (parameter->extent == KC_EXTENT_WAVE)
        return KC_WAVE_HEADER + kc_volume(plan->split.step) *
                                    (parameter->cell_size + parameter->bytes_per_cell * kc_volume(plan->launch->block));
    const uint64_t blocks = parameter->flags & KC_PARAMETER_PER_BLOCK ? kc_volume(plan->split.step) : 1;
    return kc_saturating_product(kc_whole_scratch(plan, parameter), blocks);
}

// Blocks that each take scratch come in dispatches that are small enough to bound it, and reuse it in turn.
static void bound_block_scratch(const kc_context *context, kc_plan *plan) {
    const kc_limits *limits = &context->limits;
    const uint64_t budget =
        kc_smaller(limits->block_scratch ? limits->block_scratch : USUAL_BLOCK_SCRATCH, limits->max_buffer);
    for (uint32_t i = 0; i < plan->entry->parameter_count; i++) {
        const kc_parameter *parameter = &plan->entry->parameters[i];
        const uint64_t bytes = parameter->flags & KC_PARAMETER_PER_BLOCK ? kc_whole_scratch(plan, parameter) : 0;
        if (bytes) {
            plan->max_blocks = kc_smaller(plan->max_blocks, kc_larger(budget / bytes, 1));
            plan->takes_turns = true;
        }
    }
}

static kc_status check_unsplit(kc_context *context, const kc_plan *plan) {
    const uint32_t *grid = plan->launch->grid;
    for (int axis = 0; axis < 3; axis++)
        if (grid[axis] > plan->max_groups[axis])
            return kc_fail(
                context, KC_ERROR_LIMIT,
                "kernel '%s' was compiled with -split=off, and a grid's %c of %u blocks is over the limit of %u",
                plan->entry->name, 'x' + axis, (unsigned)grid[axis], (unsigned)plan->max_groups[axis]);
    if (kc_volume(grid) > plan->max_blocks)
        return kc_fail(context, KC_ERROR_LIMIT,
                       "kernel '%s' was compiled with -split=off, and its grid is over the limit of %" PRIu64 " blocks",
                       plan->entry->name, plan->max_blocks);
    return KC_OK;
}

static kc_split split_into_waves(const kc_plan *plan) {
    static const uint32_t no_limits[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const uint64_t threads = kc_volume(plan->launch->block);
    const uint64_t kept =
        (uint64_t)plan->launch->shared_bytes + plan->phase->cell_size + plan->phase->bytes_per_cell * threads;
    const uint64_t blocks = kc_smaller(KC_WAVE_THREADS / threads, KC_WAVE_KEPT_BYTES / kc_larger(kept, 1));
    return kc_split_grid(plan->launch->grid, no_limits, kc_larger(kc_smaller(blocks, KC_WAVE_BLOCKS), 1), true);
}

static kc_status plan_dispatches(kc_context *context, kc_plan *plan) {
    const uint32_t flags = plan->entry->flags;
    for (int axis = 0; axis < 3; axis++)
        plan->max_groups[axis] =
            lower_limit(lower_limit(context->limits.max_groups[axis], plan->loaded->image->max_groups[axis]),
                        context->state->control.max_groups[axis]);
    plan->max_blocks = flags & KC_ENTRY_SPLITS ? MAX_DISPATCH_BLOCKS : INT64_MAX;
    if (plan->launch->max_blocks)
        plan->max_blocks = kc_smaller(plan->max_blocks, plan->launch->max_blocks);
    if (plan->phase) {
        plan->split = split_into_waves(plan);
        return KC_OK;
    }
    bound_block_scratch(context, plan);

    const bool in_order = flags & (KC_ENTRY_IN_ORDER | KC_ENTRY_ONE_BLOCK);
    plan->takes_turns |= in_order;
    plan->split = kc_split_grid(plan->launch->grid, plan->max_groups, flags & KC_ENTRY_ONE_BLOCK ? 1 : plan->max_blocks,
                                in_order);
    return flags & KC_ENTRY_SPLITS || plan->split.is_done ? KC_OK : check_unsplit(context, plan);
}

static kc_status plan_scratch(kc_context *context, kc_plan *plan) {
    for (uint32_t i = 0; i < plan->entry->parameter_count; i++) {
        const kc_parameter *parameter = &plan->entry->parameters[i];
        if (parameter->role == KC_ROLE_SUM_LAYOUT) {
            const uint64_t pages =
                kc_round_up(kc_plan_sum(plan, parameter).slots, KC_SUM_PAGE_SLOTS) / KC_SUM_PAGE_SLOTS;
            plan->finisher_pages = kc_larger(plan->finisher_pages, pages);
        }
        if (parameter->role != KC_ROLE_SCRATCH)
            continue;
        if (parameter->extent == KC_EXTENT_GRID && kc_volume(plan->launch->grid) > UINT32_MAX)
            return kc_fail(context, KC_ERROR_LIMIT, "kernel '%s': its ordered counter has a limit of %u blocks in all",
                           plan->entry->name, (unsigned)UINT32_MAX);
        const uint64_t bytes = kc_scratch_bytes(plan, parameter);
        KC_TRY(check_size(context, plan, "the scratch memory", parameter, bytes));
        plan->scratch_count++;
        plan->scratch_bytes += kc_smaller(bytes, UINT64_MAX - plan->scratch_bytes);
        if (!(parameter->flags & (KC_PARAMETER_PER_BLOCK | KC_PARAMETER_SUMS)) && parameter->extent != KC_EXTENT_GRID &&
            parameter->extent != KC_EXTENT_WAVE)
            plan->finisher_cells = kc_larger(plan->finisher_cells, scratch_cells(plan, parameter));
    }
    return KC_OK;
}

kc_status kc_plan_launch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                         const void *const *arguments, kc_plan *plan) {
    *plan = (kc_plan){.launch = launch, .arguments = arguments};
    KC_TRY(kc_load_module(context, module, &plan->loaded));
    if (kernel >= module->kernel_count)
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' has no kernel %u", module->name, (unsigned)kernel);
    plan->max_buffer = context->limits.max_buffer;
    plan->entry = &plan->loaded->image->entries[kernel];
    plan->states = &plan->loaded->entries[KC_LONGEST_CHAIN * (size_t)kernel];
    for (uint32_t i = 0; i < plan->entry->parameter_count; i++)
        if (plan->entry->parameters[i].role == KC_ROLE_PHASE)
            plan->phase = &plan->entry->parameters[i];
    for (size_t i = 0; i < sizeof launch->reserved / sizeof launch->reserved[0]; i++)
        if (launch->reserved[i])
            return kc_fail(context, KC_ERROR_ARGUMENT,
                           "the reserved fields of a kc_launch must be 0: give it an initialiser");
    KC_TRY(kc_check_features(context, plan->loaded->image, plan->entry));
    KC_TRY(check_block(context, plan));
    KC_TRY(check_shared(context, plan));
    KC_TRY(kc_measure_fields(context, plan));
    KC_TRY(check_buffers(context, plan));
    KC_TRY(plan_dispatches(context, plan));
    return plan->split.is_done ? KC_OK : plan_scratch(context, plan);
}

kc_status kc_stub_scratch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                          const void *const *arguments, uint64_t *bytes) {
    kc_plan plan;
    KC_TRY(kc_plan_launch(context, module, kernel, launch, arguments, &plan));
    if (!bytes)
        return kc_fail(context, KC_ERROR_ARGUMENT, "the size of the scratch memory needs a place to go");
    *bytes = plan.scratch_bytes;
    return KC_OK;
}
