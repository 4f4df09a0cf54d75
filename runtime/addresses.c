// The pointers that kernels see. On the CPU and CUDA they are real addresses.
//
// Where buffers are bound, a pointer is a buffer's number above an offset. kc_address hands out the low numbers, and
// remembers them so that a launch can bind what a struct points at. Other buffers get a high number for one launch.
#include <stdlib.h>

#include "state.h"

enum { OFFSET_BITS = 40, FIRST_PASSING_NUMBER = 1 << 22 };

typedef struct {
    kc_buffer whole; // from its start to the furthest byte that kc_address was given
    uint32_t number;
} Numbered;

kc_pointer kc_pointer_to(const kc_context *context, kc_buffer buffer, uint32_t number) {
    if (context->limits.has_addresses || !buffer.handle)
        return buffer.handle + buffer.offset;
    const Numbered *numbered = kc_map_find(&context->state->numbering.by_handle, buffer.handle);
    const uint64_t serial = numbered ? numbered->number : FIRST_PASSING_NUMBER + number;
    return (serial << OFFSET_BITS) + buffer.offset;
}

bool kc_buffer_at(const kc_context *context, kc_pointer pointer, kc_buffer *buffer) {
    const Numbered *numbered = kc_map_find(&context->state->numbering.by_number, pointer >> OFFSET_BITS);
    const uint64_t offset = pointer % (UINT64_C(1) << OFFSET_BITS);
    *buffer = (kc_buffer){0};
    if (!numbered || offset > numbered->whole.bytes)
        return pointer == 0;
    *buffer = (kc_buffer){numbered->whole.handle, offset, numbered->whole.bytes - offset};
    return true;
}

void kc_forget_address(kc_context *context, uint64_t handle) {
    kc_numbering *numbering = &context->state->numbering;
    Numbered *numbered = kc_map_find(&numbering->by_handle, handle);
    if (!numbered)
        return;
    kc_map_remove(&numbering->by_handle, handle);
    kc_map_remove(&numbering->by_number, numbered->number);
    free(numbered);
}

void kc_forget_addresses(kc_context *context) {
    kc_numbering *numbering = &context->state->numbering;
    size_t place = 0;
    for (Numbered *numbered; (numbered = kc_map_next(&numbering->by_handle, &place));)
        free(numbered);
    kc_map_clear(&numbering->by_handle);
    kc_map_clear(&numbering->by_number);
    free(context->state->extents.items);
}

// Numbers go round in turn, so a pointer into a freed buffer names no other buffer for millions of calls.
static Numbered *give_number(kc_numbering *numbering, uint64_t handle) {
    if (numbering->by_number.count + 1 == FIRST_PASSING_NUMBER || !kc_map_reserve(&numbering->by_handle) ||
        !kc_map_reserve(&numbering->by_number))
        return NULL;
    Numbered *numbered = malloc(sizeof *numbered);
    if (!numbered)
        return NULL;
    do
        numbering->last_number = numbering->last_number % (FIRST_PASSING_NUMBER - 1) + 1;
    while (kc_map_find(&numbering->by_number, numbering->last_number));
    *numbered = (Numbered){{handle, 0, 0}, numbering->last_number};
    kc_map_set(&numbering->by_handle, handle, numbered);
    kc_map_set(&numbering->by_number, numbered->number, numbered);
    return numbered;
}

static kc_status remember(kc_context *context, kc_buffer buffer) {
    kc_numbering *numbering = &context->state->numbering;
    Numbered *numbered = kc_map_find(&numbering->by_handle, buffer.handle);
    if (!numbered)
        numbered = give_number(numbering, buffer.handle);
    if (!numbered)
        return kc_out_of_memory(context);
    numbered->whole.bytes = kc_larger(numbered->whole.bytes, buffer.offset + buffer.bytes);
    return KC_OK;
}

kc_status kc_address(kc_context *context, kc_buffer buffer, kc_pointer *pointer) {
    KC_TRY(kc_check_open(context));
    KC_TRY(kc_check_buffer(context, buffer, "buffer"));
    if (!pointer)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_address needs a place for the pointer");
    kc_allocation *allocation = kc_find_allocation(context, buffer.handle);
    if (buffer.handle)
        KC_TRY((context->limits.has_addresses ? kc_note_extent : remember)(context, buffer));
    if (context->limits.has_addresses && allocation && !allocation->address_number)
        allocation->address_number = ++context->state->addresses_given;
    *pointer = kc_pointer_to(context, buffer, 0);
    return KC_OK;
}

// A kernel may step from one pointer to another in the same buffer, so each binding reaches as far as any of them.
kc_buffer kc_bound_range(const kc_context *context, const kc_job *job, uint32_t parameter) {
    const kc_buffer buffer = job->buffers[parameter];
    const uint64_t start = buffer.offset - buffer.offset % KC_BINDING_ALIGNMENT;
    uint64_t end = 0;
    for (uint32_t i = 0; i < job->entry->parameter_count; i++)
        if (job->buffers[i].handle == buffer.handle)
            end = kc_larger(end, job->buffers[i].offset + job->buffers[i].bytes);
    end = kc_round_up(end, kc_find_allocation(context, buffer.handle) ? 8 : 4);
    if (end == start)
        return (kc_buffer){buffer.handle, 0, 4};
    return (kc_buffer){buffer.handle, start, kc_smaller(end - start, context->limits.max_buffer / 4 * 4)};
}
