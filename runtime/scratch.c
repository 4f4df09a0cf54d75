// The scratch memory of a launch. It is kept for later launches, and grows when one needs more.
#include <inttypes.h>
#include <stdlib.h>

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

static kc_status grow(kc_context *context, const kc_plan *plan, kc_allocation **slot, uint64_t bytes) {
    if (*slot && bytes <= (*slot)->memory.bytes)
        return KC_OK;
    kc_drop_allocation(context, *slot);
    *slot = NULL;
    const kc_status status = kc_new_allocation(context, bytes, slot);
    if (status == KC_ERROR_MEMORY)
        return kc_fail(context, status, "kernel '%s': the device has no room for %" PRIu64 " bytes of scratch memory",
                       plan->entry->name, plan->scratch_bytes);
    return status;
}

static kc_scratch *scratch_of(const kc_context *context, const kc_plan *plan) {
    return plan->recording && plan->recording->has_own_scratch ? &plan->recording->scratch : &context->state->scratch;
}

kc_status kc_provide_scratch(kc_context *context, const kc_plan *plan) {
    kc_scratch *scratch = scratch_of(context, plan);
    KC_TRY(add_slots(context, scratch, plan->scratch_count));
    for (uint32_t i = 0, slot = 0; i < plan->entry->parameter_count; i++)
        if (plan->entry->parameters[i].role == KC_ROLE_SCRATCH)
            KC_TRY(grow(context, plan, &scratch->slots[slot++], kc_scratch_bytes(plan, &plan->entry->parameters[i])));
    return KC_OK;
}

static const kc_parameter *parameter_of(const kc_plan *plan, uint32_t slot) {
    const kc_parameter *parameter = plan->entry->parameters;
    for (uint32_t seen = 0; parameter->role != KC_ROLE_SCRATCH || seen++ < slot;)
        parameter++;
    return parameter;
}

kc_buffer kc_scratch_buffer(const kc_context *context, const kc_plan *plan, uint32_t slot) {
    return kc_buffer_of(scratch_of(context, plan)->slots[slot]->memory,
                        kc_scratch_bytes(plan, parameter_of(plan, slot)));
}

// Every launch clears its own, and so stays right if the caller records it once and replays it, or discards it.
kc_status kc_zero_scratch(kc_context *context, const kc_plan *plan) {
    const kc_device *device = context->device;
    for (uint32_t slot = 0; slot < plan->scratch_count; slot++) {
        kc_buffer buffer = kc_scratch_buffer(context, plan, slot);
        buffer.bytes = kc_round_up(buffer.bytes, 4);
        if (buffer.bytes && !(parameter_of(plan, slot)->flags & KC_PARAMETER_UNSET))
            KC_TRY((device->zero_scratch ? device->zero_scratch : device->zero)(context, buffer));
    }
    return KC_OK;
}

void kc_drop_scratch(kc_context *context, kc_scratch *scratch) {
    for (uint32_t i = 0; i < scratch->count; i++)
        kc_drop_allocation(context, scratch->slots[i]);
    free((void *)scratch->slots);
    *scratch = (kc_scratch){0};
}
