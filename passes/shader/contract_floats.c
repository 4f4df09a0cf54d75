// Fuses a multiply into the add or subtract that alone uses it, where the kernel allows that.
//
//     fsub(z, fmul(x, y))                fma(fneg(x), y, z)
//
// A shader's driver cannot be left to do it: if it may fuse, it may also reorder sums and drop terms.
#include "passes/passes.h"

static bool is_lone_product(const IrValue *value, const IrValue *user, SideTable *uses) {
    return value->op == IR_FMUL && value->block == user->block && SIDE(uses, uint32_t, value) == 1;
}

static bool contract(IrFunction *kernel, IrValue *sum, SideTable *uses) {
    const unsigned side = !is_lone_product(sum->operands[0], sum, uses);
    IrValue *product = sum->operands[side], *addend = sum->operands[!side];
    if (!is_lone_product(product, sum, uses))
        return false;
    IrBuilder b = ir_builder_before(kernel, sum);
    IrValue *factor = product->operands[0];
    if (sum->op == IR_FSUB && side)
        factor = ir_unary(&b, IR_FNEG, factor);
    else if (sum->op == IR_FSUB)
        addend = ir_unary(&b, IR_FNEG, addend);
    ir_replace(sum, ir_ternary(&b, IR_FMA, factor, product->operands[1], addend));
    ir_remove(product);
    return true;
}

bool contract_floats(Pass *pass) {
    if (!pass->kernel->may_contract)
        return false;
    SideTable uses = SIDE_TABLE(pass->scratch, uint32_t);
    IR_WALK (value, &pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            SIDE(&uses, uint32_t, value->operands[i])++;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (value->op == IR_FADD || value->op == IR_FSUB)
            changed |= contract(pass->kernel, value, &uses);
    }
    return changed;
}
