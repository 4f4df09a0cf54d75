// Opens a Vulkan device, or takes the caller's, and finds out its limits and features.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "vulkan_device.h"

#ifdef _WIN32
#define LOADER_LIBRARY "vulkan-1.dll"
#else
#define LOADER_LIBRARY "libvulkan.so.1"
#endif

enum { VULKAN_1_1 = 1 << 22 | 1 << 12, MAX_DEVICES = 64, MAX_QUEUE_FAMILIES = 32 };
enum { MESA_VENDOR = 0x10005, FIRST_SOUND_LAVAPIPE = 25 << 22 };
enum { NVIDIA_RELEASE_SHIFT = 22, FIRST_TESTED_NVIDIA = 580 };

// The device extensions that kc enables wherever they are present. The last is that of a driver on top of another API,
// such as MoltenVK, and has to be.
typedef enum {
    ATOMIC_INT64,
    ATOMIC_FLOAT,
    SUBGROUP_SIZE,
    RECONVERGENCE,
    FLOAT_CONTROLS,
    STORAGE8,
    INT8_ARITHMETIC,
    MEMORY_MODEL,
    DRIVER_PROPERTIES,
    ROBUSTNESS,
    PORTABILITY,
    EXTENSION_COUNT
} Extension;

static const char *const extension_names[EXTENSION_COUNT] = {
    "VK_KHR_shader_atomic_int64",          "VK_EXT_shader_atomic_float",   "VK_EXT_subgroup_size_control",
    "VK_KHR_shader_maximal_reconvergence", "VK_KHR_shader_float_controls", "VK_KHR_8bit_storage",
    "VK_KHR_shader_float16_int8",          "VK_KHR_vulkan_memory_model",   "VK_KHR_driver_properties",
    "VK_EXT_pipeline_robustness",          "VK_KHR_portability_subset",
};

kc_status kc_vulkan_check(kc_context *context, VkResult result, const char *doing) {
    switch (result) {
    case VK_SUCCESS: return KC_OK;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return kc_fail(context, KC_ERROR_MEMORY, "Vulkan ran out of host memory while %s", doing);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return kc_fail(context, KC_ERROR_MEMORY, "Vulkan ran out of device memory while %s", doing);
    case VK_ERROR_INCOMPATIBLE_DRIVER: return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no Vulkan driver");
    case VK_ERROR_DEVICE_LOST:
        return kc_fail(
            context, KC_ERROR_DEVICE,
            "the Vulkan device was lost while %s: a kernel went out of bounds, or ran longer than the watchdog allows",
            doing);
    default: return kc_fail(context, KC_ERROR_DEVICE, "Vulkan failed while %s, with VkResult %d", doing, (int)result);
    }
}

static void vulkan_close(kc_context *context) {
    kc_vulkan *vulkan = context->data;
    const kc_vulkan_functions *vk = &vulkan->vk;
    if (vulkan->command_pool) {
        kc_vulkan_destroy_batches(vulkan);
        kc_vulkan_destroy_buffers(vulkan, vulkan->staging);
        vk->vkDestroyQueryPool(vulkan->device, vulkan->queries, NULL);
        vk->vkDestroyCommandPool(vulkan->device, vulkan->command_pool, NULL);
    }
    if (!vulkan->is_borrowed && vulkan->device)
        vk->vkDestroyDevice(vulkan->device, NULL);
    if (!vulkan->is_borrowed && vulkan->instance && vk->vkDestroyInstance)
        vk->vkDestroyInstance(vulkan->instance, NULL);
    free(vulkan);
}

#define UNTIMED_DEVICE                                                                                                 \
    .close = vulkan_close, .allocate = kc_vulkan_allocate, .release = kc_vulkan_free, .write = kc_vulkan_write,        \
    .read = kc_vulkan_read, .zero = kc_vulkan_zero, .wait = kc_vulkan_wait, .zero_scratch = kc_vulkan_zero_scratch,    \
    .retire = kc_vulkan_retire, .find_recording = kc_vulkan_find_recording, .forget = kc_vulkan_forget,                \
    .prepare = kc_vulkan_prepare, .dispatch = kc_vulkan_dispatch, .allocate_mapped = kc_vulkan_allocate_mapped
