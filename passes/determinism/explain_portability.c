// For -explain in the repeatable modes: names each operation that gives the same bits on every run, but whose bits
// may differ between targets and devices.
#include "passes/passes.h"

static bool is_portable(IrOp op) {
    return !ir_is_float_arithmetic(op) || (op >= IR_FADD && op <= IR_FDIV) || op == IR_SQRT || op == IR_FNEG ||
           op == IR_FABS || (op >= IR_FADD_APART && op <= IR_FMUL_APART);
}

static const char *describe(IrOp op) {
    if (op == IR_ROUND_EVEN || op == IR_ROUND_INWARD)
        return "rounding";
    if (op == IR_FDIV_LOOSE || op == IR_SQRT_LOOSE)
        return op == IR_FDIV_LOOSE ? "approximate division" : "approximate square root";
    return ir_is_rough(op) ? "approximation" : ir_ops[op].name;
}

bool explain_portability(Pass *pass) {
    if (!pass->diagnostics->explain || !is_repeatable(pass->options->atomics))
        return false;
    IR_WALK (value, &pass->kernel->body)
        if (!is_portable(value->op))
            report_remark(
                pass->diagnostics, value->location,
                "this %s %s gives the same bits on every run, but they may differ on another target or device",
                value->type == IR_F32 ? "float" : "double", describe(value->op));
    return false;
}
