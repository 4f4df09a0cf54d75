// ptxas works out bounds of some floats and leaves out NaN, so that `fabsf(x) >= 0` becomes true. NVIDIA's shader
// compilers share other faults with it, so shaders are guarded too.
#ifndef KC_IR_FLOAT_BOUNDS_H
#define KC_IR_FLOAT_BOUNDS_H

#include "ir/ir.h"

// Whether an instruction is a comparison with a constant that may be settled so.
bool ir_bounds_may_settle(const IrValue *value);

#endif
