// Reasoning about shift counts: each is seen as a sum of multiples of a few values, plus a constant.
#ifndef KC_PASSES_ROTATES_COUNTS_H
#define KC_PASSES_ROTATES_COUNTS_H

#include "ir/ir.h"

// Whether two values are equal wherever both are visible.
typedef struct {
    bool (*test)(void *data, const IrValue *one, const IrValue *other);
    void *data;
} Sameness;

// Whether two counts always add up to `width` exactly, as `n` and `32 - n` do. With no `same`, values are equal only
// to themselves.
bool counts_sum_to(const IrValue *one, const IrValue *other, unsigned width, const Sameness *same);

// Whether their sum is always a multiple of `width`, as for `n & 31` and `-n & 31`.
bool counts_cancel(const IrValue *one, const IrValue *other, unsigned width);

// Whether `count` is a multiple of `width` whenever `tested` equals `bits`.
bool count_vanishes(const IrValue *count, unsigned width, const IrValue *tested, uint64_t bits);

// Whether it is a constant shifted by a variable count, or nearly, as `(1 << n) - 1` and `~(-1 << n)` are.
bool is_sliding_mask(const IrValue *value);

// The simplest value of the same type that equals `count` modulo `width`.
IrValue *count_modulo(IrValue *count, unsigned width);

#endif
