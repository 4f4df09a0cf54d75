// Makes the shader module of one kernel from the SPIR-V of a stub.
//
// The other kernels are cut out, since NVIDIA's driver gives a pipeline the shared memory of every entry point in its
// module. And where the device can keep NaN, infinity and -0 as IEEE 754 has them, the kernel is made to ask for that,
// which SPIR-V that is to load on every device cannot do itself.
#include <stdlib.h>
#include <string.h>

#include "vulkan_device.h"

// From the SPIR-V specification.
enum { HEADER_WORDS = 5, BOUND_WORD = 3, STORAGE_INPUT = 1, CAPABILITY_PRESERVE = 4466, MODE_PRESERVE = 4461 };
enum {
    OP_NAME = 5,
    OP_EXTENSION = 10,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_FIRST_TYPE = 19,
    OP_FIRST_CONSTANT = 41,
    OP_LAST_CONSTANT = 52,
    OP_FUNCTION = 54,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
};

static const char extension[24] = "SPV_KHR_float_controls";
enum { EXTENSION_WORDS = 1 + sizeof extension / 4, ADDED_WORDS = 2 + EXTENSION_WORDS + 2 * 4 };

typedef struct {
    const uint32_t *start, *end; // the instructions
    // The ids that belong to the kernel. kc numbers all that is one kernel's from its function up to the next.
    uint32_t first_id, end_id;
    bool *is_shared; // by id: a type, a constant or an input
    uint32_t bound;
} Source;

static uint32_t op_of(const uint32_t *instruction) { return *instruction & 0xffff; }
static uint32_t length_of(const uint32_t *instruction) { return *instruction >> 16; }
static uint32_t head(uint32_t op, uint32_t length) { return length << 16 | op; }

static uint32_t operand(const uint32_t *instruction, uint32_t index) {
    return index < length_of(instruction) ? instruction[index] : 0;
}

static bool is_entry_point(const uint32_t *instruction, const char *symbol) {
    const size_t size = strlen(symbol) + 1;
    return 12 + size <= 4 * (size_t)length_of(instruction) && memcmp(instruction + 3, symbol, size) == 0;
}

// 0 for an instruction that declares nothing which kernels share.
static uint32_t shared_id(const uint32_t *instruction) {
    const uint32_t op = op_of(instruction);
    if (op >= OP_FIRST_TYPE && op <= OP_LAST_CONSTANT)
        return operand(instruction, op < OP_FIRST_CONSTANT ? 1 : 2);
    return op == OP_VARIABLE && operand(instruction, 3) == STORAGE_INPUT ? instruction[2] : 0;
}

// False if the code is damaged or lacks the kernel. A module with one entry point is kept whole, whoever wrote it.
static bool survey(Source *source, const char *symbol) {
    uint32_t entry_count = 0;
    for (const uint32_t *at = source->start; at < source->end; at += length_of(at)) {
        if (!length_of(at) || length_of(at) > (size_t)(source->end - at) || shared_id(at) >= source->bound)
            return false;
        source->is_shared[shared_id(at)] = true;
        entry_count += op_of(at) == OP_ENTRY_POINT;
        if (op_of(at) == OP_ENTRY_POINT && is_entry_point(at, symbol))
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
    return (id >= source->first_id && id < source->end_id) || (id < source->bound && source->is_shared[id]);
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

static uint32_t *append(uint32_t *out, const void *words, size_t count) {
    memcpy(out, words, 4 * count);
    return out + count;
}

// What follows a kept instruction. `widths` is 32, 64, both ORed or neither.
static uint32_t *ask_for_special_values(uint32_t *out, const uint32_t *instruction, bool ends_capabilities,
                                        uint32_t widths) {
    if (widths && ends_capabilities) {
        const uint32_t words[] = {head(OP_CAPABILITY, 2), CAPABILITY_PRESERVE, head(OP_EXTENSION, EXTENSION_WORDS)};
        out = append(append(out, words, 3), extension, EXTENSION_WORDS - 1);
    }
    for (uint32_t width = 32; width <= 64 && op_of(instruction) == OP_ENTRY_POINT; width *= 2)
        if (widths & width) {
            const uint32_t words[] = {head(OP_EXECUTION_MODE, 4), operand(instruction, 2), MODE_PRESERVE, width};
            out = append(out, words, 4);
        }
    return out;
}

// Gives the end of what it wrote. It adds ADDED_WORDS at most.
static uint32_t *copy_kernel(const Source *source, uint32_t widths, uint32_t *out) {
    bool is_in_other_kernel = false, is_past_capabilities = false, is_past_entry_point = false;
    for (const uint32_t *at = source->start, *next; at < source->end; at = next) {
        next = at + length_of(at);
        if (op_of(at) == OP_FUNCTION)
            is_in_other_kernel = !is_kept(source, operand(at, 2));
        if (is_in_other_kernel || !is_kept(source, subject_of(at)))
            continue;
        const bool ends_capabilities = !is_past_capabilities && (next == source->end || op_of(next) != OP_CAPABILITY);
        out = ask_for_special_values(append(out, at, length_of(at)), at, ends_capabilities,
                                     is_past_entry_point ? 0 : widths);
        is_past_capabilities |= ends_capabilities;
        is_past_entry_point |= op_of(at) == OP_ENTRY_POINT;
    }
    return out;
}

static kc_status load(kc_context *context, const kc_entry *entry, Source *source, uint32_t *words,
                      VkShaderModule *module) {
    const kc_vulkan *vulkan = context->data;
    if (!survey(source, entry->symbol))
        return kc_fail(context, KC_ERROR_ARGUMENT, "the SPIR-V of kernel '%s' is damaged", entry->name);
    const uint32_t *end =
        copy_kernel(source, vulkan->ieee_widths, append(words, source->start - HEADER_WORDS, HEADER_WORDS));
    const VkShaderModuleCreateInfo information = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * (size_t)(end - words), .pCode = words};
    VkShaderModule made;
    KC_TRY(kc_vulkan_check(context, vulkan->vk.vkCreateShaderModule(vulkan->device, &information, NULL, &made),
                           "loading SPIR-V"));
    *module = made;
    return KC_OK;
}

kc_status kc_vulkan_make_module(kc_context *context, const kc_job *job, VkShaderModule *module) {
    const kc_entry *entry = job->entry;
    const uint32_t *code = entry->code ? entry->code : job->image->code;
    const size_t count = (size_t)(entry->code ? entry->code_bytes : job->image->code_bytes) / 4;
    if (count < HEADER_WORDS)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kernel '%s' has no SPIR-V", entry->name);
    const uint32_t bound = code[BOUND_WORD];
    Source source = {code + HEADER_WORDS, code + count, 0, bound, calloc((size_t)bound + 1, sizeof(bool)), bound};
    uint32_t *words = calloc(count + ADDED_WORDS, sizeof *words);
    const kc_status status =
        words && source.is_shared ? load(context, entry, &source, words, module) : kc_out_of_memory(context);
    free(words);
    free(source.is_shared);
    return status;
}
