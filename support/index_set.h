// Small sets of numbers, kept in rising order. A set's items are never changed in place, so copies may share them.
#ifndef KC_SUPPORT_INDEX_SET_H
#define KC_SUPPORT_INDEX_SET_H

#include "support/vector.h"

typedef VECTOR(uint32_t) IndexSet;

IndexSet index_set_of(Arena *arena, uint32_t index);

bool index_set_has(const IndexSet *set, uint32_t index);

// Makes `set` the union of both, and returns whether it grew.
bool index_set_include(Arena *arena, IndexSet *set, IndexSet more);

#endif
