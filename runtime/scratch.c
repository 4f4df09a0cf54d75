// The scratch memory of a launch. It is kept for later launches, and grows when one needs more.
//
// That of sums is kept apart from the rest. It is cleared once, and each finisher leaves it zeroed, so it is ready for
// any launch or replay in any order.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "plan.h"

static kc_status add_slots(kc_context *context, kc_scratch *scratch, uint32_t count) {
    if (count <= scratch->count)
        return KC_OK;
    kc_allocation **slots = (kc_allocation **)realloc((void *)scratch->slots, count * sizeof(kc_allocation *));
    if (!slots)
        return kc_out_of_memory(context);
    scratch->slots = slots;
    while (scratch->count < count)
        slots[scratch->count++] = NULL;
    return KC_OK;
}

static bool holds_sums(const kc_parameter *parameter) { return parameter->flags & KC_PARAMETER_SUMS; }

static void drop(kc_context *context, kc_allocation **slot) {
    kc_drop_allocation(context, *slot);
    *slot = NULL;
}

static kc_status grow(kc_context *context, const kc_plan *plan, kc_allocation **slot, const kc_parameter *parameter) {
    const uint64_t bytes = kc_scratch_bytes(plan, parameter);
    if (*slot && bytes <= (*slot)->memory.bytes)
        return KC_OK;
    drop(context, slot);
    const kc_status status = kc_new_allocation(context, bytes, slot);
    if (status == KC_ERROR_MEMORY)
        return kc_fail(context, status, "kernel '%s': the device has no room for %" PRIu64 " bytes of scratch memory",
                       plan->entry->name, plan->scratch_bytes);
    return status;
}

static kc_scratch *scratch_of(const kc_context *context, const kc_plan *plan) {
    return plan->recording && plan->recording->has_own_scratch ? &plan->recording->scratch : &context->state->scratch;
}

static const kc_parameter *parameter_of(const kc_plan *plan, uint32_t slot) {
    const kc_parameter *parameter = plan->entry->parameters;
    for (uint32_t seen = 0; parameter->role != KC_ROLE_SCRATCH || seen++ < slot;)
        parameter++;
    return parameter;
}

// A kernel's sums take the odd places in turn, and its other scratch memory the even ones.
static kc_allocation **place_of(const kc_context *context, const kc_plan *plan, const kc_parameter *parameter) {
    size_t place = holds_sums(parameter);
    for (const kc_parameter *other = plan->entry->parameters; other != parameter; other++)
        place += other->role == KC_ROLE_SCRATCH && holds_sums(other) == holds_sums(parameter) ? 2 : 0;
    return &scratch_of(context, plan)->slots[place];
}

kc_status kc_provide_scratch(kc_context *context, const kc_plan *plan) {
    KC_TRY(add_slots(context, scratch_of(context, plan), 2 * plan->scratch_count));
    for (uint32_t slot = 0; slot < plan->scratch_count; slot++) {
        const kc_parameter *parameter = parameter_of(plan, slot);
        KC_TRY(grow(context, plan, place_of(context, plan, parameter), parameter));
    }
    return KC_OK;
}

kc_buffer kc_scratch_buffer(const kc_context *context, const kc_plan *plan, uint32_t slot) {
    const kc_parameter *parameter = parameter_of(plan, slot);
    return kc_buffer_of((*place_of(context, plan, parameter))->memory, kc_scratch_bytes(plan, parameter));
}

// In the order of the launches, and so within a recording if they go into one.
static kc_status zero_slot(kc_context *context, const kc_plan *plan, uint32_t slot) {
    const kc_device *device = context->device;
    kc_buffer buffer = kc_scratch_buffer(context, plan, slot);
    buffer.bytes = kc_round_up(buffer.bytes, 4);
    return buffer.bytes ? (device->zero_scratch ? device->zero_scratch : device->zero)(context, buffer) : KC_OK;
}

// A recorded launch must leave the caller's queue alone, and may never run. So unless the device has another way, it
// clears what it uses at every replay, and the memory still counts as unset.
static kc_status zero_sums_once(kc_context *context, const kc_plan *plan, uint32_t slot) {
    const kc_device *device = context->device;
    kc_allocation *allocation = *place_of(context, plan, parameter_of(plan, slot));
    if (allocation->is_zeroed)
        return KC_OK;
    if (plan->recording && !device->zero_fresh)
        return zero_slot(context, plan, slot);
    const kc_buffer all = kc_buffer_of(allocation->memory, allocation->memory.bytes);
    KC_TRY((plan->recording ? device->zero_fresh : device->zero)(context, all));
    allocation->is_zeroed = true;
    return KC_OK;
}

// Every launch clears its other scratch, and so stays right if the caller records it and replays it, or discards it.
kc_status kc_zero_scratch(kc_context *context, const kc_plan *plan) {
    for (uint32_t slot = 0; slot < plan->scratch_count; slot++) {
        const kc_parameter *parameter = parameter_of(plan, slot);
        if (holds_sums(parameter))
            KC_TRY(zero_sums_once(context, plan, slot));
        else if (!(parameter->flags & KC_PARAMETER_UNSET))
            KC_TRY(zero_slot(context, plan, slot));
    }
    return KC_OK;
}

// Later launches get new memory. Recordings still hold the old, so it is cleared for them as far as the device allows.
void kc_discard_sums(kc_context *context, const kc_plan *plan) {
    char error[sizeof context->error];
    memcpy(error, context->error, sizeof error);
    for (uint32_t slot = 0; slot < plan->scratch_count; slot++) {
        const kc_parameter *parameter = parameter_of(plan, slot);
        kc_allocation **place = place_of(context, plan, parameter);
        if (!holds_sums(parameter))
            continue;
        if ((*place)->users > 1)
            (void)zero_slot(context, plan, slot);
        drop(context, place);
    }
    memcpy(context->error, error, sizeof error);
}

void kc_drop_scratch(kc_context *context, kc_scratch *scratch) {
    for (uint32_t i = 0; i < scratch->count; i++)
        kc_drop_allocation(context, scratch->slots[i]);
    free((void *)scratch->slots);
    *scratch = (kc_scratch){0};
}
