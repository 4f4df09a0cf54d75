// What the runtime hands a Vulkan driver for each kind of launch. The test stands between the two.
// REQUIRES: vulkan
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %drivers_leak
// RUN: %kc -target=spirv+subgroup+float-atomics %S/Inputs/fitted.k
// RUN: %kc -target=spirv+storage8 %S/Inputs/bytes.k
// RUN: %cc -I. -I%root/runtime %s fitted.kc.c bytes.kc.c -L%build/lib -lkcrt -pthread -ldl -lm
// RUN: %if vulkan-validation %{ env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation %} ./a.out > output
// RUN: diff /dev/null output
#include "Inputs/expect.h"
#include "bytes.kc.h"
#include "fitted.kc.h"
#include "vulkan_device.h"

static kc_context *context;
static kc_vulkan_functions driver;
static bool is_pretence; // the device lacks what is asked for, so nothing goes on to it

// Of the last pipeline.
static struct {
    unsigned coherent_buffers, aliased_buffers, constant_buffers, non_private_accesses, shared_arrays, subgroup_needs;
    bool reconverges, fills_subgroups, has_native_warps, has_new_model, orders_buffers;
    uint32_t subgroup_size, constants[11];
} seen;

// The numbers are SPIR-V's.
static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *information, const void *allocator,
                              VkShaderModule *module) {
    static uint32_t constants[1 << 16];
    memset(&seen, 0, sizeof seen);
    for (const uint32_t *at = information->pCode + 5; at < information->pCode + information->codeSize / 4;
         at += *at >> 16) {
        seen.coherent_buffers += *at == (3 << 16 | 71) && at[2] == 23;
        seen.aliased_buffers += *at == (3 << 16 | 71) && at[2] == 20;
        seen.constant_buffers += *at == (3 << 16 | 71) && at[2] == 24;
        seen.non_private_accesses +=
            (*at == (5 << 16 | 61) && at[4] == 0x20) || (*at == (4 << 16 | 62) && at[3] == 0x20);
        seen.has_new_model |= *at == (3 << 16 | 14) && at[2] == 3;
        if (*at == (4 << 16 | 43) && at[2] < sizeof constants / sizeof *constants)
            constants[at[2]] = at[3];
        seen.orders_buffers |= *at == (4 << 16 | 224) && constants[at[3]] & 0x40;
        seen.shared_arrays += *at == (4 << 16 | 59) && at[3] == 4;
        seen.subgroup_needs += *at == (2 << 16 | 17) && at[1] > 61 && at[1] <= 68;
        seen.subgroup_needs += (*at & 0xffff) >= 333 && (*at & 0xffff) <= 366;
        seen.reconverges |= *at == (3 << 16 | 16) && at[2] == 6023;
    }
    *module = (VkShaderModule){0};
    return is_pretence ? VK_SUCCESS : driver.vkCreateShaderModule(device, information, allocator, module);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *information, const void *allocator,
                                 VkPipeline *pipelines) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *size = information->stage.pNext;
    seen.subgroup_size = size ? size->requiredSubgroupSize : 0;
    seen.fills_subgroups = information->stage.flags == 2;
    memcpy(seen.constants, information->stage.pSpecializationInfo->pData, sizeof seen.constants);
    seen.has_native_warps = seen.constants[4];
    return is_pretence ? VK_ERROR_DEVICE_LOST
                       : driver.vkCreateComputePipelines(device, cache, count, information, allocator, pipelines);
}

static kc_launch block_of(uint32_t x, uint32_t y) { return (kc_launch){.grid = {1, 1, 1}, .block = {x, y, 1}}; }

static int cell(kc_buffer buffer, unsigned index) {
    int cells[64];
    DO(kc_read(context, buffer, cells, sizeof cells));
    return cells[index];
}

static void coherent_only_in_overlap(kc_buffer one, kc_buffer other, kc_buffer out) {
    DO(kc_zero(context, other));
    DO(fitted_reverse(context, block_of(64, 1), one, other, out));
    EXPECT(seen.coherent_buffers == 0 && cell(out, 3) == 0);
    EXPECT(seen.aliased_buffers == 0 && seen.constant_buffers == 1 && !seen.has_new_model && !seen.orders_buffers);
    DO(fitted_reverse(context, block_of(64, 1), other, other, out));
    EXPECT(seen.coherent_buffers == 2 && cell(out, 3) == 160);
    EXPECT(seen.aliased_buffers == 2 && seen.constant_buffers == 0 && !seen.has_new_model && seen.orders_buffers);
}

static void offsets_only_where_passed(kc_buffer one, kc_buffer other, kc_buffer out) {
    DO(fitted_reverse(context, block_of(32, 1), one, other, out));
    EXPECT(seen.constants[7] == 0);
    const kc_buffer later = {one.handle, 8, one.bytes - 8};
    DO(fitted_reverse(context, block_of(32, 1), other, later, out));
    EXPECT(seen.constants[7] == 1 && cell(out, 2) == 100 + 29 + 2);
}

static void barriers_without_coherent(kc_buffer out) {
    const uint32_t features = context->limits.features;
    if (features & KC_FEATURE_MEMORY_MODEL) {
        DO(fitted_mirror(context, block_of(64, 1), out));
        EXPECT(seen.has_new_model && seen.orders_buffers && !seen.coherent_buffers && seen.non_private_accesses == 3 &&
               cell(out, 3) == 60);
        DO(fitted_publish(context, block_of(64, 1), out));
        EXPECT(!seen.has_new_model && seen.coherent_buffers == 1);
        DO(fitted_unlock(context, block_of(64, 1), out));
        EXPECT(!seen.has_new_model && seen.coherent_buffers == 1);
    }
    context->limits.features &= ~KC_FEATURE_MEMORY_MODEL;
    DO(fitted_mirror(context, block_of(32, 1), out));
    EXPECT(!seen.has_new_model && seen.coherent_buffers == 1 && !seen.non_private_accesses && cell(out, 3) == 28);
    context->limits.features = features;
}

