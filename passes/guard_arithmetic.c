// Gives division by zero and the conversion of NaN the results of ir/ops.def, where the hardware would trap, where a
// shader's whole behaviour would be undefined, or where the bits have to be the same on every target.
//
//     x / y        y == 0 ? ~0 : x / (y == 0 ? 1 : y)
#include "ir/known_bits.h"
#include "passes/passes.h"

static void guard_division(IrBuilder *b, IrValue *division) {
    IrValue *x = division->operands[0], *y = division->operands[1];
    const IrOp op = division->op;
    const bool may_be_minus_one = (op == IR_DIV_S || op == IR_REM_S) && !y->known.zeros;
    const bool is_block_size = y->op == IR_BUILTIN && y->builtin.which == BUILTIN_BLOCK_SIZE;
    if (is_block_size || (y->known.ones && !may_be_minus_one))
        return;
    IrValue *is_zero = ir_immediate(b, IR_EQ, y, 0);
    IrValue *is_minus_one = may_be_minus_one ? ir_immediate(b, IR_EQ, y, UINT64_MAX) : ir_bool(b, false);
    IrValue *safe = ir_select(b, ir_binary(b, IR_OR, is_zero, is_minus_one), ir_constant(b, y->type, 1), y);
    IrValue *result = ir_binary(b, op, x, safe);
    const bool divides = op == IR_DIV_S || op == IR_DIV_U;
    if (divides)
        result = ir_select(b, is_minus_one, ir_negate(b, x), result);
    ir_replace(division, ir_select(b, is_zero, divides ? ir_constant(b, x->type, UINT64_MAX) : x, result));
}

static void guard_conversion(IrBuilder *b, IrValue *conversion) {
    IrValue *x = conversion->operands[0];
    IrValue *plain = ir_convert(b, conversion->op, conversion->type, x);
    ir_replace(conversion, ir_select(b, ir_binary(b, IR_FEQ, x, x), plain, ir_constant(b, plain->type, 0)));
}

bool guards_division(const Pass *pass) {
    return is_repeatable(pass->options->atomics) || pass->options->on_cpu || !target_can(pass->target, CAN_POINT);
}

bool guard_arithmetic(Pass *pass) {
    const bool must_repeat = is_repeatable(pass->options->atomics);
    if (!guards_division(pass))
        return false;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        if (value->op >= IR_DIV_S && value->op <= IR_REM_U)
            guard_division(&b, value);
        else if (must_repeat && (value->op == IR_FLOAT_TO_SIGNED || value->op == IR_FLOAT_TO_UNSIGNED))
            guard_conversion(&b, value);
        changed |= value->replacement != NULL;
    }
    return changed;
}
