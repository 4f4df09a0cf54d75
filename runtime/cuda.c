// A CUDA device, through the driver's library. All work goes on one stream.
//
// The CUDA context is made current for the length of each call, so the calling thread's own is left as it was.
#include <stdlib.h>
#include <string.h>

#include "cuda_device.h"
#include "system.h"

#ifdef _WIN32
#define DRIVER_LIBRARY "nvcuda.dll"
#else
#define DRIVER_LIBRARY "libcuda.so.1"
#endif

typedef struct {
    kc_cuda_function function;
    int max_threads, registers, static_shared;
    int64_t dynamic_shared; // what it is set up to take
    void *parameters[];     // into the job's arguments, which do not move
} Program;

typedef struct {
    kc_cuda_context context;
    kc_cuda_stream stream;
} Borrowed;

kc_status kc_cuda_check(kc_context *context, kc_cuda_result result, const char *doing) {
    if (!result)
        return KC_OK;
    const kc_cuda *cuda = context->data;
    const char *name = NULL, *text = NULL;
    cuda->driver.cuGetErrorName(result, &name);
    cuda->driver.cuGetErrorString(result, &text);
    const kc_status status = result == KC_CUDA_ERROR_OUT_OF_MEMORY             ? KC_ERROR_MEMORY
                             : result == KC_CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ? KC_ERROR_LIMIT
                                                                               : KC_ERROR_DEVICE;
    return kc_fail(context, status, "CUDA failed while %s: %s (%s)", doing, text ? text : "unknown error",
                   name ? name : "no name");
}

kc_status kc_cuda_enter(kc_context *context) {
    const kc_cuda *cuda = context->data;
    return kc_cuda_check(context, cuda->driver.cuCtxPushCurrent_v2(cuda->context), "making its context current");
}

kc_status kc_cuda_enter_relaxed(kc_context *context) {
    kc_cuda *cuda = context->data;
    KC_TRY(kc_cuda_enter(context));
    cuda->saved_mode = KC_CU_STREAM_CAPTURE_MODE_RELAXED;
    cuda->is_relaxed = cuda->driver.cuThreadExchangeStreamCaptureMode &&
                       !cuda->driver.cuThreadExchangeStreamCaptureMode(&cuda->saved_mode);
    return KC_OK;
}

kc_status kc_cuda_leave(kc_context *context, kc_status status) {
    kc_cuda *cuda = context->data;
    if (cuda->is_relaxed)
        cuda->driver.cuThreadExchangeStreamCaptureMode(&cuda->saved_mode);
    cuda->is_relaxed = false;
    kc_cuda_context popped;
    cuda->driver.cuCtxPopCurrent_v2(&popped);
    return status;
}

// Stubs of format 1 have no other code for later cards. In newer ones a driver that is too old may have refused it.
static void warn_of_plain_votes(kc_context *context, const kc_image *image) {
    if (context->limits.version >= 70 && image->version < 30 && strstr(image->code, "vote.ballot.b32"))
        context->warning = "code for Fermi votes without .sync, which is unpredictable on this card; compile it again "
                           "with this release of kc, or add -target=sm_70";
}

static kc_status cuda_load(kc_context *context, const kc_image *image, void **loaded) {
    const kc_cuda *cuda = context->data;
    char log[3072] = "";
    unsigned options[] = {KC_CU_JIT_ERROR_LOG_BUFFER, KC_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)}; // NOLINT(performance-no-int-to-ptr)
    kc_cuda_module module = NULL;
    KC_TRY(kc_cuda_enter_relaxed(context));
    const kc_cuda_result result = cuda->driver.cuModuleLoadDataEx(&module, image->code, 2, options, values);
    *loaded = module;
    KC_TRY(kc_cuda_leave(context, KC_OK));
    if (result == KC_CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return kc_fail(context, KC_ERROR_TARGET,
                       "the CUDA driver is too old for the PTX of %s: update it, or add an older target",
                       image->target);
    if (result == KC_CUDA_ERROR_INVALID_PTX || result == KC_CUDA_ERROR_NO_BINARY_FOR_GPU)
        return kc_fail(context, KC_ERROR_TARGET, "the CUDA driver refuses the PTX for %s: %s", image->target, log);
    if (!result)
        warn_of_plain_votes(context, image);
    return kc_cuda_check(context, result, "loading PTX");
}

