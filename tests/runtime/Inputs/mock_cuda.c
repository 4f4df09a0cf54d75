// A stand-in for libcuda.so.1 that runs no kernels. It prints what it is asked to load and launch, refuses what a real
// driver refuses, and says at exit what was not given back. MOCK_SM, MOCK_PTX and MOCK_MEMORY describe the device.
// mock_capture.c has the rest of it.
#include "mock_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONTEXT = 201,
    INVALID_PTX = 218,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700
};
enum { USUAL_SHARED = 48 << 10, MOST_SHARED = 100 << 10 };

typedef struct {
    const char *entry;
    int dynamic_shared;
} Function;

typedef struct {
    const char *text;
    Function functions[16];
    int function_count;
    char variable[256];
} Module;

// Like the real allocator, it gives a freed address to the next caller of the same size.
typedef struct {
    char *start;
    size_t bytes;
    uint64_t serial; // 0 while it is free
} Allocation;

static char primary;
static void *stack[8];
static int depth, fault;
static Stream *streams[8];
static Allocation allocations[1024];
static size_t allocation_count, allocated_bytes;

int mock_live, mock_frees, mock_stray_parameter;
const void *mock_last_fill;
uint64_t mock_first_wide;

static int number_at(const char *text) { return (int)strtol(text, NULL, 10); }
static long setting(const char *name, long usual) { return getenv(name) ? number_at(getenv(name)) : usual; }

#define NEED(check)                                                                                                    \
    do {                                                                                                               \
        const int refusal = depth ? (check) : INVALID_CONTEXT;                                                         \
        if (refusal)                                                                                                   \
            return refusal;                                                                                            \
    } while (0)

__attribute__((destructor)) static void report(void) {
    printf("left: %d objects, %d contexts\n", mock_live, depth);
    while (allocation_count)
        free(allocations[--allocation_count].start);
}

static Allocation *allocation_at(const void *address) {
    for (size_t i = 0; i < allocation_count; i++)
        if (allocations[i].serial && (uintptr_t)address - (uintptr_t)allocations[i].start < allocations[i].bytes)
            return &allocations[i];
    return NULL;
}

static uint64_t serial_at(const void *address) { return allocation_at(address) ? allocation_at(address)->serial : 0; }

void mock_run(const Work *work) {
    for (int i = 0; i < MOST_POINTERS; i++) {
        bool is_live = !work->allocations[i];
        for (size_t j = 0; j < allocation_count; j++)
            is_live |= allocations[j].serial == work->allocations[i];
        if (!is_live) {
            puts("work ran on freed memory");
            exit(1);
        }
    }
    if (work->from)
        memcpy(work->to, work->from, work->bytes);
    else if (work->to)
        memset(work->to, 0, work->bytes);
}

// NOLINTBEGIN(clang-diagnostic-missing-prototypes): the runtime finds these by name
int cuInit(unsigned flags) { return flags ? INVALID_VALUE : setting("MOCK_SM", 90) ? 0 : 100; }
int cuGetErrorName(int code, const char **name) {
    return *name = code == ILLEGAL_ADDRESS ? "ILLEGAL_ADDRESS" : "OTHER", 0;
}
int cuGetErrorString(int code, const char **text) {
    return *text = code == OUT_OF_MEMORY ? "out of memory" : "a fault", 0;
}
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int number) { return *device = 7, number ? 101 : 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, (size_t)size, "Mock %d", device), 0; }

int cuDeviceGetAttribute(int *value, int which, int device) {
    const int sm = (int)setting("MOCK_SM", 90);
    const int values[] = {[1] = 1024,   1024,     1024,           64,      sm < 30 ? 65535 : INT32_MAX, 65535, 65535,
                          USUAL_SHARED, [41] = 1, [75] = sm / 10, sm % 10, [97] = MOST_SHARED};
    if (device != 7 || (which == 97 && sm < 70))
        return INVALID_VALUE;
    return *value = values[which], 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return (void)device, *context = &primary, mock_live++, 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return (void)device, mock_live--, 0; }
