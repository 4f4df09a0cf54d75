// A launch that has passed every check that needs no device code, with how it is split and the scratch that it takes.
#ifndef KC_RUNTIME_PLAN_H
#define KC_RUNTIME_PLAN_H

#include "split.h"
#include "state.h"

typedef struct {
    kc_loaded_module *loaded;
    const kc_entry *entry;
    kc_entry_state *states;    // of the entry, and of each finisher after it
    const kc_parameter *phase; // if the kernel runs in phases; `split` then cuts the grid into waves
    const kc_launch *launch;
    const void *const *arguments;
    kc_buffer *fields;       // by parameter, for those of KC_ROLE_FIELD
    kc_recording *recording; // that the launch goes into, or NULL; planning leaves it NULL

    uint64_t max_buffer; // the device's
    uint32_t max_groups[3];
    uint64_t max_blocks;
    kc_split split;
    bool takes_turns; // each dispatch must wait for the one before
    uint32_t scratch_count;
    uint64_t scratch_bytes;
    uint64_t finisher_cells; // the most cells in any scratch that lasts the launch
    uint64_t finisher_pages; // the most pages of any sum
} kc_plan;

kc_status kc_plan_launch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                         const void *const *arguments, kc_plan *plan);

// The size of one scratch parameter.
uint64_t kc_scratch_bytes(const kc_plan *plan, const kc_parameter *parameter);

// What its extent asks for, before any split into blocks or parts.
uint64_t kc_whole_scratch(const kc_plan *plan, const kc_parameter *parameter);

// sums.c
typedef struct {
    uint32_t layout;
    uint64_t slots, bytes;
    uint64_t part_bytes; // or 0 if the first part has all
    bool is_hashed;
} kc_sum_plan;

kc_sum_plan kc_plan_sum(const kc_plan *plan, const kc_parameter *layout);
uint64_t kc_sum_part_bytes(const kc_plan *plan, const kc_parameter *part);

// scratch.c. Slots count the kernel's scratch parameters. Its finisher has the same ones, in the same order.
kc_status kc_provide_scratch(kc_context *context, const kc_plan *plan);
kc_buffer kc_scratch_buffer(const kc_context *context, const kc_plan *plan, uint32_t slot);
kc_status kc_zero_scratch(kc_context *context, const kc_plan *plan);
void kc_discard_sums(kc_context *context, const kc_plan *plan); // after a launch that may not have been finished

// fields.c
kc_status kc_measure_fields(kc_context *context, kc_plan *plan);

// strays.c
kc_status kc_provide_stray_flags(kc_context *context, const kc_plan *plan, kc_buffer *buffer);

static inline uint64_t kc_saturating_product(uint64_t a, uint64_t b) {
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static inline uint64_t kc_volume(const uint32_t size[3]) {
    return kc_saturating_product((uint64_t)size[0] * size[1], size[2]);
}

// Of a buffer or a field.
static inline kc_buffer kc_buffer_argument(const kc_plan *plan, uint32_t parameter) {
    if (plan->entry->parameters[parameter].role == KC_ROLE_FIELD)
        return plan->fields[parameter];
    return *(const kc_buffer *)plan->arguments[parameter];
}

#endif
