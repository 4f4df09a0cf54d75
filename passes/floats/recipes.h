// Correctly rounded operations, built from what every Vulkan and Direct3D device does right.
#ifndef KC_PASSES_FLOATS_RECIPES_H
#define KC_PASSES_FLOATS_RECIPES_H

#include "ir/builder.h"

// Builds the operation at the cursor, and gives its result.
typedef IrValue *Recipe(IrBuilder *b, IrValue *const *operands);

// divide_and_root.c: on floats or doubles, for all operands, subnormal ones too.
Recipe build_division;
Recipe build_square_root;
Recipe build_scaling; // a division whose divisor is a power of two, and normal, as its reciprocal is

// convert.c: to a float, from an i32 or a double.
Recipe build_signed_conversion;
Recipe build_unsigned_conversion;
Recipe build_narrowing;

// checked_root.c: for a device with native floats. The root is correctly rounded wherever `is_right` holds.
IrValue *build_checked_root(IrBuilder *b, IrValue *x, IrValue **is_right);

// estimates.c: the operations of these names, from the hardware's estimates for floats.
IrValue *estimate_reciprocal(IrBuilder *b, IrValue *y);
IrValue *estimate_rsqrt(IrBuilder *b, IrValue *x);

#endif
