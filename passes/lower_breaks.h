// Control flow as SPIR-V and HLSL can say it.
#ifndef KC_PASSES_LOWER_BREAKS_H
#define KC_PASSES_LOWER_BREAKS_H

#include "ir/ir.h"

// Afterwards there is no scope, and a break either leaves the innermost loop around it or is the last instruction of a
// block of its own if. Returns stay where they are. It adds only ifs, results, selects and logic on bools, makes no
// uniform control flow divergent, and needs no pass after it.
bool lower_breaks(IrFunction *function);

#endif
