// Vulkan commands go into a ring of command buffers, so that the host can run ahead of the device, or into a command
// buffer of the caller's. Each has its own descriptor sets and argument buffers, which are reused once it has run.
#include <stdlib.h>
#include <string.h>

#include "state.h"
#include "vulkan_device.h"

enum { POOL_SETS = 128, POOL_BUFFERS = 1024, ARGUMENT_BUFFER_BYTES = 1 << 16 };

static void destroy_pools(const kc_vulkan *vulkan, kc_vulkan_pool *list) {
    while (list) {
        kc_vulkan_pool *next = list->next;
        vulkan->vk.vkDestroyDescriptorPool(vulkan->device, list->pool, NULL);
        free(list);
        list = next;
    }
}

// Keeps one pool and one argument buffer, which is all that most batches need.
static void empty_batch(kc_vulkan *vulkan, kc_vulkan_batch *batch) {
    if (batch->pools) {
        destroy_pools(vulkan, batch->pools->next);
        vulkan->vk.vkResetDescriptorPool(vulkan->device, batch->pools->pool, 0);
        *batch->pools = (kc_vulkan_pool){NULL, batch->pools->pool, POOL_SETS, POOL_BUFFERS};
    }
    if (batch->arguments) {
        kc_vulkan_destroy_buffers(vulkan, batch->arguments->next);
        batch->arguments->next = NULL;
    }
    batch->argument_bytes = 0;
    batch->dispatch_count = 0;
}

static kc_status await_batch(kc_context *context, kc_vulkan_batch *batch) {
    const kc_vulkan *vulkan = context->data;
    if (!batch->is_submitted)
        return KC_OK;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkWaitForFences(vulkan->device, 1, &batch->fence, 1, UINT64_MAX),
                           "running earlier launches"));
    batch->is_submitted = false;
    return KC_OK;
}

static VkResult begin_batch(kc_vulkan *vulkan, kc_vulkan_batch *batch) {
    const kc_vulkan_functions *vk = &vulkan->vk;
    const VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = vulkan->command_pool,
                                                    .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result =
        batch->commands ? VK_SUCCESS : vk->vkAllocateCommandBuffers(vulkan->device, &allocation, &batch->commands);
    if (result == VK_SUCCESS)
        result = batch->fence ? vk->vkResetFences(vulkan->device, 1, &batch->fence)
                              : vk->vkCreateFence(vulkan->device, &fence, NULL, &batch->fence);
    return result == VK_SUCCESS ? vk->vkBeginCommandBuffer(batch->commands, &begin) : result;
}

kc_status kc_vulkan_own_batch(kc_context *context, kc_vulkan_batch **batch) {
    kc_vulkan *vulkan = context->data;
    kc_vulkan_batch *own = *batch = &vulkan->ring[vulkan->ring_place];
    if (own->is_open)
        return KC_OK;
    KC_TRY(await_batch(context, own));
    KC_TRY(kc_vulkan_check(context, begin_batch(vulkan, own), "starting a command buffer"));
    empty_batch(vulkan, own);
    own->is_open = true;
    return KC_OK;
}

kc_status kc_vulkan_launch_batch(kc_context *context, kc_vulkan_batch **batch) {
    *batch = ((const kc_vulkan *)context->data)->recording;
    return *batch ? KC_OK : kc_vulkan_own_batch(context, batch);
}

kc_status kc_vulkan_submit(kc_context *context) {
    kc_vulkan *vulkan = context->data;
    kc_vulkan_batch *batch = &vulkan->ring[vulkan->ring_place];
    if (!batch->is_open)
        return KC_OK;
    batch->is_open = false;
    // For mapped memory. On the caller's device each launch ends with such a barrier.
    if (!vulkan->is_borrowed)
        kc_vulkan_barrier(vulkan, batch, true);
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch->commands};
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkEndCommandBuffer(batch->commands), "ending a command buffer"));
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkQueueSubmit(vulkan->queue, 1, &submission, batch->fence),
                           "submitting work"));
    batch->is_submitted = true;
    vulkan->ring_place = (vulkan->ring_place + 1) % KC_VULKAN_RING;
    return KC_OK;
}

kc_status kc_vulkan_wait(kc_context *context) {
    kc_vulkan *vulkan = context->data;
    KC_TRY(kc_vulkan_submit(context));
    for (uint32_t i = 0; i < KC_VULKAN_RING; i++)
        KC_TRY(await_batch(context, &vulkan->ring[(vulkan->ring_place + i) % KC_VULKAN_RING]));
    return KC_OK;
}

