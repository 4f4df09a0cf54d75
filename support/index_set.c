#include "support/index_set.h"

IndexSet index_set_of(Arena *arena, uint32_t index) {
    uint32_t *item = ARENA_NEW(arena, uint32_t);
    *item = index;
    return (IndexSet){item, 1, 1};
}

bool index_set_has(const IndexSet *set, uint32_t index) {
    uint32_t i = 0;
    while (i < set->count && set->items[i] < index)
        i++;
    return i < set->count && set->items[i] == index;
}

// Writes the union to `items` unless that is NULL, and gives its size.
static uint32_t unite(const IndexSet *one, const IndexSet *other, uint32_t *items) {
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < one->count || j < other->count; count++) {
        const uint32_t first = i < one->count ? one->items[i] : UINT32_MAX;
        const uint32_t second = j < other->count ? other->items[j] : UINT32_MAX;
        if (items)
            items[count] = first < second ? first : second;
        i += first <= second;
        j += second <= first;
    }
    return count;
}

bool index_set_include(Arena *arena, IndexSet *set, IndexSet more) {
    if (set->items == more.items && set->count >= more.count)
        return false;
    const uint32_t count = unite(set, &more, NULL);
    if (count == set->count)
        return false;
    if (count > more.count) {
        uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
        unite(set, &more, items);
        more = (IndexSet){items, count, count};
    }
    *set = more;
    return true;
}
