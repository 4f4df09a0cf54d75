// Vulkan pipelines and dispatches. A kernel has a pipeline for each block and shared size that it has been given, and
// others where a launch binds one buffer twice, or has a pointer that is not at the start of its binding.
//
// The dispatches of one launch differ only in their push constants, and have no barrier between them unless the kernel
// needs one, so the device runs them as if they were one.
#include <stdlib.h>
#include <string.h>

#include "state.h"
#include "vulkan_device.h"

// Keeps a launch of very many dispatches from growing one command buffer without bound.
enum { MAX_BATCH_DISPATCHES = 4096 };

// The specialisation constants, in the order of their numbers.
enum {
    BLOCK_X,
    BLOCK_Y,
    BLOCK_Z,
    SHARED_BYTES,
    NATIVE_WARPS,
    SPLIT_SUMS,
    NATIVE_FLOATS,
    HAS_OFFSETS,
    FOLDED_X,
    CONSTANT_COUNT = FOLDED_X + 3
};

typedef struct Pipeline Pipeline;
struct Pipeline {
    Pipeline *next;
    uint32_t constants[CONSTANT_COUNT];
    kc_vulkan_variant variant;
    VkPipeline pipeline;
};

typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    Pipeline *pipelines;
    uint32_t buffer_count, binding_count; // the argument buffer's binding follows those of the storage buffers
    VkWriteDescriptorSet *writes;
    VkDescriptorBufferInfo *places;
} Program;

void kc_vulkan_forget(kc_context *context, void *data) {
    const kc_vulkan *vulkan = context->data;
    Program *program = data;
    while (program->pipelines) {
        Pipeline *pipeline = program->pipelines;
        program->pipelines = pipeline->next;
        vulkan->vk.vkDestroyPipeline(vulkan->device, pipeline->pipeline, NULL);
        free(pipeline);
    }
    vulkan->vk.vkDestroyPipelineLayout(vulkan->device, program->layout, NULL);
    vulkan->vk.vkDestroyDescriptorSetLayout(vulkan->device, program->set_layout, NULL);
    free(program->writes);
    free(program->places);
    free(program);
}

static void add_binding(Program *program, VkDescriptorSetLayoutBinding *bindings, uint32_t number, uint32_t type) {
    const uint32_t i = program->binding_count++;
    bindings[i] = (VkDescriptorSetLayoutBinding){number, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    program->writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                .dstBinding = number,
                                                .descriptorCount = 1,
                                                .descriptorType = type,
                                                .pBufferInfo = &program->places[i]};
}

static kc_status make_layouts(kc_context *context, const kc_entry *entry, VkDescriptorSetLayoutBinding *bindings,
                              Program *program) {
    const kc_vulkan *vulkan = context->data;
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        if (entry->parameters[i].flags & KC_PARAMETER_BOUND)
            add_binding(program, bindings, entry->parameters[i].binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    program->buffer_count = program->binding_count;
    if (entry->flags & KC_ENTRY_ARGUMENT_BUFFER)
        add_binding(program, bindings, entry->argument_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    const uint64_t limit =
        kc_smaller(vulkan->limits.maxPerStageDescriptorStorageBuffers, vulkan->limits.maxDescriptorSetStorageBuffers);
    if (program->buffer_count > limit)
        return kc_fail(context, KC_ERROR_LIMIT, "kernel '%s' uses %u buffers, which is over the device's limit of %u",
                       entry->name, (unsigned)program->buffer_count, (unsigned)limit);

    const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = program->binding_count,
                                                 .pBindings = bindings};
    const VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, entry->push_bytes};
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &program->set_layout,
                                               .pushConstantRangeCount = entry->push_bytes != 0,
                                               .pPushConstantRanges = &pushed};
    KC_TRY(kc_vulkan_check(context,
                           vulkan->vk.vkCreateDescriptorSetLayout(vulkan->device, &set, NULL, &program->set_layout),
                           "laying out a kernel's buffers"));
    return kc_vulkan_check(context, vulkan->vk.vkCreatePipelineLayout(vulkan->device, &layout, NULL, &program->layout),
                           "laying out a pipeline");
}

static kc_status make_program(kc_context *context, const kc_job *job) {
    Program *program = calloc(1, sizeof *program);
    if (!program)
        return kc_out_of_memory(context);
    const size_t room = (size_t)job->entry->parameter_count + 1;
    VkDescriptorSetLayoutBinding *bindings = calloc(room, sizeof *bindings);
    program->writes = calloc(room, sizeof *program->writes);
    program->places = calloc(room, sizeof *program->places);
    const kc_status status = bindings && program->writes && program->places
                                 ? make_layouts(context, job->entry, bindings, program)
                                 : kc_out_of_memory(context);
    free(bindings);
    if (status == KC_OK)
        *job->program = program;
    else
        kc_vulkan_forget(context, program);
    return status;
}

