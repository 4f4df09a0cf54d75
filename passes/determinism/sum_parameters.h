// The hidden parameters of a sum on global memory: its layout, and then the parts of its scratch memory.
#ifndef KC_PASSES_DETERMINISM_SUM_PARAMETERS_H
#define KC_PASSES_DETERMINISM_SUM_PARAMETERS_H

#include "passes/atomics/regions.h"
#include "passes/passes.h"

// For the region's adds of one type. `whole` is the memory that they take if every cell has a slot, but for its
// `bytes_per_cell`. Gives the index of the layout. It must come before any of those adds is taken out of the kernel.
uint32_t add_sum_parameters(Pass *pass, const Regions *regions, const Region *region, const char *name, IrType type,
                            Scratch whole);

#endif
