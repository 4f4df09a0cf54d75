// A zero that a shader's driver cannot see to be one.
//
// An expression that is always zero would not do, since an optimiser may prove that it is. This zero comes from the
// launch: from the upper word of a pointer among the arguments, which is never as high as 0x7fff0000.
#ifndef KC_PASSES_SHADER_UNKNOWN_ZERO_H
#define KC_PASSES_SHADER_UNKNOWN_ZERO_H

#include "passes/passes.h"

// The driver can tell that the lower half of this i32 is zero, and nothing of the upper half, where a float has its
// sign and exponent. `start` is at the start of the kernel.
IrValue *build_unknown_zero(const Pass *pass, IrBuilder *start);

#endif
