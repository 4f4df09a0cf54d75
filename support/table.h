// A hash table from runs of bytes to pointers. Start one as `Table table = {.arena = arena}`.
// It cannot be iterated: an order that depended on addresses would make the output differ between runs.
#ifndef KC_SUPPORT_TABLE_H
#define KC_SUPPORT_TABLE_H

#include <stdint.h>

#include "support/arena.h"

typedef struct TableEntry TableEntry;

typedef struct {
    Arena *arena;
    TableEntry *entries;
    size_t count, capacity;
} Table;

// The value under a key, or NULL.
void *table_find(const Table *table, const void *key, size_t length);

// The place of a key's value, added as NULL if the key is new. The key is copied. The place holds until the next call.
void **table_slot(Table *table, const void *key, size_t length);

void *table_find_string(const Table *table, const char *key);
void table_set_string(Table *table, const char *key, void *value);
void *table_find_pointer(const Table *table, const void *key);
void table_set_pointer(Table *table, const void *key, void *value);

#endif
