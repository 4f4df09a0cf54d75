// NumPy's .npy files. A header, written as a Python dictionary, gives the type, the order and the shape of the array
// that follows. Numbers of another type than the kernel's are converted, as long as they fit.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "driver/run/data.h"
#include "support/bits.h"

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = 6, HEADER_ALIGNMENT = 64, NESTING_LIMIT = 32 };

typedef struct {
    Cell cell;
    bool is_big_endian;
} StoredCell;

typedef struct {
    Arena *arena;
    const char *at;
    const char *fault; // once set, the rest means nothing
    VECTOR(StoredCell) cells;
    uint64_t item_size;
    bool is_fortran;
    Shape shape;
} Header;

static bool skip(Header *header, const char *word) {
    header->at += strspn(header->at, " ");
    const bool found = strncmp(header->at, word, strlen(word)) == 0;
    header->at += found ? strlen(word) : 0;
    return found;
}

static void fail(Header *header, const char *fault) { header->fault = header->fault ? header->fault : fault; }

static void require(Header *header, bool condition) {
    if (!condition)
        fail(header, "has a damaged header");
}

static const char *read_string(Header *header) {
    const char *end = skip(header, "'")    ? strchr(header->at, '\'')
                      : skip(header, "\"") ? strchr(header->at, '"')
                                           : NULL;
    require(header, end);
    if (!end)
        return "";
    const char *string = arena_copy(header->arena, header->at, (size_t)(end - header->at));
    header->at = end + 1;
    return string;
}

// Returns the product of the lengths.
static uint64_t read_shape(Header *header, Shape *shape) {
    uint64_t product = 1;
    require(header, skip(header, "("));
    while (!header->fault && !skip(header, ")")) {
        char *end;
        const uint64_t length = strtoull(header->at, &end, 10);
        require(header, end != header->at && *header->at != '-' && !__builtin_mul_overflow(product, length, &product));
        VECTOR_PUSH(header->arena, shape, length);
        header->at = end + (*end == 'L');
        skip(header, ",");
    }
    return product;
}

static void add_cell(Header *header, StoredCell stored, uint64_t offset) {
    if (header->cells.count == CELL_LIMIT)
        fail(header, "has more numbers in one item than kc's limit");
    stored.cell.offset = offset;
    VECTOR_PUSH(header->arena, &header->cells, stored);
}

// Such as '<f4'. A complex number counts as two floats, and 'V' is padding.
static void read_scalar_type(Header *header) {
    const char *text = read_string(header), *code = text + strspn(text, "<>|=");
    const uint64_t size = *code ? strtoull(code + 1, NULL, 10) : 0, parts = *code == 'c' ? 2 : 1, each = size / parts;
    const HostKind kind = *code == 'b'   ? HOST_BOOL
                          : *code == 'i' ? HOST_SIGNED
                          : *code == 'u' ? HOST_UNSIGNED
                                         : HOST_FLOAT;
    if (*code != 'V' &&
        (!*code || !strchr("biufc", *code) || !is_power_of_two(each) || each > 8 || (kind == HOST_FLOAT && each < 2)))
        fail(header, arena_format(header->arena,
                                  "holds items of type '%s', which are not numbers that a kernel can take", text));
    for (unsigned part = 0; part < parts && *code != 'V'; part++)
        add_cell(header, (StoredCell){{.kind = kind, .size = (uint8_t)each}, *text == '>'},
                 header->item_size + part * each);
    require(header, !__builtin_add_overflow(header->item_size, size, &header->item_size));
}

// Makes `count` copies in all of the field that starts at cell `first` and at byte `start`.
static void repeat_field(Header *header, uint32_t first, uint64_t start, uint64_t count) {
    const uint32_t end = header->cells.count;
    const uint64_t size = header->item_size - start;
    uint64_t total;
    require(header,
            !__builtin_mul_overflow(size, count, &total) && !__builtin_add_overflow(start, total, &header->item_size));
    for (uint64_t copy = 1; copy < count && first < end && !header->fault; copy++)
        for (uint32_t i = first; i < end; i++)
            add_cell(header, header->cells.items[i], header->cells.items[i].cell.offset + copy * size);
    if (!count)
        header->cells.count = first;
}

