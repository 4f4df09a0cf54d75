#include "driver/run/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/bits.h"

// False once there are too many.
static bool add_cells(Arena *arena, Element *element, const HostType *type, Cell place) {
    if (type->kind == HOST_ARRAY) {
        for (uint64_t i = 0; i < type->count && type->element->size; i++) {
            const Cell item = {.offset = place.offset + i * type->element->size,
                               .name = arena_format(arena, "%s[%" PRIu64 "]", place.name, i)};
            if (!add_cells(arena, element, type->element, item))
                return false;
        }
    } else if (type->kind == HOST_STRUCT || type->kind == HOST_UNION) {
        VECTOR_FOR_EACH (field, &type->fields) {
            const char *name = field->name
                                   ? arena_format(arena, "%s%s%s", place.name, *place.name ? "." : "", field->name)
                                   : place.name;
            const Cell member = {.bit_offset = field->bit_offset,
                                 .bit_width = field->bit_width,
                                 .offset = place.offset + field->offset,
                                 .name = name};
            if (!add_cells(arena, element, field->type, member))
                return false;
            if (type->kind == HOST_UNION)
                break;
        }
    } else {
        place.kind = type->kind == HOST_VOID ? HOST_UNSIGNED : type->kind;
        place.size = (uint8_t)larger(type->size, 1);
        VECTOR_PUSH(arena, &element->cells, place);
    }
    return element->cells.count <= CELL_LIMIT;
}

Element element_of(Arena *arena, const HostType *type) {
    Element element = {.size = larger(type->size, 1)};
    if (!add_cells(arena, &element, type, (Cell){.name = ""}))
        element.cells.count = 0;
    return element;
}

bool element_is_uniform(const Element *element) {
    const Cell *first = element->cells.items;
    VECTOR_FOR_EACH (cell, &element->cells)
        if (cell->kind != first->kind || cell->size != first->size || cell->bit_width)
            return false;
    return element->cells.count && element->size == (uint64_t)element->cells.count * first->size;
}

const char *cell_type_name(const Cell *cell) {
    static const char *const integers[][4] = {{"uint8_t", "uint16_t", "uint32_t", "uint64_t"},
                                              {"int8_t", "int16_t", "int32_t", "int64_t"}};
    switch (cell->kind) {
    case HOST_BOOL: return "bool";
    case HOST_FLOAT: return cell->size == 4 ? "float" : "double";
    case HOST_POINTER: return "pointer";
    default: return integers[cell->kind == HOST_SIGNED][trailing_zeros(cell->size)];
    }
}

static unsigned width_of(const Cell *cell) { return cell->bit_width ? cell->bit_width : 8u * cell->size; }

// A bit-field of a packed struct may end before its type would.
static size_t bytes_of(const Cell *cell) { return smaller((cell->bit_offset + width_of(cell) + 7) / 8, 8); }

uint64_t cell_load_bits(const Cell *cell, const void *element) {
    uint64_t word = 0;
    memcpy(&word, (const char *)element + cell->offset, bytes_of(cell));
    return word >> cell->bit_offset & low_mask(width_of(cell));
}

void cell_store_bits(const Cell *cell, void *element, uint64_t bits) {
    const uint64_t mask = low_mask(width_of(cell)) << cell->bit_offset;
    uint64_t word = 0;
    memcpy(&word, (char *)element + cell->offset, bytes_of(cell));
    word = (word & ~mask) | (bits << cell->bit_offset & mask);
    memcpy((char *)element + cell->offset, &word, bytes_of(cell));
}

typedef union {
    uint64_t bits;
    float single;
    double twofold;
} FloatBits;

// IEEE 754's 16-bit format, which NumPy's files can hold.
static Number half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const Number magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                             : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                            : ldexpl(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

Number cell_load(const Cell *cell, const void *element) {
    const FloatBits value = {cell_load_bits(cell, element)};
    if (cell->kind == HOST_FLOAT)
        return cell->size == 2 ? half_value(value.bits) : cell->size == 4 ? value.single : value.twofold;
    return cell->kind == HOST_SIGNED ? (Number)sign_extend(value.bits, width_of(cell)) : (Number)value.bits;
}

static const char *too_large(Arena *arena, const Cell *cell) {
    return arena_format(arena, "is too large for a %s", cell_type_name(cell));
}

static const char *store_float(Arena *arena, const Cell *cell, void *element, Number number) {
    FloatBits value = {0};
    if (cell->size == 4)
        value.single = (float)number;
    else
        value.twofold = (double)number;
    cell_store_bits(cell, element, value.bits);
    return isfinite(number) && !isfinite(cell_load(cell, element)) ? too_large(arena, cell) : NULL;
}

const char *cell_store(Arena *arena, const Cell *cell, void *element, Number number) {
    if (cell->kind == HOST_FLOAT)
        return store_float(arena, cell, element, number);
    if (cell->kind == HOST_POINTER && number != 0)
        return "cannot be a pointer, which takes only 0 here";
    if (number != truncl(number))
        return arena_format(arena, "is not a whole number, as %s needs", cell_type_name(cell));

    const uint64_t most = low_mask(cell->kind == HOST_BOOL ? 1 : width_of(cell) - (cell->kind == HOST_SIGNED));
    const int64_t least = cell->kind == HOST_SIGNED ? -(int64_t)most - 1 : 0;
    if (number < (Number)least || number > (Number)most)
        return arena_format(arena, "does not fit %s%s, which holds %" PRId64 " to %" PRIu64,
                            cell->bit_width ? "this bit-field of " : "", cell_type_name(cell), least, most);
    cell_store_bits(cell, element, number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number);
    return NULL;
}

// Takes C's literals with their suffixes, though 010 is ten. A float is rounded once, straight to `float_size` bytes.
static bool read_number(const char *word, unsigned float_size, Number *number) {
    errno = 0;
    if (strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0) {
        *number = strlen(word) == 4;
        return true;
    }
    char *end;
    *number = float_size == 4 ? strtof(word, &end) : float_size == 8 ? strtod(word, &end) : strtold(word, &end);
    return end != word && strlen(end) <= 3 && (!end[strspn(end, "uUlL")] || strcasecmp(end, "f") == 0);
}

bool is_number(const char *word) { return read_number(word, 0, &(Number){0}); }

const char *cell_parse(Arena *arena, const Cell *cell, void *element, const char *word) {
    Number number;
    if (!read_number(word, cell->kind == HOST_FLOAT ? cell->size : 0, &number))
        return "is not a number";
    if (cell->kind == HOST_FLOAT && errno == ERANGE && isinf(number))
        return too_large(arena, cell);
    // 0xffffffff for an int means those bits.
    Cell place = *cell;
    if (cell->kind == HOST_SIGNED && strncasecmp(word, "0x", 2) == 0)
        place.kind = HOST_UNSIGNED;
    return cell_store(arena, &place, element, number);
}

static void print_float(double value, bool is_single, Text *out) {
    char digits[40];
    for (int precision = is_single ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    text_append(out, isnan(value) ? "nan" : digits);
}

void cell_print(const Cell *cell, const void *element, Text *out) {
    const Number number = cell_load(cell, element);
    if (cell->kind == HOST_FLOAT && number == truncl(number) && fabsl(number) < 1e15L)
        text_format(out, "%.0f", (double)number);
    else if (cell->kind == HOST_FLOAT)
        print_float((double)number, cell->size == 4, out);
    else if (cell->kind == HOST_SIGNED)
        text_format(out, "%" PRId64, (int64_t)number);
    else
        text_format(out, "%" PRIu64, (uint64_t)number);
}
