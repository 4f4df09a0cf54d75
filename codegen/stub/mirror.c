// Fields are declared as in the source wherever C then puts them in the right place, so that a positional initialiser
// works. Elsewhere an alignment, padding or `#pragma pack` puts them there. The source file checks the result.
#include "codegen/stub/mirror.h"

#include <inttypes.h>

#include "support/bits.h"

typedef VECTOR(const HostType *) TypeList;

// One named struct as it is written, anonymous members included.
typedef struct {
    Mirror *mirror;
    const char *name;
    Names fields;
    Text body;
    uint64_t pack; // the N of `#pragma pack(N)`, or UINT64_MAX
    bool mixes_bit_fields, has_anonymous_members;
} Record;

static bool is_record(const HostType *type) { return type->kind == HOST_STRUCT || type->kind == HOST_UNION; }
static const char *keyword(const HostType *type) { return type->kind == HOST_UNION ? "union" : "struct"; }
static bool is_anonymous(const HostField *field) { return !field->name && is_record(field->type); }

static const HostType *innermost(const HostType *type) {
    while (type->kind == HOST_ARRAY)
        type = type->element;
    return type;
}

static const char *type_name(const Mirror *mirror, const HostType *type) {
    switch (type->kind) {
    case HOST_VOID: return "void";
    case HOST_BOOL: return "bool";
    case HOST_POINTER: return "kc_pointer";
    case HOST_STRUCT:
    case HOST_UNION: return table_find_pointer(&mirror->mirrored, type);
    default: break;
    }
    if (type->kind == HOST_FLOAT && type->size >= 4)
        return type->size == 4 ? "float" : "double";
    return arena_format(mirror->arena, "%sint%u_t", type->kind == HOST_SIGNED ? "" : "u", 8 * (unsigned)type->size);
}

const char *mirror_declaration(const Mirror *mirror, const HostType *type, const char *name) {
    Text text = {.arena = mirror->arena};
    text_format(&text, "%s%s%s", type_name(mirror, innermost(type)), *name ? " " : "", name);
    for (; type->kind == HOST_ARRAY; type = type->element)
        text_format(&text, "[%" PRIu64 "]", type->count);
    return text.bytes;
}

// What the host's compiler gives the mirror of a type, whatever a typedef asked for.
static uint64_t natural_alignment(const HostType *type) {
    type = innermost(type);
    return larger(is_record(type) ? type->alignment : type->size, 1);
}

// The largest alignment that every field can keep.
static uint64_t packing(const HostType *type) {
    uint64_t pack = UINT64_MAX;
    VECTOR_FOR_EACH (field, &type->fields) {
        uint64_t possible = smaller(type->alignment, shift_left(1, smaller(trailing_zeros(field->offset), 32)));
        if (field->bit_offset + field->bit_width > 8 * field->type->size)
            possible = 1;
        if (is_anonymous(field))
            pack = smaller(pack, packing(field->type));
        if (possible < natural_alignment(field->type))
            pack = smaller(pack, possible);
    }
    return pack;
}

static void write_padding(Record *record, unsigned depth, uint64_t bytes) {
    text_format(&record->body, "%*suint8_t %s[%" PRIu64 "];\n", 4 * depth, "", claim_name(&record->fields, "padding"),
                bytes);
}

// `position` is the first free bit.
static void write_bit_field(Record *record, unsigned depth, const HostField *field, uint64_t position) {
    const uint64_t wanted = 8 * field->offset + field->bit_offset, unit = 8 * field->type->size;
    while (position < wanted) {
        const uint64_t bits = smaller(wanted - position, unit - position % unit);
        text_format(&record->body, "%*suint%u_t : %u;\n", 4 * depth, "", (unsigned)unit, (unsigned)bits);
        position += bits;
    }
    text_format(&record->body, "%*s%s : %u;\n", 4 * depth, "",
                mirror_declaration(record->mirror, field->type, claim_name(&record->fields, field->name)),
                field->bit_width);
}

// Indents the field, after whatever brings it from `end` to its offset.
static void reach_offset(Record *record, unsigned depth, const HostType *type, const HostField *field, uint64_t end) {
    const uint64_t usual = smaller(natural_alignment(field->type), record->pack);
    uint64_t alignment = usual;
    while (align_up(end, alignment) < field->offset && alignment < smaller(type->alignment, record->pack))
        alignment *= 2;
    if (align_up(end, alignment) != field->offset || (alignment != usual && is_anonymous(field))) {
        write_padding(record, depth, field->offset - end);
        alignment = usual;
    }
    text_format(&record->body, "%*s", 4 * depth, "");
    if (alignment != usual)
        text_format(&record->body, "KC_ALIGNED(%" PRIu64 ") ", alignment);
}

static void write_record(Record *record, unsigned depth, const HostType *type, uint64_t base, const char *tag);

static void write_field(Record *record, unsigned depth, const HostField *field, uint64_t base) {
    if (is_anonymous(field)) {
        record->has_anonymous_members = true;
        write_record(record, depth, field->type, base + field->offset, "");
        text_append(&record->body, ";\n");
        return;
    }
    const char *name = claim_name(&record->fields, field->name);
    text_format(&record->body, "%s;\n", mirror_declaration(record->mirror, field->type, name));
    text_format(&record->mirror->checks, "    && offsetof(%s, %s) == %" PRIu64 "\n", record->name, name,
                base + field->offset);
}

