// Where variables lie in a block's shared memory and in a thread's frame, and what the host calls them. Passes and
// all back ends share this.
#ifndef KC_IR_LAYOUT_H
#define KC_IR_LAYOUT_H

#include "ir/ir.h"

typedef struct {
    IrObjectList objects; // in order of first use, without the dynamic one
    IrObject *dynamic;    // `extern __shared__` if the kernel uses it, else NULL; it lies at `bytes`
    uint64_t bytes;       // a multiple of 16 and of the dynamic object's alignment
    uint64_t alignment;   // the largest that any object needs, and 16 at least
    Table offsets;
} IrLayout;

// Puts the objects of `space` that a kernel uses one after another, each at its alignment.
IrLayout ir_layout(Arena *arena, const IrFunction *kernel, IrSpace space);

// `object` is one of the layout's, or its dynamic one.
uint64_t ir_layout_offset(const IrLayout *layout, const IrObject *object);

// Whether PTX has a meaning of its own for a C identifier.
bool is_reserved_symbol(const char *name);

// The C identifier by which the host finds a variable that has a host type: its name, if that will do.
const char *ir_object_symbol(Arena *arena, const IrObject *object);

#endif
