// Interning of spellings.
#include <string.h>

#include "frontend/preprocessor/token.h"

Symbol *symbol_intern(Symbols *symbols, const char *text, size_t length) {
    void **slot = table_slot(&symbols->table, text, length);
    if (!*slot) {
        Symbol *symbol = arena_allocate(symbols->table.arena, sizeof *symbol + length + 1, 1);
        symbol->text = memcpy(symbol + 1, text, length);
        symbol->length = (uint32_t)length;
        *slot = symbol;
    }
    return *slot;
}

Symbol *symbol_intern_string(Symbols *symbols, const char *text) { return symbol_intern(symbols, text, strlen(text)); }
