// What a context remembers on every API: its allocations, the modules that it has loaded, and its scratch memory.
#ifndef KC_RUNTIME_STATE_H
#define KC_RUNTIME_STATE_H

#include "control.h"
#include "device.h"

// What one entry keeps between launches.
typedef struct {
    void *program;
    uint8_t *arguments;
    kc_buffer *buffers;
} kc_entry_state;

typedef struct kc_loaded_module kc_loaded_module;
struct kc_loaded_module {
    kc_loaded_module *next;
    const kc_module *module;
    const kc_image *image;
    void *loaded;
    kc_entry_state *entries; // for each kernel, its own and then its finisher's
    kc_memory storage;
    bool has_storage; // made and filled, which waits for the first use
};

struct kc_state {
    kc_control control;
    kc_memory *allocations; // in order of handle
    size_t allocation_count, allocation_capacity;
    kc_buffer *addressed; // where buffers are bound: those that kc_address has numbered, with 0 for a free number
    uint32_t addressed_count;
    kc_loaded_module *modules;
    kc_memory *scratch; // for the first scratch parameter of any kernel, the second, and so on
    uint32_t scratch_count;
    kc_memory spare; // bound in place of a null or empty buffer
    double timer_start;
};

// Device memory that is on no list. Releasing clears `memory`, and takes one that was never allocated.
kc_status kc_allocate_memory(kc_context *context, uint64_t bytes, kc_memory *memory);
void kc_release_memory(kc_context *context, kc_memory *memory);
void kc_release_allocations(kc_context *context);
bool kc_owns(const kc_context *context, uint64_t handle); // whether kc_alloc gave it

// As far as can be told: memory of the caller's own has no known size.
kc_status kc_check_buffer(kc_context *context, kc_buffer buffer, const char *name);

static inline kc_buffer kc_buffer_of(kc_memory memory, uint64_t bytes) {
    const kc_buffer buffer = {memory.handle, 0, bytes};
    return buffer;
}

// What a kernel sees of a buffer. `number` tells apart buffers that kc_address has not seen, within one launch.
kc_pointer kc_pointer_to(const kc_context *context, kc_buffer buffer, uint32_t number);

// The rest of the buffer that a stand-in address points into. False if it is none of kc_address's.
bool kc_buffer_at(const kc_context *context, kc_pointer pointer, kc_buffer *buffer);
void kc_forget_address(kc_context *context, uint64_t handle);

// Picks an image and loads it, the first time.
kc_status kc_load_module(kc_context *context, const kc_module *module, kc_loaded_module **loaded);
kc_status kc_provide_storage(kc_context *context, kc_loaded_module *loaded);
kc_status kc_check_features(kc_context *context, const kc_image *image, const kc_entry *entry);
void kc_unload_modules(kc_context *context);

#endif
