// kc's runtime: opens a device, moves memory, and runs the kernels of the stubs that kc generates. C99 or C++.
//
// It needs no SDK, and never prints or exits. A context serves one thread at a time; different contexts are
// independent. The work given to a context happens in the order of the calls. A launch may return before it has run.
#ifndef KC_H
#define KC_H

#include <stdbool.h>
#include <stdint.h>

// For the structs that stubs mirror.
#ifdef _MSC_VER
#define KC_ALIGNED(bytes) __declspec(align(bytes))
#define KC_ANONYMOUS
#else
#define KC_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define KC_ANONYMOUS __extension__
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { KC_CPU = 0, KC_CUDA = 1, KC_VULKAN = 2, KC_D3D11 = 3 } kc_api;

// Later releases may add codes. After any of the first five errors, a launch has run nothing.
typedef enum {
    KC_OK = 0,
    KC_ERROR_ARGUMENT = 1,    // the call is wrong on any device
    KC_ERROR_UNAVAILABLE = 2, // this machine has no such driver or device
    KC_ERROR_TARGET = 3,      // the stub holds no code that the device takes
    KC_ERROR_LIMIT = 4,       // a block, grid, buffer or shared size is more than the device or the kernel takes
    KC_ERROR_MEMORY = 5,      // of the host or the device
    KC_ERROR_DEVICE = 6       // the driver or a kernel failed, perhaps in an earlier launch
} kc_status;

typedef struct kc_context kc_context;

// A range of device memory. All zeros is a null pointer. To use memory of your own, fill one in: `handle` is a host
// address, a CUdeviceptr, a VkBuffer or an ID3D11Buffer *.
typedef struct {
    uint64_t handle;
    uint64_t offset, bytes;
} kc_buffer;

// A pointer inside a struct, as the device sees it: see kc_address. Adding bytes to one works on every API.
typedef uint64_t kc_pointer;

// Start one with an initialiser, so that the fields you leave out are 0.
typedef struct {
    uint32_t grid[3];      // blocks on each axis; a 0 makes the launch do nothing
    uint32_t block[3];     // threads on each axis
    uint32_t shared_bytes; // of `extern __shared__` memory
    uint32_t max_blocks;   // the most blocks in one dispatch, or 0 for the device's limit
    uint64_t reserved[4];  // must be 0
} kc_launch;

// These open the best device of an API, or its device number `index`. Like every other kc_open function they set
// `*context` even when they fail, so that kc_error can say why. Close it in either case.
kc_status kc_open(kc_api api, kc_context **context);
kc_status kc_open_device(kc_api api, uint32_t index, kc_context **context);

// Waits for the context's work, then frees it and the buffers that it allocated. NULL is allowed.
void kc_close(kc_context *context);

// Why the last call that failed did. The text lasts until the next call on the context.
const char *kc_error(const kc_context *context);

// A known fault of the device that can make results wrong, or NULL.
const char *kc_warning(const kc_context *context);
const char *kc_device_name(const kc_context *context);

// New memory is unset. Freeing is safe while launches that use the buffer are still to run. A freed buffer is refused
// by every call, as far as it can be told from memory of your own.
kc_status kc_alloc(kc_context *context, uint64_t bytes, kc_buffer *buffer);
kc_status kc_free(kc_context *context, kc_buffer buffer);

// These copy to and from the start of a buffer, after earlier launches. They are done with `data` when they return.
kc_status kc_write(kc_context *context, kc_buffer buffer, const void *data, uint64_t bytes);
kc_status kc_read(kc_context *context, kc_buffer buffer, void *data, uint64_t bytes);
kc_status kc_zero(kc_context *context, kc_buffer buffer);

// The start of a buffer, for a struct that holds pointers. On the CPU and CUDA the struct may be anywhere; on Vulkan
// and Direct3D it must be a parameter that is passed by value.
kc_status kc_address(kc_context *context, kc_buffer buffer, kc_pointer *pointer);

// Waits until all earlier work is done. This and kc_read report the launches that failed as they ran.
kc_status kc_wait(kc_context *context);

// Works in your CUcontext, or the calling thread's current one if that is NULL, and on your CUstream or cudaStream_t.
// Both stay yours, and must outlast the kc_context. While you capture the stream, launches, kc_write and kc_zero go
// into the graph, and kc_wait and kc_read are refused.
kc_status kc_open_cuda(void *cuda_context, void *stream, kc_context **context);