static void cuda_unload(kc_context *context, void *loaded) {
    const kc_cuda *cuda = context->data;
    if (kc_cuda_enter_relaxed(context) != KC_OK)
        return;
    cuda->driver.cuModuleUnload(loaded);
    kc_cuda_leave(context, KC_OK);
}

static void cuda_forget(kc_context *context, void *program) {
    (void)context;
    free(program);
}

static kc_cuda_result find_function(const kc_cuda *cuda, const kc_job *job, Program *program) {
    const kc_cuda_driver *driver = &cuda->driver;
    kc_cuda_result result = driver->cuModuleGetFunction(&program->function, job->loaded, job->entry->symbol);
    if (!result)
        result = driver->cuFuncGetAttribute(&program->max_threads, KC_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                            program->function);
    if (!result)
        result = driver->cuFuncGetAttribute(&program->registers, KC_CU_FUNC_ATTRIBUTE_NUM_REGS, program->function);
    if (!result)
        result = driver->cuFuncGetAttribute(&program->static_shared, KC_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                            program->function);
    return result;
}

static kc_status make_program(kc_context *context, kc_job *job) {
    const kc_cuda *cuda = context->data;
    KC_TRY(kc_cuda_enter_relaxed(context));
    Program *program = calloc(1, sizeof *program + job->entry->parameter_count * sizeof(void *));
    if (!program)
        return kc_cuda_leave(context, kc_out_of_memory(context));
    const kc_status status =
        kc_cuda_leave(context, kc_cuda_check(context, find_function(cuda, job, program), "finding a kernel"));
    if (status != KC_OK) {
        free(program);
        return status;
    }
    program->dynamic_shared = cuda->usual_shared - program->static_shared;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        program->parameters[i] = job->arguments + job->entry->parameters[i].offset;
    *job->program = program;
    return KC_OK;
}

static kc_status allow_shared(kc_context *context, const kc_job *job, Program *program) {
    const kc_cuda *cuda = context->data;
    if ((int64_t)program->static_shared + job->shared_bytes > context->limits.max_shared)
        return kc_fail(
            context, KC_ERROR_LIMIT,
            "kernel '%s': %u dynamic bytes of shared memory are over the limit of %d that its static ones leave",
            job->entry->name, (unsigned)job->shared_bytes, (int)context->limits.max_shared - program->static_shared);
    KC_TRY(kc_cuda_enter_relaxed(context));
    const kc_cuda_result result = cuda->driver.cuFuncSetAttribute(
        program->function, KC_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)job->shared_bytes);
    KC_TRY(kc_cuda_leave(context, kc_cuda_check(context, result, "raising a kernel's shared memory")));
    program->dynamic_shared = job->shared_bytes;
    return KC_OK;
}

static kc_status cuda_prepare(kc_context *context, kc_job *job) {
    if (!*job->program)
        KC_TRY(make_program(context, job));
    Program *program = *job->program;
    const uint32_t threads = job->block[0] * job->block[1] * job->block[2];
    if (threads > (uint32_t)program->max_threads)
        return kc_fail(
            context, KC_ERROR_LIMIT,
            "kernel '%s': a block of %u threads is over the limit of %d that its %d registers a thread leave; "
            "__launch_bounds__ makes it use fewer",
            job->entry->name, (unsigned)threads, program->max_threads, program->registers);
    return job->shared_bytes > program->dynamic_shared ? allow_shared(context, job, program) : KC_OK;
}

static kc_status cuda_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch) {
    const kc_cuda *cuda = context->data;
    Program *program = *job->program;
    const uint32_t *count = dispatch->count;
    KC_TRY(kc_cuda_enter(context));
    const kc_cuda_result result =
        cuda->driver.cuLaunchKernel(program->function, count[0], count[1], count[2], job->block[0], job->block[1],
                                    job->block[2], job->shared_bytes, cuda->stream, program->parameters, NULL);
    return kc_cuda_leave(context, kc_cuda_check(context, result, "launching a kernel"));
}

static kc_status cuda_find_variable(kc_context *context, void *loaded, const kc_variable *variable, kc_buffer *buffer) {
    const kc_cuda *cuda = context->data;
    kc_cuda_address address = 0;
    size_t bytes;
    KC_TRY(kc_cuda_enter_relaxed(context));
    const kc_cuda_result result = cuda->driver.cuModuleGetGlobal_v2(&address, &bytes, loaded, variable->symbol);
    *buffer = (kc_buffer){address, 0, variable->bytes};
    return kc_cuda_leave(context, kc_cuda_check(context, result, "finding a variable"));
}

