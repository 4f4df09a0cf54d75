// On Hopper, NVIDIA's drivers make one instruction of `max(max(a, -b), c)` and lose the sign. So a negation inside
// nested minima or maxima subtracts from a zero that no driver sees through.
//
//     0 - b        ((b * b + b) & 1) - b
#include "passes/passes.h"

// The two values that it takes the lesser or the greater of, or NULL.
static IrValue *const *contenders(const IrValue *value) {
    if (value->type != IR_I32)
        return NULL;
    if (value->op >= IR_MIN_S && value->op <= IR_MAX_U)
        return value->operands;
    if (value->op != IR_SELECT || value->operands[0]->op < IR_LT_S || value->operands[0]->op > IR_LE_U)
        return NULL;
    IrValue *const *compared = value->operands[0]->operands, *const *picked = value->operands + 1;
    const bool is_swapped = compared[0] != picked[0];
    return compared[0] == picked[is_swapped] && compared[1] == picked[!is_swapped] ? picked : NULL;
}

static bool hide_in(IrFunction *kernel, IrValue *const *pair) {
    bool changed = false;
    for (unsigned i = 0; i < 2; i++) {
        if (pair[i]->op != IR_SUB || !ir_equals(pair[i]->operands[0], 0))
            continue;
        IrBuilder b = ir_builder_before(kernel, pair[i]);
        IrValue *x = pair[i]->operands[1], *even = ir_binary(&b, IR_ADD, ir_binary(&b, IR_MUL, x, x), x);
        pair[i]->operands[0] = ir_immediate(&b, IR_AND, even, 1);
        pair[i]->operands[0]->name = "zero";
        changed = true;
    }
    return changed;
}

bool hide_negations(Pass *pass) {
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        IrValue *const *outer = contenders(value);
        for (unsigned i = 0; outer && i < 2; i++) {
            IrValue *const *inner = contenders(outer[i]);
            if (!inner)
                continue;
            changed |= hide_in(pass->kernel, inner);
            changed |= hide_in(pass->kernel, outer);
        }
    }
    return changed;
}
