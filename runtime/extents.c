// Where the memory behind a real address ends. The ranges that kc_address was given say it best, since they also know
// the parts of a pool. Next come the context's allocations, and then the driver's.
#include <stdlib.h>
#include <string.h>

#include "state.h"

// How many extents start at or below an address.
static size_t count_up_to(const kc_extents *extents, uint64_t address) {
    size_t low = 0, high = extents->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (extents->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// An empty one has its start.
static bool has_address(kc_span span, uint64_t address) {
    return address == span.start || (address > span.start && address < span.end);
}

// Takes out the extents that share an address with `span`, and widens it by them. Gives the place where they were.
static size_t take_overlapping(kc_extents *extents, kc_span *span) {
    size_t first = count_up_to(extents, span->start), end = first;
    if (first && has_address(extents->items[first - 1], span->start))
        first--;
    while (end < extents->count && extents->items[end].start < span->end)
        end++;
    if (first == end)
        return first;
    span->start = kc_smaller(span->start, extents->items[first].start);
    span->end = kc_larger(span->end, extents->items[end - 1].end);
    memmove(extents->items + first, extents->items + end, (extents->count - end) * sizeof *extents->items);
    extents->count -= end - first;
    return first;
}

kc_status kc_note_extent(kc_context *context, kc_buffer buffer) {
    kc_extents *extents = &context->state->extents;
    if (extents->count == extents->capacity) {
        const size_t capacity = 2 * extents->capacity + 16;
        kc_span *items = realloc(extents->items, capacity * sizeof *items);
        if (!items)
            return kc_out_of_memory(context);
        extents->items = items;
        extents->capacity = capacity;
    }
    kc_span span = {buffer.handle + buffer.offset, buffer.handle + buffer.offset + buffer.bytes};
    const size_t place = take_overlapping(extents, &span);
    memmove(extents->items + place + 1, extents->items + place, (extents->count++ - place) * sizeof span);
    extents->items[place] = span;
    return KC_OK;
}

void kc_forget_extents(kc_context *context, kc_memory memory) {
    kc_span span = {memory.handle, memory.handle + memory.bytes};
    take_overlapping(&context->state->extents, &span);
}

static const kc_allocation *allocation_around(const kc_context *context, uint64_t address) {
    const kc_allocation *allocation = kc_find_allocation(context, address);
    for (size_t place = 0; !allocation || address - allocation->memory.handle >= allocation->memory.bytes;)
        if (!(allocation = kc_map_next(&context->state->allocations, &place)))
            break;
    return allocation;
}

bool kc_bytes_from(kc_context *context, uint64_t address, uint64_t *bytes) {
    const kc_extents *extents = &context->state->extents;
    const size_t count = count_up_to(extents, address);
    if (count && has_address(extents->items[count - 1], address)) {
        *bytes = extents->items[count - 1].end - address;
        return true;
    }
    const kc_allocation *allocation = allocation_around(context, address);
    if (!allocation)
        return context->device->bytes_from && context->device->bytes_from(context, address, bytes);
    if (allocation->use == KC_USE_BUFFER)
        *bytes = allocation->memory.handle + allocation->memory.bytes - address;
    return allocation->use == KC_USE_BUFFER;
}
