// Decides whether a launch does its warp operations on subgroups, or through shared memory.
//
// Subgroups serve only where Vulkan promises all that a warp needs: they have 32 or 64 threads, every one of them is
// full, and their threads meet again after a branch. The pipeline has to ask for each of these.
#include "vulkan_device.h"

enum { WARP = 32 };

kc_vulkan_subgroups kc_vulkan_find_subgroups(const kc_vulkan *vulkan, bool has_size_control) {
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties usual = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                                .pNext = has_size_control ? &sizes : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &usual};
    vulkan->vk.vkGetPhysicalDeviceProperties2(vulkan->physical_device, &all);

    const uint32_t needed = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                            VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (!(usual.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) || (usual.supportedOperations & needed) != needed)
        return (kc_vulkan_subgroups){0};
    if (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT && sizes.minSubgroupSize <= WARP &&
        sizes.maxSubgroupSize >= WARP)
        return (kc_vulkan_subgroups){true, WARP, true, sizes.maxComputeWorkgroupSubgroups};
    const bool fits = has_size_control && (usual.subgroupSize == WARP || usual.subgroupSize == 2 * WARP);
    return (kc_vulkan_subgroups){true, fits ? usual.subgroupSize : 0, false, UINT32_MAX};
}

// Vulkan fills every subgroup only if the workgroup's x is a multiple of their size. Another block can be a workgroup
// of one row, since its threads work their indexes out from their subgroups.
bool kc_vulkan_has_native_warps(const kc_context *context, const kc_job *job) {
    const kc_vulkan_subgroups *subgroups = &((const kc_vulkan *)context->data)->subgroups;
    const uint32_t threads = job->block[0] * job->block[1] * job->block[2];
    const bool may_fold = job->entry->flags & KC_ENTRY_ADAPTS && threads <= context->limits.max_block[0];
    return job->entry->flags & KC_ENTRY_SUBGROUP_WARPS && context->limits.features & KC_FEATURE_WHOLE_WARPS &&
           subgroups->size && (may_fold ? threads : job->block[0]) % subgroups->size == 0 &&
           threads / subgroups->size <= subgroups->most;
}
