// Which roots each pointer may point into. A root is an object, or a pointer that a launch passes.
//
// Roots are followed through arithmetic on integers too, and through local and shared memory, each object as a whole.
// passes/analysis/origins.h gives up there, which suits passes that may assume the worst. Here each root that is named
// costs a branch at every access, and one that is missed is an error.
#ifndef KC_PASSES_SHADER_PROVENANCE_H
#define KC_PASSES_SHADER_PROVENANCE_H

#include "passes/passes.h"
#include "support/index_set.h"

// Why a pointer may point at something that is no root of the kernel.
typedef enum { FOREIGN_LOADED = 1 << 0, FOREIGN_INTEGER = 1 << 1 } Foreign;

typedef struct {
    IndexSet roots; // places in the kernel's list
    unsigned foreign;
} Provenance;

typedef struct {
    IrValueList roots; // leaves of pointer type
    SideTable values;  // of Provenance; it covers every operand in the kernel
} Provenances;

Provenances find_provenances(Pass *pass);

static inline Provenance *provenance_of(Provenances *all, const IrValue *value) {
    return &SIDE(&all->values, Provenance, value);
}

// Whether a root's memory holds pointers that can be followed.
static inline bool root_keeps_pointers(const IrValue *root) {
    return root->op == IR_ADDRESS && (root->object->space == SPACE_LOCAL || root->object->space == SPACE_SHARED);
}

#endif
