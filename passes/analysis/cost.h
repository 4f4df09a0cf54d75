// About how many machine instructions a GPU needs for one of the IR's, for passes that trade size for speed.
#ifndef KC_PASSES_ANALYSIS_COST_H
#define KC_PASSES_ANALYSIS_COST_H

#include "ir/ir.h"

// The steps of an address mostly merge into one multiply and add, or into the access.
static inline uint32_t machine_cost(const IrValue *value) {
    switch (value->op) {
    case IR_OFFSET: return !ir_is_constant(value->operands[1]);
    case IR_MUL:
    case IR_SHL: return value->type != IR_I64 || !ir_is_constant(value->operands[1]);
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_TRUNCATE:
    case IR_BITCAST:
    case IR_HIGH:
    case IR_PACK:
    case IR_FNEG:
    case IR_FABS:
    case IR_SCOPE:
    case IR_BREAK: return 0;
    default: break;
    }
    if (!ir_op_has(value->op, TRAIT_COSTLY))
        return 1;
    return ir_is_integer(value->type) && ir_is_constant(value->operands[1]) ? 4 : ir_width(value->type) / 2;
}

#endif
