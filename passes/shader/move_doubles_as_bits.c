// Keeps doubles as 64-bit integers in a kernel that only moves them about, so that it runs on devices without doubles.
#include "passes/passes.h"

static bool computes_with_doubles(const IrValue *value) {
    if (value->op == IR_ATOMIC)
        return value->type == IR_F64;
    if (!ir_op_has(value->op, TRAIT_PURE) || value->op == IR_BITCAST || value->op == IR_SELECT)
        return false;
    return value->type == IR_F64 || value->operands[0]->type == IR_F64;
}

static bool retype(IrValue *value) {
    if (value->type != IR_F64)
        return false;
    value->type = IR_I64;
    return true;
}

bool move_doubles_as_bits(Pass *pass) {
    IR_WALK (value, &pass->kernel->body)
        if (computes_with_doubles(value))
            return false;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        IrBuilder b = ir_builder_before(pass->kernel, value);
        ir_update_operands(value);
        changed |= retype(value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type == IR_F64)
                value->operands[i] = ir_i64(&b, value->operands[i]->bits); // no other leaf is a double by now
        if (value->op == IR_BITCAST && value->type == IR_I64) {
            ir_replace(value, value->operands[0]);
            changed = true;
        } else if (ir_is_construct(value)) {
            VECTOR_FOR_EACH (result, &value->construct->results)
                changed |= retype(*result);
            VECTOR_FOR_EACH (carried, &value->construct->carried)
                changed |= retype(*carried);
        }
    }
    return changed;
}
