// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items, so keep no pointer into one.
#ifndef KC_SUPPORT_VECTOR_H
#define KC_SUPPORT_VECTOR_H

#include <stdint.h>

#include "support/arena.h"

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// `item` is evaluated before the vector grows, so it may itself add to the vector.
#define VECTOR_PUSH(arena, vector, ...)                                                                                \
    do {                                                                                                               \
        __typeof__(*(vector)->items) const pushed_ = (__VA_ARGS__);                                                    \
        if ((vector)->count == (vector)->capacity)                                                                     \
            (vector)->items = (__typeof__((vector)->items))vector_grow(arena, (const void *)(vector)->items,           \
                                                                       &(vector)->capacity, sizeof pushed_);           \
        (vector)->items[(vector)->count++] = pushed_;                                                                  \
    } while (0)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

// `item` points at each element in turn. The vector must not grow meanwhile.
#define VECTOR_FOR_EACH(item, vector)                                                                                  \
    for (__typeof__(*(vector)->items) *item = (vector)->items; (item) && (item) != (vector)->items + (vector)->count;  \
         (item)++)

typedef VECTOR(const char *) StringList;

// Returns a roomier copy of a full array.
void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#endif
