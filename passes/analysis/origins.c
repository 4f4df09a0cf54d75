#include "passes/analysis/origin_finder.h"
#include "support/text.h"

static bool is_field(const OriginFinder *finder, const Origin *origin) {
    return origin->kind == ORIGIN_BUFFER && ir_is_field(finder->origins.kernel, origin->buffer);
}

// The set of just this origin, which is listed when it is first asked for.
static OriginSet set_of_origin(OriginFinder *finder, Origin origin) {
    Origins *origins = &finder->origins;
    const uint64_t key[] = {origin.kind, (uintptr_t)origin.object, origin.buffer.parameter, origin.buffer.offset};
    void **slot = table_slot(&finder->sets, key, sizeof key);
    if (*slot)
        return *(OriginSet *)*slot;
    OriginSet *set = *slot = ARENA_NEW(origins->arena, OriginSet);
    *set = index_set_of(origins->arena, origins->list.count);
    if (origin.space == SPACE_GLOBAL && !is_field(finder, &origin))
        VECTOR_PUSH(origins->arena, &origins->global, origins->list.count);
    VECTOR_PUSH(origins->arena, &origins->list, origin);
    VECTOR_PUSH(origins->arena, &finder->contents, ARENA_NEW(origins->arena, Contents));
    return *set;
}

static OriginSet set_of_object(OriginFinder *finder, IrObject *object) {
    return set_of_origin(finder, (Origin){ORIGIN_OBJECT, object->space, .object = object});
}

static OriginSet set_of_buffer(OriginFinder *finder, BufferPlace buffer) {
    if (finder->view != VIEW_APART && finder->view != VIEW_BOUND && ir_is_field(finder->origins.kernel, buffer))
        return finder->origins.global;
    return set_of_origin(finder, (Origin){ORIGIN_BUFFER, SPACE_GLOBAL, .buffer = buffer});
}

// A struct may be copied as integers, so a part of a pointer in a parameter stands for the pointer.
static void follow_leaf(OriginFinder *finder, const IrValue *leaf) {
    const bool is_pointer = leaf->type == IR_POINTER;
    if (!is_pointer && (leaf->op != IR_PARAMETER || finder->view == VIEW_COARSE))
        return;
    if (has_origin(finder, leaf) && origins_of(&finder->origins, leaf)->items[0] != ORIGIN_OUTSIDE)
        return;
    Provenance found = {0};
    BufferPlace buffer;
    if (leaf->op == IR_ADDRESS)
        found.set = set_of_object(finder, leaf->object);
    else if (leaf->op == IR_PARAMETER &&
             ir_find_buffer(finder->origins.kernel, leaf->parameter.index, leaf->parameter.offset, &buffer))
        found.set = set_of_buffer(finder, buffer);
    else if (!is_pointer)
        return;
    else if (ir_equals(leaf, 0))
        found.set = finder->null;
    else if (finder->view != VIEW_BOUND)
        found.set = finder->origins.global;
    else if (leaf->op == IR_PARAMETER)
        provenance_in(finder, leaf)->doubts = FOREIGN_INTEGER;
    flow_into_value(finder, leaf, found);
}

// `to` may be `from` as it is.
static void follow_move(OriginFinder *finder, const IrValue *to, const IrValue *from) {
    if (to->type == IR_POINTER || (finder->makes_pointers && to->type != IR_BOOL))
        flow_into_value(finder, to, provenance_as_is(finder, from));
}

static void follow_merges(OriginFinder *finder, const IrValue *from, const IrValueList *merges) {
    for (uint32_t i = 0; i < from->operand_count; i++)
        follow_move(finder, merges->items[i], from->operands[i]);
}

// Null plus an address is that address.
static void follow_pointer(OriginFinder *finder, const IrValue *pointer) {
    for (uint32_t i = 0; i < pointer->operand_count; i++)
        if (pointer->operands[i]->type == IR_POINTER)
            follow_move(finder, pointer, pointer->operands[i]);
    if (pointer->op != IR_OFFSET || !ir_equals(pointer->operands[0], 0) || finder->view == VIEW_COARSE)
        return;
    finder->changed |= !finder->makes_pointers;
    finder->makes_pointers = true;
    if (has_origin(finder, pointer->operands[1]))
        follow_move(finder, pointer, pointer->operands[1]);
}