// A scalar type, or a list of fields: [('name', type), ('name', type, shape), ...].
static void read_type(Header *header, unsigned depth) {
    if (!skip(header, "[")) {
        read_scalar_type(header);
        return;
    }
    require(header, depth < NESTING_LIMIT);
    while (!header->fault && !skip(header, "]")) {
        const uint32_t first = header->cells.count;
        const uint64_t start = header->item_size;
        require(header, skip(header, "("));
        read_string(header);
        require(header, skip(header, ","));
        read_type(header, depth + 1);
        if (skip(header, ","))
            repeat_field(header, first, start, read_shape(header, &(Shape){0}));
        require(header, skip(header, ")"));
        skip(header, ",");
    }
}

// Returns the number of items.
static uint64_t read_dictionary(Header *header) {
    uint64_t count = 0;
    bool has_shape = false;
    require(header, skip(header, "{"));
    while (!header->fault && !skip(header, "}")) {
        const char *key = read_string(header);
        require(header, skip(header, ":"));
        if (strcmp(key, "descr") == 0 && !header->item_size) {
            read_type(header, 0);
        } else if (strcmp(key, "shape") == 0 && !has_shape) {
            count = read_shape(header, &header->shape);
            has_shape = true;
        } else {
            header->is_fortran = skip(header, "True");
            require(header, strcmp(key, "fortran_order") == 0 && (header->is_fortran || skip(header, "False")));
        }
        skip(header, ",");
    }
    require(header, has_shape && header->item_size);
    return count;
}

// Returns the first item, and sets their number.
static const char *read_header(Header *header, const Bytes *file, uint64_t *count) {
    if (file->length < 12 || memcmp(file->bytes, MAGIC, MAGIC_BYTES) != 0) {
        fail(header, "is not a NumPy file");
        return NULL;
    }
    const char version = file->bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        fail(header, "is in a newer version of NumPy's format than kc reads");
    const Cell length_cell = {.size = version == 1 ? 2 : 4, .offset = MAGIC_BYTES + 2};
    const uint64_t start = length_cell.offset + length_cell.size, length = cell_load_bits(&length_cell, file->bytes);
    require(header, start + length <= file->length);
    if (header->fault)
        return NULL;
    header->at = arena_copy(header->arena, file->bytes + start, length);
    *count = read_dictionary(header);
    const uint64_t bytes = file->length - start - length;
    if (!header->fault && (bytes % header->item_size || bytes / header->item_size != *count))
        fail(header, arena_format(header->arena,
                                  "should hold %" PRIu64 " items of %" PRIu64 " bytes, but has %" PRIu64
                                  " bytes after its header",
                                  *count, header->item_size, bytes));
    return file->bytes + start + length;
}

// Where the file keeps the item that is number `index` in C's order.
static uint64_t stored_index(const Header *header, uint64_t index) {
    if (!header->is_fortran)
        return index;
    uint64_t stored = 0;
    for (uint32_t axis = header->shape.count; axis--; index /= header->shape.items[axis])
        stored = stored * header->shape.items[axis] + index % header->shape.items[axis];
    return stored;
}

// Between equal types the bits are copied, so that a NaN keeps its payload.
static bool convert(Data *data, const char *path, uint64_t index, const StoredCell *stored, const char *item) {
    uint64_t bits = cell_load_bits(&stored->cell, item);
    if (stored->is_big_endian)
        bits = __builtin_bswap64(bits) >> (64 - 8 * stored->cell.size);
    char *element;
    const Cell *to = data_cell(data, index, &element), from = {.kind = stored->cell.kind, .size = stored->cell.size};
    if (from.kind == to->kind && from.size == to->size && !to->bit_width) {
        cell_store_bits(to, element, bits);
        return true;
    }
    const char *fault = cell_store(data->arena, to, element, cell_load(&from, &bits));
    if (fault) {
        Text value = {.arena = data->arena};
        cell_print(&from, &bits, &value);
        report_error(data->diagnostics, (Location){0}, "in '%s' at index %" PRIu64 ", %s %s", path, index, value.bytes,
                     fault);
    }
    return !fault;
}

