// The numbers inside a kernel's types, and how one is read from text, stored and printed.
#ifndef KC_DRIVER_RUN_NUMBERS_H
#define KC_DRIVER_RUN_NUMBERS_H

#include <float.h>

#include "ir/interface.h"
#include "support/text.h"

// Holds every 64-bit integer and every double exactly.
typedef long double Number;
_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

// The place of one number in an element.
typedef struct {
    HostKind kind; // a bool, an integer, a float or a pointer
    uint8_t size, bit_offset, bit_width;
    uint64_t offset;
    const char *name; // the way to it from the element, such as "position.x"; empty for a scalar
} Cell;

// An element as its numbers in declaration order. A union counts as its first member, and `void` as a byte.
typedef struct {
    uint64_t size;
    VECTOR(Cell) cells; // none if there are more than CELL_LIMIT
} Element;

enum { CELL_LIMIT = 1 << 20 };

Element element_of(Arena *arena, const HostType *type);

// Whether its numbers are all of one type, with nothing between them.
bool element_is_uniform(const Element *element);

// Such as "int32_t" or "float".
const char *cell_type_name(const Cell *cell);

// `element` points at the element's first byte.
uint64_t cell_load_bits(const Cell *cell, const void *element);
void cell_store_bits(const Cell *cell, void *element, uint64_t bits);
Number cell_load(const Cell *cell, const void *element);

// A float takes the nearest value. These return NULL, or else what is wrong, worded to follow the value.
const char *cell_store(Arena *arena, const Cell *cell, void *element, Number number);
const char *cell_parse(Arena *arena, const Cell *cell, void *element, const char *word);

bool is_number(const char *word);

// With the fewest digits that read back as the same value.
void cell_print(const Cell *cell, const void *element, Text *out);

#endif