// Optional abilities of a device, which code for some targets needs. Beside each is its name in Vulkan.
enum {
    KC_FEATURE_FLOAT64 = 1 << 0,          // shaderFloat64
    KC_FEATURE_INT64 = 1 << 1,            // shaderInt64
    KC_FEATURE_BUFFER_ATOMIC64 = 1 << 2,  // shaderBufferInt64Atomics
    KC_FEATURE_SHARED_ATOMIC64 = 1 << 3,  // shaderSharedInt64Atomics
    KC_FEATURE_BUFFER_FLOAT_ADD = 1 << 4, // shaderBufferFloat32AtomicAdd
    KC_FEATURE_SHARED_FLOAT_ADD = 1 << 5, // shaderSharedFloat32AtomicAdd
    KC_FEATURE_SUBGROUP = 1 << 6,         // basic, vote, ballot and shuffle operations, which need no enabling
    // No code needs these two. With the first, warp operations are faster; with the second, floats are nearer CUDA's.
    KC_FEATURE_WHOLE_WARPS = 1 << 7,    // subgroupSizeControl, computeFullSubgroups and shaderMaximalReconvergence
    KC_FEATURE_FLOAT_CONTROLS = 1 << 8, // the extension VK_KHR_shader_float_controls, or Vulkan 1.2

    KC_FEATURE_BUFFER_STORAGE8 = 1 << 9,    // storageBuffer8BitAccess
    KC_FEATURE_BUFFER_STORAGE16 = 1 << 10,  // storageBuffer16BitAccess
    KC_FEATURE_INT8 = 1 << 11,              // shaderInt8
    KC_FEATURE_INT16 = 1 << 12,             // shaderInt16
    KC_FEATURE_BUFFER_DOUBLE_ADD = 1 << 13, // shaderBufferFloat64AtomicAdd
    // No code needs these either. With the first, what a block passes through a buffer may stay in the block's cache.
    // With the second, kc turns off the driver's checks of bounds for its own kernels.
    KC_FEATURE_MEMORY_MODEL = 1 << 14,       // vulkanMemoryModel and vulkanMemoryModelDeviceScope
    KC_FEATURE_PIPELINE_ROBUSTNESS = 1 << 15 // pipelineRobustness
};

// Your own Vulkan handles, of version 1.1 or later. They stay yours, and must outlast the kc_context.
typedef struct {
    void *instance, *physical_device, *device;
    void *queue; // one that computes; you must not use it during a call on the context
    uint32_t queue_family;
    uint32_t features;    // the KC_FEATURE bits that you enabled on the device
    uint64_t reserved[4]; // must be 0
} kc_vulkan_device;

kc_status kc_open_vulkan(const kc_vulkan_device *device, kc_context **context);

// From now on, launches are recorded into your VkCommandBuffer, for you to submit as often as you like; NULL ends that.
// All other calls still take effect at once, through the queue. A launch changes the compute pipeline, descriptor set 0
// and the push constants, and has a barrier on each side.
kc_status kc_vulkan_record(kc_context *context, void *command_buffer);

// Frees what the launches in a command buffer hold, once it has finished and will not be submitted again. Like
// kc_wait, it reports those that failed as they ran.
kc_status kc_vulkan_release(kc_context *context, void *command_buffer);

// Works on your immediate ID3D11DeviceContext, of which it keeps a reference. A buffer of your own must be structured,
// with a stride of 4 bytes. A launch puts the compute stage's bindings back as it found them.
kc_status kc_open_d3d11(void *device_context, kc_context **context);

// What a stub exports as kc_module_NAME.
typedef struct kc_module kc_module;

// Gives a Direct3D 11 context the cs_5_0 bytecode of an entry point in the module's HLSL, compiled with KC_SHARED_BYTES
// as `shared_bytes`. From then on the kernel is never compiled, and runs only in the shapes that it has bytecode for.
kc_status kc_add_bytecode(kc_context *context, const kc_module *module, const char *entry_point, uint32_t shared_bytes,
                          const void *bytecode, uint64_t bytes);

#ifdef __cplusplus
}
#endif

#endif