static void mark_start(kc_vulkan *vulkan, const kc_vulkan_batch *batch) {
    if (!vulkan->is_timing || vulkan->is_marked || batch == vulkan->recording)
        return;
    vulkan->vk.vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, vulkan->queries, 0);
    vulkan->is_marked = true;
}

// On the caller's device the work on the other side may be of any kind. All work starts with a barrier, and the first
// of a timed stretch is for earlier work, so the timer starts after it.
void kc_vulkan_barrier(kc_vulkan *vulkan, const kc_vulkan_batch *batch, bool for_host) {
    const uint32_t stages = vulkan->is_borrowed ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
                                                : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | (for_host ? VK_ACCESS_HOST_READ_BIT : 0),
    };
    vulkan->vk.vkCmdPipelineBarrier(batch->commands, stages, stages | (for_host ? VK_PIPELINE_STAGE_HOST_BIT : 0), 0, 1,
                                    &barrier, 0, NULL, 0, NULL);
    mark_start(vulkan, batch);
}

static kc_status add_pool(kc_context *context, kc_vulkan_batch *batch, uint32_t buffer_count) {
    const kc_vulkan *vulkan = context->data;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer_count},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, POOL_SETS}};
    const VkDescriptorPoolCreateInfo information = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                    .maxSets = POOL_SETS,
                                                    .poolSizeCount = 2,
                                                    .pPoolSizes = sizes};
    VkDescriptorPool handle;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkCreateDescriptorPool(vulkan->device, &information, NULL, &handle),
                           "making a descriptor pool"));
    kc_vulkan_pool *pool = malloc(sizeof *pool);
    if (!pool) {
        vulkan->vk.vkDestroyDescriptorPool(vulkan->device, handle, NULL);
        return kc_out_of_memory(context);
    }
    *pool = (kc_vulkan_pool){batch->pools, handle, POOL_SETS, buffer_count};
    batch->pools = pool;
    return KC_OK;
}

kc_status kc_vulkan_new_set(kc_context *context, kc_vulkan_batch *batch, VkDescriptorSetLayout layout,
                            uint32_t buffer_count, VkDescriptorSet *set) {
    const kc_vulkan *vulkan = context->data;
    if (!batch->pools || !batch->pools->sets_left || batch->pools->buffers_left < buffer_count)
        KC_TRY(add_pool(context, batch, (uint32_t)kc_larger(buffer_count, POOL_BUFFERS)));
    batch->pools->sets_left--;
    batch->pools->buffers_left -= buffer_count;
    const VkDescriptorSetAllocateInfo information = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                     .descriptorPool = batch->pools->pool,
                                                     .descriptorSetCount = 1,
                                                     .pSetLayouts = &layout};
    return kc_vulkan_check(context, vulkan->vk.vkAllocateDescriptorSets(vulkan->device, &information, set),
                           "making a descriptor set");
}

kc_status kc_vulkan_keep_arguments(kc_context *context, kc_vulkan_batch *batch, const kc_job *job,
                                   VkDescriptorBufferInfo *place) {
    const uint64_t bytes = kc_round_up(kc_larger(job->entry->argument_bytes, 1), 16);
    if (!batch->arguments || batch->argument_bytes + bytes > batch->arguments->bytes) {
        kc_vulkan_buffer *fresh;
        KC_TRY(kc_vulkan_create_buffer(context, KC_VULKAN_ARGUMENTS, kc_larger(bytes, ARGUMENT_BUFFER_BYTES), &fresh));
        fresh->next = batch->arguments;
        batch->arguments = fresh;
        batch->argument_bytes = 0;
    }
    *place = (VkDescriptorBufferInfo){batch->arguments->buffer, batch->argument_bytes, bytes};
    memcpy(batch->arguments->mapped + place->offset, job->arguments, job->entry->argument_bytes);
    batch->argument_bytes += kc_round_up(bytes, KC_BINDING_ALIGNMENT);
    return KC_OK;
}

static void destroy_batch(kc_vulkan *vulkan, const kc_vulkan_batch *batch) {
    destroy_pools(vulkan, batch->pools);
    kc_vulkan_destroy_buffers(vulkan, batch->arguments);
    vulkan->vk.vkDestroyFence(vulkan->device, batch->fence, NULL);
}

static kc_vulkan_batch **find_recording(kc_vulkan *vulkan, const void *command_buffer) {
    kc_vulkan_batch **link = &vulkan->recordings;
    while (*link && (*link)->commands != command_buffer)
        link = &(*link)->next;
    return link;
}

