// Makes the shader module of one kernel from the SPIR-V of a stub.
//
// A stub's SPIR-V has to serve every device and every launch. Here it is fitted to one:
//
// - The other kernels are cut out, since NVIDIA's driver gives a pipeline the shared memory of every entry point.
// - It asks for as much of CUDA's arithmetic as the device has: rounding to nearest, NaN, infinity, -0 and subnormals.
// - Where subgroups serve as warps, it asks for their threads to meet again after each branch.
// - On a device without votes, ballots and shuffles, it loses them. They are in a branch that it never takes.
// - What it says of its buffers is fitted to those of the launch, by vulkan_coherence.c.
// - An empty dynamic shared array is left out if there is no room for the one cell that an array must have.
#include <stdlib.h>
#include <string.h>

#include "vulkan_device.h"
#include "vulkan_spirv.h"

// From the SPIR-V specification.
enum { MODE_RECONVERGES = 6023 };
enum { FIRST_MODE = 4459, FIRST_CAPABILITY = 4464 }; // each of these modes has a capability, in the same order
// Every device has the first.
enum { CAPABILITY_SUBGROUPS = 61, CAPABILITY_VOTE = 62, CAPABILITY_BALLOT = 64, CAPABILITY_SHUFFLE = 65 };
enum { KEEP_SUBNORMALS, FLUSH_SUBNORMALS, KEEP_SPECIAL_VALUES, ROUND_TO_NEAREST, MODE_COUNT };

static const char float_extension[24] = "SPV_KHR_float_controls", warp_extension[32] = "SPV_KHR_maximal_reconvergence";
enum { ADDED_WORDS = 1 + sizeof float_extension / 4 + MODE_COUNT * (2 + 3 * 4) + 1 + sizeof warp_extension / 4 + 3 };

// For each mode, the widths of floats that get it: 16, 32 and 64, ORed.
typedef struct {
    uint32_t widths[MODE_COUNT];
    bool reconverges;
} Modes;

typedef struct {
    const uint32_t *start, *end; // the instructions
    // The ids that belong to the kernel. kc numbers all that is one kernel's from its function up to the next.
    uint32_t first_id, end_id;
    const uint32_t **shared; // by id: the instruction that declares a type, a constant or an input; else NULL
    uint32_t bound;
    bool flushes;     // it was compiled with -use_fast_math
    uint32_t dropped; // the shared array that is left out, or 0
} Source;

static bool has_string(const uint32_t *instruction, size_t index, const char *string) {
    const size_t size = strlen(string) + 1;
    return 4 * index + size <= 4 * (size_t)length_of(instruction) && memcmp(instruction + index, string, size) == 0;
}

// 0 for an instruction that declares nothing which kernels share.
static uint32_t shared_id(const uint32_t *instruction) {
    const uint32_t op = op_of(instruction);
    if (op >= OP_FIRST_TYPE && op <= OP_SPEC_CONSTANT_OP)
        return operand(instruction, op < OP_FIRST_CONSTANT ? 1 : 2);
    return op == OP_VARIABLE && operand(instruction, 3) == STORAGE_INPUT ? instruction[2] : 0;
}

// False if the code is damaged or lacks the kernel. A module with one entry point is kept whole, whoever wrote it.
static bool survey(Source *source, const char *symbol) {
    uint32_t entry_count = 0;
    for (const uint32_t *at = source->start; at < source->end; at += length_of(at)) {
        if (!length_of(at) || length_of(at) > (size_t)(source->end - at) || shared_id(at) >= source->bound)
            return false;
        source->shared[shared_id(at)] = at;
        entry_count += op_of(at) == OP_ENTRY_POINT;
        source->flushes |= op_of(at) == OP_SOURCE_EXTENSION && has_string(at, 1, "kc_flush_to_zero");
        if (op_of(at) == OP_ENTRY_POINT && has_string(at, 3, symbol))
            source->first_id = at[2];
        if (op_of(at) == OP_FUNCTION && operand(at, 2) > source->first_id && at[2] < source->end_id)
            source->end_id = at[2];
    }
    const bool is_found = source->first_id != 0;
    if (entry_count == 1) {
        source->first_id = 0;
        source->end_id = source->bound;
    }
    return is_found;
}

static bool is_kept(const Source *source, uint32_t id) {
    return !id || (id != source->dropped &&
                   ((id >= source->first_id && id < source->end_id) || (id < source->bound && source->shared[id])));
}

// The declaration of what an operand names. One that has none gives an instruction with no operands.
static const uint32_t *follow(const Source *source, const uint32_t *instruction, uint32_t index) {
    static const uint32_t nothing = 0;
    const uint32_t id = operand(instruction, index);
    return id && id < source->bound && source->shared[id] ? source->shared[id] : &nothing;
}