static kc_status compile(kc_context *context, const kc_job *job, Pipeline *pipeline) {
    const kc_vulkan *vulkan = context->data;
    VkShaderModule module;
    KC_TRY(kc_vulkan_make_module(context, job, pipeline->variant, &module));
    VkSpecializationMapEntry entries[CONSTANT_COUNT];
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4};
    const VkSpecializationInfo constants = {CONSTANT_COUNT, entries, sizeof pipeline->constants, pipeline->constants};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = vulkan->subgroups.size};
    // NVIDIA's driver checks bounds unless it is told not to, and then a load waits for the one before it.
    const VkPipelineRobustnessCreateInfoEXT unchecked = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
        .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT};
    const bool is_native = pipeline->variant.has_native_warps;
    const VkComputePipelineCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .pNext = context->limits.features & KC_FEATURE_PIPELINE_ROBUSTNESS ? &unchecked : NULL,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = is_native && vulkan->subgroups.is_asked_for ? &size : NULL,
                  .flags = is_native ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = job->entry->symbol,
                  .pSpecializationInfo = &constants},
        .layout = ((const Program *)*job->program)->layout,
    };
    const VkResult result =
        vulkan->vk.vkCreateComputePipelines(vulkan->device, 0, 1, &information, NULL, &pipeline->pipeline);
    vulkan->vk.vkDestroyShaderModule(vulkan->device, module, NULL);
    return kc_vulkan_check(context, result, "compiling a kernel");
}

// Only buffers that may need to be coherent count.
static bool binds_buffer_twice(const kc_job *job) {
    const kc_parameter *parameters = job->entry->parameters;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        for (uint32_t j = 0; parameters[i].flags & KC_PARAMETER_COHERENT_IN_OVERLAP && j < job->entry->parameter_count;
             j++)
            if (j != i && parameters[j].flags & KC_PARAMETER_BOUND && job->buffers[j].handle == job->buffers[i].handle)
                return true;
    return false;
}

static bool is_callers(const kc_context *context, const kc_job *job, uint32_t index) {
    const uint32_t role = job->entry->parameters[index].role;
    return ((const kc_vulkan *)context->data)->is_borrowed && (role == KC_ROLE_BUFFER || role == KC_ROLE_FIELD) &&
           !kc_find_allocation(context, job->buffers[index].handle);
}

// Two buffers of the caller's may have the same memory. Buffers that are only read may be one without harm.
static bool may_overlap(const kc_context *context, const kc_job *job, uint32_t one, uint32_t other) {
    const kc_parameter *first = &job->entry->parameters[one], *second = &job->entry->parameters[other];
    const uint32_t both = first->flags & second->flags;
    if (!(both & KC_PARAMETER_BOUND) || both & KC_PARAMETER_READ_ONLY)
        return false;
    return job->buffers[one].handle == job->buffers[other].handle ||
           (is_callers(context, job, one) && is_callers(context, job, other));
}

static bool has_buffers_apart(const kc_context *context, const kc_job *job) {
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (may_overlap(context, job, i, j))
                return false;
    return true;
}

static bool has_offsets(const kc_job *job) {
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->entry->parameters[i].flags & KC_PARAMETER_BOUND && job->buffers[i].offset % KC_BINDING_ALIGNMENT)
            return true;
    return false;
}

// Whether any part of a sum but its first is in use.
static bool splits_sums(const kc_job *job) {
    const kc_parameter *parameters = job->entry->parameters;
    for (uint32_t i = 1; i < job->entry->parameter_count; i++)
        if (parameters[i].flags & parameters[i - 1].flags & KC_PARAMETER_SUMS && job->buffers[i].bytes)
            return true;
    return false;
}

static kc_vulkan_variant choose_variant(const kc_context *context, const kc_job *job) {
    enum { WIDEST_CELL = 8 };
    return (kc_vulkan_variant){kc_vulkan_has_native_warps(context, job), binds_buffer_twice(job),
                               job->entry->flags & KC_ENTRY_ADAPTS && has_buffers_apart(context, job),
                               !job->shared_bytes &&
                                   job->entry->shared_bytes + WIDEST_CELL > context->limits.max_shared};
}

static void choose_constants(const kc_context *context, const kc_job *job, kc_vulkan_variant variant,
                             uint32_t constants[CONSTANT_COUNT]) {
    const kc_vulkan *vulkan = context->data;
    const bool is_folded = variant.has_native_warps && job->block[0] % vulkan->subgroups.size;
    const uint32_t row[3] = {job->block[0] * job->block[1] * job->block[2], 1, 1};
    for (int axis = 0; axis < 3; axis++) {
        constants[BLOCK_X + axis] = is_folded ? row[axis] : job->block[axis];
        constants[FOLDED_X + axis] = is_folded ? job->block[axis] : 0;
    }
    constants[SHARED_BYTES] = (uint32_t)kc_larger(job->shared_bytes, 1);
    constants[NATIVE_WARPS] = variant.has_native_warps;
    constants[SPLIT_SUMS] = splits_sums(job);
    constants[NATIVE_FLOATS] = vulkan->has_native_floats;
    constants[HAS_OFFSETS] = has_offsets(job);
}

