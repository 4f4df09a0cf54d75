// NVIDIA's Vulkan driver does arithmetic in 8 or 16 bits where it sees a value come from a narrow cell, and then takes
// a negation never to wrap: it makes 128 of `(signed char)-x` for an x of -128. So it is not shown where the value is
// from.
//
//     zero_extend(load i8 p)             xor(zero_extend(load i8 p), unknown zero)
#include "passes/shader/unknown_zero.h"

bool hide_narrow_loads(Pass *pass) {
    IrBuilder start = ir_builder_before(pass->kernel, pass->kernel->body.first);
    IrValue *zero = NULL;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (value->op != IR_ZERO_EXTEND || !ir_is_narrow(value->operands[0]->type))
            continue;
        if (!zero) {
            IrValue *upper = build_unknown_zero(pass, &start);
            zero = ir_binary(&start, IR_OR, upper, ir_immediate(&start, IR_SHR_U, upper, 16));
        }
        IrBuilder b = ir_builder_before(pass->kernel, value);
        ir_replace(value, ir_binary(&b, IR_XOR, ir_resize(&b, IR_I32, value->operands[0]), zero));
    }
    return zero != NULL;
}
