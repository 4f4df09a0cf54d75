#include "ir/buffers.h"

#include <inttypes.h>

#include "support/bits.h"
#include "support/text.h"

// The pointer that covers the byte at `*offset`, which becomes an offset in it; or NULL. In a union it is the first.
static const HostType *find_pointer(const HostType *type, uint64_t *offset) {
    if (*offset >= type->size)
        return NULL;
    if (type->kind == HOST_ARRAY) {
        *offset %= type->element->size;
        return find_pointer(type->element, offset);
    }
    VECTOR_FOR_EACH (field, &type->fields) {
        uint64_t inside = *offset - field->offset;
        const HostType *pointer = find_pointer(field->type, &inside);
        if (pointer) {
            *offset = inside;
            return pointer;
        }
    }
    return type->kind == HOST_POINTER ? type : NULL;
}

bool ir_find_buffer(const IrFunction *kernel, uint32_t parameter, uint32_t offset, BufferPlace *buffer) {
    uint64_t inside = offset;
    if (!find_pointer(kernel->parameters.items[parameter].type, &inside))
        return false;
    *buffer = (BufferPlace){parameter, offset - (uint32_t)inside};
    return true;
}

static void append_path(Text *path, const HostType *type, uint64_t offset) {
    if (type->kind == HOST_ARRAY) {
        text_format(path, "[%" PRIu64 "]", offset / type->element->size);
        append_path(path, type->element, offset % type->element->size);
    }
    VECTOR_FOR_EACH (field, &type->fields) {
        if (!find_pointer(field->type, &(uint64_t){offset - field->offset}))
            continue;
        if (field->name)
            text_format(path, ".%s", field->name);
        append_path(path, field->type, offset - field->offset);
        return;
    }
}

const char *ir_buffer_path(Arena *arena, const IrFunction *kernel, BufferPlace buffer) {
    const IrParameter *parameter = &kernel->parameters.items[buffer.parameter];
    Text path = {.arena = arena};
    text_append(&path, parameter->name);
    append_path(&path, parameter->type, buffer.offset);
    return text_string(&path);
}

const char *ir_buffer_identifier(const IrFunction *kernel, BufferPlace buffer, const char *suffix) {
    Arena *arena = kernel->module->arena;
    Text name = {.arena = arena};
    for (const char *c = ir_buffer_path(arena, kernel, buffer); *c; c++)
        if (*c != ']')
            text_format(&name, "%c", *c == '.' || *c == '[' ? '_' : *c);
    text_format(&name, "_%s", suffix);
    return text_string(&name);
}

uint64_t ir_buffer_alignment(const IrFunction *kernel, BufferPlace buffer) {
    const HostType *pointer = find_pointer(kernel->parameters.items[buffer.parameter].type, &(uint64_t){buffer.offset});
    return larger(pointer->element->alignment, 1);
}

uint32_t ir_buffer_bytes_parameter(IrFunction *kernel, BufferPlace buffer) {
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].role == ROLE_BUFFER_BYTES &&
            is_same_buffer(kernel->parameters.items[i].buffer, buffer))
            return i;
    const uint32_t index =
        ir_add_hidden_parameter(kernel, ir_buffer_identifier(kernel, buffer, "bytes"), ROLE_BUFFER_BYTES);
    kernel->parameters.items[index].buffer = buffer;
    return index;
}
