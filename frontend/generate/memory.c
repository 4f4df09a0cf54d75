// Loads and stores of places. An aggregate moves as its scalar leaves, so that it can later live in registers.
#include "frontend/generate/generator.h"

#include "support/bits.h"

// Beyond this many leaves, an array is copied or filled by a loop.
enum { LEAF_LIMIT = 64 };

typedef struct {
    uint64_t offset;
    const Type *type;
} Leaf;

typedef VECTOR(Leaf) LeafList;

typedef struct {
    const Place *to, *from; // with no `from`, zeros
    const Type *element;
} Transfer;

Place place_at(IrValue *address, const Type *type) {
    return (Place){address, type, type_alignment(type), .is_volatile = type->qualifiers & WORD_VOLATILE};
}

Place place_new(Generator *g, const Type *type, const char *name, uint64_t alignment) {
    alignment = larger(alignment, type_alignment(type));
    IrObject *object =
        ir_object_create(g->unit->module, SPACE_LOCAL, name ? name : ir_unnamed, type_size(type), alignment);
    object->location = g->b.location;
    Place place = place_at(ir_address(&g->b, object), type);
    place.alignment = alignment;
    return place;
}

static uint64_t alignment_after(uint64_t alignment, uint64_t step) {
    return step ? smaller(alignment, step & -step) : alignment;
}

// `bytes` is a multiple of `step`.
Place place_element(Generator *g, const Place *first, const Type *element, IrValue *bytes, uint64_t step) {
    IrValue *address = ir_equals(bytes, 0) ? first->address : ir_binary(&g->b, IR_OFFSET, first->address, bytes);
    if (!ir_is_constant(bytes) && first->type->kind == TYPE_ARRAY && type_size(first->type->element) == step)
        address->array_bytes = type_size(first->type);
    return (Place){address,
                   element,
                   alignment_after(first->alignment, ir_is_constant(bytes) ? bytes->bits : step),
                   NULL,
                   first->is_volatile || element->qualifiers & WORD_VOLATILE,
                   first->is_invariant,
                   NULL,
                   first->hint};
}

Place place_part(Generator *g, const Place *whole, const Type *type, uint64_t offset) {
    return place_element(g, whole, type, ir_i64(&g->b, offset), offset);
}

Place place_field(Generator *g, const Place *whole, const Field *field) {
    Place place = place_part(g, whole, field->type, field->offset);
    place.bit_field = field->bit_width ? field : NULL;
    return place;
}

static IrType stored_type(const Type *type) { return type_ir(type) == IR_BOOL ? IR_I8 : type_ir(type); }

static IrValue *describe(IrValue *access, const Place *place) {
    access->access.alignment = (uint32_t)place->alignment;
    access->access.is_volatile = place->is_volatile;
    access->access.is_invariant = place->is_invariant && access->op == IR_LOAD;
    access->access.hint = place->hint;
    return access;
}

static IrValue *load_bits(Generator *g, const Place *place) {
    return describe(ir_load(&g->b, stored_type(place->type), place->address), place);
}
static void store_bits(Generator *g, const Place *place, IrValue *bits) {
    describe(ir_store(&g->b, place->address, bits), place);
}

IrValue *load_scalar(Generator *g, const Place *place) {
    IrValue *value = load_bits(g, place);
    const Field *field = place->bit_field;
    if (field) {
        const unsigned spare = ir_width(value->type) - field->bit_width;
        value = ir_immediate(&g->b, IR_SHL, value, spare - field->bit_offset);
        value = ir_immediate(&g->b, type_is_signed(place->type) ? IR_SHR_S : IR_SHR_U, value, spare);
    }
    return type_ir(place->type) == IR_BOOL ? ir_immediate(&g->b, IR_NE, value, 0) : value;
}

// Whether the bit-field's type reaches over bytes that another thread may write at the same time.
static bool has_neighbor(const Field *field) {
    const uint64_t end = field->offset + type_size(field->type);
    VECTOR_FOR_EACH (other, &field->owner->fields)
        if (!(*other)->bit_width && (*other)->offset < end &&
            (*other)->offset + type_size((*other)->type) > field->offset)
            return field->owner->key != KEY_UNION;
    return !field->owner->is_plain && end > (field->owner->used_bits + 7) / 8;
}

static void store_masked(Generator *g, const Place *place, IrValue *bits, uint64_t mask) {
    IrBuilder *b = &g->b;
    if (mask != low_mask(ir_width(bits->type))) {
        IrValue *own = ir_immediate(b, IR_AND, bits, mask);
        bits = ir_binary(b, IR_OR, ir_immediate(b, IR_AND, load_bits(g, place), ~mask), own);
    }
    store_bits(g, place, bits);
}

static void store_bit_field(Generator *g, const Place *place, IrValue *value) {
    IrBuilder *b = &g->b;
    const Field *field = place->bit_field;
    const uint64_t mask = low_mask(field->bit_width) << field->bit_offset;
    IrValue *bits = ir_immediate(b, IR_SHL, value, field->bit_offset);
    if (!has_neighbor(field)) {
        store_masked(g, place, bits, mask);
        return;
    }
    for (unsigned i = field->bit_offset / 8; i * 8 < field->bit_offset + field->bit_width; i++) {
        const Place byte = place_part(g, place, basic_type(TYPE_UNSIGNED_CHAR), i);
        store_masked(g, &byte, ir_resize(b, IR_I8, ir_immediate(b, IR_SHR_U, bits, 8UL * i)), mask >> 8 * i & 255);
    }
}

