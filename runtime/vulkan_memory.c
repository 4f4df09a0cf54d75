// Vulkan buffers. Kernels get the device's own memory, which the host reaches by copies through one staging buffer.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vulkan_device.h"

enum { SMALLEST_STAGING = 1 << 16, LARGEST_STAGING = 1 << 25 };
enum { MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };
enum { COPYABLE = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT };

static const struct {
    uint32_t usage, needed, liked;
} uses[] = {
    [KC_VULKAN_ON_DEVICE] = {COPYABLE | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [KC_VULKAN_STAGING] = {COPYABLE | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MAPPABLE, VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
    [KC_VULKAN_ARGUMENTS] = {VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, MAPPABLE, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
};

// Drivers list the faster and plainer types first. The count of types if none will do.
static uint32_t find_memory_type(const kc_vulkan *vulkan, uint32_t allowed, uint32_t properties) {
    uint32_t type = 0;
    while (type < vulkan->memory.memoryTypeCount &&
           !(allowed >> type & 1 && (vulkan->memory.memoryTypes[type].propertyFlags & properties) == properties))
        type++;
    return type;
}

static VkResult allocate_memory(kc_vulkan *vulkan, const VkMemoryRequirements *needs, uint32_t properties,
                                VkDeviceMemory *memory) {
    const uint32_t type = find_memory_type(vulkan, needs->memoryTypeBits, properties);
    if (type == vulkan->memory.memoryTypeCount ||
        needs->size > vulkan->memory.memoryHeaps[vulkan->memory.memoryTypes[type].heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkMemoryAllocateInfo information = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs->size, .memoryTypeIndex = type};
    VkDeviceMemory fresh;
    const VkResult result = vulkan->vk.vkAllocateMemory(vulkan->device, &information, NULL, &fresh);
    if (result == VK_SUCCESS) {
        *memory = fresh;
        vulkan->allocation_count++;
    }
    return result;
}

static void free_memory(kc_vulkan *vulkan, kc_vulkan_buffer *buffer) {
    if (!buffer->memory)
        return;
    vulkan->vk.vkFreeMemory(vulkan->device, buffer->memory, NULL);
    vulkan->allocation_count--;
    buffer->memory = 0;
}

static VkResult fill_in_buffer(kc_vulkan *vulkan, kc_vulkan_use use, kc_vulkan_buffer *buffer) {
    const kc_vulkan_functions *vk = &vulkan->vk;
    const VkBufferCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->bytes, .usage = uses[use].usage};
    VkBuffer fresh;
    VkResult result = vk->vkCreateBuffer(vulkan->device, &information, NULL, &fresh);
    if (result != VK_SUCCESS)
        return result;
    buffer->buffer = fresh;
    VkMemoryRequirements needs;
    vk->vkGetBufferMemoryRequirements(vulkan->device, buffer->buffer, &needs);
    result = allocate_memory(vulkan, &needs, uses[use].needed | uses[use].liked, &buffer->memory);
    if (result != VK_SUCCESS && uses[use].needed)
        result = allocate_memory(vulkan, &needs, uses[use].needed, &buffer->memory);
    if (result == VK_SUCCESS)
        result = vk->vkBindBufferMemory(vulkan->device, buffer->buffer, buffer->memory, 0);
    void *mapped = NULL;
    if (result == VK_SUCCESS && uses[use].needed)
        result = vk->vkMapMemory(vulkan->device, buffer->memory, 0, buffer->bytes, 0, &mapped);
    buffer->mapped = mapped;
    return result;
}

kc_status kc_vulkan_create_buffer(kc_context *context, kc_vulkan_use use, uint64_t bytes, kc_vulkan_buffer **buffer) {
    kc_vulkan *vulkan = context->data;
    if (bytes > vulkan->max_allocation)
        return kc_fail(context, KC_ERROR_LIMIT, "a buffer of %" PRIu64 " bytes is over the device's limit of %" PRIu64,
                       bytes, vulkan->max_allocation);
    if (vulkan->allocation_count >= vulkan->limits.maxMemoryAllocationCount)
        return kc_fail(context, KC_ERROR_LIMIT, "the device's limit is %u buffers",
                       (unsigned)vulkan->limits.maxMemoryAllocationCount);
    kc_vulkan_buffer *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return kc_out_of_memory(context);
    fresh->bytes = bytes;
    const kc_status status = kc_vulkan_check(context, fill_in_buffer(vulkan, use, fresh), "allocating a buffer");
    if (status == KC_OK)
        *buffer = fresh;
    else
        kc_vulkan_destroy_buffers(vulkan, fresh);
    return status;
}

void kc_vulkan_destroy_buffers(kc_vulkan *vulkan, kc_vulkan_buffer *list) {
    while (list) {
        kc_vulkan_buffer *next = list->next;
        vulkan->vk.vkDestroyBuffer(vulkan->device, list->buffer, NULL);
        free_memory(vulkan, list);
        free(list);
        list = next;
    }
}

static kc_status allocate_for(kc_context *context, kc_vulkan_use use, kc_memory *memory) {
    kc_vulkan_buffer *buffer;
    KC_TRY(kc_vulkan_create_buffer(context, use, memory->bytes, &buffer));
    memory->owner = buffer;
    memory->handle = (uint64_t)buffer->buffer;
    return KC_OK;
}

kc_status kc_vulkan_allocate(kc_context *context, kc_memory *memory) {
    return allocate_for(context, KC_VULKAN_ON_DEVICE, memory);
}

kc_status kc_vulkan_allocate_mapped(kc_context *context, kc_memory *memory, void **mapped) {
    KC_TRY(allocate_for(context, KC_VULKAN_STAGING, memory));
    *mapped = ((const kc_vulkan_buffer *)memory->owner)->mapped;
    return KC_OK;
}

// While the VkBuffer exists, no other buffer can have its handle.
void kc_vulkan_retire(kc_context *context, kc_memory memory) {
    (void)kc_vulkan_wait(context);
    free_memory(context->data, memory.owner);
}

void kc_vulkan_free(kc_context *context, kc_memory memory) {
    (void)kc_vulkan_wait(context);
    kc_vulkan_destroy_buffers(context->data, memory.owner);
}

// Every copy is waited for, so the staging buffer is idle between calls.
static kc_status provide_staging(kc_context *context, uint64_t bytes) {
    kc_vulkan *vulkan = context->data;
    uint64_t size = SMALLEST_STAGING;
    while (size < bytes && size < LARGEST_STAGING)
        size *= 2;
    if (vulkan->staging && vulkan->staging->bytes >= size)
        return KC_OK;
    kc_vulkan_destroy_buffers(vulkan, vulkan->staging);
    vulkan->staging = NULL;
    return kc_vulkan_create_buffer(context, KC_VULKAN_STAGING, size, &vulkan->staging);
}

static kc_status copy(kc_context *context, VkBuffer from, VkBuffer to, VkBufferCopy region) {
    kc_vulkan *vulkan = context->data;
    kc_vulkan_batch *batch;
    KC_TRY(kc_vulkan_own_batch(context, &batch));
    kc_vulkan_barrier(vulkan, batch, false);
    vulkan->vk.vkCmdCopyBuffer(batch->commands, from, to, 1, &region);
    kc_vulkan_barrier(vulkan, batch, true);
    return kc_vulkan_wait(context);
}

kc_status kc_vulkan_write(kc_context *context, kc_buffer buffer, const void *data) {
    KC_TRY(provide_staging(context, buffer.bytes));
    const kc_vulkan_buffer *staging = ((const kc_vulkan *)context->data)->staging;
    for (uint64_t done = 0; done < buffer.bytes; done += staging->bytes) {
        const VkBufferCopy region = {0, buffer.offset + done, kc_smaller(buffer.bytes - done, staging->bytes)};
        memcpy(staging->mapped, (const char *)data + done, (size_t)region.size);
        KC_TRY(copy(context, staging->buffer, kc_vulkan_handle(buffer), region));
    }
    return KC_OK;
}

kc_status kc_vulkan_read(kc_context *context, kc_buffer buffer, void *data) {
    KC_TRY(provide_staging(context, buffer.bytes));
    const kc_vulkan_buffer *staging = ((const kc_vulkan *)context->data)->staging;
    for (uint64_t done = 0; done < buffer.bytes; done += staging->bytes) {
        const VkBufferCopy region = {buffer.offset + done, 0, kc_smaller(buffer.bytes - done, staging->bytes)};
        KC_TRY(copy(context, kc_vulkan_handle(buffer), staging->buffer, region));
        memcpy((char *)data + done, staging->mapped, (size_t)region.size);
    }
    return KC_OK;
}

static void fill(kc_vulkan *vulkan, const kc_vulkan_batch *batch, kc_buffer buffer) {
    kc_vulkan_barrier(vulkan, batch, false);
    vulkan->vk.vkCmdFillBuffer(batch->commands, kc_vulkan_handle(buffer), buffer.offset, buffer.bytes, 0);
}

kc_status kc_vulkan_zero(kc_context *context, kc_buffer buffer) {
    kc_vulkan *vulkan = context->data;
    kc_vulkan_batch *batch;
    KC_TRY(kc_vulkan_own_batch(context, &batch));
    fill(vulkan, batch, buffer);
    if (vulkan->is_borrowed)
        kc_vulkan_barrier(vulkan, batch, true);
    return vulkan->is_timing ? KC_OK : kc_vulkan_submit(context);
}

kc_status kc_vulkan_zero_scratch(kc_context *context, kc_buffer buffer) {
    kc_vulkan_batch *batch;
    KC_TRY(kc_vulkan_launch_batch(context, &batch));
    fill(context->data, batch, buffer);
    return KC_OK;
}
