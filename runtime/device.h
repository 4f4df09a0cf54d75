// What an API has to provide. Checks, splitting, hidden parameters and scratch are shared by all, in the other files
// here; a device only moves memory and runs the dispatches that it is given, in order.
//
// The runtime's files include each other by bare name, so that the folder builds anywhere with `cc -c *.c`.
#ifndef KC_RUNTIME_DEVICE_H
#define KC_RUNTIME_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "kc_stub.h"

#if defined(__MINGW32__)
#include <stdio.h>
#define KC_PRINTF_LIKE(index) __attribute__((format(__MINGW_PRINTF_FORMAT, index, (index) + 1)))
#elif defined(__GNUC__)
#define KC_PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define KC_PRINTF_LIKE(index)
#endif

// Returns from the calling function if `call` fails.
#define KC_TRY(call)                                                                                                   \
    do {                                                                                                               \
        const kc_status tried_ = (call);                                                                               \
        if (tried_ != KC_OK)                                                                                           \
            return tried_;                                                                                             \
    } while (0)

typedef struct {
    uint32_t max_groups[3], max_block[3];
    uint32_t max_threads;
    uint32_t max_shared;    // static and dynamic together
    uint64_t max_buffer;    // bytes that one pointer parameter can reach
    uint64_t block_scratch; // the most that a dispatch's blocks should take together, or 0 for the usual

    uint32_t version;    // the highest kc_image version that it takes
    uint32_t features;   // KC_FEATURE bits
    bool has_addresses;  // handles are addresses, so buffers with different ones may overlap
    bool is_synchronous; // a dispatch has finished when its call returns
} kc_limits;

// Memory from `allocate`. `owner` is whatever else the device needs to free it.
typedef struct {
    uint64_t handle, bytes;
    void *owner;
} kc_memory;

// One entry with its arguments, ready for any number of dispatches.
typedef struct {
    const kc_module *module;
    const kc_image *image;
    const kc_entry *entry;
    void *loaded;   // what `load` gave for the image
    void **program; // the device's to fill; starts NULL and lasts as long as the context, one for each entry
    void *prepared; // the device's, from `prepare` until `finish`

    uint32_t block[3], shared_bytes;
    uint8_t *arguments; // entry->argument_bytes, aligned for any type; the first block changes between dispatches
    // One for each parameter. A bound one may be empty but is never null: a spare buffer takes its place.
    kc_buffer *buffers;
} kc_job;

typedef struct {
    uint32_t count[3];      // none is 0 or over the device's limit
    bool is_first, is_last; // of its job
    bool ends_launch;       // no other dispatch of the launch follows it
    bool waits;             // it must see what earlier work wrote; if not, it may overlap the job's earlier dispatches
    bool stands_alone;      // the caller fears a watchdog, so it should reach the device in a submission of its own
} kc_dispatch;

// Launches that the caller may run again at any time. See recordings.c.
typedef struct kc_recording kc_recording;