// The kernel's shared array whose length depends on a specialisation constant, or 0.
static uint32_t find_dynamic_array(const Source *source) {
    for (const uint32_t *at = source->start; at < source->end; at += length_of(at)) {
        if (op_of(at) != OP_VARIABLE || operand(at, 3) != STORAGE_WORKGROUP || !is_kept(source, at[2]))
            continue;
        const uint32_t *array = follow(source, follow(source, at, 1), 3);
        if (op_of(follow(source, array, 3)) == OP_SPEC_CONSTANT_OP)
            return at[2];
    }
    return 0;
}

// The id that an instruction stands or falls with, or 0.
static uint32_t subject_of(const uint32_t *instruction) {
    switch (op_of(instruction)) {
    case OP_NAME:
    case OP_DECORATE:
    case OP_EXECUTION_MODE: return operand(instruction, 1);
    case OP_ENTRY_POINT:
    case OP_VARIABLE: return operand(instruction, 2);
    default: return 0;
    }
}

// The widths that can have a mode together, of those that can have it at all. A device may tie doubles to 16-bit
// floats, or all three widths to each other. kc has no 16-bit floats, so they get a mode only then.
static uint32_t widths_with(uint32_t independence, bool for_16, bool for_32, bool for_64) {
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
        return for_16 && for_32 && for_64 ? 16 | 32 | 64 : 0;
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
        return (for_32 ? 32 : 0) | (for_64 ? 64 : 0);
    return (for_32 ? 32 : 0) | (for_16 && for_64 ? 16 | 64 : 0);
}

// -use_fast_math flushes floats and keeps doubles. Where the two are tied, both are left to the device.
static Modes choose_modes(const VkPhysicalDeviceFloatControlsProperties *can, bool flushes) {
    const uint32_t subnormals = can->denormBehaviorIndependence;
    return (Modes){
        .widths = {
            [KEEP_SUBNORMALS] =
                widths_with(subnormals, can->shaderDenormPreserveFloat16, can->shaderDenormPreserveFloat32 && !flushes,
                            can->shaderDenormPreserveFloat64),
            [FLUSH_SUBNORMALS] = widths_with(subnormals, false, can->shaderDenormFlushToZeroFloat32 && flushes, false),
            [KEEP_SPECIAL_VALUES] =
                widths_with(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL, false,
                            can->shaderSignedZeroInfNanPreserveFloat32, can->shaderSignedZeroInfNanPreserveFloat64),
            [ROUND_TO_NEAREST] = widths_with(can->roundingModeIndependence, can->shaderRoundingModeRTEFloat16,
                                             can->shaderRoundingModeRTEFloat32, can->shaderRoundingModeRTEFloat64),
        }};
}

static uint32_t *append_capabilities(uint32_t *out, const Modes *modes) {
    const uint32_t *start = out;
    for (uint32_t mode = 0; mode < MODE_COUNT; mode++)
        if (modes->widths[mode])
            out = append_capability(out, FIRST_CAPABILITY + mode);
    if (out != start)
        out = append_extension(out, float_extension, sizeof float_extension);
    return modes->reconverges ? append_extension(out, warp_extension, sizeof warp_extension) : out;
}

static uint32_t *append_modes(uint32_t *out, const Modes *modes, uint32_t function) {
    for (uint32_t mode = 0; mode < MODE_COUNT; mode++)
        for (uint32_t width = 16; width <= 64; width *= 2)
            if (modes->widths[mode] & width)
                out =
                    append(out, (const uint32_t[]){head(OP_EXECUTION_MODE, 4), function, FIRST_MODE + mode, width}, 4);
    if (modes->reconverges)
        out = append(out, (const uint32_t[]){head(OP_EXECUTION_MODE, 3), function, MODE_RECONVERGES}, 3);
    return out;
}

// Gives the end of what it wrote. It adds ADDED_WORDS at most.
static uint32_t *copy_kernel(const Source *source, const Modes *modes, uint32_t *out) {
    bool is_in_other_kernel = false, is_past_capabilities = false, is_past_entry_point = false;
    for (const uint32_t *at = source->start, *next; at < source->end; at = next) {
        next = at + length_of(at);
        if (op_of(at) == OP_FUNCTION)
            is_in_other_kernel = !is_kept(source, operand(at, 2));
        if (is_in_other_kernel || !is_kept(source, subject_of(at)))
            continue;
        out = append(out, at, length_of(at));
        if (!is_past_capabilities && (next == source->end || op_of(next) != OP_CAPABILITY)) {
            out = append_capabilities(out, modes);
            is_past_capabilities = true;
        }
        if (!is_past_entry_point && op_of(at) == OP_ENTRY_POINT) {
            out = append_modes(out, modes, operand(at, 2));
            is_past_entry_point = true;
        }
    }
    return out;
}

