// The caller's buffers: allocating, freeing, checking and copying them.
#include <inttypes.h>
#include <string.h>

#include "state.h"

enum { WORD = 4 };

kc_status kc_alloc(kc_context *context, uint64_t bytes, kc_buffer *buffer) {
    if (buffer)
        memset(buffer, 0, sizeof *buffer);
    KC_TRY(kc_check_open(context));
    if (!buffer)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_alloc needs a place for the buffer");
    kc_collect_recordings(context);
    kc_allocation *allocation;
    KC_TRY(kc_new_allocation(context, bytes, &allocation));
    allocation->use = KC_USE_BUFFER;
    kc_forget_extents(context, allocation->memory);
    *buffer = kc_buffer_of(allocation->memory, bytes);
    return KC_OK;
}

kc_status kc_free(kc_context *context, kc_buffer buffer) {
    KC_TRY(kc_check_open(context));
    if (!buffer.handle)
        return KC_OK;
    kc_collect_recordings(context);
    kc_allocation *allocation = kc_find_allocation(context, buffer.handle);
    if (!allocation || allocation->use != KC_USE_BUFFER || buffer.offset || buffer.bytes > allocation->memory.bytes)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kc_free takes only a buffer that kc_alloc gave on this context, once");
    KC_TRY(kc_hold_if_addressed(context, allocation));
    kc_forget_address(context, buffer.handle);
    kc_forget_extents(context, allocation->memory);
    allocation->use = KC_USE_FREED;
    kc_drop_allocation(context, allocation);
    return KC_OK;
}

// The caller never sees the runtime's own memory, so a buffer that names it is a freed one whose handle was reused.
kc_status kc_check_buffer(kc_context *context, kc_buffer buffer, const char *name) {
    if (!buffer.handle && (buffer.bytes || buffer.offset))
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' is a null buffer with a length or an offset", name);
    const kc_allocation *allocation = kc_find_allocation(context, buffer.handle);
    if (allocation ? allocation->use != KC_USE_BUFFER : kc_was_freed(context, buffer.handle))
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' has been freed", name);
    const uint64_t whole = allocation ? allocation->memory.bytes : INT64_MAX;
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
    if (!bytes)
        return kc_wait(context);
    kc_collect_recordings(context);
    KC_TRY(context->device->read(context, buffer, data));
    return kc_check_strays(context);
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
