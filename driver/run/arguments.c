#include "driver/run/arguments.h"

#include <inttypes.h>
#include <string.h>

#include "driver/type_names.h"
#include "support/file.h"
#include "support/suggest.h"

#define COMPLAIN(compilation, ...) report_error((compilation)->diagnostics, (Location){0}, __VA_ARGS__)

// Arrays count as their elements.
static Data empty_data(const Compilation *compilation, const char *name, const HostType *type) {
    while (type->kind == HOST_ARRAY)
        type = type->element;
    return (Data){compilation->arena, compilation->diagnostics, name, type,
                  .element = element_of(compilation->arena, type)};
}

static Slot buffer_slot(const Compilation *compilation, const char *name, const HostType *pointer, uint32_t index) {
    return (Slot){.kind = SLOT_BUFFER,
                  .data = empty_data(compilation, name, pointer->element),
                  .type = pointer,
                  .index = index,
                  .is_writable = !pointer->points_at_const};
}

static Slot sized_slot(const Compilation *compilation, SlotKind kind, const char *name, const HostType *type,
                       uint32_t index) {
    Slot slot = {.kind = kind, .data = empty_data(compilation, name, type), .type = type, .index = index};
    data_allocate(&slot.data, type->size / slot.data.element.size);
    return slot;
}

// The type and place of what `path`, such as ".size.x" or ".rows[2]", picks. NULL if there is no such field.
static const HostType *find_field(const HostType *type, const char *path, HostField *place) {
    if (!*path)
        return type;
    if (*path == '[' && type->kind == HOST_ARRAY) {
        uint64_t index = 0;
        const char *at = path + 1;
        for (; *at >= '0' && *at <= '9' && index < type->count; at++)
            index = 10 * index + (uint64_t)(*at - '0');
        place->offset += index * type->element->size;
        return at > path + 1 && *at == ']' && index < type->count ? find_field(type->element, at + 1, place) : NULL;
    }
    const size_t length = strcspn(path + 1, ".[");
    VECTOR_FOR_EACH (field, &type->fields) {
        if (*path != '.' ||
            (field->name && (strlen(field->name) != length || strncmp(field->name, path + 1, length) != 0)))
            continue;
        HostField inner = *field;
        inner.offset += place->offset;
        const HostType *found = find_field(field->type, field->name ? path + 1 + length : path, &inner);
        if (found) {
            *place = inner;
            return found;
        }
    }
    return NULL;
}

static Slot *find_slot(const SlotList *slots, const char *name) {
    VECTOR_FOR_EACH (slot, slots)
        if (strcmp(slot->data.name, name) == 0)
            return slot;
    return NULL;
}

static void complain_of_name(Compilation *compilation, const SlotList *slots, const char *name) {
    Suggestion suggestion = {.word = name};
    VECTOR_FOR_EACH (slot, slots)
        suggestion_offer(&suggestion, slot->data.name);
    COMPLAIN(compilation, "there is no parameter or device variable '%s'%s", name,
             suggestion_text(compilation->arena, &suggestion));
}

static ExitStatus fill(Compilation *compilation, Data *data, const char *value) {
    data->shape = (Shape){0};
    if (*value != '@')
        return data_from_word(data, value) ? STATUS_SUCCESS : STATUS_USAGE;
    const char *path = value + 1;
    Bytes contents;
    const char *cause = file_read(compilation->arena, path, SIZE_MAX / 2, &contents);
    if (cause) {
        COMPLAIN(compilation, "cannot read '%s' for '%s': %s", path, data->name, cause);
        return STATUS_FAULT;
    }
    VECTOR_PUSH(compilation->arena, &compilation->files_read, path);
    return data_from_file(data, path, &contents) ? STATUS_SUCCESS : STATUS_FAULT;
}

// As `fill`, for something whose size its type fixes.
static ExitStatus fill_exactly(Compilation *compilation, Data *data, const HostType *type, const char *value) {
    const ExitStatus status = fill(compilation, data, value);
    const uint64_t wanted = type->size / data->element.size, each = data->element.cells.count;
    if (status != STATUS_SUCCESS || data->count == wanted)
        return status;
    COMPLAIN(compilation, "'%s' has the type %s, which takes %" PRIu64 " number%s, not %" PRIu64, data->name,
             host_type_name(compilation->arena, type), wanted * each, wanted * each == 1 ? "" : "s",
             data->count * each);
    return *value == '@' ? STATUS_FAULT : STATUS_USAGE;
}

static ExitStatus give_whole(Compilation *compilation, Slot *slot, const char *value) {
    if (slot->is_given) {
        COMPLAIN(compilation, "'%s' is given twice", slot->data.name);
        return STATUS_USAGE;
    }
    slot->is_given = true;
    if (slot->kind != SLOT_BUFFER)
        return fill_exactly(compilation, &slot->data, slot->type, value);
    slot->is_null = strcmp(value, "null") == 0;
    return slot->is_null ? STATUS_SUCCESS : fill(compilation, &slot->data, value);
}