static const kc_device untimed_device = {UNTIMED_DEVICE};
static const kc_device timed_device = {UNTIMED_DEVICE, .start_timer = kc_vulkan_start_timer,
                                       .stop_timer = kc_vulkan_stop_timer};

static kc_status open_loader(kc_context *context) {
    void *library = kc_library_open(LOADER_LIBRARY);
    const kc_function find = library ? kc_library_find(library, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no Vulkan loader: " LOADER_LIBRARY " cannot be loaded");
    kc_vulkan *vulkan = context->data = calloc(1, sizeof *vulkan);
    if (!vulkan)
        return kc_out_of_memory(context);
    context->device = &untimed_device;
    vulkan->vk.vkGetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)find;
    return KC_OK;
}

static kc_status find_functions(kc_context *context, bool of_device) {
#define PLACE(result, name, parameters) {#name, offsetof(kc_vulkan_functions, name)},
    static const struct Place {
        const char *name;
        size_t offset;
    } instance_places[] = {KC_VULKAN_INSTANCE_FUNCTIONS(PLACE){NULL, 0}},
      device_places[] = {KC_VULKAN_DEVICE_FUNCTIONS(PLACE){NULL, 0}};
    kc_vulkan *vulkan = context->data;
    for (const struct Place *place = of_device ? device_places : instance_places; place->name; place++) {
        const PFN_vkVoidFunction function = of_device ? vulkan->vk.vkGetDeviceProcAddr(vulkan->device, place->name)
                                                      : vulkan->vk.vkGetInstanceProcAddr(vulkan->instance, place->name);
        if (!function)
            return kc_fail(context, KC_ERROR_UNAVAILABLE, "Vulkan 1.1 is needed, and there is no %s", place->name);
        memcpy((char *)&vulkan->vk + place->offset, (const void *)&function, sizeof function);
    }
    return KC_OK;
}

static kc_status make_instance(kc_context *context) {
    kc_vulkan *vulkan = context->data;
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "kc", .apiVersion = VULKAN_1_1};
    // Without this, a loader hides the drivers that do not have all of Vulkan. One from before 2022 refuses it.
    const char *const portability = "VK_KHR_portability_enumeration";
    const VkInstanceCreateInfo plain = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    VkInstanceCreateInfo portable = plain;
    portable.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    portable.enabledExtensionCount = 1;
    portable.ppEnabledExtensionNames = &portability;
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)vulkan->vk.vkGetInstanceProcAddr(NULL, "vkCreateInstance");
    VkInstance instance = NULL;
    VkResult result = create ? create(&portable, NULL, &instance) : VK_ERROR_INCOMPATIBLE_DRIVER;
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        result = create(&plain, NULL, &instance);
    KC_TRY(kc_vulkan_check(context, result, "starting"));
    vulkan->instance = instance;
    return find_functions(context, false);
}

static uint32_t list_queue_families(const kc_vulkan *vulkan, VkPhysicalDevice device,
                                    VkQueueFamilyProperties *families) {
    uint32_t count = 0;
    vulkan->vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, NULL);
    count = (uint32_t)kc_smaller(count, MAX_QUEUE_FAMILIES);
    vulkan->vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    return count;
}

// MAX_QUEUE_FAMILIES if there is none.
static uint32_t first_compute_family(const kc_vulkan *vulkan, VkPhysicalDevice device) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    const uint32_t count = list_queue_families(vulkan, device, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    return MAX_QUEUE_FAMILIES;
}

static bool cuts_loops_short(const VkPhysicalDeviceProperties *properties) {
    return properties->vendorID == MESA_VENDOR && properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
           properties->driverVersion < FIRST_SOUND_LAVAPIPE;
}

// 0 for a device that cannot serve.
static unsigned merit(const kc_vulkan *vulkan, VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vulkan->vk.vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VULKAN_1_1 || first_compute_family(vulkan, device) == MAX_QUEUE_FAMILIES)
        return 0;
    switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 5;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return cuts_loops_short(&properties) ? 1 : 2;
    default: return 3;
    }
}