void store_scalar(Generator *g, const Place *place, IrValue *value) {
    if (value->type == IR_BOOL)
        value = ir_resize(&g->b, IR_I8, value);
    (place->bit_field ? store_bit_field : store_bits)(g, place, value);
}

static uint64_t leaf_count(const Type *type) {
    const Type *innermost = type_innermost(type);
    const uint64_t each = innermost->kind == TYPE_RECORD ? innermost->record->leaf_count : 1;
    return type_size(type) / type_size(innermost) * each;
}

static const Type *as_moved(Generator *g, const Type *type) {
    const uint64_t size = type->kind == TYPE_RECORD ? type->record->word_size : 0;
    if (!size)
        return type;
    const Type *word = basic_type(size == 1 ? TYPE_UNSIGNED_CHAR : size == 2 ? TYPE_UNSIGNED_SHORT : TYPE_UNSIGNED);
    return type_array(&g->unit->checker->types, word, type->record->leaf_count);
}

static void collect_leaves(Generator *g, const Type *type, uint64_t offset, LeafList *leaves) {
    if (!leaf_count(type))
        return;
    type = as_moved(g, type);
    if (type->kind == TYPE_ARRAY)
        for (uint64_t i = 0; i < type->count; i++)
            collect_leaves(g, type->element, offset + i * type_size(type->element), leaves);
    else if (type->kind == TYPE_RECORD)
        VECTOR_FOR_EACH (field, &type->record->fields)
            collect_leaves(g, (*field)->type, offset + (*field)->offset, leaves);
    else
        VECTOR_PUSH(g->unit->module->arena, leaves, (Leaf){offset, type});
}

static LeafList leaves_of(Generator *g, const Type *type) {
    LeafList leaves = {0};
    collect_leaves(g, type, 0, &leaves);
    return leaves;
}

void for_each_element(Generator *g, const Type *element, uint64_t count, ElementVisitor *each, const void *data) {
    IrBuilder *b = &g->b;
    const uint64_t size = type_size(element);
    if (count <= 1 || count * larger(leaf_count(element), 1) <= LEAF_LIMIT) {
        for (uint64_t i = 0; i < count; i++)
            each(g, ir_i64(b, i * size), size, data);
        return;
    }
    const IrVariable counter = ir_variable(b, count > INT32_MAX ? IR_I64 : IR_I32, "index");
    ir_set(b, counter, ir_constant(b, counter.type, 0));
    IrValue *loop = ir_begin_loop(b), *index = ir_get(b, counter);
    ir_break_if(b, ir_not(b, ir_immediate(b, IR_LT_U, index, count)), loop);
    each(g, ir_immediate(b, IR_MUL, ir_resize(b, IR_I64, index), size), size, data);
    ir_set(b, counter, ir_immediate(b, IR_ADD, index, 1));
    ir_end(b, loop);
}

Held hold(Generator *g, const Place *from) {
    Held held = {.place = *from};
    if (leaf_count(from->type) > LEAF_LIMIT)
        return held;
    const LeafList leaves = leaves_of(g, from->type);
    VECTOR_FOR_EACH (leaf, &leaves) {
        const Place part = place_part(g, from, leaf->type, leaf->offset);
        VECTOR_PUSH(g->unit->module->arena, &held.leaves, load_bits(g, &part));
    }
    return held;
}

static void transfer(Generator *g, const Place *to, const Place *from);

static void transfer_element(Generator *g, IrValue *bytes, uint64_t step, const void *data) {
    const Transfer *whole = data;
    const Place to = place_element(g, whole->to, whole->element, bytes, step);
    const Place from = whole->from ? place_element(g, whole->from, whole->element, bytes, step) : to;
    transfer(g, &to, whole->from ? &from : NULL);
}

static void store_leaves(Generator *g, const Place *to, IrValue *const *values) {
    const LeafList leaves = leaves_of(g, to->type);
    for (uint32_t i = 0; i < leaves.count; i++) {
        const Place part = place_part(g, to, leaves.items[i].type, leaves.items[i].offset);
        store_bits(g, &part, values ? values[i] : ir_constant(&g->b, stored_type(part.type), 0));
    }
}

static void transfer(Generator *g, const Place *to, const Place *from) {
    const Type *type = as_moved(g, to->type);
    if (!spend(g->unit->checker, g->b.location, smaller(leaf_count(type), LEAF_LIMIT)))
        return;
    if (leaf_count(type) <= LEAF_LIMIT)
        store_leaves(g, to, from ? hold(g, from).leaves.items : NULL);
    else if (type->kind == TYPE_ARRAY)
        for_each_element(g, type->element, type->count, transfer_element, &(Transfer){to, from, type->element});
    else
        VECTOR_FOR_EACH (field, &type->record->fields)
            transfer_element(g, ir_i64(&g->b, (*field)->offset), 0, &(Transfer){to, from, (*field)->type});
}

void store_held(Generator *g, const Place *to, const Held *held) {
    if (held->leaves.count)
        store_leaves(g, to, held->leaves.items);
    else
        transfer(g, to, &held->place);
}

void copy_place(Generator *g, const Place *to, const Place *from) { transfer(g, to, from); }
void zero_place(Generator *g, const Place *place) { transfer(g, place, NULL); }

void read_kernel_parameter(Generator *g, const Place *to, uint32_t index) {
    const LeafList leaves = leaves_of(g, to->type);
    VECTOR_FOR_EACH (leaf, &leaves) {
        const Place part = place_part(g, to, leaf->type, leaf->offset);
        store_bits(g, &part, ir_parameter(&g->b, stored_type(leaf->type), index, (uint32_t)leaf->offset));
    }
}
