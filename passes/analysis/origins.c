#include "passes/analysis/origins.h"

#include "support/text.h"

typedef struct {
    Origins origins;
    Table indexes;              // from an object to its set
    VECTOR(OriginSet) contents; // by origin: what the pointers stored in a local object point at
    VECTOR(bool) holds_other;   // by origin: something else is stored in it too
    OriginSet null;
    bool changed;
} Finder;

static OriginSet *set_of(Finder *finder, const IrValue *value) {
    return &SIDE(&finder->origins.sets, OriginSet, value);
}

static void include(Finder *finder, OriginSet *set, OriginSet more) {
    finder->changed |= index_set_include(finder->origins.arena, set, more);
}

static OriginSet add_origin(Finder *finder, Origin origin) {
    Arena *arena = finder->origins.arena;
    OriginSet set = {0};
    VECTOR_PUSH(arena, &set, finder->origins.list.count);
    if (origin.space == SPACE_GLOBAL)
        VECTOR_PUSH(arena, &finder->origins.global, finder->origins.list.count);
    VECTOR_PUSH(arena, &finder->origins.list, origin);
    VECTOR_PUSH(arena, &finder->contents, (OriginSet){0});
    VECTOR_PUSH(arena, &finder->holds_other, false);
    return set;
}

static OriginSet object_set(Finder *finder, IrObject *object) {
    OriginSet *set = table_find_pointer(&finder->indexes, object);
    if (!set) {
        set = ARENA_NEW(finder->origins.arena, OriginSet);
        *set = add_origin(finder, (Origin){.kind = ORIGIN_OBJECT, .space = object->space, .object = object});
        table_set_pointer(&finder->indexes, object, set);
    }
    return *set;
}

static OriginSet buffer_set(Finder *finder, BufferPlace buffer) {
    for (uint32_t i = 0; i < finder->origins.list.count; i++)
        if (finder->origins.list.items[i].kind == ORIGIN_BUFFER &&
            is_same_buffer(finder->origins.list.items[i].buffer, buffer))
            return index_set_of(finder->origins.arena, i);
    return finder->origins.global;
}

static OriginSet pointer_set(Finder *finder, const IrValue *pointer) {
    OriginSet *set = set_of(finder, pointer);
    if (pointer->op == IR_ADDRESS && !set->count)
        *set = object_set(finder, pointer->object);
    else if (pointer->op == IR_CONSTANT)
        *set = pointer->bits ? finder->origins.global : finder->null;
    else if (pointer->op == IR_PARAMETER)
        *set = buffer_set(finder, (BufferPlace){pointer->parameter.index, pointer->parameter.offset});
    return *set;
}

// The one pointer that an address is worked out from by adding and masking, or NULL.
static const IrValue *pointer_inside(const IrValue *integer, unsigned depth) {
    if (integer->op == IR_BITCAST)
        return integer->operands[0]->type == IR_POINTER ? integer->operands[0] : NULL;
    if (!depth || (integer->op != IR_ADD && integer->op != IR_SUB && integer->op != IR_AND))
        return NULL;
    const IrValue *first = pointer_inside(integer->operands[0], depth - 1);
    const IrValue *second = pointer_inside(integer->operands[1], depth - 1);
    if (first && !second)
        return integer->op != IR_AND || integer->operands[1]->known.ones >> 12 == UINT64_MAX >> 12 ? first : NULL;
    return !first && integer->op == IR_ADD ? second : NULL;
}

static bool is_local(const Finder *finder, uint32_t origin) {
    return finder->origins.list.items[origin].space == SPACE_LOCAL;
}

static void follow_load(Finder *finder, const IrValue *load) {
    const OriginSet places = pointer_set(finder, load->operands[0]);
    VECTOR_FOR_EACH (place, &places) {
        include(finder, set_of(finder, load), finder->contents.items[*place]);
        if (!is_local(finder, *place) || finder->holds_other.items[*place])
            include(finder, set_of(finder, load), finder->origins.anywhere);
    }
}

static void follow_write(Finder *finder, const IrValue *write) {
    const IrValue *stored = write->operands[1];
    const OriginSet places = pointer_set(finder, write->operands[0]);
    const bool is_pointer = stored->type == IR_POINTER;
    if (is_pointer)
        include(finder, &finder->origins.anywhere, pointer_set(finder, stored));
    VECTOR_FOR_EACH (place, &places)
        if (is_pointer) {
            include(finder, &finder->contents.items[*place], pointer_set(finder, stored));
        } else if (!finder->holds_other.items[*place] && !ir_equals(stored, 0)) {
            finder->holds_other.items[*place] = finder->changed = true;
        } else {
            include(finder, &finder->contents.items[*place], finder->null);
        }
}

static void follow_merges(Finder *finder, const IrValue *from, const IrValueList *merges) {
    for (uint32_t i = 0; i < from->operand_count; i++)
        if (from->operands[i]->type == IR_POINTER)
            include(finder, set_of(finder, merges->items[i]), pointer_set(finder, from->operands[i]));
}

