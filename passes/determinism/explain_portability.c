// For -explain with -atomics=deterministic: names each operation that gives the same bits on every run, but whose bits
// may differ between targets and devices.
#include "passes/passes.h"

static bool is_portable(const IrValue *value) {
    const IrShape shape = ir_ops[value->op].shape;
    if (shape != SHAPE_FLOAT_1 && shape != SHAPE_FLOAT_2 && shape != SHAPE_FLOAT_3)
        return true;
    return value->op == IR_FADD || value->op == IR_FSUB || value->op == IR_FMUL || value->op == IR_FNEG ||
           value->op == IR_FABS || (value->op >= IR_FADD_APART && value->op <= IR_FMUL_APART);
}

static const char *describe(IrOp op) {
    if (op == IR_ROUND_EVEN || op == IR_ROUND_INWARD)
        return "rounding";
    return ir_is_rough(op) ? "approximation" : op == IR_FDIV ? "division" : ir_ops[op].name;
}

bool explain_portability(Pass *pass) {
    if (!pass->diagnostics->explain || pass->options->atomics != ATOMICS_DETERMINISTIC)
        return false;
    IR_WALK (value, &pass->kernel->body)
        if (!is_portable(value))
            report_remark(
                pass->diagnostics, value->location,
                "this %s %s gives the same bits on every run, but they may differ on another target or device",
                value->type == IR_F32 ? "float" : "double", describe(value->op));
    return false;
}
