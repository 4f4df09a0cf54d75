// The part of the CUDA driver's interface that the runtime uses, declared here so that no toolkit is needed.
// Drivers from CUDA 7 on have all of it but the optional functions, which are NULL where they are missing.
#ifndef KC_RUNTIME_CUDA_DRIVER_H
#define KC_RUNTIME_CUDA_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && !defined(_WIN64)
#define KC_CUDA_CALL __stdcall
#else
#define KC_CUDA_CALL
#endif

// The tags are the driver's, so that a test can compare each function's type with the toolkit's header.
typedef struct CUctx_st *kc_cuda_context;
typedef struct CUstream_st *kc_cuda_stream;
typedef struct CUmod_st *kc_cuda_module;
typedef struct CUfunc_st *kc_cuda_function;
typedef struct CUevent_st *kc_cuda_event;
typedef struct CUgraph_st *kc_cuda_graph;
typedef struct CUgraphNode_st *kc_cuda_node;
typedef struct CUuserObject_st *kc_cuda_user_object;
typedef uint64_t kc_cuda_capture_id;
typedef void(KC_CUDA_CALL *kc_cuda_destructor)(void *);
typedef unsigned kc_cuda_result;
#if defined(_WIN64) || defined(__LP64__)
typedef unsigned long long kc_cuda_address;
#else
typedef unsigned kc_cuda_address;
#endif