static kc_status begin_recording(kc_context *context, void *command_buffer, kc_vulkan_batch **link) {
    kc_vulkan_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return kc_out_of_memory(context);
    batch->commands = command_buffer;
    const kc_status status = kc_begin_recording(context, false, &batch->holder);
    if (status == KC_OK)
        *link = batch;
    else
        free(batch);
    return status;
}

static void end_recording(kc_vulkan *vulkan, kc_vulkan_batch **link) {
    kc_vulkan_batch *recording = *link;
    *link = recording->next;
    if (vulkan->recording == recording)
        vulkan->recording = NULL;
    destroy_batch(vulkan, recording);
    free(recording);
}

void kc_vulkan_destroy_batches(kc_vulkan *vulkan) {
    for (uint32_t i = 0; i < KC_VULKAN_RING; i++)
        destroy_batch(vulkan, &vulkan->ring[i]);
    while (vulkan->recordings)
        end_recording(vulkan, &vulkan->recordings);
}

static kc_status check_borrowed(kc_context *context) {
    KC_TRY(kc_check_open(context));
    if (context->api != KC_VULKAN || !((const kc_vulkan *)context->data)->is_borrowed)
        return kc_fail(context, KC_ERROR_ARGUMENT, "only a context from kc_open_vulkan takes command buffers");
    return KC_OK;
}

kc_status kc_vulkan_record(kc_context *context, void *command_buffer) {
    KC_TRY(check_borrowed(context));
    kc_vulkan *vulkan = context->data;
    kc_vulkan_batch **link = find_recording(vulkan, command_buffer);
    if (command_buffer && !*link)
        KC_TRY(begin_recording(context, command_buffer, link));
    vulkan->recording = *link;
    return KC_OK;
}

kc_status kc_vulkan_find_recording(kc_context *context, kc_recording **recording) {
    const kc_vulkan_batch *batch = ((const kc_vulkan *)context->data)->recording;
    *recording = batch ? batch->holder : NULL;
    return KC_OK;
}

kc_status kc_vulkan_release(kc_context *context, void *command_buffer) {
    KC_TRY(check_borrowed(context));
    kc_vulkan_batch **link = find_recording(context->data, command_buffer);
    if (!*link)
        return KC_OK;
    kc_recording *holder = (*link)->holder;
    end_recording(context->data, link);
    kc_end_recording(context, holder);
    return kc_check_strays(context);
}

// Work is held back while the timer runs, so that the device does not wait for the host between the two marks.
kc_status kc_vulkan_start_timer(kc_context *context) {
    kc_vulkan *vulkan = context->data;
    const VkQueryPoolCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    if (!vulkan->queries)
        KC_TRY(kc_vulkan_check(context,
                               vulkan->vk.vkCreateQueryPool(vulkan->device, &information, NULL, &vulkan->queries),
                               "making a timer"));
    kc_vulkan_batch *batch;
    KC_TRY(kc_vulkan_wait(context));
    KC_TRY(kc_vulkan_own_batch(context, &batch));
    vulkan->vk.vkCmdResetQueryPool(batch->commands, vulkan->queries, 0, 2);
    vulkan->is_timing = true;
    vulkan->is_marked = false;
    return KC_OK;
}

kc_status kc_vulkan_stop_timer(kc_context *context, double *seconds) {
    kc_vulkan *vulkan = context->data;
    if (!vulkan->is_timing)
        return kc_fail(context, KC_ERROR_ARGUMENT, "the timer is not running");
    kc_vulkan_batch *batch;
    const kc_status status = kc_vulkan_own_batch(context, &batch);
    if (status == KC_OK)
        mark_start(vulkan, batch);
    vulkan->is_timing = false;
    KC_TRY(status);
    vulkan->vk.vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, vulkan->queries, 1);
    KC_TRY(kc_vulkan_wait(context));
    uint64_t marks[2];
    const VkResult result =
        vulkan->vk.vkGetQueryPoolResults(vulkan->device, vulkan->queries, 0, 2, sizeof marks, marks, sizeof marks[0],
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    KC_TRY(kc_vulkan_check(context, result, "reading the timer"));
    const uint64_t ticks = (marks[1] - marks[0]) & UINT64_MAX >> (64 - vulkan->timestamp_bits);
    *seconds = (double)ticks * vulkan->limits.timestampPeriod * 1e-9;
    return KC_OK;
}
