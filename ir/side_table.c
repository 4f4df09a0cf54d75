#include "ir/side_table.h"

void side_table_add_page(SideTable *table, uint32_t page) {
    while (table->pages.count <= page)
        VECTOR_PUSH(table->arena, &table->pages, NULL);
    table->pages.items[page] = arena_allocate(table->arena, SIDE_TABLE_PAGE, table->item_size);
}
