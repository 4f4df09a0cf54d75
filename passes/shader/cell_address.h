// Works out which cell of a root holds a byte, in 32-bit arithmetic.
#ifndef KC_PASSES_SHADER_CELL_ADDRESS_H
#define KC_PASSES_SHADER_CELL_ADDRESS_H

#include "ir/builder.h"

typedef struct {
    IrValue *pointer; // a `cell`
    IrValue *shift;   // an i32: how many bits of the cell lie below the byte
} CellAddress;

// For the byte that lies `extra` past `offset(root, bytes)`. `alignment` is what its address is known to have.
CellAddress build_cell_address(IrBuilder *b, IrValue *root, IrValue *bytes, uint32_t extra, uint32_t alignment,
                               uint32_t cell_size);

#endif
