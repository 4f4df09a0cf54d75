// Reads constants and addresses out of the IR without changing it.
#ifndef KC_PASSES_ANALYSIS_FOLD_H
#define KC_PASSES_ANALYSIS_FOLD_H

#include "ir/ir.h"

// Whether a value is a small expression of constants, and if so its bits. It refuses a shift by the width or more,
// which may be half of a rotate, so it is safe before settle_rotates.
bool constant_value(const IrValue *value, uint64_t *bits);

// The same, given the bits of one other value.
bool constant_value_if(const IrValue *value, const IrValue *assumed, uint64_t assumed_bits, uint64_t *bits);

// Whether a value is the same in every round of a loop: it is from outside, or a small expression of such values.
bool is_loop_invariant(const IrValue *value, const IrValue *loop);

// Whether all threads of a block compute the same, even in different rounds of a loop.
bool is_always_same(const IrValue *value);

// The pointer that is left when every offset, constant or not, is taken away.
IrValue *pointer_base(IrValue *pointer);

// The same for constant offsets, whose sum goes to `offset`.
IrValue *split_constant_offset(IrValue *pointer, int64_t *offset);

#endif
