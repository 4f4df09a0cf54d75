#include "ir/float_bounds.h"

#include "ir/evaluate.h"

enum { SEARCH_DEPTH = 6 };

static bool may_be_bounded(const IrValue *x, unsigned depth) {
    switch (x->op) {
    case IR_FABS:
    case IR_ESTIMATE_EXP2:
    case IR_ROUGH_EXP2:
    case IR_ROUGH_TANH:
    case IR_ROUGH_SIN:
    case IR_ROUGH_COS: return true;
    case IR_BITCAST: return x->operands[0]->op == IR_AND || x->operands[0]->op == IR_OR;
    case IR_FNEG:
    case IR_FMIN:
    case IR_FMAX:
    case IR_SELECT:
    case IR_OPAQUE: break;
    default: return false;
    }
    for (uint32_t i = x->op == IR_SELECT; i < x->operand_count; i++)
        if (!depth || may_be_bounded(x->operands[i], depth - 1))
            return true;
    return false;
}

// Bounds cannot settle `fabsf(x) < 0.001f`, where the machine's comparison takes the magnitude for free.
static bool may_be_settled(const IrValue *x, const IrValue *limit) {
    if (!ir_is_constant(limit))
        return false;
    const bool is_tolerance = x->op == IR_FABS && ir_float_from_bits(limit->type, limit->bits) > 0;
    return may_be_bounded(is_tolerance ? x->operands[0] : x, SEARCH_DEPTH);
}

bool ir_bounds_may_settle(const IrValue *value) {
    if ((value->op != IR_FLT && value->op != IR_FLE) || value->operands[0]->type != IR_F32)
        return false;
    return may_be_settled(value->operands[0], value->operands[1]) ||
           may_be_settled(value->operands[1], value->operands[0]);
}
