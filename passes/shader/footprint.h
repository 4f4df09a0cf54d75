// Which bytes of an object an access may touch, so that the fields of an array of structs can be told apart.
#ifndef KC_PASSES_SHADER_FOOTPRINT_H
#define KC_PASSES_SHADER_FOOTPRINT_H

#include "ir/ir.h"

// `size` bytes from `start`, moved by any multiple of `period`. A period of 1 is anywhere.
typedef struct {
    uint64_t start, size, period;
} Footprint;

Footprint footprint_of(const IrValue *access);
bool footprints_overlap(Footprint a, Footprint b);

#endif
