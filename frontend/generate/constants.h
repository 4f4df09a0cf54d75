// The values of constant expressions.
#ifndef KC_FRONTEND_GENERATE_CONSTANTS_H
#define KC_FRONTEND_GENERATE_CONSTANTS_H

#include "frontend/check/checker.h"

// The bytes of a value of any type. If it is no constant, an error says that `what` must be one; a NULL `what` makes
// this a quiet and brief attempt.
bool evaluate_constant(Checker *checker, const Expression *value, const char *what, Constant *out);

static inline uint64_t read_bits(const uint8_t *bytes, uint64_t size) {
    uint64_t bits = 0;
    for (uint64_t i = size; i; i--)
        bits = bits << 8 | bytes[i - 1];
    return bits;
}

static inline uint64_t constant_bits(const Constant *constant, uint64_t size) {
    return constant->bytes ? read_bits(constant->bytes, size) : 0;
}

#endif
