// The part of Vulkan's binary interface that the runtime uses, under Vulkan's names, so that no SDK is needed.
// Enumerations and flags are uint32_t, and runs of fields that nothing reads are arrays named `unused`.
#ifndef KC_RUNTIME_VULKAN_TYPES_H
#define KC_RUNTIME_VULKAN_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define KC_VULKAN_POINTER(name) typedef struct name##_T *name // NOLINT(bugprone-macro-parentheses)
#if UINTPTR_MAX > UINT32_MAX
#define KC_VULKAN_HANDLE(name) KC_VULKAN_POINTER(name)
#else
#define KC_VULKAN_HANDLE(name) typedef uint64_t name
#endif

KC_VULKAN_POINTER(VkCommandBuffer);
KC_VULKAN_POINTER(VkDevice);
KC_VULKAN_POINTER(VkInstance);
KC_VULKAN_POINTER(VkPhysicalDevice);
KC_VULKAN_POINTER(VkQueue);
KC_VULKAN_HANDLE(VkBuffer);
KC_VULKAN_HANDLE(VkCommandPool);
KC_VULKAN_HANDLE(VkDescriptorPool);
KC_VULKAN_HANDLE(VkDescriptorSet);
KC_VULKAN_HANDLE(VkDescriptorSetLayout);
KC_VULKAN_HANDLE(VkDeviceMemory);
KC_VULKAN_HANDLE(VkFence);
KC_VULKAN_HANDLE(VkPipeline);
KC_VULKAN_HANDLE(VkPipelineCache);
KC_VULKAN_HANDLE(VkPipelineLayout);
KC_VULKAN_HANDLE(VkQueryPool);
KC_VULKAN_HANDLE(VkShaderModule);

typedef int32_t VkResult;

enum {
    VK_SUCCESS = 0,
    VK_ERROR_OUT_OF_HOST_MEMORY = -1,
    VK_ERROR_OUT_OF_DEVICE_MEMORY = -2,
    VK_ERROR_DEVICE_LOST = -4,
    VK_ERROR_EXTENSION_NOT_PRESENT = -7,
    VK_ERROR_INCOMPATIBLE_DRIVER = -9,
    VK_STRUCTURE_TYPE_APPLICATION_INFO = 0,
    VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1,
    VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO = 2,
    VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO = 3,
    VK_STRUCTURE_TYPE_SUBMIT_INFO = 4,
    VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO = 5,
    VK_STRUCTURE_TYPE_FENCE_CREATE_INFO = 8,
    VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO = 11,
    VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO = 12,
    VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO = 16,
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO = 18,
    VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO = 29,
    VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO = 30,
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO = 32,
    VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO = 33,
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO = 34,
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET = 35,
    VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO = 39,
    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO = 40,
    VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO = 42,
    VK_STRUCTURE_TYPE_MEMORY_BARRIER = 46,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES = 1000094000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 = 1000059000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 = 1000059001,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES = 1000168000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES = 1000180000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES = 1000197000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES = 1000225000,
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO = 1000225001,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES = 1000225002,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT = 1000260000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES = 1000082000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES = 1000083000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES = 1000177000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES = 1000196000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES = 1000211000,
    VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT = 1000068000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT = 1000068001,
    VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT = 1,
    VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU = 1,
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU = 2,
    VK_PHYSICAL_DEVICE_TYPE_CPU = 4,
    VK_QUERY_TYPE_TIMESTAMP = 2,
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER = 6,
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER = 7,
    VK_PIPELINE_BIND_POINT_COMPUTE = 1,
    VK_ACCESS_HOST_READ_BIT = 0x2000,
    VK_ACCESS_MEMORY_READ_BIT = 0x8000,
    VK_ACCESS_MEMORY_WRITE_BIT = 0x10000,
    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT = 0x1,
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT = 0x2,
    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT = 0x4,
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT = 0x8,
    VK_QUEUE_COMPUTE_BIT = 0x2,
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT = 0x800,
    VK_PIPELINE_STAGE_TRANSFER_BIT = 0x1000,
    VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT = 0x2000,
    VK_PIPELINE_STAGE_HOST_BIT = 0x4000,
    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT = 0x10000,
    VK_QUERY_RESULT_64_BIT = 0x1,
    VK_QUERY_RESULT_WAIT_BIT = 0x2,
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT = 0x1,
    VK_BUFFER_USAGE_TRANSFER_DST_BIT = 0x2,
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT = 0x10,
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT = 0x20,
    VK_SHADER_STAGE_COMPUTE_BIT = 0x20,
    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT = 0x2,
    VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT = 0x1,
    VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR = 0x1,
    VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT = 0x2,
    VK_SUBGROUP_FEATURE_BASIC_BIT = 0x1,
    VK_SUBGROUP_FEATURE_VOTE_BIT = 0x2,
    VK_SUBGROUP_FEATURE_BALLOT_BIT = 0x8,
    VK_SUBGROUP_FEATURE_SHUFFLE_BIT = 0x10,
};

// How each struct that can be extended starts.
#define KC_VULKAN_INPUT                                                                                                \
    uint32_t sType;                                                                                                    \
    const void *pNext