static kc_status choose_device(kc_context *context, const uint32_t *index) {
    kc_vulkan *vulkan = context->data;
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vulkan->vk.vkEnumeratePhysicalDevices(vulkan->instance, &count, devices) < 0)
        count = 0;
    if (index && *index >= count)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no Vulkan device %u: the loader has %u",
                       (unsigned)*index, (unsigned)count);
    unsigned best = 0;
    for (uint32_t i = 0; i < count; i++) {
        const unsigned own = !index || i == *index ? merit(vulkan, devices[i]) : 0;
        if (own > best) {
            best = own;
            vulkan->physical_device = devices[i];
        }
    }
    if (!best)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no %sdevice that computes with Vulkan 1.1",
                       index ? "such " : "");
    vulkan->queue_family = first_compute_family(vulkan, vulkan->physical_device);
    return KC_OK;
}

static kc_status find_extensions(kc_context *context, bool present[EXTENSION_COUNT]) {
    kc_vulkan *vulkan = context->data;
    uint32_t count = 0;
    KC_TRY(kc_vulkan_check(context,
                           vulkan->vk.vkEnumerateDeviceExtensionProperties(vulkan->physical_device, NULL, &count, NULL),
                           "listing extensions"));
    VkExtensionProperties *list = calloc((size_t)count + 1, sizeof *list);
    if (!list)
        return kc_out_of_memory(context);
    const VkResult result =
        vulkan->vk.vkEnumerateDeviceExtensionProperties(vulkan->physical_device, NULL, &count, list);
    for (uint32_t i = 0; i < count; i++)
        for (int known = 0; known < EXTENSION_COUNT; known++)
            present[known] |= strcmp(list[i].extensionName, extension_names[known]) == 0;
    free(list);
    vulkan->subgroups = kc_vulkan_find_subgroups(vulkan, present[SUBGROUP_SIZE]);
    present[RECONVERGENCE] &= vulkan->subgroups.size != 0; // it is of no other use
    return kc_vulkan_check(context, result, "listing extensions");
}

// The features that kc's code can use. The structs point at each other, so one is filled where it stays.
typedef struct {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceShaderAtomicInt64Features integers;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats;
    VkPhysicalDeviceSubgroupSizeControlFeatures sizes;
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDeviceShaderFloat16Int8Features narrow;
    VkPhysicalDeviceVulkanMemoryModelFeatures model;
    VkPhysicalDevicePipelineRobustnessFeaturesEXT robustness;
} Features;

// Puts a struct at the head of the chain. `next` is its pNext.
static void chain_if(bool is_present, Features *features, void *more, void **next) {
    if (!is_present)
        return;
    *next = features->core.pNext;
    features->core.pNext = more;
}

static void ask_features(const kc_vulkan *vulkan, const bool present[EXTENSION_COUNT], Features *features) {
    *features = (Features){{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES},
                           {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT}};
    chain_if(present[ATOMIC_INT64], features, &features->integers, &features->integers.pNext);
    chain_if(present[ATOMIC_FLOAT], features, &features->floats, &features->floats.pNext);
    chain_if(present[SUBGROUP_SIZE], features, &features->sizes, &features->sizes.pNext);
    chain_if(present[RECONVERGENCE], features, &features->reconvergence, &features->reconvergence.pNext);
    chain_if(present[STORAGE8], features, &features->storage8, &features->storage8.pNext);
    chain_if(true, features, &features->storage16, &features->storage16.pNext);
    chain_if(present[INT8_ARITHMETIC], features, &features->narrow, &features->narrow.pNext);
    chain_if(present[MEMORY_MODEL], features, &features->model, &features->model.pNext);
    chain_if(present[ROBUSTNESS], features, &features->robustness, &features->robustness.pNext);
    vulkan->vk.vkGetPhysicalDeviceFeatures2(vulkan->physical_device, &features->core);

    // The other core features stay off: robust buffer access, for one, slows every load.
    const VkPhysicalDeviceFeatures all = features->core.features;
    features->core.features = (VkPhysicalDeviceFeatures){
        .shaderFloat64 = all.shaderFloat64, .shaderInt64 = all.shaderInt64, .shaderInt16 = all.shaderInt16};
    // With the first alone, no module could have the device as a scope.
    features->model.vulkanMemoryModel =
        features->model.vulkanMemoryModel && features->model.vulkanMemoryModelDeviceScope;
}

