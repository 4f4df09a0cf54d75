#include "support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    const size_t wanted = *capacity ? 2 * (size_t)*capacity : 4;
    // A count that no longer fits is asked for as an impossible size, which the arena reports as lack of memory.
    void *grown = arena_allocate(arena, wanted > UINT32_MAX ? SIZE_MAX : wanted, item_size);
    if (items)
        memcpy(grown, items, *capacity * item_size);
    *capacity = (uint32_t)wanted;
    return grown;
}