static void follow_pointer(Finder *finder, const IrValue *value) {
    if (value->op == IR_LOAD) {
        follow_load(finder, value);
    } else if (value->op == IR_BITCAST) {
        const IrValue *source = pointer_inside(value->operands[0], 6);
        include(finder, set_of(finder, value), source ? pointer_set(finder, source) : finder->origins.anywhere);
    } else {
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type == IR_POINTER)
                include(finder, set_of(finder, value), pointer_set(finder, value->operands[i]));
    }
}

static void follow(Finder *finder, const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->type == IR_POINTER && ir_is_leaf(value->operands[i]))
            pointer_set(finder, value->operands[i]);
    if (value->op == IR_LOOP || value->op == IR_REPEAT)
        follow_merges(finder, value, &(value->op == IR_LOOP ? value : value->target)->construct->carried);
    else if (value->op == IR_BREAK)
        follow_merges(finder, value, &value->target->construct->results);
    else if (value->op == IR_STORE || value->op == IR_ATOMIC)
        follow_write(finder, value);
    else if (value->type == IR_POINTER)
        follow_pointer(finder, value);
    else if (value->op == IR_BITCAST && value->operands[0]->type == IR_POINTER)
        include(finder, &finder->origins.anywhere, pointer_set(finder, value->operands[0]));
}

static void add_named_origins(Finder *finder, const IrFunction *kernel, OriginView view) {
    finder->null = add_origin(finder, (Origin){.kind = ORIGIN_NULL});
    add_origin(finder, (Origin){.kind = ORIGIN_OUTSIDE, .space = SPACE_GLOBAL});
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        for (uint32_t offset = 0; offset < (view == VIEW_APART ? kernel->parameters.items[i].type->size : 1);
             offset++) {
            BufferPlace buffer;
            if (ir_find_buffer(kernel, i, offset, &buffer) && buffer.offset == offset &&
                (view == VIEW_APART || !ir_is_field(kernel, buffer)))
                add_origin(finder, (Origin){ORIGIN_BUFFER, SPACE_GLOBAL, .buffer = buffer});
        }
    VECTOR_FOR_EACH (object, &kernel->module->objects)
        if ((*object)->space == SPACE_GLOBAL)
            object_set(finder, *object);
    finder->origins.anywhere = finder->origins.global;
    // Another kernel, or an initialiser, may have put a constant's address into memory.
    VECTOR_FOR_EACH (object, &kernel->module->objects)
        if ((*object)->space == SPACE_CONSTANT)
            include(finder, &finder->origins.anywhere, object_set(finder, *object));
}

Origins find_origins_in(Arena *arena, const IrFunction *kernel, OriginView view) {
    Finder finder = {
        .origins = {.arena = arena, .kernel = kernel, .sets = SIDE_TABLE(arena, OriginSet)},
        .indexes = {.arena = arena},
    };
    add_named_origins(&finder, kernel, view);
    do {
        finder.changed = false;
        IR_WALK (value, &kernel->body)
            follow(&finder, value);
    } while (finder.changed);
    return finder.origins;
}

// Null is address 0 in global and generic memory only.
IrSpace space_of_origins(const Origins *origins, const OriginSet *set) {
    IrSpace space = SPACE_GENERIC;
    for (uint32_t i = 0; i < set->count; i++) {
        const Origin *origin = &origins->list.items[set->items[i]];
        const IrSpace own = origin->kind == ORIGIN_NULL ? SPACE_GLOBAL : origin->space;
        if (i && own != space)
            return SPACE_GENERIC;
        space = own;
    }
    return space;
}

bool *find_written_origins(Origins *origins) {
    bool *is_written = ARENA_ARRAY(origins->arena, bool, origins->list.count);
    IR_WALK (value, &origins->kernel->body)
        if (ir_is_access(value) && ir_has_effect(value))
            VECTOR_FOR_EACH (index, origins_of(origins, value->operands[0]))
                is_written[*index] = true;
    return is_written;
}

IrValue *origin_start(IrBuilder *b, const Origin *origin) {
    return origin->object ? ir_address(b, origin->object)
                          : ir_parameter(b, IR_POINTER, origin->buffer.parameter, origin->buffer.offset);
}

const char *origin_name(const Origins *origins, uint32_t index) {
    const Origin *origin = &origins->list.items[index];
    if (origin->kind == ORIGIN_BUFFER)
        return arena_format(origins->arena, "'%s'", ir_buffer_path(origins->arena, origins->kernel, origin->buffer));
    return origin->kind == ORIGIN_OBJECT ? arena_format(origins->arena, "'%s'", origin->object->name)
                                         : "memory reached through a stored pointer";
}

const char *origin_names(const Origins *origins, const OriginSet *set) {
    Text names = {.arena = origins->arena};
    VECTOR_FOR_EACH (index, set)
        text_format(&names, "%s%s", names.length ? " or " : "", origin_name(origins, *index));
    return text_string(&names);
}
