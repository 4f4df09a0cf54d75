// A stand-in for libcuda.so.1 that runs no kernels. It prints what it is asked to load and launch, refuses what a real
// driver refuses, and says at exit what was not given back. MOCK_SM, MOCK_PTX and MOCK_MEMORY describe the device.
#include <stdint.h>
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

static char primary;
static void *stack[8];
static int depth, live, pending, fault;

static int number_at(const char *text) { return (int)strtol(text, NULL, 10); }
static long setting(const char *name, long usual) { return getenv(name) ? number_at(getenv(name)) : usual; }

#define NEED_CONTEXT()                                                                                                 \
    if (!depth)                                                                                                        \
    return INVALID_CONTEXT

__attribute__((destructor)) static void report(void) { printf("left: %d objects, %d contexts\n", live, depth); }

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
    const int values[] = {[1] = 1024, 1024,         1024,           64,      sm < 30 ? 65535 : INT32_MAX, 65535,
                          65535,      USUAL_SHARED, [75] = sm / 10, sm % 10, [97] = MOST_SHARED};
    if (device != 7 || (which == 97 && sm < 70))
        return INVALID_VALUE;
    return *value = values[which], 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return (void)device, *context = &primary, live++, 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return (void)device, live--, 0; }
int cuCtxGetCurrent(void **context) { return *context = depth ? stack[depth - 1] : NULL, 0; }
int cuCtxGetDevice(int *device) { return *device = 7, depth ? 0 : INVALID_CONTEXT; }
int cuCtxPushCurrent_v2(void *context) { return stack[depth++] = context, 0; }
int cuCtxPopCurrent_v2(void **context) { return *context = stack[--depth], 0; }

static int create(void **object, size_t bytes) {
    NEED_CONTEXT();
    *object = calloc(1, bytes);
    return live++, 0;
}

static int destroy(void *object) {
    NEED_CONTEXT();
    free(object);
    return live--, 0;
}

int cuStreamCreate(void **stream, unsigned flags) { return (void)flags, create(stream, 1); }
int cuStreamDestroy_v2(void *stream) { return destroy(stream); }
int cuStreamSynchronize(void *stream) { return (void)stream, pending = 0, depth ? fault : INVALID_CONTEXT; }
int cuEventCreate(void **event, unsigned flags) { return (void)flags, create(event, 1); }
int cuEventDestroy_v2(void *event) { return destroy(event); }
int cuEventRecord(void *event, void *stream) { return event && stream && depth ? 0 : INVALID_VALUE; }
int cuEventSynchronize(void *event) { return cuStreamSynchronize(event); }
int cuEventElapsedTime(float *time, void *start, void *end) { return *time = 1.5f, start == end; }

int cuMemAlloc_v2(void **address, size_t bytes) {
    return bytes > (size_t)setting("MOCK_MEMORY", 1 << 26) ? OUT_OF_MEMORY : create(address, bytes);
}
int cuMemFree_v2(void *address) { return pending ? puts("freed memory that may be in use") : destroy(address); }

static int copy(void *to, const void *from, size_t bytes) {
    NEED_CONTEXT();
    memcpy(to, from, bytes);
    return 0;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    return (void)stream, copy(to, from, bytes);
}
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    return (void)stream, copy(to, from, bytes);
}

int cuMemsetD32Async(uint32_t *to, unsigned value, size_t count, void *stream) {
    NEED_CONTEXT();
    (void)stream;
    puts("fill");
    while (count--)
        *to++ = value;
    return 0;
}

int cuModuleLoadDataEx(Module **module, const char *text, unsigned count, const int *options, void **values) {
    const char *version = strstr(text, ".version ") + strlen(".version ");
    const int major = number_at(version), minor = number_at(strchr(version, '.') + 1);
    const int sm = number_at(strstr(text, ".target sm_") + strlen(".target sm_"));
    if (sm > setting("MOCK_SM", 90) || 10 * major + minor > setting("MOCK_PTX", 99)) {
        if (count == 2 && options[0] == 5 && options[1] == 6)
            snprintf(values[0], (size_t)values[1], "ptxas fatal: unsupported .version");
        return INVALID_PTX;
    }
    printf("load sm_%d\n", sm);
    const int result = create((void **)module, sizeof **module);
    if (!result)
        (*module)->text = text;
    return result;
}

int cuModuleUnload(Module *module) { return destroy(module); }

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
    NEED_CONTEXT();
    char wanted[256];
    snprintf(wanted, sizeof wanted, ".entry %s(", name);
    *function = &module->functions[module->function_count++];
    **function = (Function){strstr(module->text, wanted), USUAL_SHARED};
    return (*function)->entry ? 0 : NOT_FOUND;
}

int cuModuleGetGlobal_v2(void **address, size_t *bytes, Module *module, const char *name) {
    NEED_CONTEXT();
    *address = module->variable;
    *bytes = sizeof module->variable;
    return strstr(module->text, name) ? 0 : NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int which, Function *function) {
    return (void)function, *value = which == 0 ? 512 : which == 4 ? 128 : 0, 0;
}

int cuFuncSetAttribute(Function *function, int which, int value) {
    printf("allow %d shared\n", value);
    function->dynamic_shared = value;
    return which == 8 && value <= MOST_SHARED ? 0 : INVALID_VALUE;
}

// Each by the size that the PTX declares: the words of an array, a 32-bit value, or an address.
static void print_parameters(const char *entry, void *const *parameters) {
    const char *end = strchr(entry, ')');
    for (const char *at = entry; (at = strstr(at + 1, ".param ")) && at < end; parameters++) {
        const uint32_t *words = *parameters;
        const char *after = at + strcspn(at, "[,)");
        for (int i = 0; *after == '[' && i < number_at(after + 1) / 4; i++)
            printf("%c%u", i ? ',' : ' ', words[i]);
        if (*after != '[' && strncmp(at + strlen(".param .u"), "32", 2) == 0)
            printf(" %u", *words);
        else if (*after != '[')
            printf(" wide");
    }
}

int cuLaunchKernel(Function *function, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared, void *stream, void **parameters, void **extra) {
    NEED_CONTEXT();
    if (extra || (x > 65535 && setting("MOCK_SM", 90) < 30) || y > 65535 || z > 65535 ||
        (int)shared > function->dynamic_shared)
        return INVALID_VALUE;
    const char *name = function->entry + strlen(".entry ");
    printf("launch %.*s %ux%ux%u of %ux%ux%u, %u shared, %s context, %s stream:", (int)strcspn(name, "("), name, x, y,
           z, block_x, block_y, block_z, shared, stack[depth - 1] == &primary ? "primary" : "caller's",
           (uintptr_t)stream == 2 ? "caller's" : "own");
    print_parameters(function->entry, parameters);
    puts("");
    pending = 1;
    fault = getenv("MOCK_FAULT") ? ILLEGAL_ADDRESS : 0;
    return 0;
}
// NOLINTEND(clang-diagnostic-missing-prototypes)