static kc_status check_byte_cells(kc_context *context, const kc_job *job) {
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->entry->parameters[i].flags & KC_PARAMETER_BYTE_CELLS &&
            kc_bound_range(context, job, i).bytes > UINT64_C(1) << 31)
            return kc_fail(
                context, KC_ERROR_LIMIT,
                "kernel '%s': buffer '%s' is over the 2 GiB that 8-bit accesses reach; compile without +storage8",
                job->entry->name, job->entry->parameters[i].name);
    return KC_OK;
}

kc_status kc_vulkan_prepare(kc_context *context, kc_job *job) {
    KC_TRY(check_byte_cells(context, job));
    if (!*job->program)
        KC_TRY(make_program(context, job));
    Program *program = *job->program;
    const kc_vulkan_variant variant = choose_variant(context, job);
    uint32_t constants[CONSTANT_COUNT];
    choose_constants(context, job, variant, constants);
    Pipeline *pipeline = program->pipelines;
    while (pipeline && (memcmp(pipeline->constants, constants, sizeof constants) != 0 ||
                        memcmp(&pipeline->variant, &variant, sizeof variant) != 0))
        pipeline = pipeline->next;
    job->prepared = pipeline;
    if (pipeline)
        return KC_OK;

    pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return kc_out_of_memory(context);
    memcpy(pipeline->constants, constants, sizeof constants);
    pipeline->variant = variant;
    const kc_status status = compile(context, job, pipeline);
    if (status != KC_OK) {
        free(pipeline);
        return status;
    }
    pipeline->next = program->pipelines;
    job->prepared = program->pipelines = pipeline;
    return KC_OK;
}

static kc_status bind_buffers(kc_context *context, kc_vulkan_batch *batch, const kc_job *job) {
    const kc_vulkan *vulkan = context->data;
    const Program *program = *job->program;
    if (!program->binding_count)
        return KC_OK;
    VkDescriptorBufferInfo *place = program->places;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->entry->parameters[i].flags & KC_PARAMETER_BOUND) {
            const kc_buffer range = kc_bound_range(context, job, i);
            *place++ = (VkDescriptorBufferInfo){kc_vulkan_handle(range), range.offset, range.bytes};
        }
    if (job->entry->flags & KC_ENTRY_ARGUMENT_BUFFER)
        KC_TRY(kc_vulkan_keep_arguments(context, batch, job, place));

    VkDescriptorSet set;
    KC_TRY(kc_vulkan_new_set(context, batch, program->set_layout, program->buffer_count, &set));
    for (uint32_t i = 0; i < program->binding_count; i++)
        program->writes[i].dstSet = set;
    vulkan->vk.vkUpdateDescriptorSets(vulkan->device, program->binding_count, program->writes, 0, NULL);
    vulkan->vk.vkCmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &set, 0,
                                       NULL);
    return KC_OK;
}

kc_status kc_vulkan_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch) {
    kc_vulkan *vulkan = context->data;
    const kc_vulkan_functions *vk = &vulkan->vk;
    const kc_entry *entry = job->entry;
    kc_vulkan_batch *batch;
    KC_TRY(kc_vulkan_launch_batch(context, &batch));
    const bool starts = dispatch->is_first || !batch->dispatch_count;
    if (starts)
        vk->vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              ((const Pipeline *)job->prepared)->pipeline);
    if (starts || !entry->push_bytes)
        KC_TRY(bind_buffers(context, batch, job));
    if (entry->push_bytes)
        vk->vkCmdPushConstants(batch->commands, ((const Program *)*job->program)->layout, VK_SHADER_STAGE_COMPUTE_BIT,
                               0, entry->push_bytes, job->arguments + entry->push_offset);
    if (dispatch->waits)
        kc_vulkan_barrier(vulkan, batch, false);
    vk->vkCmdDispatch(batch->commands, dispatch->count[0], dispatch->count[1], dispatch->count[2]);
    if (dispatch->is_last && vulkan->is_borrowed)
        kc_vulkan_barrier(vulkan, batch, true);

    const bool is_full = ++batch->dispatch_count == MAX_BATCH_DISPATCHES;
    const bool goes_now = is_full || dispatch->stands_alone || (dispatch->ends_launch && !vulkan->is_timing);
    return goes_now && !vulkan->recording ? kc_vulkan_submit(context) : KC_OK;
}
