// Float arithmetic on integers, which gives the same bits on hardware that flushes subnormals or has no doubles.
#ifndef KC_PASSES_DETERMINISM_SOFT_FLOAT_H
#define KC_PASSES_DETERMINISM_SOFT_FLOAT_H

#include "passes/atomics/atomic_forms.h"

// A finite float's magnitude is `mantissa << shift` times the smallest subnormal. `shift` is an i32.
typedef struct {
    IrValue *mantissa, *shift;
} Unpacked;

Unpacked unpack_float(IrBuilder *b, IrType type, IrValue *bits);

// The bits of the float nearest to `top`, an i64 whose bit 63 is set and stands at `position` (an i32, 0 for the
// smallest subnormal). Bit 0 of `top` must be set if anything lies below it. Ties go to even. It has no sign.
IrValue *round_to_float(IrBuilder *b, IrType type, IrValue *top, IrValue *position);

// IEEE 754 addition, from bits to bits. Every NaN that it gives is the positive one with all bits set.
IrValue *build_soft_add(IrBuilder *b, IrType type, IrValue *x, IrValue *y);

#endif
