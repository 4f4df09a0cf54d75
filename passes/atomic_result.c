#include "passes/atomic_result.h"

static IrValue *increment(IrBuilder *b, IrValue *old, IrValue *bound) {
    IrValue *wraps = ir_binary(b, IR_LE_U, bound, old);
    return ir_select(b, wraps, ir_constant(b, old->type, 0), ir_immediate(b, IR_ADD, old, 1));
}

// 0 wraps to all ones, which is below no bound.
static IrValue *decrement(IrBuilder *b, IrValue *old, IrValue *bound) {
    return ir_binary(b, IR_MIN_U, ir_immediate(b, IR_SUB, old, 1), bound);
}

IrValue *build_atomic_result(IrBuilder *b, const IrValue *atomic, IrValue *old) {
    static const IrOp plain[ATOMIC_OP_COUNT] = {
        [ATOMIC_ADD] = IR_ADD,     [ATOMIC_SUB] = IR_SUB,     [ATOMIC_MIN_S] = IR_MIN_S, [ATOMIC_MIN_U] = IR_MIN_U,
        [ATOMIC_MAX_S] = IR_MAX_S, [ATOMIC_MAX_U] = IR_MAX_U, [ATOMIC_AND] = IR_AND,     [ATOMIC_OR] = IR_OR,
        [ATOMIC_XOR] = IR_XOR,     [ATOMIC_FADD] = IR_FADD,   [ATOMIC_FMIN] = IR_FMIN,   [ATOMIC_FMAX] = IR_FMAX,
    };
    IrValue *operand = atomic->operands[1];
    switch (atomic->access.atomic) {
    case ATOMIC_EXCHANGE: return operand;
    case ATOMIC_CAS: return ir_select(b, ir_binary(b, IR_EQ, old, operand), atomic->operands[2], old);
    case ATOMIC_INCREMENT: return increment(b, old, operand);
    case ATOMIC_DECREMENT: return decrement(b, old, operand);
    default: return ir_binary(b, plain[atomic->access.atomic], old, operand);
    }
}
