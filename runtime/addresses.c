// The pointers that kernels see. On the CPU and CUDA they are real addresses.
//
// Where buffers are bound, a pointer is a buffer's number above an offset. kc_address hands out the low numbers, and
// remembers them so that a launch can bind what a struct points at. Other buffers get a high number for one launch.
#include <stdlib.h>

#include "state.h"

enum { OFFSET_BITS = 40, FIRST_PASSING_NUMBER = 1 << 22 };

// The place of a handle in the list, or the list's length.
static uint32_t find_handle(const kc_state *state, uint64_t handle) {
    uint32_t place = 0;
    while (place < state->addressed_count && state->addressed[place].handle != handle)
        place++;
    return place;
}

kc_pointer kc_pointer_to(const kc_context *context, kc_buffer buffer, uint32_t number) {
    if (context->limits.has_addresses || !buffer.handle)
        return buffer.handle + buffer.offset;
    const uint32_t place = find_handle(context->state, buffer.handle);
    const uint64_t serial = place < context->state->addressed_count ? place + 1 : FIRST_PASSING_NUMBER + number;
    return (serial << OFFSET_BITS) + buffer.offset;
}

bool kc_buffer_at(const kc_context *context, kc_pointer pointer, kc_buffer *buffer) {
    const uint64_t place = (pointer >> OFFSET_BITS) - 1, offset = pointer % (UINT64_C(1) << OFFSET_BITS);
    *buffer = (kc_buffer){0};
    if (place >= context->state->addressed_count)
        return pointer == 0;
    const kc_buffer whole = context->state->addressed[place];
    if (!whole.handle || offset > whole.bytes)
        return false;
    *buffer = (kc_buffer){whole.handle, offset, whole.bytes - offset};
    return true;
}

void kc_forget_address(kc_context *context, uint64_t handle) {
    const uint32_t place = find_handle(context->state, handle);
    if (place < context->state->addressed_count)
        context->state->addressed[place] = (kc_buffer){0};
}

static kc_status remember(kc_context *context, kc_buffer buffer) {
    kc_state *state = context->state;
    uint32_t place = find_handle(state, buffer.handle);
    if (place == state->addressed_count)
        place = find_handle(state, 0);
    if (place == state->addressed_count) {
        kc_buffer *list =
            place + 1 < FIRST_PASSING_NUMBER ? realloc(state->addressed, (place + 1) * sizeof *list) : NULL;
        if (!list)
            return kc_out_of_memory(context);
        list[state->addressed_count++] = (kc_buffer){0};
        state->addressed = list;
    }
    kc_buffer *whole = &state->addressed[place];
    *whole = (kc_buffer){buffer.handle, 0, kc_larger(whole->bytes, buffer.offset + buffer.bytes)};
    return KC_OK;
}

kc_status kc_address(kc_context *context, kc_buffer buffer, kc_pointer *pointer) {
    KC_TRY(kc_check_open(context));
    KC_TRY(kc_check_buffer(context, buffer, "buffer"));
    if (!pointer)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_address needs a place for the pointer");
    if (buffer.handle && !context->limits.has_addresses)
        KC_TRY(remember(context, buffer));
    *pointer = kc_pointer_to(context, buffer, 0);
    return KC_OK;
}

// A kernel may step from one pointer to another in the same buffer, so each binding reaches as far as any of them.
kc_buffer kc_bound_range(const kc_context *context, const kc_job *job, uint32_t parameter) {
    const kc_buffer buffer = job->buffers[parameter];
    const uint64_t start = buffer.offset - buffer.offset % KC_BINDING_ALIGNMENT;
    uint64_t end = 0;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->buffers[i].handle == buffer.handle)
            end = kc_larger(end, job->buffers[i].offset + job->buffers[i].bytes);
    end = kc_round_up(end, kc_owns(context, buffer.handle) ? 8 : 4);
    if (end == start)
        return (kc_buffer){buffer.handle, 0, 4};
    return (kc_buffer){buffer.handle, start, kc_smaller(end - start, context->limits.max_buffer / 4 * 4)};
}
