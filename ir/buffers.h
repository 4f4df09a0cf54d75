// A kernel's buffers: its pointer parameters, and the pointers inside its struct parameters, which are called fields.
#ifndef KC_IR_BUFFERS_H
#define KC_IR_BUFFERS_H

#include "ir/ir.h"

// Whether a byte of a parameter is part of a pointer, and if so of which.
bool ir_find_buffer(const IrFunction *kernel, uint32_t parameter, uint32_t offset, BufferPlace *buffer);

static inline bool is_same_buffer(BufferPlace a, BufferPlace b) {
    return a.parameter == b.parameter && a.offset == b.offset;
}

static inline bool ir_is_field(const IrFunction *kernel, BufferPlace buffer) {
    return kernel->parameters.items[buffer.parameter].type->kind != HOST_POINTER;
}

// As the source would write it, such as `views[1].data`.
const char *ir_buffer_path(Arena *arena, const IrFunction *kernel, BufferPlace buffer);

// The same as an identifier, with `_` and a suffix after it. It lasts as long as the module.
const char *ir_buffer_identifier(const IrFunction *kernel, BufferPlace buffer, const char *suffix);

// That of what it points at.
uint64_t ir_buffer_alignment(const IrFunction *kernel, BufferPlace buffer);

// The index of a ROLE_BUFFER_BYTES parameter for it, which is added if there is none.
uint32_t ir_buffer_bytes_parameter(IrFunction *kernel, BufferPlace buffer);

#endif
