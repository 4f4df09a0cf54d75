// Copies instructions to a builder's cursor, in the same function or another: the common part of inlining and
// unrolling.
#ifndef KC_IR_CLONE_H
#define KC_IR_CLONE_H

#include "ir/builder.h"
#include "ir/side_table.h"

typedef struct IrCloner IrCloner;

struct IrCloner {
    IrBuilder *b;
    SideTable copies; // of IrValue *; a value that has none stands for itself
    // These may be NULL. The first gives the copy of a leaf that has none yet. The second sees each instruction first,
    // and returns true if it has dealt with it.
    IrValue *(*copy_leaf)(IrCloner *cloner, IrValue *leaf);
    bool (*intercept)(IrCloner *cloner, IrValue *value);
    const Location *location; // if not NULL, the copies get this in place of their own
};

static inline void ir_set_copy(IrCloner *cloner, const IrValue *value, IrValue *copy) {
    SIDE(&cloner->copies, IrValue *, value) = copy;
}

IrValue *ir_copy_of(IrCloner *cloner, IrValue *value);

// The same leaf in the builder's function. It can serve as `copy_leaf`.
IrValue *ir_copy_leaf(IrCloner *cloner, IrValue *leaf);

// Copies an instruction with all that it holds, and leaves the cursor after the copy.
IrValue *ir_clone(IrCloner *cloner, IrValue *value);
void ir_clone_block(IrCloner *cloner, const IrBlock *block);

#endif
