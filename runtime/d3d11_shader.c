// Compute shaders for Direct3D 11: one for each entry and shape, compiled from the stub's HLSL or given as bytecode.
#include "d3d11_device.h"
#include "state.h"

#ifdef _WIN32
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

static kc_status keep_shader(kc_context *context, d3d11_shader shader, const void *bytecode, size_t bytes) {
    d3d11_device *own = d3d11_of(context);
    const HRESULT result = ID3D11Device_CreateComputeShader(own->device, bytecode, bytes, NULL, &shader.shader);
    if (result == E_INVALIDARG)
        return kc_fail(context, KC_ERROR_TARGET, "%s does not take the bytecode of kernel '%s'", context->name,
                       shader.entry->name);
    KC_TRY(kc_d3d11_check(context, result, "CreateComputeShader"));
    shader.next = own->shaders;
    d3d11_shader *kept = malloc(sizeof *kept);
    if (!kept) {
        KC_RELEASE(shader.shader);
        return kc_out_of_memory(context);
    }
    *kept = shader;
    own->shaders = kept;
    return KC_OK;
}

void kc_d3d11_free_shaders(d3d11_device *device) {
    while (device->shaders) {
        d3d11_shader *shader = device->shaders;
        device->shaders = shader->next;
        KC_RELEASE(shader->shader);
        free(shader);
    }
}

static kc_status run_compiler(kc_context *context, const kc_job *job, const d3d11_shape *shape, const char *source,
                              const char *kernel_macro) {
    void *library = kc_library_open("d3dcompiler_47.dll");
    const pD3DCompile compile = library ? (pD3DCompile)kc_library_find(library, "D3DCompile") : NULL;
    if (!compile)
        return kc_fail(context, KC_ERROR_UNAVAILABLE,
                       "kernel '%s' needs d3dcompiler_47.dll, or bytecode from kc_add_bytecode", job->entry->name);
    char numbers[4][16];
    for (int i = 0; i < 4; i++)
        (void)snprintf(numbers[i], sizeof numbers[i], "%u", i < 3 ? shape->block[i] : shape->shared_bytes);
    const D3D_SHADER_MACRO macros[] = {{"KC_BLOCK_X", numbers[0]},
                                       {"KC_BLOCK_Y", numbers[1]},
                                       {"KC_BLOCK_Z", numbers[2]},
                                       {"KC_SHARED_BYTES", numbers[3]},
                                       {"KC_ONE_KERNEL", "1"},
                                       {kernel_macro, "1"},
                                       {NULL, NULL}};
    ID3DBlob *code = NULL, *messages = NULL;
    const HRESULT result = compile(source, strlen(source), job->module->name, macros, NULL, job->entry->symbol,
                                   "cs_5_0", D3DCOMPILE_IEEE_STRICTNESS, 0, &code, &messages);
    kc_status status;
    if (SUCCEEDED(result))
        status = keep_shader(context, (d3d11_shader){.entry = job->entry, .shape = *shape},
                             ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code));
    else
        status = kc_fail(context, KC_ERROR_TARGET, "D3DCompile refused kernel '%s' (0x%08lx): %.*s", job->entry->name,
                         (unsigned long)result, messages ? (int)ID3D10Blob_GetBufferSize(messages) : 0,
                         messages ? (const char *)ID3D10Blob_GetBufferPointer(messages) : "");
    KC_RELEASE(code);
    KC_RELEASE(messages);
    return status;
}

static kc_status compile_shader(kc_context *context, const kc_job *job, const d3d11_shape *shape) {
    char *source = NULL;
    KC_TRY(kc_d3d11_merge_buffers(context, job, shape, &source));
    const size_t size = sizeof "KC_KERNEL_" + strlen(job->entry->symbol);
    char *kernel_macro = malloc(size);
    if (kernel_macro)
        (void)snprintf(kernel_macro, size, "KC_KERNEL_%s", job->entry->symbol);
    const kc_status status =
        kernel_macro ? run_compiler(context, job, shape, source, kernel_macro) : kc_out_of_memory(context);
    free(kernel_macro);
    free(source);
    return status;
}

static kc_status refuse_shape(kc_context *context, const d3d11_shader *given, const d3d11_shape *wanted) {
    const d3d11_shape *served = &given->shape;
    if (kc_d3d11_has_merges(wanted))
        return kc_fail(
            context, KC_ERROR_LIMIT,
            "kernel '%s': a limit of precompiled bytecode is that a buffer which it writes overlaps no other",
            given->entry->name);
    return kc_fail(context, KC_ERROR_LIMIT,
                   "kernel '%s': its precompiled bytecode is limited to blocks of %ux%ux%u with %u bytes of dynamic "
                   "shared memory, and this launch needs %ux%ux%u with %u",
                   given->entry->name, served->block[0], served->block[1], served->block[2], served->shared_bytes,
                   wanted->block[0], wanted->block[1], wanted->block[2], wanted->shared_bytes);
}

