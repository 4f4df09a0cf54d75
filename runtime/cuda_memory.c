// CUDA buffers. Writing and clearing go on the stream, so during a capture they become a part of the graph.
#include <inttypes.h>
#include <stdio.h>

#include "cuda_device.h"
#include "state.h"

enum { MOST_BYTES_PUT_OFF = 256 << 20 };

static kc_cuda_address address_of(kc_buffer buffer) {
    return (kc_cuda_address)buffer.handle + (kc_cuda_address)buffer.offset;
}

void kc_cuda_free_put_off(kc_cuda *cuda) {
    while (cuda->put_off_count)
        cuda->driver.cuMemFree_v2(cuda->put_off[--cuda->put_off_count]);
    cuda->put_off_bytes = 0;
}

kc_status kc_cuda_allocate(kc_context *context, kc_memory *memory) {
    kc_cuda *cuda = context->data;
    kc_cuda_address address = 0;
    KC_TRY(kc_cuda_enter_relaxed(context));
    const bool is_possible = memory->bytes <= SIZE_MAX / 2;
    kc_cuda_result result =
        is_possible ? cuda->driver.cuMemAlloc_v2(&address, (size_t)memory->bytes) : KC_CUDA_ERROR_OUT_OF_MEMORY;
    if (is_possible && result == KC_CUDA_ERROR_OUT_OF_MEMORY && cuda->put_off_count) {
        kc_cuda_free_put_off(cuda);
        result = cuda->driver.cuMemAlloc_v2(&address, (size_t)memory->bytes);
    }
    memory->handle = address;
    char doing[64];
    (void)snprintf(doing, sizeof doing, "allocating %" PRIu64 " bytes", memory->bytes);
    return kc_cuda_leave(context, kc_cuda_check(context, result, doing));
}

// A stream that is being captured cannot be waited for, so freeing is put off until it can. A program that calls the
// runtime only during captures would never get there; then cuMemFree's own wait for the device has to serve.
void kc_cuda_release(kc_context *context, kc_memory memory) {
    kc_cuda *cuda = context->data;
    if (kc_cuda_enter_relaxed(context) != KC_OK)
        return;
    cuda->put_off[cuda->put_off_count++] = (kc_cuda_address)memory.handle;
    cuda->put_off_bytes += memory.bytes;
    const bool is_captured = kc_cuda_is_captured(cuda);
    if (!is_captured)
        cuda->driver.cuStreamSynchronize(cuda->stream);
    if (!is_captured || cuda->put_off_count == KC_CUDA_MOST_PUT_OFF || cuda->put_off_bytes > MOST_BYTES_PUT_OFF)
        kc_cuda_free_put_off(cuda);
    kc_cuda_leave(context, KC_OK);
}

// With unified addressing the driver knows all memory that any context of the process has allocated or registered.
bool kc_cuda_is_vacant(kc_context *context, uint64_t handle) {
    const kc_cuda *cuda = context->data;
    for (uint32_t i = 0; i < cuda->put_off_count; i++)
        if (cuda->put_off[i] == handle)
            return true;
    if (!cuda->has_unified_addresses || !cuda->driver.cuPointerGetAttribute || kc_cuda_enter_relaxed(context) != KC_OK)
        return false;
    unsigned type;
    const kc_cuda_result result =
        cuda->driver.cuPointerGetAttribute(&type, KC_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (kc_cuda_address)handle);
    kc_cuda_leave(context, KC_OK);
    return result == KC_CUDA_ERROR_INVALID_VALUE;
}

bool kc_cuda_bytes_from(kc_context *context, uint64_t address, uint64_t *bytes) {
    const kc_cuda *cuda = context->data;
    if (!cuda->driver.cuMemGetAddressRange_v2 || kc_cuda_enter_relaxed(context) != KC_OK)
        return false;
    kc_cuda_address start = 0;
    size_t size = 0;
    const kc_cuda_result result = cuda->driver.cuMemGetAddressRange_v2(&start, &size, (kc_cuda_address)address);
    kc_cuda_leave(context, KC_OK);
    if (!result)
        *bytes = start + size - address;
    return !result;
}

// Waits for what `result` started, and leaves. A kernel's fault shows in whichever call comes next.
static kc_status finish(kc_context *context, kc_cuda_result result, const char *doing) {
    kc_cuda *cuda = context->data;
    if (!result)
        result = cuda->driver.cuStreamSynchronize(cuda->stream);
    if (!result)
        kc_cuda_free_put_off(cuda);
    return kc_cuda_leave(context, kc_cuda_check(context, result, doing));
}