// CONSTANT(the toolkit's name, its value); here each has KC_ before it.
#define KC_CUDA_CONSTANTS(CONSTANT)                                                                                    \
    CONSTANT(CUDA_ERROR_INVALID_VALUE, 1)                                                                              \
    CONSTANT(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                              \
    CONSTANT(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                                        \
    CONSTANT(CUDA_ERROR_INVALID_PTX, 218)                                                                              \
    CONSTANT(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                                  \
    CONSTANT(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                                                                  \
    CONSTANT(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, 906)                                                                  \
    CONSTANT(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                             \
    CONSTANT(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                                   \
    CONSTANT(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                                    \
    CONSTANT(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)                                                       \
    CONSTANT(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 41)                                                               \
    CONSTANT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                                         \
    CONSTANT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                                         \
    CONSTANT(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                                \
    CONSTANT(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                               \
    CONSTANT(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                                   \
    CONSTANT(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                                            \
    CONSTANT(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                                       \
    CONSTANT(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                               \
    CONSTANT(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                                    \
    CONSTANT(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                                      \
    CONSTANT(CU_STREAM_NON_BLOCKING, 1)                                                                                \
    CONSTANT(CU_STREAM_CAPTURE_STATUS_NONE, 0)                                                                         \
    CONSTANT(CU_STREAM_CAPTURE_STATUS_ACTIVE, 1)                                                                       \
    CONSTANT(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                                                        \
    CONSTANT(CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, 1)                                                                     \
    CONSTANT(CU_GRAPH_USER_OBJECT_MOVE, 1)

// FUNCTION(the exported name, its parameters)
#define KC_CUDA_FUNCTIONS(FUNCTION)                                                                                    \
    FUNCTION(cuInit, (unsigned))                                                                                       \
    FUNCTION(cuGetErrorName, (kc_cuda_result, const char **))                                                          \
    FUNCTION(cuGetErrorString, (kc_cuda_result, const char **))                                                        \
    FUNCTION(cuDeviceGetCount, (int *))                                                                                \
    FUNCTION(cuDeviceGet, (int *, int))                                                                                \
    FUNCTION(cuDeviceGetName, (char *, int, int))                                                                      \
    FUNCTION(cuDeviceGetAttribute, (int *, unsigned, int))                                                             \
    FUNCTION(cuDevicePrimaryCtxRetain, (kc_cuda_context *, int))                                                       \
    FUNCTION(cuDevicePrimaryCtxRelease_v2, (int))                                                                      \
    FUNCTION(cuCtxGetCurrent, (kc_cuda_context *))                                                                     \
    FUNCTION(cuCtxGetDevice, (int *))                                                                                  \
    FUNCTION(cuCtxPushCurrent_v2, (kc_cuda_context))                                                                   \
    FUNCTION(cuCtxPopCurrent_v2, (kc_cuda_context *))                                                                  \
    FUNCTION(cuStreamCreate, (kc_cuda_stream *, unsigned))                                                             \
    FUNCTION(cuStreamDestroy_v2, (kc_cuda_stream))                                                                     \
    FUNCTION(cuStreamSynchronize, (kc_cuda_stream))                                                                    \
    FUNCTION(cuMemAlloc_v2, (kc_cuda_address *, size_t))                                                               \
    FUNCTION(cuMemFree_v2, (kc_cuda_address))                                                                          \
    FUNCTION(cuMemcpyHtoDAsync_v2, (kc_cuda_address, const void *, size_t, kc_cuda_stream))                            \
    FUNCTION(cuMemcpyDtoHAsync_v2, (void *, kc_cuda_address, size_t, kc_cuda_stream))                                  \
    FUNCTION(cuMemsetD32Async, (kc_cuda_address, unsigned, size_t, kc_cuda_stream))                                    \
    FUNCTION(cuModuleLoadDataEx, (kc_cuda_module *, const void *, unsigned, unsigned *, void **))                      \
    FUNCTION(cuModuleUnload, (kc_cuda_module))                                                                         \
    FUNCTION(cuModuleGetFunction, (kc_cuda_function *, kc_cuda_module, const char *))                                  \
    FUNCTION(cuModuleGetGlobal_v2, (kc_cuda_address *, size_t *, kc_cuda_module, const char *))                        \
    FUNCTION(cuFuncGetAttribute, (int *, unsigned, kc_cuda_function))                                                  \
    FUNCTION(cuLaunchKernel, (kc_cuda_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
                              kc_cuda_stream, void **, void **))                                                       \
    FUNCTION(cuEventCreate, (kc_cuda_event *, unsigned))                                                               \
    FUNCTION(cuEventDestroy_v2, (kc_cuda_event))                                                                       \
    FUNCTION(cuEventRecord, (kc_cuda_event, kc_cuda_stream))                                                           \
    FUNCTION(cuEventSynchronize, (kc_cuda_event))                                                                      \
    FUNCTION(cuEventElapsedTime, (float *, kc_cuda_event, kc_cuda_event))

// FUNCTION(the exported name, its parameters, the toolkit's name for its type, which ends in the version that brought
// it)
#define KC_CUDA_OPTIONAL_FUNCTIONS(FUNCTION)                                                                           \
    FUNCTION(cuMemcpyDtoDAsync_v2, (kc_cuda_address, kc_cuda_address, size_t, kc_cuda_stream),                         \
             cuMemcpyDtoDAsync_v3020)                                                                                  \
    FUNCTION(cuMemGetAddressRange_v2, (kc_cuda_address *, size_t *, kc_cuda_address), cuMemGetAddressRange_v3020)      \
    FUNCTION(cuPointerGetAttribute, (void *, unsigned, kc_cuda_address), cuPointerGetAttribute_v4000)                  \
    FUNCTION(cuFuncSetAttribute, (kc_cuda_function, unsigned, int), cuFuncSetAttribute_v9000)                          \
    FUNCTION(cuStreamIsCapturing, (kc_cuda_stream, unsigned *), cuStreamIsCapturing_v10000)                            \
    FUNCTION(cuThreadExchangeStreamCaptureMode, (unsigned *), cuThreadExchangeStreamCaptureMode_v10010)                \
    FUNCTION(cuStreamGetCaptureInfo_v2,                                                                                \
             (kc_cuda_stream, unsigned *, kc_cuda_capture_id *, kc_cuda_graph *, const kc_cuda_node **, size_t *),     \
             cuStreamGetCaptureInfo_v11030)                                                                            \
    FUNCTION(cuUserObjectCreate, (kc_cuda_user_object *, void *, kc_cuda_destructor, unsigned, unsigned),              \
             cuUserObjectCreate_v11030)                                                                                \
    FUNCTION(cuUserObjectRelease, (kc_cuda_user_object, unsigned), cuUserObjectRelease_v11030)                         \
    FUNCTION(cuGraphRetainUserObject, (kc_cuda_graph, kc_cuda_user_object, unsigned, unsigned),                        \
             cuGraphRetainUserObject_v11030)

#define KC_CUDA_ENUMERATOR(name, value) KC_##name = (value),
enum { KC_CUDA_CONSTANTS(KC_CUDA_ENUMERATOR) };

#define KC_CUDA_FIELD(name, parameters)                                                                                \
    kc_cuda_result(KC_CUDA_CALL *name) parameters; // NOLINT(bugprone-macro-parentheses)
#define KC_CUDA_OPTIONAL_FIELD(name, parameters, type) KC_CUDA_FIELD(name, parameters)
typedef struct {
    KC_CUDA_FUNCTIONS(KC_CUDA_FIELD)
    KC_CUDA_OPTIONAL_FUNCTIONS(KC_CUDA_OPTIONAL_FIELD)
} kc_cuda_driver;

#endif
