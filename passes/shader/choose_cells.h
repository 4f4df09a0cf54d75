// Decides in what type of cell each access reaches its root: see ir/cells.h.
#ifndef KC_PASSES_SHADER_CHOOSE_CELLS_H
#define KC_PASSES_SHADER_CHOOSE_CELLS_H

#include "passes/passes.h"

typedef struct {
    const Target *target;
    SideTable needs; // by root
} CellChoices;

// For a kernel as lower_pointers leaves it. It pads the objects to whole cells.
CellChoices choose_cells(Pass *pass);
IrType cell_of_access(CellChoices *choices, const IrValue *access);

// Whether the static shared arrays may leave no room on a device. An empty dynamic array is then left out, which
// earlier runtimes can do only if a static array has the same cells. Those are most likely words.
bool dynamic_array_stays_words(const Pass *pass);

#endif
