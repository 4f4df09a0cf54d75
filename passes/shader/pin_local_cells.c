// NVIDIA's Vulkan driver takes a local array with one store for a copy of where that value came from, and reads the
// wrong word if the index is unknown. Only one cell of such an array is set, so every load can name that cell.
//
//     a[1] = argument; ... a[i]        a[1] = argument; ... a[1]
#include "ir/cells.h"
#include "passes/passes.h"

typedef struct {
    IrValue *index; // the constant that all stores have
    bool has_several;
} Note;

static bool is_local_access(const IrValue *value) {
    return ir_is_access(value) && ir_access_root(value)->space == SPACE_LOCAL;
}

bool pin_local_cells(Pass *pass) {
    SideTable notes = SIDE_TABLE(pass->scratch, Note);
    IrBuilder b = ir_builder_at_end(pass->kernel, &pass->kernel->body);
    IR_WALK (value, &pass->kernel->body) {
        if (!is_local_access(value) || value->op == IR_LOAD)
            continue;
        const IrValue *root = ir_access_root(value);
        Note *note = &SIDE(&notes, Note, root);
        IrValue *index =
            root->object->size <= ir_size(ir_access_type(value)) ? ir_i32(&b, 0) : value->operands[0]->operands[1];
        note->has_several |= !ir_is_constant(index) || (note->index && note->index != index);
        note->index = index;
    }
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        const Note *note = is_local_access(value) ? &SIDE(&notes, Note, ir_access_root(value)) : NULL;
        if (note && note->index && !note->has_several && ir_access_index(value) != note->index) {
            value->operands[0]->operands[1] = note->index;
            changed = true;
        }
    }
    return changed;
}