static kc_cuda_result record_event(kc_cuda *cuda, int which) {
    const kc_cuda_result result = cuda->events[which] ? 0 : cuda->driver.cuEventCreate(&cuda->events[which], 0);
    return result ? result : cuda->driver.cuEventRecord(cuda->events[which], cuda->stream);
}

static kc_status cuda_start_timer(kc_context *context) {
    KC_TRY(kc_cuda_enter_to_wait(context));
    // Making the second event now keeps that out of the time.
    const kc_cuda_result result = record_event(context->data, 1);
    return kc_cuda_leave(context,
                         kc_cuda_check(context, result ? result : record_event(context->data, 0), "starting a timer"));
}

static kc_status cuda_stop_timer(kc_context *context, double *seconds) {
    kc_cuda *cuda = context->data;
    float milliseconds = 0;
    KC_TRY(kc_cuda_enter_to_wait(context));
    kc_cuda_result result = record_event(cuda, 1);
    if (!result)
        result = cuda->driver.cuEventSynchronize(cuda->events[1]);
    if (!result)
        result = cuda->driver.cuEventElapsedTime(&milliseconds, cuda->events[0], cuda->events[1]);
    *seconds = milliseconds / 1e3;
    return kc_cuda_leave(context, kc_cuda_check(context, result, "running earlier launches"));
}

static void cuda_close(kc_context *context) {
    kc_cuda *cuda = context->data;
    if (cuda->context && kc_cuda_enter_relaxed(context) == KC_OK) {
        for (int i = 0; i < 2; i++)
            if (cuda->events[i])
                cuda->driver.cuEventDestroy_v2(cuda->events[i]);
        kc_cuda_free_put_off(cuda);
        if (cuda->side_stream)
            cuda->driver.cuStreamDestroy_v2(cuda->side_stream);
        if (cuda->owns_stream)
            cuda->driver.cuStreamDestroy_v2(cuda->stream);
        kc_cuda_leave(context, KC_OK);
    }
    kc_cuda_leave_graphs(cuda);
    if (cuda->owns_context)
        cuda->driver.cuDevicePrimaryCtxRelease_v2(cuda->device);
    free(cuda);
}

// Gives the name of a function that the driver lacks, or NULL.
static const char *find_functions(void *library, kc_cuda_driver *driver) {
#define NEEDED(name, parameters) {#name, offsetof(kc_cuda_driver, name), true},
#define NOT_NEEDED(name, parameters, type) {#name, offsetof(kc_cuda_driver, name), false},
    static const struct {
        const char *name;
        size_t offset;
        bool is_needed;
    } places[] = {KC_CUDA_FUNCTIONS(NEEDED) KC_CUDA_OPTIONAL_FUNCTIONS(NOT_NEEDED)};
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        kc_function function = kc_library_find(library, places[i].name);
        if (!function && places[i].offset == offsetof(kc_cuda_driver, cuDevicePrimaryCtxRelease_v2))
            function = kc_library_find(library, "cuDevicePrimaryCtxRelease"); // before CUDA 11
        if (!function && places[i].is_needed)
            return places[i].name;
        memcpy((char *)driver + places[i].offset, (const void *)&function, sizeof function);
    }
    return NULL;
}

static kc_status start_driver(kc_context *context) {
    static const kc_device device = {
        .close = cuda_close,
        .allocate = kc_cuda_allocate,
        .release = kc_cuda_release,
        .write = kc_cuda_write,
        .read = kc_cuda_read,
        .zero = kc_cuda_zero,
        .wait = kc_cuda_wait,
        .zero_scratch = kc_cuda_zero_scratch,
        .zero_fresh = kc_cuda_zero_fresh,
        .write_fresh = kc_cuda_write_fresh,
        .is_vacant = kc_cuda_is_vacant,
        .bytes_from = kc_cuda_bytes_from,
        .find_recording = kc_cuda_find_recording,
        .collect_recordings = kc_cuda_collect_recordings,
        .load = cuda_load,
        .unload = cuda_unload,
        .forget = cuda_forget,
        .prepare = cuda_prepare,
        .dispatch = cuda_dispatch,
        .find_variable = cuda_find_variable,
        .start_timer = cuda_start_timer,
        .stop_timer = cuda_stop_timer,
    };
    void *library = kc_library_open(DRIVER_LIBRARY);
    if (!library)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no CUDA driver: " DRIVER_LIBRARY " cannot be loaded");
    kc_cuda *cuda = context->data = calloc(1, sizeof *cuda);
    if (!cuda)
        return kc_out_of_memory(context);
    context->device = &device;
    const char *missing = find_functions(library, &cuda->driver);
    if (missing)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "the CUDA driver is too old: it has no %s", missing);
    return kc_cuda_check(context, cuda->driver.cuInit(0), "starting") == KC_OK ? KC_OK : KC_ERROR_UNAVAILABLE;
}

