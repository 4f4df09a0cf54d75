// The buffers behind the pointers in struct parameters. Such a pointer has no length, so its buffer is taken to reach
// to the end of the memory that it points into, or to the next buffer that must be apart from it if that comes first.
// Several fields may then share one pool. The kernel fails the launch if an access shows the guess to be wrong.
#include <stdlib.h>
#include <string.h>

#include "plan.h"

#define NO_KNOWN_END (UINT64_C(1) << 62)

static bool is_field(const kc_plan *plan, uint32_t index) {
    return plan->entry->parameters[index].role == KC_ROLE_FIELD;
}

static kc_status find_start(kc_context *context, const kc_plan *plan, uint32_t index) {
    const kc_parameter *field = &plan->entry->parameters[index], *whole = &plan->entry->parameters[field->source];
    const uint32_t offset = field->offset - whole->offset;
    kc_pointer pointer;
    memcpy(&pointer, (const char *)plan->arguments[field->source] + offset, sizeof pointer);
    if (context->limits.has_addresses)
        plan->fields[index] = (kc_buffer){pointer, 0, pointer ? NO_KNOWN_END : 0};
    else if (!kc_buffer_at(context, pointer, &plan->fields[index]))
        return kc_fail(
            context, KC_ERROR_ARGUMENT,
            "kernel '%s': the pointer at byte %u of '%s' is neither null nor in a buffer given to kc_address, or that "
            "buffer has been freed",
            plan->entry->name, (unsigned)offset, whole->name);
    return KC_OK;
}

// A length that only bounds accesses may stay unknown. One that sizes scratch memory may not, so a sum then needs a
// hash table.
static kc_status find_end(kc_context *context, const kc_plan *plan, const kc_parameter *user) {
    const bool sizes_scratch = user->extent == KC_EXTENT_BUFFER;
    if ((!sizes_scratch && user->role != KC_ROLE_BUFFER_BYTES) || !is_field(plan, user->source))
        return KC_OK;
    kc_buffer *buffer = &plan->fields[user->source];
    if (buffer->bytes != NO_KNOWN_END || kc_bytes_from(context, buffer->handle, &buffer->bytes) || !sizes_scratch)
        return KC_OK;
    if (user->flags & KC_PARAMETER_SUMS && kc_plan_sum(plan, user - 1).is_hashed)
        return KC_OK;
    return kc_fail(context, KC_ERROR_ARGUMENT,
                   "kernel '%s': its sums need the length of '%s', which points into no memory that is known here; "
                   "take the pointer from kc_address, with a kc_buffer that has the length, or make it null if unused",
                   plan->entry->name, plan->entry->parameters[user->source].name);
}

static void stop_at(const kc_context *context, const kc_plan *plan, uint32_t index, kc_buffer next) {
    if (!is_field(plan, index) || !next.bytes)
        return;
    kc_buffer *buffer = &plan->fields[index];
    const uint64_t start = buffer->handle + buffer->offset, limit = next.handle + next.offset;
    if ((context->limits.has_addresses || buffer->handle == next.handle) && start < limit)
        buffer->bytes = kc_smaller(buffer->bytes, limit - start);
}

kc_status kc_measure_fields(kc_context *context, kc_plan *plan) {
    const kc_entry *entry = plan->entry;
    kc_entry_state *state = plan->states;
    if (!state->fields)
        state->fields = calloc((size_t)entry->parameter_count + 1, sizeof *state->fields);
    if (!state->fields)
        return kc_out_of_memory(context);
    plan->fields = state->fields;
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        if (is_field(plan, i))
            KC_TRY(find_start(context, plan, i));
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        KC_TRY(find_end(context, plan, &entry->parameters[i]));
    for (uint32_t i = 0; i < entry->apart_count; i++)
        for (int side = 0; side < 2; side++)
            stop_at(context, plan, entry->apart[i][side], kc_buffer_argument(plan, entry->apart[i][!side]));
    return KC_OK;
}