// As append, for an instruction that may overlap its new place.
static uint32_t *move_back(uint32_t *out, const uint32_t *instruction) {
    const uint32_t length = length_of(instruction);
    memmove(out, instruction, 4 * (size_t)length);
    return out + length;
}

// No access to an empty array may run, so its stores go, and its loads and atomics give an undefined value. kc writes
// each access after its own OpAccessChain, and before the next. Works in place, and gives the new end.
static uint32_t *drop_accesses(uint32_t array, uint32_t *start, const uint32_t *end) {
    uint32_t *out = start, pointer = UINT32_MAX;
    for (uint32_t *at = start, *next; at < end; at = next) {
        next = at + length_of(at);
        if (op_of(at) == OP_ACCESS_CHAIN && operand(at, 3) == array) {
            pointer = at[2];
            continue;
        }
        if (op_of(at) == OP_STORE && operand(at, 1) == pointer)
            continue;
        if ((op_of(at) == OP_LOAD || is_atomic(at)) && length_of(at) > 3 && at[3] == pointer)
            *at = head(OP_UNDEF, 3);
        out = move_back(out, at);
    }
    return out;
}

// Works in place, and gives the new end.
static uint32_t *drop_subgroup_operations(uint32_t *start, const uint32_t *end) {
    uint32_t *out = start;
    for (uint32_t *at = start, *next; at < end; at = next) {
        next = at + length_of(at);
        if (op_of(at) == OP_CAPABILITY && (operand(at, 1) == CAPABILITY_VOTE || operand(at, 1) == CAPABILITY_BALLOT ||
                                           operand(at, 1) == CAPABILITY_SHUFFLE))
            at[1] = CAPABILITY_SUBGROUPS;
        if ((op_of(at) == OP_ANY || op_of(at) == OP_BALLOT || op_of(at) == OP_SHUFFLE) && length_of(at) > 3)
            *at = head(OP_UNDEF, 3);
        out = move_back(out, at);
    }
    return out;
}

static kc_status create_module(kc_context *context, const uint32_t *words, size_t count, VkShaderModule *module) {
    const kc_vulkan *vulkan = context->data;
    const VkShaderModuleCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * count, .pCode = words};
    VkShaderModule made;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkCreateShaderModule(vulkan->device, &information, NULL, &made),
                           "loading SPIR-V"));
    *module = made;
    return KC_OK;
}

static kc_status load(kc_context *context, const kc_entry *entry, kc_vulkan_variant variant, Source *source,
                      uint32_t *words, VkShaderModule *module) {
    const kc_vulkan *vulkan = context->data;
    if (!survey(source, entry->symbol))
        return kc_fail(context, KC_ERROR_ARGUMENT, "the SPIR-V of kernel '%s' is damaged", entry->name);
    if (variant.has_no_room)
        source->dropped = find_dynamic_array(source);
    Modes modes = choose_modes(&vulkan->float_controls, source->flushes);
    modes.reconverges = variant.has_native_warps;
    const uint32_t *end = copy_kernel(source, &modes, append(words, source->start - HEADER_WORDS, HEADER_WORDS));
    if (source->dropped)
        end = drop_accesses(source->dropped, words + HEADER_WORDS, end);
    if (!vulkan->subgroups.has_operations)
        end = drop_subgroup_operations(words + HEADER_WORDS, end);
    size_t count = (size_t)(end - words);
    uint32_t *fitted = kc_vulkan_fit_coherence(context, entry, variant, words, &count);
    const kc_status status = fitted ? create_module(context, fitted, count, module) : kc_out_of_memory(context);
    free(fitted);
    return status;
}

kc_status kc_vulkan_make_module(kc_context *context, const kc_job *job, kc_vulkan_variant variant,
                                VkShaderModule *module) {
    const kc_entry *entry = job->entry;
    const uint32_t *code = entry->code ? entry->code : job->image->code;
    const size_t count = (size_t)(entry->code ? entry->code_bytes : job->image->code_bytes) / 4;
    if (count < HEADER_WORDS)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kernel '%s' has no SPIR-V", entry->name);
    const uint32_t bound = code[BOUND_WORD];
    Source source = {.start = code + HEADER_WORDS,
                     .end = code + count,
                     .end_id = bound,
                     .shared = (const uint32_t **)calloc((size_t)bound + 1, sizeof(uint32_t *)),
                     .bound = bound};
    uint32_t *words = calloc(count + ADDED_WORDS, sizeof *words);
    const kc_status status =
        words && source.shared ? load(context, entry, variant, &source, words, module) : kc_out_of_memory(context);
    free(words);
    free((void *)source.shared);
    return status;
}