int cuCtxGetCurrent(void **context) { return *context = depth ? stack[depth - 1] : NULL, 0; }
int cuCtxGetDevice(int *device) { return *device = 7, depth ? 0 : INVALID_CONTEXT; }
int cuCtxPushCurrent_v2(void *context) { return stack[depth++] = context, 0; }
int cuCtxPopCurrent_v2(void **context) { return *context = stack[--depth], 0; }

static int create(void **object, size_t bytes) {
    NEED(0);
    *object = calloc(1, bytes);
    return mock_live++, 0;
}

static int destroy(void *object) {
    NEED(0);
    free(object);
    return mock_live--, 0;
}

int cuStreamCreate(Stream **stream, unsigned flags) {
    NEED(create((void **)stream, sizeof **stream));
    (*stream)->flags = flags;
    size_t place = 0;
    while (streams[place])
        place++;
    streams[place] = *stream;
    return 0;
}

int cuStreamDestroy_v2(Stream *stream) {
    for (size_t i = 0; i < sizeof streams / sizeof streams[0]; i++)
        streams[i] = streams[i] == stream ? NULL : streams[i];
    return destroy(stream);
}

int cuStreamSynchronize(Stream *stream) {
    NEED(mock_check_wait(stream));
    if (stream)
        stream->is_busy = false;
    return fault;
}

int cuEventCreate(void **event, unsigned flags) { return (void)flags, create(event, 1); }
int cuEventDestroy_v2(void *event) { return destroy(event); }
int cuEventRecord(void *event, void *stream) { return event && stream && depth ? 0 : INVALID_VALUE; }
int cuEventSynchronize(void *event) { return event ? cuStreamSynchronize(NULL) : INVALID_VALUE; }
int cuEventElapsedTime(float *time, void *start, void *end) { return *time = 1.5f, start == end; }

int cuMemAlloc_v2(void **address, size_t bytes) {
    static uint64_t serial;
    NEED(mock_check_unsafe_call());
    if (bytes > (size_t)setting("MOCK_MEMORY", 1 << 27) - allocated_bytes)
        return OUT_OF_MEMORY;
    Allocation *allocation = allocations;
    while (allocation < allocations + allocation_count && (allocation->serial || allocation->bytes != bytes))
        allocation++;
    if (allocation == allocations + allocation_count)
        allocations[allocation_count++] = (Allocation){malloc(bytes), bytes, 0};
    memset(allocation->start, 0xab, bytes < 4096 ? bytes : 4096);
    allocation->serial = ++serial;
    allocated_bytes += bytes;
    return *address = allocation->start, mock_live++, 0;
}

// A captured stream cannot be waited for, so there is nothing to say of that one.
int cuMemFree_v2(void *address) {
    NEED(mock_check_unsafe_call());
    Allocation *allocation = allocation_at(address);
    if (!allocation || allocation->start != address)
        return puts("freed memory that was not allocated"), INVALID_VALUE;
    for (size_t i = 0; i < sizeof streams / sizeof streams[0]; i++)
        if (streams[i] && streams[i]->is_busy && !streams[i]->graph)
            puts("freed memory that may be in use");
    allocation->serial = 0;
    allocated_bytes -= allocation->bytes;
    return mock_live--, mock_frees++, 0;
}

int cuMemGetAddressRange_v2(void **start, size_t *bytes, const void *address) {
    NEED(allocation_at(address) ? 0 : NOT_FOUND);
    return *start = allocation_at(address)->start, *bytes = allocation_at(address)->bytes, 0;
}

int cuPointerGetAttribute(unsigned *value, int which, const void *address) {
    return *value = 2, which == 2 && allocation_at(address) ? 0 : INVALID_VALUE;
}

// Without `from`, it fills with zeros.
static int copy(void *to, const void *from, size_t bytes, Stream *stream) {
    NEED(0);
    return mock_enqueue(stream, &(Work){to, from, bytes, {serial_at(to), serial_at(from)}});
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    return copy(to, from, bytes, stream);
}
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    return copy(to, from, bytes, stream);
}
int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
    return copy(to, from, bytes, stream);
}

int cuMemsetD32Async(uint32_t *to, unsigned value, size_t count, Stream *stream) {
    puts("fill");
    mock_last_fill = to;
    return value ? INVALID_VALUE : copy(to, NULL, 4 * count, stream);
}