#define KC_VULKAN_OUTPUT                                                                                               \
    uint32_t sType;                                                                                                    \
    void *pNext

typedef struct {
    uint32_t width, height, depth;
} VkExtent3D;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t srcAccessMask, dstAccessMask;
} VkMemoryBarrier;

typedef struct {
    KC_VULKAN_INPUT;
    const char *pApplicationName;
    uint32_t applicationVersion;
    const char *pEngineName;
    uint32_t engineVersion, apiVersion;
} VkApplicationInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
    const VkApplicationInfo *pApplicationInfo;
    uint32_t enabledLayerCount;
    const char *const *ppEnabledLayerNames;
    uint32_t enabledExtensionCount;
    const char *const *ppEnabledExtensionNames;
} VkInstanceCreateInfo;

typedef struct {
    uint64_t size;
    uint32_t flags;
} VkMemoryHeap;

typedef struct {
    uint32_t propertyFlags, heapIndex;
} VkMemoryType;

typedef struct {
    uint32_t unused_1[39];
    uint32_t shaderFloat64, shaderInt64, shaderInt16;
    uint32_t unused_2[13];
} VkPhysicalDeviceFeatures;

typedef struct {
    uint32_t unused_1[7];
    uint32_t maxStorageBufferRange;
    uint32_t unused_2[1];
    uint32_t maxMemoryAllocationCount;
    uint32_t unused_3[1];
    uint64_t unused_4[2];
    uint32_t unused_5[3];
    uint32_t maxPerStageDescriptorStorageBuffers;
    uint32_t unused_6[7];
    uint32_t maxDescriptorSetStorageBuffers;
    uint32_t unused_7[26];
    uint32_t maxComputeSharedMemorySize, maxComputeWorkGroupCount[3], maxComputeWorkGroupInvocations,
        maxComputeWorkGroupSize[3];
    uint32_t unused_8[13];
    size_t unused_9[1];
    uint64_t unused_10[3];
    uint32_t unused_11[22];
    float timestampPeriod;
    uint32_t unused_12[12];
    uint64_t unused_13[3];
} VkPhysicalDeviceLimits;

typedef struct {
    uint32_t memoryTypeCount;
    VkMemoryType memoryTypes[32];
    uint32_t memoryHeapCount;
    VkMemoryHeap memoryHeaps[16];
} VkPhysicalDeviceMemoryProperties;

typedef struct {
    uint32_t unused_1[5];
} VkPhysicalDeviceSparseProperties;

typedef struct {
    uint32_t apiVersion, driverVersion, vendorID, deviceID, deviceType;
    char deviceName[256];
    uint8_t pipelineCacheUUID[16];
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceSparseProperties sparseProperties;
} VkPhysicalDeviceProperties;

typedef struct {
    uint32_t queueFlags, queueCount, timestampValidBits;
    VkExtent3D minImageTransferGranularity;
} VkQueueFamilyProperties;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, queueFamilyIndex, queueCount;
    const float *pQueuePriorities;
} VkDeviceQueueCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, queueCreateInfoCount;
    const VkDeviceQueueCreateInfo *pQueueCreateInfos;
    uint32_t enabledLayerCount;
    const char *const *ppEnabledLayerNames;
    uint32_t enabledExtensionCount;
    const char *const *ppEnabledExtensionNames;
    const VkPhysicalDeviceFeatures *pEnabledFeatures;
} VkDeviceCreateInfo;

typedef struct {
    char extensionName[256];
    uint32_t specVersion;
} VkExtensionProperties;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t waitSemaphoreCount;
    const void *pWaitSemaphores;
    const uint32_t *pWaitDstStageMask;
    uint32_t commandBufferCount;
    const VkCommandBuffer *pCommandBuffers;
    uint32_t signalSemaphoreCount;
    const void *pSignalSemaphores;
} VkSubmitInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint64_t allocationSize;
    uint32_t memoryTypeIndex;
} VkMemoryAllocateInfo;

typedef struct {
    uint64_t size, alignment;
    uint32_t memoryTypeBits;
} VkMemoryRequirements;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
} VkFenceCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, queryType, queryCount, pipelineStatistics;
} VkQueryPoolCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
    uint64_t size;
    uint32_t usage, sharingMode, queueFamilyIndexCount;
    const uint32_t *pQueueFamilyIndices;
} VkBufferCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
    size_t codeSize;
    const uint32_t *pCode;
} VkShaderModuleCreateInfo;

typedef struct {
    uint32_t constantID, offset;
    size_t size;
} VkSpecializationMapEntry;

typedef struct {
    uint32_t mapEntryCount;
    const VkSpecializationMapEntry *pMapEntries;
    size_t dataSize;
    const void *pData;
} VkSpecializationInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, stage;
    VkShaderModule module;
    const char *pName;
    const VkSpecializationInfo *pSpecializationInfo;
} VkPipelineShaderStageCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
    VkPipelineShaderStageCreateInfo stage;
    VkPipelineLayout layout;
    VkPipeline basePipelineHandle;
    int32_t basePipelineIndex;
} VkComputePipelineCreateInfo;

