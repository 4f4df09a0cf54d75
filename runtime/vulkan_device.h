// What the files of the Vulkan device share: vulkan_open.c makes it, vulkan_memory.c holds its buffers,
// vulkan_batch.c records and submits its commands, vulkan_module.c loads SPIR-V, vulkan_coherence.c fits what
// that says of its buffers to a launch, vulkan_warps.c decides where subgroups serve as warps, and vulkan_launch.c
// binds and dispatches kernels.
#ifndef KC_RUNTIME_VULKAN_DEVICE_H
#define KC_RUNTIME_VULKAN_DEVICE_H

#include "device.h"
#include "vulkan_functions.h"

enum { KC_VULKAN_RING = 8 };

typedef struct kc_vulkan_buffer kc_vulkan_buffer;
struct kc_vulkan_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint64_t bytes;
    uint8_t *mapped;        // or NULL
    kc_vulkan_buffer *next; // in whichever list holds it
};

typedef struct kc_vulkan_pool kc_vulkan_pool;
struct kc_vulkan_pool {
    kc_vulkan_pool *next;
    VkDescriptorPool pool;
    uint32_t sets_left, buffers_left;
};

// A command buffer, and what has to last until it has run.
typedef struct kc_vulkan_batch kc_vulkan_batch;
struct kc_vulkan_batch {
    VkCommandBuffer commands;
    kc_vulkan_pool *pools;
    kc_vulkan_buffer *arguments; // uniform buffers, the one being filled first
    uint64_t argument_bytes;     // used of that one
    uint32_t dispatch_count;

    // One of the runtime's own.
    VkFence fence;
    bool is_open, is_submitted;

    // A recording into the caller's command buffer.
    kc_vulkan_batch *next;
    kc_recording *holder; // of the memory that its launches use
};

// What the device's subgroups are good for.
typedef struct {
    bool has_operations; // those that KC_FEATURE_SUBGROUP names
    uint32_t size;       // 32 or 64 if a pipeline can have subgroups of that size, else 0
    bool is_asked_for;   // a pipeline has to ask for that size,
    uint32_t most;       // and then a block has this many subgroups at most
} kc_vulkan_subgroups;

// What a launch changes in a kernel's SPIR-V.
typedef struct {
    bool has_native_warps;   // subgroups serve as warps
    bool binds_buffer_twice; // so every Coherent has to stay
    bool has_buffers_apart;  // no memory is bound twice, even through two buffers
    bool has_no_room;        // the dynamic shared array is empty, and even one cell of it would be over the limit
} kc_vulkan_variant;

typedef struct {
    kc_vulkan_functions vk;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    bool is_borrowed;

    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t max_allocation;
    uint32_t allocation_count;
    kc_vulkan_subgroups subgroups;
    VkPhysicalDeviceFloatControlsProperties float_controls; // the modes that a kernel may ask for; all zeros for none
    bool has_native_floats; // its floats do more than Vulkan promises, as ir/bindings.h lists

    VkCommandPool command_pool;
    kc_vulkan_batch ring[KC_VULKAN_RING];
    uint32_t ring_place;
    kc_vulkan_batch *recordings, *recording; // all that are not released, and the one that takes launches or NULL
    kc_vulkan_buffer *staging;

    VkQueryPool queries;
    uint32_t timestamp_bits;
    bool is_timing, is_marked; // the second once the timer's first mark is among the commands
} kc_vulkan;

// Where handles are not pointers they are already these integers.
#if UINTPTR_MAX > UINT32_MAX
static inline VkBuffer kc_vulkan_handle(kc_buffer buffer) { return (VkBuffer)(uintptr_t)buffer.handle; } // NOLINT
#else
static inline VkBuffer kc_vulkan_handle(kc_buffer buffer) { return buffer.handle; }
#endif

// vulkan_open.c
kc_status kc_vulkan_check(kc_context *context, VkResult result, const char *doing);

// vulkan_memory.c
typedef enum { KC_VULKAN_ON_DEVICE, KC_VULKAN_STAGING, KC_VULKAN_ARGUMENTS } kc_vulkan_use;
kc_status kc_vulkan_create_buffer(kc_context *context, kc_vulkan_use use, uint64_t bytes, kc_vulkan_buffer **buffer);
void kc_vulkan_destroy_buffers(kc_vulkan *vulkan, kc_vulkan_buffer *list);
kc_status kc_vulkan_allocate(kc_context *context, kc_memory *memory);
kc_status kc_vulkan_allocate_mapped(kc_context *context, kc_memory *memory, void **mapped);
void kc_vulkan_retire(kc_context *context, kc_memory memory);
void kc_vulkan_free(kc_context *context, kc_memory memory);
kc_status kc_vulkan_write(kc_context *context, kc_buffer buffer, const void *data);
kc_status kc_vulkan_read(kc_context *context, kc_buffer buffer, void *data);
kc_status kc_vulkan_zero(kc_context *context, kc_buffer buffer);
kc_status kc_vulkan_zero_scratch(kc_context *context, kc_buffer buffer);

// vulkan_batch.c
kc_status kc_vulkan_own_batch(kc_context *context, kc_vulkan_batch **batch);    // open for commands
kc_status kc_vulkan_launch_batch(kc_context *context, kc_vulkan_batch **batch); // or the caller's
kc_status kc_vulkan_submit(kc_context *context);
kc_status kc_vulkan_wait(kc_context *context);
void kc_vulkan_barrier(kc_vulkan *vulkan, const kc_vulkan_batch *batch, bool for_host);
kc_status kc_vulkan_new_set(kc_context *context, kc_vulkan_batch *batch, VkDescriptorSetLayout layout,
                            uint32_t buffer_count, VkDescriptorSet *set);
kc_status kc_vulkan_keep_arguments(kc_context *context, kc_vulkan_batch *batch, const kc_job *job,
                                   VkDescriptorBufferInfo *place);
kc_status kc_vulkan_start_timer(kc_context *context);
kc_status kc_vulkan_stop_timer(kc_context *context, double *seconds);
kc_status kc_vulkan_find_recording(kc_context *context, kc_recording **recording);
void kc_vulkan_destroy_batches(kc_vulkan *vulkan);

// vulkan_warps.c
kc_vulkan_subgroups kc_vulkan_find_subgroups(const kc_vulkan *vulkan, bool has_size_control);
bool kc_vulkan_has_native_warps(const kc_context *context, const kc_job *job);

// vulkan_module.c
kc_status kc_vulkan_make_module(kc_context *context, const kc_job *job, kc_vulkan_variant variant,
                                VkShaderModule *module);

// vulkan_coherence.c: gives a module of one kernel, which the caller frees, or NULL for want of memory.
uint32_t *kc_vulkan_fit_coherence(const kc_context *context, const kc_entry *entry, kc_vulkan_variant variant,
                                  const uint32_t *words, size_t *count);

// vulkan_launch.c
void kc_vulkan_forget(kc_context *context, void *data);
kc_status kc_vulkan_prepare(kc_context *context, kc_job *job);
kc_status kc_vulkan_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch);

#endif