bool npy_read(Data *data, const char *path, const Bytes *contents) {
    Header header = {.arena = data->arena};
    uint64_t count = 0;
    const char *items = read_header(&header, contents, &count);
    // A `void *` takes the bytes of any array, and a struct those of opaque items of its size.
    const bool is_opaque = data->type->kind == HOST_VOID || !header.cells.count;
    if (!header.cells.count && data->type->kind != HOST_VOID && header.item_size != data->element.size)
        fail(&header, "holds opaque items of another size than the kernel's");
    if (header.fault) {
        report_error(data->diagnostics, (Location){0}, "'%s' %s", path, header.fault);
        return false;
    }
    if (is_opaque) {
        data_allocate(data, count * header.item_size / data->element.size);
        for (uint64_t i = 0; i < count; i++)
            memcpy(data->bytes + i * header.item_size, items + stored_index(&header, i) * header.item_size,
                   header.item_size);
        return true;
    }
    if (!data_allocate_numbers(data, count * header.cells.count, arena_format(data->arena, "'%s'", path)))
        return false;
    if (header.cells.count == 1)
        data->shape = header.shape;
    for (uint64_t i = 0, index = 0; i < count; i++)
        VECTOR_FOR_EACH (stored, &header.cells)
            if (!convert(data, path, index++, stored, items + stored_index(&header, i) * header.item_size))
                return false;
    return true;
}

static void write_scalar_type(const Cell *cell, Text *out) {
    const int code = cell->kind == HOST_BOOL     ? 'b'
                     : cell->kind == HOST_SIGNED ? 'i'
                     : cell->kind == HOST_FLOAT  ? 'f'
                                                 : 'u';
    text_format(out, "'%c%c%u'", cell->size == 1 ? '|' : '<', code, cell->size);
}

static void write_padding(uint64_t bytes, Text *out) {
    if (bytes)
        text_format(out, "('', '|V%" PRIu64 "'), ", bytes);
}

// NumPy has no bit-fields, so a struct with one is written as opaque items.
static void write_record_type(const Element *element, Text *out) {
    bool is_opaque = !element->cells.count;
    VECTOR_FOR_EACH (cell, &element->cells)
        is_opaque |= cell->bit_width != 0;
    if (is_opaque) {
        text_format(out, "'|V%" PRIu64 "'", element->size);
        return;
    }
    uint64_t end = 0;
    text_append(out, "[");
    VECTOR_FOR_EACH (cell, &element->cells) {
        write_padding(cell->offset - end, out);
        text_format(out, "('%s', ", cell->name);
        write_scalar_type(cell, out);
        text_append(out, "), ");
        end = cell->offset + cell->size;
    }
    write_padding(element->size - end, out);
    text_append(out, "]");
}

static void write_dictionary(const Data *data, Text *out) {
    const bool is_uniform = element_is_uniform(&data->element);
    Shape shape = is_uniform ? data->shape : (Shape){0};
    if (!shape.count) {
        VECTOR_PUSH(out->arena, &shape, data->count);
        if (is_uniform && data->element.cells.count > 1)
            VECTOR_PUSH(out->arena, &shape, data->element.cells.count);
    }
    text_append(out, "{'descr': ");
    if (is_uniform)
        write_scalar_type(data->element.cells.items, out);
    else
        write_record_type(&data->element, out);
    text_append(out, ", 'fortran_order': False, 'shape': (");
    for (uint32_t axis = 0; axis < shape.count; axis++)
        text_format(out, "%s%" PRIu64, axis ? ", " : "", shape.items[axis]);
    text_format(out, "%s), }", shape.count == 1 ? "," : "");
}

void npy_write(const Data *data, Text *out) {
    Text dictionary = {.arena = out->arena};
    write_dictionary(data, &dictionary);
    const bool is_long = dictionary.length > UINT16_MAX - HEADER_ALIGNMENT;
    const size_t length_bytes = is_long ? 4 : 2, start = MAGIC_BYTES + 2 + length_bytes;
    const uint64_t length = align_up(start + dictionary.length + 1, HEADER_ALIGNMENT) - start;
    text_append_bytes(out, is_long ? MAGIC "\2" : MAGIC "\1", MAGIC_BYTES + 2);
    text_append_bytes(out, &length, length_bytes);
    text_format(out, "%-*s\n", (int)length - 1, dictionary.bytes);
    text_append_bytes(out, data->bytes, data->count * data->element.size);
}