kc_status kc_d3d11_find_shader(kc_context *context, const kc_job *job, const d3d11_shape *shape,
                               ID3D11ComputeShader **shader) {
    const d3d11_device *own = d3d11_of(context);
    const d3d11_shader *precompiled = NULL;
    for (const d3d11_shader *known = own->shaders; known; known = known->next) {
        if (known->entry != job->entry)
            continue;
        if (memcmp(&known->shape, shape, sizeof *shape) == 0) {
            *shader = known->shader;
            return KC_OK;
        }
        if (known->is_precompiled)
            precompiled = known;
    }
    if (precompiled)
        return refuse_shape(context, precompiled, shape);
    KC_TRY(compile_shader(context, job, shape));
    *shader = own->shaders->shader;
    return KC_OK;
}

typedef struct {
    const char *bytes;
    uint64_t length;
} Bytecode;

// 0 past the end.
static uint32_t word_at(Bytecode code, uint64_t offset) {
    uint32_t word = 0;
    if (offset + sizeof word <= code.length)
        memcpy(&word, code.bytes + offset, sizeof word);
    return word;
}

// A program is its version, its length in words, and instructions that hold their own lengths.
static bool find_group_size(Bytecode code, uint64_t program, uint32_t block[3]) {
    enum { CUSTOM_DATA = 53, DECLARE_THREAD_GROUP = 155 };
    const uint64_t end = kc_smaller(program + 4 * (uint64_t)word_at(code, program + 4), code.length);
    for (uint64_t at = program + 8, words = 1; words && at < end; at += 4 * words) {
        const uint32_t token = word_at(code, at), opcode = token & 0x7ff;
        words = opcode == CUSTOM_DATA ? word_at(code, at + 4) : token >> 24 & 0x7f;
        if (opcode != DECLARE_THREAD_GROUP)
            continue;
        for (uint64_t axis = 0; axis < 3; axis++)
            block[axis] = word_at(code, at + 4 + 4 * axis);
        return true;
    }
    return false;
}

// A DXBC container has its length at byte 24, and then the number and the offsets of its chunks.
static bool read_block_size(Bytecode code, uint32_t block[3]) {
    if (code.length < 32 || memcmp(code.bytes, "DXBC", 4) != 0 || word_at(code, 24) != code.length)
        return false;
    for (uint64_t i = 0; i < word_at(code, 28) && 32 + 4 * i < code.length; i++) {
        const uint64_t chunk = word_at(code, 32 + 4 * i);
        if (chunk + 8 <= code.length &&
            (memcmp(code.bytes + chunk, "SHEX", 4) == 0 || memcmp(code.bytes + chunk, "SHDR", 4) == 0))
            return find_group_size(code, chunk + 8, block);
    }
    return false;
}

static const kc_entry *find_entry(const kc_module *module, const kc_image *image, const char *symbol) {
    for (uint32_t i = 0; i < module->kernel_count; i++)
        for (const kc_entry *entry = &image->entries[i]; entry; entry = entry->finisher)
            if (strcmp(entry->symbol, symbol) == 0)
                return entry;
    return NULL;
}

static kc_status add_bytecode(kc_context *context, const kc_module *module, const char *entry_point,
                              uint32_t shared_bytes, const void *bytecode, uint64_t bytes) {
    const kc_image *image = NULL;
    KC_TRY(kc_chosen_image(context, module, &image));
    d3d11_shader shader = {
        .entry = find_entry(module, image, entry_point), .shape.shared_bytes = shared_bytes, .is_precompiled = true};
    if (!shader.entry)
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' has no entry point '%s'", module->name, entry_point);
    if (!read_block_size((Bytecode){bytecode, bytes}, shader.shape.block))
        return kc_fail(context, KC_ERROR_ARGUMENT, "the bytecode for '%s' is no whole cs_5_0 shader", entry_point);
    return keep_shader(context, shader, bytecode, (size_t)bytes);
}
#endif

kc_status kc_add_bytecode(kc_context *context, const kc_module *module, const char *entry_point, uint32_t shared_bytes,
                          const void *bytecode, uint64_t bytes) {
    KC_TRY(kc_check_open(context));
    if (!module || !entry_point || !bytecode || !bytes)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_add_bytecode needs a module, an entry point and bytecode");
#ifdef _WIN32
    if (context->api == KC_D3D11)
        return add_bytecode(context, module, entry_point, shared_bytes, bytecode, bytes);
#endif
    (void)shared_bytes;
    return kc_fail(context, KC_ERROR_ARGUMENT, "only a Direct3D 11 context takes bytecode");
}
