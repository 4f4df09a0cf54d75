// Fuses multiplies into the adds and subtracts that use them.
//
//     fsub(z, fmul(x, y))                fma(fneg(x), y, z)
//     fadd(z, rough_divide(x, y))        fma(x, rough_reciprocal(y), z)
//
// As in nvcc, a product is fused only if sums are all that use it. Otherwise a sum would see the exact product and the
// others a rounded one, and `p - floorf(p)` could be negative. Nor is it fused into a loop, where its two factors would
// take two registers.
//
// Nothing later fuses anything, so -emulate rounds as the target does. A shader's driver could not be left to do it
// anyway: if it may fuse, it may also reorder sums and drop terms.
#include "passes/passes.h"

typedef struct {
    uint32_t all, fusible;
} Uses;

typedef struct {
    const Pass *pass;
    SideTable uses;
} Contraction;

static bool is_sum(const IrValue *value) { return value->op == IR_FADD || value->op == IR_FSUB; }
static IrValue *without_sign(IrValue *term) { return term->op == IR_FNEG ? term->operands[0] : term; }

static bool is_in_deeper_loop(const IrValue *user, const IrValue *product) {
    for (; user->block != product->block; user = ir_parent(user))
        if (ir_parent(user)->op == IR_LOOP)
            return true;
    return false;
}

static void count_uses(Contraction *c) {
    IR_WALK (value, &c->pass->kernel->body)
        for (uint32_t i = 0; value->op != IR_FNEG && i < value->operand_count; i++) {
            const IrValue *term = without_sign(value->operands[i]);
            Uses *uses = &SIDE(&c->uses, Uses, term);
            uses->all++;
            uses->fusible += term->op == IR_FMUL && is_sum(value) && !is_in_deeper_loop(value, term);
        }
}

// 0 for a term that cannot be fused. Of two that can, the better is the one whose multiply is likelier to go.
static uint32_t merit_of(Contraction *c, IrValue *term, const IrValue *sum) {
    const IrValue *product = without_sign(term);
    const Uses uses = SIDE(&c->uses, Uses, product);
    if (product->op == IR_FMUL)
        return uses.all == uses.fusible ? UINT32_MAX - uses.all : 0;
    return product->op == IR_ROUGH_DIVIDE && uses.all == 1 && product->block == sum->block &&
           target_can(c->pass->target, CAN_RECIPROCATE);
}

// The reciprocal of a subnormal divisor might overflow, so both operands are scaled, as the hardware's division does.
static void quotient_as_product(IrBuilder *b, const Pass *pass, IrValue *factors[2]) {
    if (!pass->options->fast_math) {
        IrValue *size = ir_unary(b, IR_FABS, factors[1]), *scale = ir_float_constant(b, IR_F32, 0x1p24);
        IrValue *is_subnormal = ir_binary(b, IR_FLT, size, ir_float_constant(b, IR_F32, 0x1p-126));
        for (unsigned i = 0; i < 2; i++)
            factors[i] = ir_select(b, is_subnormal, ir_binary(b, IR_FMUL, factors[i], scale), factors[i]);
    }
    factors[1] = ir_unary(b, IR_ROUGH_RECIPROCAL, factors[1]);
}

static IrValue *negated_if(IrBuilder *b, bool condition, IrValue *x) { return condition ? ir_unary(b, IR_FNEG, x) : x; }

static bool contract(Contraction *c, IrValue *sum) {
    const unsigned side = merit_of(c, sum->operands[1], sum) > merit_of(c, sum->operands[0], sum);
    IrValue *term = sum->operands[side], *product = without_sign(term);
    // Nobody expects p - p to give the error of p.
    if (!merit_of(c, term, sum) || product == without_sign(sum->operands[!side]))
        return false;
    IrBuilder b = ir_builder_before(c->pass->kernel, sum);
    IrValue *factors[] = {product->operands[0], product->operands[1]};
    if (product->op == IR_ROUGH_DIVIDE)
        quotient_as_product(&b, c->pass, factors);
    const bool subtracts = sum->op == IR_FSUB;
    factors[0] = negated_if(&b, (subtracts && side) != (term != product), factors[0]);
    IrValue *addend = negated_if(&b, subtracts && !side, sum->operands[!side]);
    ir_replace(sum, ir_ternary(&b, IR_FMA, factors[0], factors[1], addend));
    return true;
}

bool contract_floats(Pass *pass) {
    const PassOptions *options = pass->options;
    if (options->fusing == FUSING_OFF || is_repeatable(options->atomics) || !target_can(pass->target, CAN_CONTRACT))
        return false;
    Contraction c = {pass, SIDE_TABLE(pass->scratch, Uses)};
    count_uses(&c);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        changed |= is_sum(value) && contract(&c, value);
    }
    return changed;
}
