// The value of a pure operation on constants: the one definition that the front end and the passes fold by.
#ifndef KC_IR_EVALUATE_H
#define KC_IR_EVALUATE_H

#include "ir/ops.h"

// Values are their bits, zero-extended. `operand_type` is that of the first operand. Returns false for an operation
// that is not pure, and for `opaque`. A NaN that arithmetic gives is the positive one with all bits set.
bool ir_evaluate(IrOp op, IrType type, IrType operand_type, const uint64_t operands[3], uint64_t *result);

double ir_float_from_bits(IrType type, uint64_t bits);
uint64_t ir_float_to_bits(IrType type, double number);

#endif