static uint32_t feature_bits(const bool present[EXTENSION_COUNT], const Features *features) {
    const struct {
        uint32_t bit;
        bool is_there;
    } all[] = {
        {KC_FEATURE_FLOAT64, features->core.features.shaderFloat64},
        {KC_FEATURE_INT64, features->core.features.shaderInt64},
        {KC_FEATURE_BUFFER_ATOMIC64, features->integers.shaderBufferInt64Atomics},
        {KC_FEATURE_SHARED_ATOMIC64, features->integers.shaderSharedInt64Atomics},
        {KC_FEATURE_BUFFER_FLOAT_ADD, features->floats.shaderBufferFloat32AtomicAdd},
        {KC_FEATURE_SHARED_FLOAT_ADD, features->floats.shaderSharedFloat32AtomicAdd},
        {KC_FEATURE_WHOLE_WARPS, features->sizes.subgroupSizeControl && features->sizes.computeFullSubgroups &&
                                     features->reconvergence.shaderMaximalReconvergence},
        {KC_FEATURE_FLOAT_CONTROLS, present[FLOAT_CONTROLS]},
        {KC_FEATURE_BUFFER_STORAGE8, features->storage8.storageBuffer8BitAccess},
        {KC_FEATURE_BUFFER_STORAGE16, features->storage16.storageBuffer16BitAccess},
        {KC_FEATURE_INT8, features->narrow.shaderInt8},
        {KC_FEATURE_INT16, features->core.features.shaderInt16},
        {KC_FEATURE_BUFFER_DOUBLE_ADD, features->floats.shaderBufferFloat64AtomicAdd},
        {KC_FEATURE_MEMORY_MODEL, features->model.vulkanMemoryModel},
        {KC_FEATURE_PIPELINE_ROBUSTNESS, features->robustness.pipelineRobustness},
    };
    uint32_t bits = 0;
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        bits |= all[i].is_there ? all[i].bit : 0;
    return bits;
}

static kc_status make_device(kc_context *context, const bool present[EXTENSION_COUNT]) {
    kc_vulkan *vulkan = context->data;
    Features features;
    ask_features(vulkan, present, &features);
    context->limits.features = feature_bits(present, &features);
    const char *names[EXTENSION_COUNT];
    uint32_t name_count = 0;
    for (int i = 0; i < EXTENSION_COUNT; i++)
        if (present[i])
            names[name_count++] = extension_names[i];
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = vulkan->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo information = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .pNext = &features.core,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue,
                                            .enabledExtensionCount = name_count,
                                            .ppEnabledExtensionNames = names};
    VkDevice device;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkCreateDevice(vulkan->physical_device, &information, NULL, &device),
                           "opening the device"));
    vulkan->device = device;
    return KC_OK;
}

static void take_limits(kc_limits *limits, const VkPhysicalDeviceLimits *device) {
    memcpy(limits->max_groups, device->maxComputeWorkGroupCount, sizeof limits->max_groups);
    memcpy(limits->max_block, device->maxComputeWorkGroupSize, sizeof limits->max_block);
    limits->max_threads = (uint32_t)kc_smaller(device->maxComputeWorkGroupInvocations, 1024);
    limits->max_shared = device->maxComputeSharedMemorySize;
    limits->max_buffer = device->maxStorageBufferRange;
    limits->version = UINT32_MAX;
}

// No feature of Vulkan says so. This is the driver on which kc's tests have shown it, under these modes.
static bool has_native_floats(const kc_vulkan *vulkan) {
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vulkan->vk.vkGetPhysicalDeviceProperties2(vulkan->physical_device, &all);
    const VkPhysicalDeviceFloatControlsProperties *can = &vulkan->float_controls;
    return driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
           all.properties.driverVersion >> NVIDIA_RELEASE_SHIFT >= FIRST_TESTED_NVIDIA &&
           can->shaderRoundingModeRTEFloat32 && can->shaderRoundingModeRTEFloat64 &&
           can->shaderSignedZeroInfNanPreserveFloat32 && can->shaderSignedZeroInfNanPreserveFloat64;
}