typedef struct {
    uint32_t stageFlags, offset, size;
} VkPushConstantRange;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
} VkPipelineLayoutCreateInfo;

typedef struct {
    VkBuffer buffer;
    uint64_t offset, range;
} VkDescriptorBufferInfo;

typedef struct {
    uint32_t type, descriptorCount;
} VkDescriptorPoolSize;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, maxSets, poolSizeCount;
    const VkDescriptorPoolSize *pPoolSizes;
} VkDescriptorPoolCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    VkDescriptorPool descriptorPool;
    uint32_t descriptorSetCount;
    const VkDescriptorSetLayout *pSetLayouts;
} VkDescriptorSetAllocateInfo;

typedef struct {
    uint32_t binding, descriptorType, descriptorCount, stageFlags;
    const void *pImmutableSamplers;
} VkDescriptorSetLayoutBinding;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, bindingCount;
    const VkDescriptorSetLayoutBinding *pBindings;
} VkDescriptorSetLayoutCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    VkDescriptorSet dstSet;
    uint32_t dstBinding, dstArrayElement, descriptorCount, descriptorType;
    const void *pImageInfo;
    const VkDescriptorBufferInfo *pBufferInfo;
    const void *pTexelBufferView;
} VkWriteDescriptorSet;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags, queueFamilyIndex;
} VkCommandPoolCreateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    VkCommandPool commandPool;
    uint32_t level, commandBufferCount;
} VkCommandBufferAllocateInfo;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t flags;
    const void *pInheritanceInfo;
} VkCommandBufferBeginInfo;

typedef struct {
    uint64_t srcOffset, dstOffset, size;
} VkBufferCopy;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t subgroupSize, supportedStages, supportedOperations, quadOperationsInAllStages;
} VkPhysicalDeviceSubgroupProperties;

typedef struct {
    KC_VULKAN_OUTPUT;
    VkPhysicalDeviceFeatures features;
} VkPhysicalDeviceFeatures2;

typedef struct {
    KC_VULKAN_OUTPUT;
    VkPhysicalDeviceProperties properties;
} VkPhysicalDeviceProperties2;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t maxPerSetDescriptors;
    uint64_t maxMemoryAllocationSize;
} VkPhysicalDeviceMaintenance3Properties;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t shaderBufferInt64Atomics, shaderSharedInt64Atomics;
} VkPhysicalDeviceShaderAtomicInt64Features;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t minSubgroupSize, maxSubgroupSize, maxComputeWorkgroupSubgroups, requiredSubgroupSizeStages;
} VkPhysicalDeviceSubgroupSizeControlProperties;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t subgroupSizeControl, computeFullSubgroups;
} VkPhysicalDeviceSubgroupSizeControlFeatures;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t requiredSubgroupSize;
} VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t denormBehaviorIndependence, roundingModeIndependence;
    uint32_t shaderSignedZeroInfNanPreserveFloat16, shaderSignedZeroInfNanPreserveFloat32;
    uint32_t shaderSignedZeroInfNanPreserveFloat64;
    uint32_t shaderDenormPreserveFloat16, shaderDenormPreserveFloat32, shaderDenormPreserveFloat64;
    uint32_t shaderDenormFlushToZeroFloat16, shaderDenormFlushToZeroFloat32, shaderDenormFlushToZeroFloat64;
    uint32_t shaderRoundingModeRTEFloat16, shaderRoundingModeRTEFloat32, shaderRoundingModeRTEFloat64;
    uint32_t unused_1[3];
} VkPhysicalDeviceFloatControlsProperties;

enum { VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL = 1, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE = 2 };

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t unused_1[1];
    uint32_t shaderBufferFloat32AtomicAdd;
    uint32_t unused_2[1];
    uint32_t shaderBufferFloat64AtomicAdd;
    uint32_t unused_3[1];
    uint32_t shaderSharedFloat32AtomicAdd;
    uint32_t unused_4[6];
} VkPhysicalDeviceShaderAtomicFloatFeaturesEXT;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t storageBuffer8BitAccess;
    uint32_t unused_1[2];
} VkPhysicalDevice8BitStorageFeatures;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t storageBuffer16BitAccess;
    uint32_t unused_1[3];
} VkPhysicalDevice16BitStorageFeatures;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t shaderFloat16, shaderInt8;
} VkPhysicalDeviceShaderFloat16Int8Features;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t vulkanMemoryModel, vulkanMemoryModelDeviceScope;
    uint32_t unused_1[1];
} VkPhysicalDeviceVulkanMemoryModelFeatures;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t driverID;
    uint32_t unused_1[129];
} VkPhysicalDeviceDriverProperties;

typedef struct {
    KC_VULKAN_OUTPUT;
    uint32_t pipelineRobustness;
} VkPhysicalDevicePipelineRobustnessFeaturesEXT;

typedef struct {
    KC_VULKAN_INPUT;
    uint32_t storageBuffers, uniformBuffers, vertexInputs, images;
} VkPipelineRobustnessCreateInfoEXT;

enum { VK_DRIVER_ID_NVIDIA_PROPRIETARY = 4 };

#endif
