// Prefix sums over the threads of a block.
#ifndef KC_PASSES_DETERMINISM_BLOCK_SCAN_H
#define KC_PASSES_DETERMINISM_BLOCK_SCAN_H

#include "ir/builder.h"
#include "ir/target.h"

// The sum of the terms of the active threads up to this one. All threads must come to it. It has one barrier, and needs
// another before it runs again.
IrValue *build_block_scan(IrBuilder *b, const Target *target, IrValue *term, IrValue *active);

#endif
