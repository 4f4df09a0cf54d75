// A program with its own Vulkan device, buffer and command buffer, under the validation layer's synchronisation checks.
// REQUIRES: vulkan-validation
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %kc -w -target=spirv,spirv+all -atomics=deterministic %S/Inputs/tour.k
// RUN: %kc -target=spirv -atomics=deterministic %S/Inputs/short.k
// RUN: %kc -target=spirv -atomics=reproducible %S/Inputs/rounds.k
// RUN: %cc -I. -I%build/include %s rounds.kc.c short.kc.c tour.kc.c -L%build/lib -lkcrt -pthread -ldl -lm -lvulkan
// RUN: env ASAN_OPTIONS=detect_leaks=0 VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT ./a.out > output
// RUN: diff /dev/null output
#include <vulkan/vulkan.h>

#include "Inputs/expect.h"
#include "rounds.kc.h"
#include "short.kc.h"
#include "tour.kc.h"

#define VULKAN(call) EXPECT((call) == VK_SUCCESS)

enum { BYTES = 1024 };

static kc_context *context;
static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static VkQueue queue;
static VkBuffer buffer;
static VkDeviceMemory memory;
static VkCommandPool pool;
static VkCommandBuffer commands;

// It enables no feature, so the stub must pick plain spirv.
static void open_device(void) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    VULKAN(vkCreateInstance(
        &(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
        NULL, &instance));
    EXPECT(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device) >= 0);
    const VkDeviceQueueCreateInfo one = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VULKAN(vkCreateDevice(physical_device,
                          &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &one},
                          NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    VULKAN(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                               NULL, &pool));
    VULKAN(vkAllocateCommandBuffers(
        device,
        &(VkCommandBufferAllocateInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1},
        &commands));
}

static void *map_new_buffer(void) {
    const VkBufferCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VULKAN(vkCreateBuffer(device, &information, NULL, &buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical_device, &kinds);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(kinds.memoryTypes[allocation.memoryTypeIndex].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        allocation.memoryTypeIndex++;
    void *mapped;
    VULKAN(vkAllocateMemory(device, &allocation, NULL, &memory));
    VULKAN(vkBindBufferMemory(device, buffer, memory, 0));
    VULKAN(vkMapMemory(device, memory, 0, BYTES, 0, &mapped));
    return memset(mapped, 0, BYTES);
}

static kc_launch line(uint32_t blocks, uint32_t threads) {
    return (kc_launch){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}
static kc_buffer words(uint64_t first, uint64_t count) { return (kc_buffer){(uint64_t)buffer, 4 * first, 4 * count}; }

// The launches use an argument buffer, variables, scratch, and a buffer that is freed before they run.
static void record(void) {
    const float terms[] = {1e30f, 1.5f, -1e30f};
    kc_buffer in;
    VULKAN(vkBeginCommandBuffer(commands,
                                &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    DO(kc_vulkan_record(context, commands));
    DO(kc_alloc(context, sizeof terms, &in));
    DO(kc_write(context, in, terms, sizeof terms));
    for (int i = 0; i < 300; i++)
        DO(tour_from_wide(context, line(1, 1), words(100, 1), (tour_Wide){{i}}));
    DO(tour_look_up(context, line(1, 6), words(70, 6)));
    DO(tour_add_up(context, line(3, 1), words(255, 1), in));
    DO(kc_free(context, in));
    DO(kc_vulkan_record(context, NULL));
    VULKAN(vkEndCommandBuffer(commands));
}

static void submit(void) {
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VULKAN(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
}

// In each round the threads are served in ascending order, so each gets the ticket before its own.
static void record_rounds(kc_vulkan_device handles, int32_t *cells) {
    enum { BLOCKS = 3, THREADS = 20, REPLAYS = 3, TICKETS = REPLAYS * BLOCKS * THREADS };
    DO(kc_open_vulkan(&handles, &context));
    memset(cells, 0, BYTES);
    VULKAN(vkResetCommandPool(device, pool, 0));
    VULKAN(vkBeginCommandBuffer(commands,
                                &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    DO(kc_vulkan_record(context, commands));
    REFUSED(rounds_unbounded(context, line(1, 1), words(255, 1), 9), KC_ERROR_ARGUMENT,
            "kernel 'unbounded' cannot go into a graph or a recording");
    DO(rounds_bounded(context, line(BLOCKS, THREADS), words(0, 2 + TICKETS)));
    DO(kc_vulkan_record(context, NULL));
    VULKAN(vkEndCommandBuffer(commands));
    EXPECT(cells[0] == 0);
    for (int i = 0; i < REPLAYS; i++) {
        submit();
        VULKAN(vkQueueWaitIdle(queue));
    }
    EXPECT(cells[0] == TICKETS && cells[1] == TICKETS - 1 && cells[255] == 0);
    for (int ticket = 1; ticket < TICKETS; ticket++)
        EXPECT(cells[2 + ticket] == ticket - 1);
    DO(kc_vulkan_release(context, commands));
    DO(rounds_unbounded(context, line(1, 1), words(255, 1), 9));
    DO(kc_wait(context));
    EXPECT(cells[255] == 10);
    kc_close(context);
}

// The sum's buffer is given no length, so each run of the recording fails. A program that only records may have other
// frames in flight, which the runtime must not wait for: its queue here is one that would crash if it were used.
static void record_a_stray_sum(kc_vulkan_device handles) {
    void *no_queue = NULL;
    handles.queue = (void *)&no_queue;
    DO(kc_open_vulkan(&handles, &context));
    VULKAN(vkResetCommandPool(device, pool, 0));
    VULKAN(vkBeginCommandBuffer(commands,
                                &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    DO(kc_vulkan_record(context, commands));
    DO(short_spread(context, line(1, 1), words(255, 0)));
    DO(kc_vulkan_record(context, NULL));
    VULKAN(vkEndCommandBuffer(commands));
    DO(kc_wait(context));
    submit();
    VULKAN(vkQueueWaitIdle(queue));
    REFUSED(kc_wait(context), KC_ERROR_DEVICE, "bounds of 'cells'");
    DO(kc_wait(context));
    submit();
    VULKAN(vkQueueWaitIdle(queue));
    REFUSED(kc_vulkan_release(context, commands), KC_ERROR_DEVICE, "bounds of 'cells'");
    DO(kc_wait(context));
    kc_close(context);
}

int main(void) {
    open_device();
    int32_t *results = map_new_buffer();
    kc_vulkan_device handles = {instance, physical_device, device, queue, .queue_family = 99};
    REFUSED(kc_open_vulkan(&handles, &context), KC_ERROR_ARGUMENT, "queue family 99");
    kc_close(context);
    handles.queue_family = 0;
    DO(kc_open_vulkan(&handles, &context));

    DO(tour_place(context, line(3, 1), words(1, 3)));
    VULKAN(vkQueueWaitIdle(queue));
    EXPECT(results[0] == 0 && results[1] == 1 && results[3] == 3);

    record();
    DO(kc_wait(context));
    EXPECT(results[70] == 0);
    // This needs more scratch memory than the recording has.
    DO(tour_add_up(context, line(1, 1), words(128, 100), words(0, 1)));
    for (int i = 0; i < 2; i++) {
        submit();
        VULKAN(vkQueueWaitIdle(queue));
    }
    DO(kc_vulkan_release(context, commands));
    uint32_t calls;
    DO(tour_get_calls(context, &calls));
    EXPECT(calls == 12 && results[75] == 18 && results[100] == 299 && ((const float *)results)[255] == 3);
    kc_close(context);
    record_rounds(handles, results);
    record_a_stray_sum(handles);

    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