int cuModuleLoadDataEx(Module **module, const char *text, unsigned count, const int *options, void **values) {
    NEED(mock_check_unsafe_call());
    const char *version = strstr(text, ".version ") + strlen(".version ");
    const int major = number_at(version), minor = number_at(strchr(version, '.') + 1);
    const int sm = number_at(strstr(text, ".target sm_") + strlen(".target sm_"));
    if (sm > setting("MOCK_SM", 90) || 10 * major + minor > setting("MOCK_PTX", 99)) {
        if (count == 2 && options[0] == 5 && options[1] == 6)
            snprintf(values[0], (size_t)values[1], "ptxas fatal: unsupported .version");
        return INVALID_PTX;
    }
    printf("load sm_%d%s\n", sm, strstr(text, "vote.ballot") ? " with plain votes" : "");
    const int result = create((void **)module, sizeof **module);
    if (!result)
        (*module)->text = text;
    return result;
}

int cuModuleUnload(Module *module) {
    NEED(mock_check_unsafe_call());
    return destroy(module);
}

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
    NEED(0);
    char wanted[256];
    snprintf(wanted, sizeof wanted, ".entry %s(", name);
    *function = &module->functions[module->function_count++];
    **function = (Function){strstr(module->text, wanted), USUAL_SHARED};
    return (*function)->entry ? 0 : NOT_FOUND;
}

int cuModuleGetGlobal_v2(void **address, size_t *bytes, Module *module, const char *name) {
    NEED(0);
    *address = module->variable;
    *bytes = sizeof module->variable;
    return strstr(module->text, name) ? 0 : NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int which, Function *function) {
    return (void)function, *value = which == 0 ? 512 : which == 4 ? 128 : 0, 0;
}

#if MOCK_RELEASE >= 90
int cuFuncSetAttribute(Function *function, int which, int value) {
    printf("allow %d shared\n", value);
    function->dynamic_shared = value;
    return which == 8 && value <= MOST_SHARED ? 0 : INVALID_VALUE;
}
#endif

// Each by the size that the PTX declares: the words of an array, a 32-bit value, or an address.
static void take_parameters(const char *entry, void *const *parameters, Work *work) {
    static const uint32_t one = 1;
    const char *end = strchr(entry, ')');
    int index = 0, pointers = 0;
    for (const char *at = entry; (at = strstr(at + 1, ".param ")) && at < end; index++) {
        const uint32_t *words = parameters[index];
        const char *after = at + strcspn(at, "[,)");
        for (int i = 0; *after == '[' && i < number_at(after + 1) / 4; i++)
            printf("%c%u", i ? ',' : ' ', words[i]);
        if (*after == '[')
            continue;
        if (strncmp(at + strlen(".param .u"), "32", 2) == 0) {
            printf(" %u", *words);
            continue;
        }
        printf(" wide");
        void *address = *(void **)parameters[index];
        if (!pointers)
            mock_first_wide = (uintptr_t)address;
        work->allocations[pointers++] = serial_at(address);
        if (index && index == mock_stray_parameter) {
            work->to = address;
            work->from = &one;
            work->bytes = sizeof one;
        }
    }
}

int cuLaunchKernel(Function *function, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared, Stream *stream, void **parameters, void **extra) {
    NEED(0);
    if (extra || (x > 65535 && setting("MOCK_SM", 90) < 30) || y > 65535 || z > 65535 ||
        (int)shared > function->dynamic_shared)
        return INVALID_VALUE;
    const char *name = function->entry + strlen(".entry ");
    printf("launch %.*s %ux%ux%u of %ux%ux%u, %u shared, %s context, %s stream:", (int)strcspn(name, "("), name, x, y,
           z, block_x, block_y, block_z, shared, stack[depth - 1] == &primary ? "primary" : "caller's",
           !stream || stream->is_callers ? "caller's" : "own");
    Work work = {0};
    take_parameters(function->entry, parameters, &work);
    puts("");
    fault = getenv("MOCK_FAULT") ? ILLEGAL_ADDRESS : 0;
    return mock_enqueue(stream, &work);
}
// NOLINTEND(clang-diagnostic-missing-prototypes)
