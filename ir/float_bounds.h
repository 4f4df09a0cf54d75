// NVIDIA's compilers work out bounds of some floats and leave out NaN, so that `fabsf(x) >= 0` becomes true.
#ifndef KC_IR_FLOAT_BOUNDS_H
#define KC_IR_FLOAT_BOUNDS_H

#include "ir/ir.h"

// Whether an instruction is a comparison with a constant that they may settle so.
bool ir_bounds_may_settle(const IrValue *value);

#endif
