// Reads an address or an integer as a constant plus multiples of other values.
//
//     offset(p, 4 * sign_extend(2 * i + 1))          p + 4 * sign_extend(2 * i + 1)        in all 64 bits
//                                                    p + 8 * i + 4                         in the low 32 bits
//
// Both hold for every `i`. An index that wraps changes an address only by a multiple of 2^32.
#ifndef KC_PASSES_ANALYSIS_LINEAR_H
#define KC_PASSES_ANALYSIS_LINEAR_H

#include "ir/ir.h"

enum { MOST_MULTIPLES = 8 };

typedef struct {
    const IrValue *value;
    uint64_t factor; // never 0
} Multiple;

typedef struct {
    uint64_t constant;
    uint32_t width, count; // it holds modulo 2^width
    Multiple multiples[MOST_MULTIPLES];
} LinearForm;

// Whether it adds its two operands. An `or` does if they have no bit in common.
bool is_addition(const IrValue *value);

// `width` is 32 or 64, and the value is at least as wide.
LinearForm linear_form(const IrValue *value, unsigned width);

// Takes another form of the same width away. False if the difference has too many multiples.
bool subtract_form(LinearForm *form, const LinearForm *other);

#endif
