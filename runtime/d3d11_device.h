// What the files of the Direct3D 11 device share. They build on Windows only; elsewhere d3d11.c says so to the caller.
#ifndef KC_RUNTIME_D3D11_DEVICE_H
#define KC_RUNTIME_D3D11_DEVICE_H

#include "device.h"

#ifdef _WIN32
#define COBJMACROS
#define WIN32_LEAN_AND_MEAN
#include <d3d11_1.h>

enum { KC_D3D_WORD = 4, KC_D3D_MAX_VIEW_WORDS = 1 << 27, KC_D3D_MAX_UAVS = 64, KC_D3D_MAX_BINDINGS = 128 };
enum { KC_D3D_CONSTANT_BUFFERS = 2 }; // that a job uses

#define KC_RELEASE(object)                                                                                             \
    do {                                                                                                               \
        if (object)                                                                                                    \
            (object)->lpVtbl->Release(object);                                                                         \
        (object) = NULL;                                                                                               \
    } while (0)

// What a shader is compiled for.
typedef struct {
    uint32_t block[3], shared_bytes;
    uint8_t merges_into[KC_D3D_MAX_BINDINGS]; // for each register, 0 or one more than the one whose view it shares
} d3d11_shape;

static inline bool kc_d3d11_has_merges(const d3d11_shape *shape) {
    bool has_any = false;
    for (int i = 0; i < KC_D3D_MAX_BINDINGS; i++)
        has_any |= shape->merges_into[i] != 0;
    return has_any;
}

typedef struct d3d11_shader d3d11_shader;
struct d3d11_shader {
    d3d11_shader *next;
    const kc_entry *entry;
    d3d11_shape shape;
    bool is_precompiled;
    ID3D11ComputeShader *shader;
};

typedef struct {
    ID3D11ComputeShader *shader;
    ID3D11Buffer *constants[KC_D3D_CONSTANT_BUFFERS];
    UINT first_constants[KC_D3D_CONSTANT_BUFFERS], constant_counts[KC_D3D_CONSTANT_BUFFERS]; // zeros for the whole
    ID3D11UnorderedAccessView *uavs[KC_D3D_MAX_UAVS];
    ID3D11ShaderResourceView *srvs[KC_D3D_MAX_BINDINGS];
    UINT srv_count;
} d3d11_stage;

// The caller's bindings, which a launch puts back.
typedef struct {
    d3d11_stage stage;
    ID3D11ClassInstance *instances[D3D11_SHADER_MAX_INTERFACES];
    UINT instance_count;
    ID3D11UnorderedAccessView *outputs[KC_D3D_MAX_UAVS]; // the pixel shader's
} d3d11_saved;

typedef struct {
    ID3D11Device *device;
    ID3D11DeviceContext *commands;
    ID3D11DeviceContext1 *commands_1; // the same, if the device can bind a window of a constant buffer; else NULL
    uint32_t uav_count;
    uint32_t view_alignment; // a range that starts elsewhere goes through a copy
    ID3D11Buffer *staging;
    uint32_t staging_bytes;
    d3d11_shader *shaders;
    d3d11_saved saved;
} d3d11_device;

static inline d3d11_device *d3d11_of(const kc_context *context) { return context->data; }
static inline ID3D11Buffer *d3d11_buffer(uint64_t handle) { return (ID3D11Buffer *)(uintptr_t)handle; }

// d3d11.c. KC_OK if the call succeeded.
kc_status kc_d3d11_check(kc_context *context, HRESULT result, const char *call);

// d3d11_memory.c. Places and sizes in words have been checked against the buffer.
kc_status kc_d3d11_allocate(kc_context *context, kc_memory *memory);
void kc_d3d11_release(kc_context *context, kc_memory memory);
kc_status kc_d3d11_write(kc_context *context, kc_buffer buffer, const void *data);
kc_status kc_d3d11_read(kc_context *context, kc_buffer buffer, void *data);
kc_status kc_d3d11_zero(kc_context *context, kc_buffer buffer);
kc_status kc_d3d11_check_buffer(kc_context *context, kc_buffer buffer, UINT bind_flags, const char *name);
kc_status kc_d3d11_make_uav(kc_context *context, ID3D11Buffer *buffer, uint64_t first_word, uint64_t words,
                            ID3D11UnorderedAccessView **view);
void kc_d3d11_copy(const kc_context *context, ID3D11Buffer *to, uint64_t to_offset, kc_buffer from);

// d3d11_shader.c. The shader belongs to the context.
kc_status kc_d3d11_find_shader(kc_context *context, const kc_job *job, const d3d11_shape *shape,
                               ID3D11ComputeShader **shader);
void kc_d3d11_free_shaders(d3d11_device *device);

// d3d11_aliases.c. The HLSL with merged buffers under one name. The caller frees it.
kc_status kc_d3d11_merge_buffers(kc_context *context, const kc_job *job, const d3d11_shape *shape, char **source);

// d3d11_stage.c
void kc_d3d11_enter_stage(d3d11_device *own, const d3d11_stage *stage);
void kc_d3d11_leave_stage(d3d11_device *own);

// d3d11_dispatch.c
kc_status kc_d3d11_prepare(kc_context *context, kc_job *job);
kc_status kc_d3d11_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch);
void kc_d3d11_finish(kc_context *context, kc_job *job);
void kc_d3d11_forget(kc_context *context, void *program);

#endif
#endif