// Each that returns a status calls kc_fail before it gives an error. Ranges have been checked, and none is empty.
// Those marked optional may be NULL.
typedef struct {
    // Also after an open that failed half way. Everything loaded or allocated has been given back by then.
    void (*close)(kc_context *context);

    // `memory->bytes` is set, to a multiple of 16. Work that was given earlier may still be using what is released.
    kc_status (*allocate)(kc_context *context, kc_memory *memory);
    void (*release)(kc_context *context, kc_memory memory);
    kc_status (*write)(kc_context *context, kc_buffer buffer, const void *data); // `buffer.bytes` of it
    kc_status (*read)(kc_context *context, kc_buffer buffer, void *data);
    kc_status (*zero)(kc_context *context, kc_buffer buffer); // a multiple of 4 bytes at a multiple of 4
    kc_status (*wait)(kc_context *context);
    // Optional, in place of `zero`: for a device that keeps launches apart from its other work.
    kc_status (*zero_scratch)(kc_context *context, kc_buffer buffer);
    // Optional, in place of `write`, for a device that records writes: fills memory that nothing has used yet, at once.
    kc_status (*write_fresh)(kc_context *context, kc_buffer buffer, const void *data);
    // Optional: the same for clearing, if that needs no queue of the caller's.
    kc_status (*zero_fresh)(kc_context *context, kc_buffer buffer);
    // Optional: as `allocate`, but the host sees at `*mapped` what finished launches have written, with no command.
    kc_status (*allocate_mapped)(kc_context *context, kc_memory *memory, void **mapped);

    // Optional, both: they help to tell a freed buffer from one of the caller's own. `retire` gives the memory back but
    // keeps the handle taken until `release`. `is_vacant` is true only if there is surely no memory at a handle.
    void (*retire)(kc_context *context, kc_memory memory);
    bool (*is_vacant)(kc_context *context, uint64_t handle);

    // Optional: how much of the driver's allocation follows an address. False, with `*bytes` left alone, if it has
    // none.
    bool (*bytes_from)(kc_context *context, uint64_t address, uint64_t *bytes);

    // Optional, both. The first sets `*recording` if launches now go into one. The second ends those that the caller
    // has destroyed without telling the runtime.
    kc_status (*find_recording)(kc_context *context, kc_recording **recording);
    void (*collect_recordings)(kc_context *context);

    // Optional; once for each image that is used. KC_ERROR_TARGET makes the runtime try the module's next image.
    kc_status (*load)(kc_context *context, const kc_image *image, void **loaded);
    void (*unload)(kc_context *context, void *loaded);
    void (*forget)(kc_context *context, void *program); // optional; frees a job's `*program` that is not NULL

    // Compiles or finds the code, and makes every check of the device's own. Nothing may run yet, and no dispatch may
    // follow. A kernel's job and those of its finishers are all prepared before any is dispatched, and each may then
    // run many times.
    kc_status (*prepare)(kc_context *context, kc_job *job);
    kc_status (*dispatch)(kc_context *context, kc_job *job, const kc_dispatch *dispatch);
    void (*finish)(kc_context *context, kc_job *job); // optional: a job that has `prepared` set will run no more

    // Optional: for a device whose variables are in the code and not in the image's storage.
    kc_status (*find_variable)(kc_context *context, void *loaded, const kc_variable *variable, kc_buffer *buffer);

    // Optional: the device's own clock. Stopping waits for the work.
    kc_status (*start_timer)(kc_context *context);
    kc_status (*stop_timer)(kc_context *context, double *seconds);
} kc_device;

typedef struct kc_state kc_state;

struct kc_context {
    // An open function sets these. It sets `device` and `data` first, if `close` has anything to undo.
    const kc_device *device;
    void *data;
    kc_limits limits;
    char name[256];
    const char *warning;

    kc_api api;
    bool is_open;
    kc_state *state; // of the shared code
    char error[4096];
};

// Records a message, which starts in lower case and has no full stop, and gives `status`. It is a macro so that static
// analysers see that.
#define kc_fail(context, status, ...) (kc_set_error(context, __VA_ARGS__), (kc_status)(status))
void kc_set_error(kc_context *context, const char *format, ...) KC_PRINTF_LIKE(2);

static inline kc_status kc_out_of_memory(kc_context *context) {
    return kc_fail(context, KC_ERROR_MEMORY, "out of host memory");
}

// Every public function starts with this.
kc_status kc_check_open(kc_context *context);

// The part of its buffer that a bound parameter's binding covers. It is not empty, and is whole words.
kc_buffer kc_bound_range(const kc_context *context, const kc_job *job, uint32_t parameter);

// Every public open function is a call of this, which makes the context and lets `open` fill it in.
typedef kc_status kc_opener(kc_context *context, const void *options);
kc_status kc_open_with(kc_api api, kc_opener *open, const void *options, kc_context **context);

// The openers of kc_open and kc_open_device. `index` points at a uint32_t, or is NULL for the best device.
kc_status kc_cpu_open(kc_context *context, const void *index);
kc_status kc_cuda_open(kc_context *context, const void *index);
kc_status kc_vulkan_open(kc_context *context, const void *index);
kc_status kc_d3d11_open(kc_context *context, const void *index);

static inline uint64_t kc_smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t kc_larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t kc_round_up(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

#endif
