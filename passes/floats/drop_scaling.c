// PTX's approximations scale a subnormal operand first, and their result back, which takes three instructions beside
// the one that does the work. This uses the bare instruction where the operand cannot be subnormal.
//
//     rough_rsqrt(fma(x, x, 0.01))       estimate_rsqrt(fma(x, x, 0.01))
#include <math.h>

#include "ir/evaluate.h"
#include "passes/passes.h"

enum { SEARCH_DEPTH = 6 };

// What is known of a float that is no NaN, from the least to the most.
typedef enum { ANY, NOT_NEGATIVE, POSITIVE_NORMAL } Size;

// A sum with a term this large is zero or normal, even if the other term is an exact product.
static bool is_coarse(const IrValue *x) {
    return ir_is_constant(x) && fabs(ir_float_from_bits(x->type, x->bits)) >= 0x1p-70;
}

static bool is_sum(IrOp op) { return op == IR_FADD || op == IR_FADD_APART; }
static Size of_sum(Size first, Size second) { return !first || !second ? ANY : first > second ? first : second; }

static Size size_of(const IrValue *x, unsigned depth) {
    if (ir_is_constant(x)) {
        const double number = ir_float_from_bits(x->type, x->bits);
        return number >= 0x1p-126 ? POSITIVE_NORMAL : number >= 0 ? NOT_NEGATIVE : ANY;
    }
    const bool is_product = x->op == IR_FMUL || x->op == IR_FMUL_APART || x->op == IR_FMA;
    const Size square = is_product && x->operands[0] == x->operands[1] ? NOT_NEGATIVE : ANY;
    if (depth && x->op == IR_FMA)
        return of_sum(square, size_of(x->operands[2], depth - 1));
    if (depth && is_sum(x->op))
        return of_sum(size_of(x->operands[0], depth - 1), size_of(x->operands[1], depth - 1));
    if (x->op == IR_FMAX && ir_is_constant(x->operands[1]))
        return size_of(x->operands[1], 0);
    return x->op == IR_FABS || x->op == IR_ROUGH_EXP2 ? NOT_NEGATIVE : square;
}

static bool is_never_subnormal(const IrValue *x) {
    if (is_sum(x->op) || x->op == IR_FSUB || x->op == IR_FSUB_APART || x->op == IR_FMA)
        if (is_coarse(x->operands[x->operand_count - 1]) || (x->op != IR_FMA && is_coarse(x->operands[0])))
            return true;
    return x->op == IR_SIGNED_TO_FLOAT || x->op == IR_UNSIGNED_TO_FLOAT || size_of(x, SEARCH_DEPTH) == POSITIVE_NORMAL;
}

bool drop_scaling(Pass *pass) {
    if (!target_can(pass->target, CAN_RECIPROCATE) || pass->options->fast_math || is_repeatable(pass->options->atomics))
        return false;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if ((value->op != IR_ROUGH_RSQRT && value->op != IR_ROUGH_LOG2 && value->op != IR_ROUGH_DIVIDE) ||
            !is_never_subnormal(value->operands[value->operand_count - 1]))
            continue;
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *x = value->operands[0];
        if (value->op == IR_ROUGH_DIVIDE)
            ir_replace(value, ir_binary(&b, IR_FMUL, x, ir_unary(&b, IR_ESTIMATE_RECIPROCAL, value->operands[1])));
        else
            ir_replace(value, ir_unary(&b, value->op == IR_ROUGH_LOG2 ? IR_ESTIMATE_LOG2 : IR_ESTIMATE_RSQRT, x));
        changed = true;
    }
    return changed;
}
