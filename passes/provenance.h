// Which roots each pointer may point into. A root is an object, or a pointer that a launch passes.
//
// Roots are followed through arithmetic on integers too, and through local and shared memory, each object as a whole.
#ifndef KC_PASSES_PROVENANCE_H
#define KC_PASSES_PROVENANCE_H

#include "passes/passes.h"

// Why a pointer may point at something that is no root of the kernel.
typedef enum { FOREIGN_LOADED = 1 << 0, FOREIGN_INTEGER = 1 << 1 } Foreign;

typedef struct {
    IrValue *const *roots; // leaves of pointer type, by rising id
    uint32_t count;
    unsigned foreign;
} Provenance;

// Gives a table of Provenance that covers every operand in the kernel.
SideTable find_provenance(Pass *pass);

// Whether a root's memory holds pointers that can be followed.
static inline bool root_keeps_pointers(const IrValue *root) {
    return root->op == IR_ADDRESS && (root->object->space == SPACE_LOCAL || root->object->space == SPACE_SHARED);
}

#endif