// NAME.FIELD=VALUE. The fields that are left out are zero.
static ExitStatus give_field(Compilation *compilation, SlotList *slots, Slot *owner, const char *name,
                             const char *value) {
    HostField place = {0};
    const HostType *type =
        owner->kind == SLOT_VALUE ? find_field(owner->type, name + strlen(owner->data.name), &place) : NULL;
    if (!type) {
        COMPLAIN(compilation, "'%s' is no field of a struct parameter; '%s' has the type %s", name, owner->data.name,
                 host_type_name(compilation->arena, owner->type));
        return STATUS_USAGE;
    }
    owner->is_given = true;
    if (type->kind == HOST_POINTER) {
        Slot slot = buffer_slot(compilation, name, type, owner->index);
        slot.is_field = true;
        slot.offset = place.offset;
        VECTOR_PUSH(compilation->arena, slots, slot);
        return give_whole(compilation, &VECTOR_LAST(slots), value);
    }
    Data field = empty_data(compilation, name, type);
    Cell *cell = field.element.cells.items;
    if (place.bit_width) {
        cell->bit_offset = place.bit_offset;
        cell->bit_width = place.bit_width;
    }
    const ExitStatus status = fill_exactly(compilation, &field, type, value);
    if (status == STATUS_SUCCESS && place.bit_width)
        cell_store_bits(cell, owner->data.bytes + place.offset, cell_load_bits(cell, field.bytes));
    else if (status == STATUS_SUCCESS && type->size)
        memcpy(owner->data.bytes + place.offset, field.bytes, type->size);
    return status;
}

static ExitStatus give(Compilation *compilation, SlotList *slots, const char *word) {
    const char *name = arena_copy(compilation->arena, word, strcspn(word, "=")), *value = word + strlen(name) + 1;
    Slot *slot = find_slot(slots, name);
    if (slot)
        return give_whole(compilation, slot, value);
    slot = find_slot(slots, arena_copy(compilation->arena, name, strcspn(name, ".[")));
    if (slot)
        return give_field(compilation, slots, slot, name, value);
    complain_of_name(compilation, slots, name);
    return STATUS_USAGE;
}

static const char *saved_name(Arena *arena, const char *save) { return arena_copy(arena, save, strcspn(save, ":")); }

static bool check_saves(Compilation *compilation, const SlotList *slots) {
    VECTOR_FOR_EACH (save, &compilation->options->run.saves) {
        const char *name = saved_name(compilation->arena, *save);
        const Slot *slot = find_slot(slots, name);
        if (!slot)
            complain_of_name(compilation, slots, name);
        else if (slot->kind == SLOT_VALUE || slot->is_null)
            COMPLAIN(compilation, "-save takes a buffer or a device variable, and '%s' is neither", name);
    }
    return !compilation->diagnostics->error_count;
}

static bool check_all_given(Compilation *compilation, const IrFunction *kernel, const SlotList *slots) {
    VECTOR_FOR_EACH (slot, slots)
        if (!slot->is_given && slot->kind != SLOT_VARIABLE) {
            const char *name = slot->data.name;
            COMPLAIN(compilation, "'%s' needs a value for '%s' (%s), such as %s", kernel->name, name,
                     host_type_name(compilation->arena, slot->type),
                     slot->kind == SLOT_BUFFER
                         ? arena_format(compilation->arena, "%s=zeros:256 or %s=@FILE", name, name)
                         : arena_format(compilation->arena, slot->type->fields.count ? "%s=1,2,..." : "%s=1", name));
        }
    return !compilation->diagnostics->error_count;
}

static void add_slots(Compilation *compilation, const IrFunction *kernel, SlotList *slots) {
    VECTOR_FOR_EACH (parameter, &kernel->parameters)
        if (parameter->role == ROLE_SOURCE)
            VECTOR_PUSH(compilation->arena, slots,
                        parameter->type->kind == HOST_POINTER
                            ? buffer_slot(compilation, parameter->name, parameter->type, slots->count)
                            : sized_slot(compilation, SLOT_VALUE, parameter->name, parameter->type, slots->count));
    uint32_t index = 0;
    VECTOR_FOR_EACH (object, &kernel->module->objects)
        if (stub_is_variable(*object)) {
            VECTOR_PUSH(compilation->arena, slots,
                        sized_slot(compilation, SLOT_VARIABLE, (*object)->name, (*object)->type, index++));
            VECTOR_LAST(slots).is_writable = (*object)->space != SPACE_CONSTANT;
        }
}

ExitStatus bind_arguments(Compilation *compilation, const IrFunction *kernel, SlotList *slots) {
    add_slots(compilation, kernel, slots);
    ExitStatus worst = STATUS_SUCCESS;
    VECTOR_FOR_EACH (word, &compilation->options->run.arguments) {
        const ExitStatus status = give(compilation, slots, *word);
        worst = status > worst ? status : worst;
    }
    if (worst != STATUS_SUCCESS)
        return worst;
    return check_all_given(compilation, kernel, slots) && check_saves(compilation, slots) ? STATUS_SUCCESS
                                                                                          : STATUS_USAGE;
}

bool show_results(Compilation *compilation, const SlotList *slots, OutputList *outputs) {
    const StringList *saves = &compilation->options->run.saves;
    VECTOR_FOR_EACH (slot, slots)
        if (!saves->count && slot->is_writable && !slot->is_null)
            data_print_abridged(&slot->data, &compilation->printed);
    VECTOR_FOR_EACH (save, saves) {
        Output output = {strchr(*save, ':') + 1, {.arena = compilation->arena}};
        if (!data_to_file(&find_slot(slots, saved_name(compilation->arena, *save))->data, output.path,
                          &output.contents))
            return false;
        VECTOR_PUSH(compilation->arena, outputs, output);
    }
    return true;
}
