// Arithmetic built from operations of half the width, for targets that lack it.
#ifndef KC_PASSES_SHADER_WIDE_ARITHMETIC_H
#define KC_PASSES_SHADER_WIDE_ARITHMETIC_H

#include "ir/builder.h"

// mul_high_s or mul_high_u on i32 or i64, by low products alone.
IrValue *build_multiply_high(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);

// leading_zeros of an i64, as an i32.
IrValue *build_wide_leading_zeros(IrBuilder *b, IrValue *x);

// Any of the four divisions on i64. It divides a word by zero only if `y` is zero.
IrValue *build_wide_division(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);

// `x`, negated where `sign` is all ones. `sign` is 0 elsewhere.
IrValue *build_with_sign(IrBuilder *b, IrValue *x, IrValue *sign);

#endif