// 0 for one that the driver does not know.
static uint32_t attribute(const kc_cuda *cuda, unsigned which) {
    int value = 0;
    return cuda->driver.cuDeviceGetAttribute(&value, which, cuda->device) ? 0 : (uint32_t)value;
}

static kc_status describe_device(kc_context *context) {
    kc_cuda *cuda = context->data;
    kc_limits *limits = &context->limits;
    for (unsigned axis = 0; axis < 3; axis++) {
        limits->max_groups[axis] =
            (uint32_t)kc_larger(attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis), 65535);
        limits->max_block[axis] = attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    }
    limits->max_threads = attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    limits->max_shared = attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    cuda->usual_shared = (int)limits->max_shared;
    if (cuda->driver.cuFuncSetAttribute)
        limits->max_shared = (uint32_t)kc_larger(
            limits->max_shared, attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
    limits->version = 10 * attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                      attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    limits->max_buffer = INT64_MAX;
    limits->features = UINT32_MAX;
    limits->has_addresses = true;
    cuda->has_unified_addresses = attribute(cuda, KC_CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING);
    return kc_cuda_check(context, cuda->driver.cuDeviceGetName(context->name, sizeof context->name - 1, cuda->device),
                         "naming the device");
}

// The driver lists the fastest device first. The primary context is the one that CUDA's own runtime uses, and a stream
// with no flags keeps its order with the default stream, so buffers can go back and forth.
kc_status kc_cuda_open(kc_context *context, const void *index) {
    KC_TRY(start_driver(context));
    kc_cuda *cuda = context->data;
    const uint32_t number = index ? *(const uint32_t *)index : 0;
    int count = 0;
    KC_TRY(kc_cuda_check(context, cuda->driver.cuDeviceGetCount(&count), "counting devices"));
    if (number >= (uint32_t)count)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no CUDA device %u: the driver has %d", (unsigned)number,
                       count);
    KC_TRY(kc_cuda_check(context, cuda->driver.cuDeviceGet(&cuda->device, (int)number), "finding the device"));
    KC_TRY(kc_cuda_check(context, cuda->driver.cuDevicePrimaryCtxRetain(&cuda->context, cuda->device),
                         "opening the device"));
    cuda->owns_context = true;
    KC_TRY(kc_cuda_enter_relaxed(context));
    KC_TRY(kc_cuda_leave(context,
                         kc_cuda_check(context, cuda->driver.cuStreamCreate(&cuda->stream, 0), "making a stream")));
    cuda->owns_stream = true;
    return describe_device(context);
}

static kc_status borrow(kc_context *context, const void *options) {
    const Borrowed *borrowed = options;
    KC_TRY(start_driver(context));
    kc_cuda *cuda = context->data;
    cuda->context = borrowed->context;
    cuda->stream = borrowed->stream;
    if (!cuda->context)
        KC_TRY(kc_cuda_check(context, cuda->driver.cuCtxGetCurrent(&cuda->context), "finding the current context"));
    if (!cuda->context)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "this thread has no current CUDA context: call cudaSetDevice or cudaFree(0) first");
    KC_TRY(kc_cuda_enter_relaxed(context));
    KC_TRY(kc_cuda_leave(
        context, kc_cuda_check(context, cuda->driver.cuCtxGetDevice(&cuda->device), "finding the context's device")));
    return describe_device(context);
}

kc_status kc_open_cuda(void *cuda_context, void *stream, kc_context **context) {
    const Borrowed borrowed = {cuda_context, stream};
    return kc_open_with(KC_CUDA, borrow, &borrowed, context);
}
