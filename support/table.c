#include "support/table.h"

#include <string.h>

struct TableEntry {
    const char *key; // NULL in a free entry
    uint32_t length, hash;
    void *value;
};

static uint32_t hash_bytes(const unsigned char *bytes, size_t length) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = length;
    for (; length >= 8; bytes += 8, length -= 8) {
        uint64_t word;
        memcpy(&word, bytes, 8);
        hash = (hash ^ word) * golden;
        hash ^= hash >> 29;
    }
    uint64_t tail = 0;
    while (length--)
        tail = tail << 8 | bytes[length];
    hash = (hash ^ tail) * golden;
    return (uint32_t)((hash ^ hash >> 29) * golden >> 32);
}

// The key's entry, or the free one where it belongs.
static TableEntry *probe(const Table *table, const void *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        TableEntry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

static void grow(Table *table) {
    const Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 8;
    table->entries = ARENA_ARRAY(table->arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const TableEntry *entry = &old.entries[i];
        if (entry->key)
            *probe(table, entry->key, entry->length, entry->hash) = *entry;
    }
}

void *table_find(const Table *table, const void *key, size_t length) {
    return table->count ? probe(table, key, length, hash_bytes(key, length))->value : NULL;
}

void **table_slot(Table *table, const void *key, size_t length) {
    if (3 * table->count >= 2 * table->capacity)
        grow(table);
    const uint32_t hash = hash_bytes(key, length);
    TableEntry *entry = probe(table, key, length, hash);
    if (!entry->key) {
        *entry = (TableEntry){.key = arena_copy(table->arena, key, length), .length = (uint32_t)length, .hash = hash};
        table->count++;
    }
    return &entry->value;
}

void *table_find_string(const Table *table, const char *key) { return table_find(table, key, strlen(key)); }

void table_set_string(Table *table, const char *key, void *value) { *table_slot(table, key, strlen(key)) = value; }

void *table_find_pointer(const Table *table, const void *key) {
    return table_find(table, (const void *)&key, sizeof key);
}

void table_set_pointer(Table *table, const void *key, void *value) {
    *table_slot(table, (const void *)&key, sizeof key) = value;
}