// The side stream does not wait for the default stream, which is out of use during a capture. With no data, it clears.
kc_status kc_cuda_write_fresh(kc_context *context, kc_buffer buffer, const void *data) {
    kc_cuda *cuda = context->data;
    const kc_cuda_driver *driver = &cuda->driver;
    KC_TRY(kc_cuda_enter_relaxed(context));
    kc_cuda_result result =
        cuda->side_stream ? 0 : driver->cuStreamCreate(&cuda->side_stream, KC_CU_STREAM_NON_BLOCKING);
    if (!result)
        result = data ? driver->cuMemcpyHtoDAsync_v2(address_of(buffer), data, (size_t)buffer.bytes, cuda->side_stream)
                      : driver->cuMemsetD32Async(address_of(buffer), 0, (size_t)(buffer.bytes / 4), cuda->side_stream);
    if (!result)
        result = driver->cuStreamSynchronize(cuda->side_stream);
    return kc_cuda_leave(context, kc_cuda_check(context, result, "running earlier launches or filling new memory"));
}

kc_status kc_cuda_zero_fresh(kc_context *context, kc_buffer buffer) {
    return kc_cuda_write_fresh(context, buffer, NULL);
}

// The caller's data may be gone by the time that the graph runs, so the graph gets a copy of its own.
static kc_status record_write(kc_context *context, kc_recording *recording, kc_buffer buffer, const void *data) {
    const kc_cuda *cuda = context->data;
    kc_allocation *allocation;
    KC_TRY(kc_hold(context, recording, buffer.handle));
    KC_TRY(kc_new_allocation(context, buffer.bytes, &allocation));
    const kc_buffer copy = kc_buffer_of(allocation->memory, buffer.bytes);
    const kc_status held = kc_hold(context, recording, copy.handle);
    kc_drop_allocation(context, allocation);
    KC_TRY(held);
    KC_TRY(kc_cuda_write_fresh(context, copy, data));
    KC_TRY(kc_cuda_enter(context));
    const kc_cuda_result result =
        cuda->driver.cuMemcpyDtoDAsync_v2(address_of(buffer), address_of(copy), (size_t)buffer.bytes, cuda->stream);
    return kc_cuda_leave(context, kc_cuda_check(context, result, "writing a buffer"));
}

kc_status kc_cuda_write(kc_context *context, kc_buffer buffer, const void *data) {
    const kc_cuda *cuda = context->data;
    kc_recording *recording;
    KC_TRY(kc_find_recording(context, &recording));
    if (recording)
        return record_write(context, recording, buffer, data);
    KC_TRY(kc_cuda_enter_relaxed(context));
    return finish(context,
                  cuda->driver.cuMemcpyHtoDAsync_v2(address_of(buffer), data, (size_t)buffer.bytes, cuda->stream),
                  "running earlier launches or writing a buffer");
}

kc_status kc_cuda_read(kc_context *context, kc_buffer buffer, void *data) {
    const kc_cuda *cuda = context->data;
    KC_TRY(kc_cuda_enter_to_wait(context));
    return finish(context,
                  cuda->driver.cuMemcpyDtoHAsync_v2(data, address_of(buffer), (size_t)buffer.bytes, cuda->stream),
                  "running earlier launches or reading a buffer");
}

kc_status kc_cuda_wait(kc_context *context) {
    KC_TRY(kc_cuda_enter_to_wait(context));
    return finish(context, 0, "running earlier launches");
}

kc_status kc_cuda_zero_scratch(kc_context *context, kc_buffer buffer) {
    const kc_cuda *cuda = context->data;
    KC_TRY(kc_cuda_enter(context));
    const kc_cuda_result result =
        cuda->driver.cuMemsetD32Async(address_of(buffer), 0, (size_t)(buffer.bytes / 4), cuda->stream);
    return kc_cuda_leave(context, kc_cuda_check(context, result, "clearing a buffer"));
}

kc_status kc_cuda_zero(kc_context *context, kc_buffer buffer) {
    kc_recording *recording;
    KC_TRY(kc_find_recording(context, &recording));
    KC_TRY(kc_hold(context, recording, buffer.handle));
    return kc_cuda_zero_scratch(context, buffer);
}
