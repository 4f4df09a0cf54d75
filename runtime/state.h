// What a context remembers on every API: its allocations, its recordings, and the modules that it has loaded.
#ifndef KC_RUNTIME_STATE_H
#define KC_RUNTIME_STATE_H

#include "control.h"
#include "device.h"
#include "map.h"

// What one entry keeps between launches.
typedef struct {
    void *program;
    uint8_t *arguments;
    kc_buffer *buffers;
    kc_buffer *fields;     // of a kernel: what its latest plan found
    uint32_t first_flag;   // of a kernel, among its module's stray flags
    uint32_t usual_rounds; // of a kernel in phases: about how many its recent waves took
} kc_entry_state;

enum { KC_LONGEST_CHAIN = 3 }; // a kernel, its settler and its finisher

typedef struct {
    kc_memory memory;
    uint32_t count;
    uint32_t *mapped;  // the flags themselves, if the device can map them,
    uint32_t *copy;    // or else a copy
    bool are_made;     // and cleared, which waits for the first use
    bool may_be_set;   // since they were last copied
    bool are_recorded; // a recording may have a launch that sets them
} kc_stray_flags;

typedef struct kc_loaded_module kc_loaded_module;
struct kc_loaded_module {
    kc_loaded_module *next;
    const kc_module *module;
    const kc_image *image;
    void *loaded;
    kc_entry_state *entries; // KC_LONGEST_CHAIN for each kernel, its own first
    kc_memory storage;
    bool has_storage; // made and filled, which waits for the first use
    kc_stray_flags strays;
};

typedef enum { KC_USE_RUNTIME, KC_USE_BUFFER, KC_USE_FREED } kc_use;

// Memory that recordings may hold: a buffer from kc_alloc, or scratch.
typedef struct {
    kc_memory memory;
    kc_use use;
    uint32_t users;          // its owner, and the recordings that hold it
    uint64_t address_number; // if kc_address has given out its real address, `addresses_given` just after; else 0
    bool is_zeroed;          // of a sum's scratch: it has been cleared, and so is all zeros between launches
} kc_allocation;

typedef struct {
    kc_allocation **slots; // shared by all kernels; scratch.c says how
    uint32_t count;
} kc_scratch;

struct kc_recording {
    kc_recording *next, **link; // in the context's list; `link` is what points at it
    kc_map held;                // of kc_allocation, by handle
    bool has_own_scratch;       // if not, its launches use the context's
    kc_scratch scratch;
    uint64_t addresses_given; // at its latest launch
};

typedef struct kc_freed kc_freed;
typedef struct {
    kc_map by_handle;
    kc_freed *ring;
    uint64_t first, end; // the numbers of the entries in the ring; they count every free
    uint64_t first_kept; // no entry before it still has its memory whole
    uint64_t cost;
} kc_freed_list;

// Where buffers are bound: those that kc_address has numbered.
typedef struct {
    kc_map by_handle, by_number;
    uint32_t last_number;
} kc_numbering;

// Where addresses are real: the ranges that kc_address was given, in rising order. Those that overlapped are one.
typedef struct {
    uint64_t start, end;
} kc_span;

typedef struct {
    kc_span *items;
    size_t count, capacity;
} kc_extents;

struct kc_state {
    kc_control control;
    kc_map allocations; // by handle
    kc_freed_list freed;
    kc_numbering numbering;
    kc_extents extents;
    uint64_t addresses_given; // how many allocations kc_address has given the real address of
    kc_recording *recordings;
    kc_loaded_module *modules;
    kc_scratch scratch;
    kc_memory spare; // bound in place of a null or empty buffer
    double timer_start;
};

// allocations.c

// Device memory that is on no list. Releasing clears `memory`, and takes one that was never allocated.
kc_status kc_allocate_memory(kc_context *context, uint64_t bytes, kc_memory *memory);
void kc_release_memory(kc_context *context, kc_memory *memory);

// A new allocation has one user. Dropping takes NULL too.
kc_status kc_new_allocation(kc_context *context, uint64_t bytes, kc_allocation **allocation);
kc_allocation *kc_find_allocation(const kc_context *context, uint64_t handle); // or NULL
void kc_drop_allocation(kc_context *context, kc_allocation *allocation);
void kc_release_allocations(kc_context *context); // all of them, whoever uses them

// freed.c

void kc_note_freed(kc_context *context, kc_memory memory); // takes the memory over
void kc_note_reused(kc_context *context, uint64_t handle); // it names other memory now
bool kc_was_freed(kc_context *context, uint64_t handle);   // true only if that is sure
bool kc_release_freed_memory(kc_context *context);         // false if none was kept
void kc_forget_freed(kc_context *context);

// recordings.c

// A device begins a recording, and ends it once it will never run again.
kc_status kc_begin_recording(kc_context *context, bool has_own_scratch, kc_recording **recording);
void kc_end_recording(kc_context *context, kc_recording *recording);
void kc_collect_recordings(kc_context *context);

// The one that takes launches now, or NULL.
kc_status kc_find_recording(kc_context *context, kc_recording **recording);

// These do nothing for a `recording` of NULL, or for memory that is no kc_allocation.
kc_status kc_hold(kc_context *context, kc_recording *recording, uint64_t handle);
kc_status kc_hold_for_job(kc_context *context, kc_recording *recording, const kc_job *job);

// A real address may be stored anywhere, so each recording that was made after it was given out may use the memory.
kc_status kc_hold_if_addressed(kc_context *context, const kc_allocation *allocation);

// scratch.c

void kc_drop_scratch(kc_context *context, kc_scratch *scratch);

// strays.c

// Fails if an atomic has been out of bounds since the last check. It may wait for the device, unless that maps memory.
kc_status kc_check_strays(kc_context *context);

// memory.c

// As far as can be told: memory of the caller's own has no known size.
kc_status kc_check_buffer(kc_context *context, kc_buffer buffer, const char *name);

static inline kc_buffer kc_buffer_of(kc_memory memory, uint64_t bytes) {
    const kc_buffer buffer = {memory.handle, 0, bytes};
    return buffer;
}

// addresses.c

// What a kernel sees of a buffer. `number` tells apart buffers that kc_address has not seen, within one launch.
kc_pointer kc_pointer_to(const kc_context *context, kc_buffer buffer, uint32_t number);

// The rest of the buffer that a stand-in address points into. False if it is none of kc_address's.
bool kc_buffer_at(const kc_context *context, kc_pointer pointer, kc_buffer *buffer);
void kc_forget_address(kc_context *context, uint64_t handle);
void kc_forget_addresses(kc_context *context);

// extents.c

kc_status kc_note_extent(kc_context *context, kc_buffer buffer);
void kc_forget_extents(kc_context *context, kc_memory memory); // all that overlap it

// How much memory follows a real address. False, with `*bytes` left alone, if that is unknown.
bool kc_bytes_from(kc_context *context, uint64_t address, uint64_t *bytes);

// modules.c

// Picks an image and loads it, the first time.
kc_status kc_load_module(kc_context *context, const kc_module *module, kc_loaded_module **loaded);
kc_status kc_provide_storage(kc_context *context, kc_loaded_module *loaded);
kc_status kc_check_features(kc_context *context, const kc_image *image, const kc_entry *entry);
void kc_unload_modules(kc_context *context);

#endif
