// Buffers: who owns them, and the checks on copies.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "state.h"

// Code that addresses memory as words may touch the whole word around a buffer's last byte.
enum { ALLOCATION_STEP = 16, WORD = 4 };

kc_status kc_allocate_memory(kc_context *context, uint64_t bytes, kc_memory *memory) {
    if (bytes > INT64_MAX)
        return kc_fail(context, KC_ERROR_MEMORY, "no device has %" PRIu64 " bytes of memory", bytes);
    kc_memory fresh = {0, kc_round_up(kc_larger(bytes, 1), ALLOCATION_STEP), NULL};
    KC_TRY(context->device->allocate(context, &fresh));
    *memory = fresh;
    return KC_OK;
}

void kc_release_memory(kc_context *context, kc_memory *memory) {
    if (memory->handle)
        context->device->release(context, *memory);
    memset(memory, 0, sizeof *memory);
}

void kc_release_allocations(kc_context *context) {
    kc_state *state = context->state;
    for (size_t i = 0; i < state->allocation_count; i++)
        kc_release_memory(context, &state->allocations[i]);
    free(state->allocations);
}

// Where this handle is in the list, or would go.
static size_t place_of(const kc_state *state, uint64_t handle) {
    size_t low = 0, high = state->allocation_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (state->allocations[middle].handle < handle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool kc_owns(const kc_context *context, uint64_t handle) {
    const size_t place = place_of(context->state, handle);
    return place < context->state->allocation_count && context->state->allocations[place].handle == handle;
}

static kc_status make_room_in_list(kc_context *context) {
    kc_state *state = context->state;
    if (state->allocation_count < state->allocation_capacity)
        return KC_OK;
    const size_t capacity = 2 * state->allocation_capacity + 16;
    kc_memory *allocations = realloc(state->allocations, capacity * sizeof *allocations);
    if (!allocations)
        return kc_out_of_memory(context);
    state->allocations = allocations;
    state->allocation_capacity = capacity;
    return KC_OK;
}

kc_status kc_alloc(kc_context *context, uint64_t bytes, kc_buffer *buffer) {
    if (buffer)
        memset(buffer, 0, sizeof *buffer);
    KC_TRY(kc_check_open(context));
    if (!buffer)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_alloc needs a place for the buffer");
    kc_memory memory = {0};
    KC_TRY(make_room_in_list(context));
    KC_TRY(kc_allocate_memory(context, bytes, &memory));

    kc_state *state = context->state;
    const size_t place = place_of(state, memory.handle);
    kc_memory *slot = &state->allocations[place];
    memmove(slot + 1, slot, (state->allocation_count++ - place) * sizeof *slot);
    *slot = memory;
    *buffer = kc_buffer_of(memory, bytes);
    return KC_OK;
}

kc_status kc_free(kc_context *context, kc_buffer buffer) {
    KC_TRY(kc_check_open(context));
    if (!buffer.handle)
        return KC_OK;
    kc_state *state = context->state;
    const size_t place = place_of(state, buffer.handle);
    if (buffer.offset || !kc_owns(context, buffer.handle))
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kc_free takes only a buffer that kc_alloc gave on this context, once");
    kc_memory *slot = &state->allocations[place];
    kc_forget_address(context, buffer.handle);
    kc_release_memory(context, slot);
    memmove(slot, slot + 1, (--state->allocation_count - place) * sizeof *slot);
    return KC_OK;
}

kc_status kc_check_buffer(kc_context *context, kc_buffer buffer, const char *name) {
    if (!buffer.handle && (buffer.bytes || buffer.offset))
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' is a null buffer with a length or an offset", name);
    const kc_state *state = context->state;
    const uint64_t whole =
        kc_owns(context, buffer.handle) ? state->allocations[place_of(state, buffer.handle)].bytes : INT64_MAX;
    if (buffer.offset > whole || buffer.bytes > whole - buffer.offset)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "'%s' has %" PRIu64 " bytes at offset %" PRIu64 ", which is past the end of its allocation",
                       name, buffer.bytes, buffer.offset);
    return KC_OK;
}

// Cuts the buffer down to the part that is copied.
static kc_status check_copy(kc_context *context, kc_buffer *buffer, const void *data, uint64_t bytes) {
    KC_TRY(kc_check_open(context));
    KC_TRY(kc_check_buffer(context, *buffer, "buffer"));
    if (bytes > buffer->bytes)
        return kc_fail(context, KC_ERROR_ARGUMENT, "cannot copy %" PRIu64 " bytes: the buffer has %" PRIu64, bytes,
                       buffer->bytes);
    if (bytes && !data)
        return kc_fail(context, KC_ERROR_ARGUMENT, "cannot copy to or from a null pointer");
    buffer->bytes = bytes;
    return KC_OK;
}

kc_status kc_write(kc_context *context, kc_buffer buffer, const void *data, uint64_t bytes) {
    KC_TRY(check_copy(context, &buffer, data, bytes));
    return bytes ? context->device->write(context, buffer, data) : KC_OK;
}

kc_status kc_read(kc_context *context, kc_buffer buffer, void *data, uint64_t bytes) {
    KC_TRY(check_copy(context, &buffer, data, bytes));
    return bytes ? context->device->read(context, buffer, data) : context->device->wait(context);
}

// Devices fill whole words; the bytes on either side are written.
kc_status kc_zero(kc_context *context, kc_buffer buffer) {
    static const uint8_t zeros[WORD] = {0};
    KC_TRY(kc_check_open(context));
    KC_TRY(kc_check_buffer(context, buffer, "buffer"));
    const uint64_t start = buffer.offset + (context->limits.has_addresses ? buffer.handle : 0);
    const uint64_t head = kc_smaller(kc_round_up(start, WORD) - start, buffer.bytes);
    const kc_buffer words = {buffer.handle, buffer.offset + head, (buffer.bytes - head) / WORD * WORD};
    const kc_buffer tail = {buffer.handle, words.offset + words.bytes, buffer.bytes - head - words.bytes};
    KC_TRY(kc_write(context, buffer, zeros, head));
    if (words.bytes)
        KC_TRY(context->device->zero(context, words));
    return kc_write(context, tail, zeros, tail.bytes);
}