// An access or a bitcast, by which an address may stop or start being a pointer.
static void follow_crossing(OriginFinder *finder, const IrValue *value) {
    const IrValue *given = value->operands[value->operand_count - 1];
    if (value->op != IR_LOAD && given->type == IR_POINTER)
        include_origins(finder, &finder->origins.anywhere, provenance_in(finder, given)->set);
    if (finder->view == VIEW_COARSE) {
        follow_coarsely(finder, value);
        return;
    }
    if (value->type == IR_POINTER && !finder->makes_pointers)
        finder->makes_pointers = finder->changed = true;
    if (value->op == IR_BITCAST)
        follow_move(finder, value, given);
    else if (finder->makes_pointers)
        follow_access(finder, value);
}

static void follow(OriginFinder *finder, const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_leaf(value->operands[i]))
            follow_leaf(finder, value->operands[i]);
    if (value->op == IR_LOOP || value->op == IR_REPEAT) {
        follow_merges(finder, value, &(value->op == IR_LOOP ? value : value->target)->construct->carried);
    } else if (value->op == IR_BREAK) {
        follow_merges(finder, value, &value->target->construct->results);
    } else if (ir_is_access(value) || value->op == IR_BITCAST) {
        follow_crossing(finder, value);
    } else if (value->op == IR_SELECT) {
        follow_move(finder, value, value->operands[1]);
        follow_move(finder, value, value->operands[2]);
    } else if (value->type == IR_POINTER) {
        follow_pointer(finder, value);
    } else if (finder->makes_pointers && value->type > IR_BOOL) {
        follow_computation(finder, value);
    }
}

static void settle(OriginFinder *finder) {
    do {
        finder->changed = false;
        IR_WALK (value, &finder->origins.kernel->body)
            follow(finder, value);
    } while (finder->changed);
}

static void list_global_memory(OriginFinder *finder, const IrFunction *kernel) {
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].type->kind == HOST_POINTER)
            set_of_buffer(finder, (BufferPlace){i, 0});
    VECTOR_FOR_EACH (object, &kernel->module->objects)
        if ((*object)->space == SPACE_GLOBAL)
            set_of_object(finder, *object);
    finder->origins.anywhere = finder->origins.global;
    // Another kernel, or an initialiser, may have put a constant's address into memory.
    VECTOR_FOR_EACH (object, &kernel->module->objects)
        if ((*object)->space == SPACE_CONSTANT)
            include_origins(finder, &finder->origins.anywhere, set_of_object(finder, *object));
}

// A field that no access names is like any memory outside, and asks nothing of the launch.
static void count_accessed_fields_as_global(OriginFinder *finder) {
    Origins *origins = &finder->origins;
    IR_WALK (value, &origins->kernel->body)
        if (ir_is_access(value))
            VECTOR_FOR_EACH (index, origins_of(origins, value->operands[0]))
                if (is_field(finder, &origins->list.items[*index]))
                    include_origins(finder, &origins->global, set_of_origin(finder, origins->list.items[*index]));
    include_origins(finder, &origins->anywhere, origins->global);
}

Origins find_origins_in(Arena *arena, const IrFunction *kernel, OriginView view) {
    OriginFinder finder = {
        .origins = {.arena = arena, .kernel = kernel, .values = SIDE_TABLE(arena, Provenance)},
        .view = view,
        .sets = {.arena = arena},
        .deposits = {.arena = arena},
    };
    finder.null = set_of_origin(&finder, (Origin){.kind = ORIGIN_NULL});
    set_of_origin(&finder, (Origin){.kind = ORIGIN_OUTSIDE, .space = SPACE_GLOBAL});
    if (view != VIEW_BOUND)
        list_global_memory(&finder, kernel);
    settle(&finder);
    if (view == VIEW_APART)
        count_accessed_fields_as_global(&finder);
    finder.finds_doubts = finder.makes_pointers;
    if (finder.finds_doubts || finder.changed)
        settle(&finder);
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