static void empty_array_takes_no_room(kc_buffer out) {
    context->limits.max_shared = 1024;
    DO(fitted_full(context, block_of(64, 1), 0, out));
    EXPECT(seen.shared_arrays == 1 && cell(out, 0) == 32);
    DO(fitted_full_of_floats(context, block_of(32, 1), 0, out));
    EXPECT(seen.shared_arrays == 1 && cell(out, 0) == 16);
    DO(fitted_full_of_doubles(context, block_of(64, 1), 0, out));
    EXPECT(seen.shared_arrays == 1 && cell(out, 0) == 7);

    context->limits.max_shared = 1028;
    kc_launch launch = block_of(64, 1);
    launch.shared_bytes = 4;
    DO(fitted_full(context, launch, 1, out));
    EXPECT(seen.shared_arrays == 2 && cell(out, 0) == 37);
    context->limits.max_shared = 16384;
}

static void runs_without_subgroup_operations(kc_vulkan *vulkan, kc_buffer out) {
    DO(kc_zero(context, out));
    DO(fitted_tally(context, block_of(32, 1), out));
    EXPECT(!vulkan->subgroups.has_operations || seen.subgroup_needs);

    vulkan->subgroups = (kc_vulkan_subgroups){0};
    DO(fitted_tally(context, block_of(60, 1), out));
    EXPECT(!seen.subgroup_needs && cell(out, 2) == 10 + 20);
    DO(fitted_vote(context, block_of(8, 1), out));
    EXPECT(!seen.subgroup_needs && cell(out, 0) == 0xaa);
}

static void bytes_need_their_feature(kc_buffer out) {
    const uint32_t features = context->limits.features;
    const uint64_t max_buffer = context->limits.max_buffer;
    context->limits.features &= ~KC_FEATURE_BUFFER_STORAGE8;
    REFUSED(bytes_mark(context, block_of(3, 1), out), KC_ERROR_TARGET, "needs 8-bit accesses to buffers");
    context->limits.features |= KC_FEATURE_BUFFER_STORAGE8;
    context->limits.max_buffer = UINT32_MAX;
    const kc_buffer huge = {1, 0, UINT64_C(3) << 30}; // it is refused before its handle is used
    REFUSED(bytes_mark(context, block_of(3, 1), huge), KC_ERROR_LIMIT, "the 2 GiB that 8-bit accesses reach");
    context->limits.features = features;
    context->limits.max_buffer = max_buffer;
    if (features & KC_FEATURE_BUFFER_STORAGE8) {
        DO(kc_zero(context, out));
        DO(bytes_mark(context, block_of(3, 1), out));
        EXPECT(cell(out, 0) == 0x030201);
    }
}

// Gives whether the launch would use subgroups as warps.
static bool uses_subgroups(kc_launch launch, kc_buffer out) {
    EXPECT(fitted_vote(context, launch, out) == KC_ERROR_DEVICE);
    EXPECT(seen.reconverges == seen.has_native_warps && seen.fills_subgroups == seen.has_native_warps);
    return seen.has_native_warps;
}

static void subgroups_only_with_promises(kc_vulkan *vulkan, kc_buffer out) {
    is_pretence = true;
    context->limits.features |= KC_FEATURE_WHOLE_WARPS;
    vulkan->subgroups = (kc_vulkan_subgroups){true, 32, true, 4};
    EXPECT(uses_subgroups(block_of(64, 2), out) && seen.subgroup_size == 32);
    EXPECT(seen.constants[0] == 64 && seen.constants[1] == 2 && seen.constants[8] == 0);
    EXPECT(uses_subgroups(block_of(16, 4), out));
    EXPECT(seen.constants[0] == 64 && seen.constants[1] == 1 && seen.constants[8] == 16 && seen.constants[9] == 4);
    EXPECT(!uses_subgroups(block_of(40, 1), out) && !seen.subgroup_size);
    EXPECT(!uses_subgroups(block_of(32, 5), out));

    vulkan->subgroups = (kc_vulkan_subgroups){true, 64, false, UINT32_MAX};
    EXPECT(uses_subgroups(block_of(128, 1), out) && !seen.subgroup_size);
    EXPECT(!uses_subgroups(block_of(96, 1), out));

    context->limits.features &= ~KC_FEATURE_WHOLE_WARPS;
    EXPECT(!uses_subgroups(block_of(128, 1), out));
}

int main(void) {
    DO(kc_open(KC_VULKAN, &context));
    kc_vulkan *vulkan = context->data;
    driver = vulkan->vk;
    vulkan->vk.vkCreateShaderModule = create_module;
    vulkan->vk.vkCreateComputePipelines = create_pipelines;
    kc_buffer buffers[3];
    for (int i = 0; i < 3; i++)
        DO(kc_alloc(context, 256, &buffers[i]));
    coherent_only_in_overlap(buffers[0], buffers[1], buffers[2]);
    offsets_only_where_passed(buffers[0], buffers[1], buffers[2]);
    barriers_without_coherent(buffers[0]);
    bytes_need_their_feature(buffers[0]);
    empty_array_takes_no_room(buffers[0]);
    runs_without_subgroup_operations(vulkan, buffers[0]);
    subgroups_only_with_promises(vulkan, buffers[0]);
    kc_close(context);
}