// Unnamed bit-fields are padding, and an empty base class or a flexible array takes no room.
static bool takes_room(const HostField *field) {
    return field->type->size && (field->name || field->type->fields.count);
}

// Microsoft's layout gives a bit-field a unit of its own unless its neighbours in that unit have its size.
static bool shares_unit(const HostField *before, const HostField *after) {
    const bool are_alike = before->bit_width && after->bit_width && before->type->size == after->type->size;
    return (before->bit_width || after->bit_width) && !are_alike && before->offset + before->type->size > after->offset;
}

static void write_fields(Record *record, unsigned depth, const HostType *type, uint64_t base) {
    const bool is_union = type->kind == HOST_UNION;
    uint64_t end = 0; // in bits
    const HostField *before = NULL;
    VECTOR_FOR_EACH (field, &type->fields) {
        if (!takes_room(field))
            continue;
        const uint64_t position = is_union ? 0 : end;
        if (field->bit_width) {
            write_bit_field(record, depth, field, position);
        } else {
            reach_offset(record, depth, type, field, align_up(position, 8) / 8);
            write_field(record, depth, field, base);
        }
        end = larger(end, 8 * field->offset + (field->bit_width ? (uint64_t)field->bit_offset + field->bit_width
                                                                : 8 * field->type->size));
        record->mixes_bit_fields |= before && !is_union && shares_unit(before, field);
        before = field;
    }
    const uint64_t bytes = align_up(end, 8) / 8;
    if (align_up(bytes, type->alignment) < type->size)
        write_padding(record, depth, is_union ? type->size : type->size - bytes);
}

static void write_record(Record *record, unsigned depth, const HostType *type, uint64_t base, const char *tag) {
    uint64_t alignment = 1;
    VECTOR_FOR_EACH (field, &type->fields)
        if (takes_room(field))
            alignment = larger(alignment, smaller(natural_alignment(field->type), record->pack));
    text_format(&record->body, "%s ", keyword(type));
    if (alignment < type->alignment)
        text_format(&record->body, "KC_ALIGNED(%" PRIu64 ") ", type->alignment);
    text_format(&record->body, "%s%s{\n", tag, *tag ? " " : "");
    write_fields(record, depth + 1, type, base);
    text_format(&record->body, "%*s}", 4 * depth, "");
}

static void define_record(Mirror *mirror, const HostType *type) {
    Arena *arena = mirror->arena;
    const char *name = claim_name(
        mirror->names, arena_format(arena, "%s %s", mirror->prefix, type->name ? type->name : keyword(type)));
    table_set_pointer(&mirror->mirrored, type, (void *)name);
    Record record = {.mirror = mirror,
                     .name = name,
                     .fields = {.taken.arena = arena, .outer = mirror->names},
                     .body.arena = arena,
                     .pack = packing(type)};
    text_format(&mirror->checks, "typedef char kc_layout_of_%s[sizeof(%s) == %" PRIu64 "\n", name, name, type->size);
    write_record(&record, 0, type, 0, name);
    text_append(&mirror->checks, "    ? 1 : -1];\n\n");

    Text *out = &mirror->definitions;
    if (record.mixes_bit_fields)
        text_format(
            out,
            "#ifdef _WIN32\n#error \"Windows lays out the bit-fields of %s differently from the device\"\n#endif\n",
            name);
    if (record.pack != UINT64_MAX)
        text_format(out, "#pragma pack(push, %" PRIu64 ")\n", smaller(record.pack, 16));
    text_append(out, record.has_anonymous_members ? "KC_ANONYMOUS " : "");
    text_format(out, "typedef %s %s;\n%s\n", record.body.bytes, name,
                record.pack != UINT64_MAX ? "#pragma pack(pop)\n" : "");
}

static void mirror_value(Mirror *mirror, const HostType *type, TypeList *pointed_at);

static void mirror_fields(Mirror *mirror, const HostType *type, TypeList *pointed_at) {
    VECTOR_FOR_EACH (field, &type->fields)
        if (is_anonymous(field))
            mirror_fields(mirror, field->type, pointed_at);
        else
            mirror_value(mirror, field->type, pointed_at);
}

// What a struct holds is defined before it. What it points at can wait.
static void mirror_value(Mirror *mirror, const HostType *type, TypeList *pointed_at) {
    type = innermost(type);
    if (type->kind == HOST_POINTER)
        VECTOR_PUSH(mirror->arena, pointed_at, type->element);
    if (!is_record(type) || table_find_pointer(&mirror->mirrored, type))
        return;
    mirror_fields(mirror, type, pointed_at);
    define_record(mirror, type);
}

void mirror_type(Mirror *mirror, const HostType *type) {
    TypeList pending = {0};
    VECTOR_PUSH(mirror->arena, &pending, type);
    for (uint32_t i = 0; i < pending.count; i++)
        mirror_value(mirror, pending.items[i], &pending);
}
