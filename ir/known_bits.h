// Which bits of an integer are fixed. The builder records them in each value, and simplify brings them up to date.
#ifndef KC_IR_KNOWN_BITS_H
#define KC_IR_KNOWN_BITS_H

#include "ir/ir.h"
#include "support/bits.h"

// From what is recorded in the operands. Nothing is known of floats, pointers and bits beyond the width.
KnownBits ir_compute_known_bits(const IrValue *value);

// The bits that may be set, which is also a bound on the unsigned value.
static inline uint64_t ir_possible_ones(const IrValue *value) {
    return ~value->known.zeros & low_mask(ir_width(value->type));
}

static inline bool ir_is_non_negative(const IrValue *value) {
    return value->known.zeros & sign_bit(ir_width(value->type));
}

// What holds of a value that is one or the other.
static inline KnownBits known_bits_of_either(KnownBits a, KnownBits b) {
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
}

#endif
