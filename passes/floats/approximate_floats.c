// Decides what each division and square root that need not round correctly becomes: the hardware's approximation where
// that is all the hardware has, or on floats with -use_fast_math; elsewhere the exact operation.
//
//     fdiv_loose(x, y)                   rough_divide(x, y), or fdiv(x, y)
//     fdiv_loose(1, sqrt_loose(x))       rough_rsqrt(x), with -use_fast_math
#include "ir/evaluate.h"
#include "passes/floats/float_parts.h"
#include "passes/passes.h"

static bool is_rough(const Pass *pass, const IrValue *value) {
    if (!target_can(pass->target, CAN_APPROXIMATE))
        return false;
    if (value->type == IR_F32)
        return pass->options->fast_math || !target_can(pass->target, CAN_ROUND_EXACTLY);
    // Direct3D has no square root of doubles at all.
    return !target_can(pass->target, CAN_ROUND_EXACTLY) &&
           !(value->op == IR_SQRT_LOOSE && pass->target->direct3d.is_set);
}

// NVIDIA's Vulkan driver makes a whole division of an approximate one. NULL where that is not to be feared.
static IrValue *by_estimate(const Pass *pass, IrValue *value) {
    if (value->op != IR_ROUGH_DIVIDE || value->type != IR_F32 || !may_use_native_floats(pass))
        return NULL;
    IrBuilder b = ir_builder_before(pass->kernel, value);
    IrValue *x = value->operands[0], *y = value->operands[1];
    IrValue *product = ir_binary(&b, IR_FMUL, x, ir_unary(&b, IR_ESTIMATE_RECIPROCAL, y));
    return ir_select(&b, has_native_floats(&b), product, ir_binary(&b, IR_ROUGH_DIVIDE, x, y));
}

// The one instruction for 1 / y, or NULL.
static IrValue *as_reciprocal(const Pass *pass, IrValue *value) {
    if (value->op != IR_ROUGH_DIVIDE || value->type != IR_F32 ||
        !ir_equals(value->operands[0], ir_float_to_bits(IR_F32, 1)))
        return NULL;
    IrBuilder b = ir_builder_before(pass->kernel, value);
    IrValue *y = value->operands[1];
    if (y->op == IR_ROUGH_SQRT)
        return ir_unary(&b, IR_ROUGH_RSQRT, y->operands[0]);
    return target_can(pass->target, CAN_RECIPROCATE) ? ir_unary(&b, IR_ROUGH_RECIPROCAL, y) : NULL;
}

bool approximate_floats(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (value->op == IR_FDIV_LOOSE)
            value->op = is_rough(pass, value) ? IR_ROUGH_DIVIDE : IR_FDIV;
        else if (value->op == IR_SQRT_LOOSE)
            value->op = is_rough(pass, value) ? IR_ROUGH_SQRT : IR_SQRT;
        else
            continue;
        changed = true;
        if (!pass->options->fast_math)
            continue;
        IrValue *quicker = as_reciprocal(pass, value);
        if (quicker || (quicker = by_estimate(pass, value)))
            ir_replace(value, quicker);
    }
    return changed;
}
