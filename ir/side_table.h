// What a pass notes about values, by their id. Items start zeroed and never move, and values made later may be asked
// for.
#ifndef KC_IR_SIDE_TABLE_H
#define KC_IR_SIDE_TABLE_H

#include "ir/ir.h"

typedef struct {
    Arena *arena;
    size_t item_size;
    VECTOR(char *) pages;
} SideTable;

#define SIDE_TABLE(scratch, Type) ((SideTable){.arena = (scratch), .item_size = sizeof(Type)})

enum { SIDE_TABLE_PAGE = 64 };

void side_table_add_page(SideTable *table, uint32_t page);

static inline void *side_table_at(SideTable *table, const IrValue *value) {
    const uint32_t page = value->id / SIDE_TABLE_PAGE;
    if (page >= table->pages.count || !table->pages.items[page])
        side_table_add_page(table, page);
    return table->pages.items[page] + value->id % SIDE_TABLE_PAGE * table->item_size;
}

// The item itself, which may be assigned to.
#define SIDE(table, Type, value) (*(Type *)side_table_at(table, value))

#endif