static void describe_device(kc_context *context, const bool present[EXTENSION_COUNT]) {
    kc_vulkan *vulkan = context->data;
    const bool has_float_controls = context->limits.features & KC_FEATURE_FLOAT_CONTROLS;
    vulkan->float_controls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
    VkPhysicalDeviceMaintenance3Properties more = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                                                   .pNext = has_float_controls ? &vulkan->float_controls : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &more};
    vulkan->vk.vkGetPhysicalDeviceProperties2(vulkan->physical_device, &all);
    vulkan->vk.vkGetPhysicalDeviceMemoryProperties(vulkan->physical_device, &vulkan->memory);

    vulkan->has_native_floats = present[DRIVER_PROPERTIES] && has_native_floats(vulkan);
    vulkan->limits = all.properties.limits;
    vulkan->max_allocation = more.maxMemoryAllocationSize;
    take_limits(&context->limits, &vulkan->limits);
    (void)snprintf(context->name, sizeof context->name, "%s", all.properties.deviceName);
    if (cuts_loops_short(&all.properties))
        context->warning = "this release of lavapipe silently ends a kernel's loops after 65535 iterations in all; "
                           "Mesa 25 and later do not";
}

static kc_status finish_opening(kc_context *context, const bool present[EXTENSION_COUNT]) {
    kc_vulkan *vulkan = context->data;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    if (vulkan->queue_family >= list_queue_families(vulkan, vulkan->physical_device, families) ||
        !(families[vulkan->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        return kc_fail(context, KC_ERROR_ARGUMENT, "the device has no queue family %u that computes",
                       (unsigned)vulkan->queue_family);
    vulkan->timestamp_bits = families[vulkan->queue_family].timestampValidBits;
    if (vulkan->timestamp_bits)
        context->device = &timed_device;
    KC_TRY(find_functions(context, true));
    if (!vulkan->queue)
        vulkan->vk.vkGetDeviceQueue(vulkan->device, vulkan->queue_family, 0, &vulkan->queue);
    describe_device(context, present);

    const VkCommandPoolCreateInfo information = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                 .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                                 .queueFamilyIndex = vulkan->queue_family};
    VkCommandPool pool;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkCreateCommandPool(vulkan->device, &information, NULL, &pool),
                           "making a command pool"));
    vulkan->command_pool = pool;
    return KC_OK;
}

kc_status kc_vulkan_open(kc_context *context, const void *index) {
    bool present[EXTENSION_COUNT] = {false};
    KC_TRY(open_loader(context));
    KC_TRY(make_instance(context));
    KC_TRY(choose_device(context, index));
    KC_TRY(find_extensions(context, present));
    KC_TRY(make_device(context, present));
    return finish_opening(context, present);
}

static kc_status borrow(kc_context *context, const void *options) {
    const kc_vulkan_device *given = options;
    if (!given || !given->instance || !given->physical_device || !given->device || !given->queue)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kc_open_vulkan needs an instance, a physical device, a device and a queue");
    if (given->reserved[0] || given->reserved[1] || given->reserved[2] || given->reserved[3])
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "the reserved fields of a kc_vulkan_device must be 0: give it an initialiser");
    KC_TRY(open_loader(context));
    kc_vulkan *vulkan = context->data;
    vulkan->is_borrowed = true;
    vulkan->instance = given->instance;
    vulkan->physical_device = given->physical_device;
    vulkan->device = given->device;
    vulkan->queue = given->queue;
    vulkan->queue_family = given->queue_family;
    context->limits.features = given->features;

    bool present[EXTENSION_COUNT] = {false};
    KC_TRY(find_functions(context, false));
    if (!merit(vulkan, vulkan->physical_device))
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "the device does not compute with Vulkan 1.1");
    KC_TRY(find_extensions(context, present));
    return finish_opening(context, present);
}

kc_status kc_open_vulkan(const kc_vulkan_device *device, kc_context **context) {
    return kc_open_with(KC_VULKAN, borrow, device, context);
}
