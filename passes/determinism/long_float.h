// Integers of a few 64-bit limbs, and their rounding to floats.
#ifndef KC_PASSES_DETERMINISM_LONG_FLOAT_H
#define KC_PASSES_DETERMINISM_LONG_FLOAT_H

#include "ir/builder.h"

enum { MOST_LIMBS = 3, SPARE_LIMB_BITS = 4 };

// In two's complement, the lowest limb first.
typedef struct {
    IrValue *limbs[MOST_LIMBS];
    unsigned count;
} LongInteger;

LongInteger long_from_signed(IrBuilder *b, IrValue *x, unsigned count);
LongInteger long_add(IrBuilder *b, LongInteger x, LongInteger y);
LongInteger long_shift_left(IrBuilder *b, LongInteger x, IrValue *count);

// The bits of the float nearest to the sum of a finite float and `x << position` times the smallest subnormal. That
// must be whole, though the i32 `position` may be negative, and `x` must leave SPARE_LIMB_BITS unused. Zero is +0.
IrValue *add_long_to_float(IrBuilder *b, IrType type, IrValue *bits, LongInteger x, IrValue *position);

#endif
