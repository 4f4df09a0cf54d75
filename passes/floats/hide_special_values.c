// Keeps a shader's driver from applying rules such as x * 0 = 0 and x - x = 0, which fail for NaN, infinity and -0.
//
//     fmul(x, 0.0)                       fmul(x, bitcast(unknown_zero))
//     fsub(x, x)                         fsub(x, bitcast(xor(bitcast(x), unknown_zero)))
//
// Vulkan forbids those rules only in a mode that not every device has, and even then not for fma. So the driver is not
// shown a zero, an infinity or a NaN, or that two operands are the same. It has to leave the work to the hardware.
// Nor is it shown the constant in a comparison that it might settle by bounds (ir/float_bounds.h). Nor does it see that
// the `opaque` bits of a conversion come from that.
#include "ir/cells.h"
#include "ir/float_bounds.h"
#include "passes/floats/float_parts.h"
#include "passes/shader/unknown_zero.h"

typedef struct {
    Pass *pass;
    IrBuilder start;  // at the start of the kernel
    IrValue *zero;    // NULL until it is needed
    SideTable hidden; // constant -> the value that stands for it
    SideTable floats; // by root: whether floats are loaded from it
} Hider;

static IrValue *unknown_zero(Hider *hider) {
    if (!hider->zero)
        hider->zero = build_unknown_zero(hider->pass, &hider->start);
    return hider->zero;
}

static IrValue *with_unknown_zero(Hider *hider, IrBuilder *b, IrValue *word) {
    IrValue *zero = unknown_zero(hider);
    return ir_equals(word, 0) ? zero : ir_binary(b, IR_XOR, zero, word);
}

static IrValue *disguised(Hider *hider, IrBuilder *b, IrValue *x) {
    const IrType bits_type = ir_integer_type(ir_width(x->type));
    IrValue *bits = ir_is_constant(x) ? ir_constant(b, bits_type, x->bits) : ir_reinterpret(b, bits_type, x);
    if (bits_type == IR_I32)
        return ir_reinterpret(b, x->type, with_unknown_zero(hider, b, bits));
    IrValue *low = ir_is_constant(x) ? ir_i32(b, x->bits) : ir_low_word(b, bits);
    IrValue *high = with_unknown_zero(hider, b, ir_is_constant(x) ? ir_i32(b, x->bits >> 32) : top_word(b, bits));
    return ir_reinterpret(b, x->type, ir_binary(b, IR_PACK, low, high));
}

// NULL unless the constant, taken as a float of its width, is zero, infinite or a NaN.
static const char *special_name(const IrValue *constant) {
    const FloatFormat format = float_format(ir_width(constant->type) == 32 ? IR_F32 : IR_F64);
    const uint64_t size = constant->bits & ~format.sign;
    if (!size)
        return constant->bits ? "minus_zero" : "zero";
    if (size == format.infinity)
        return constant->bits == size ? "infinity" : "minus_infinity";
    return size > format.infinity ? "not_a_number" : NULL;
}

static IrValue *hide_constant(Hider *hider, IrValue *constant) {
    IrValue **hidden = &SIDE(&hider->hidden, IrValue *, constant);
    if (!*hidden) {
        *hidden = disguised(hider, &hider->start, constant);
        if (*hidden != hider->zero)
            named(*hidden, special_name(constant));
    }
    return *hidden;
}

static bool is_computation(IrOp op) { return ir_is_float_arithmetic(op) || ir_ops[op].shape == SHAPE_FLOAT_COMPARE; }

static bool hides_float(const IrValue *value) {
    const IrValue *bits = value->op == IR_OPAQUE ? value->operands[0] : value;
    return bits != value && bits->op == IR_BITCAST && bits->operands[0]->type == IR_F32 &&
           ir_ops[bits->operands[0]->op].shape == SHAPE_CONVERT;
}

static void note_float_load(Hider *hider, const IrValue *bits) {
    if (bits->op == IR_PACK)
        bits = bits->operands[1];
    if (bits->op == IR_LOAD)
        SIDE(&hider->floats, bool, ir_access_root(bits)) = true;
}

// False if the kernel does no more than move floats about.
static bool survey(Hider *hider) {
    bool computes = false;
    IR_WALK (value, &hider->pass->kernel->body) {
        computes |= is_computation(value->op) || hides_float(value);
        if (value->op == IR_BITCAST && ir_is_float(value->type))
            note_float_load(hider, value->operands[0]);
        else if (ir_is_float(value->type))
            note_float_load(hider, value);
    }
    return computes;
}

// A driver follows a constant through selects and loops, and from a store to a load. Memory holds floats as integers.
static bool may_reach_arithmetic(Hider *hider, const IrValue *user, uint32_t index) {
    if (user->op == IR_STORE)
        return SIDE(&hider->floats, bool, ir_access_root(user)) && index == 1 &&
               ir_width(user->operands[1]->type) >= 32;
    return ir_is_float(user->operands[index]->type) && user->op != IR_APPLY && user->op != IR_ATOMIC;
}

static const IrValue *without_sign(const IrValue *x) {
    while (x->op == IR_FNEG || x->op == IR_FABS)
        x = x->operands[0];
    return x;
}

// Direct3D has its own test for x == x and x != x, on the bits.
static bool has_twin_operands(const Hider *hider, const IrValue *value) {
    if (!is_computation(value->op) || value->operand_count != 2 || value->op == IR_FMUL || value->op == IR_FMUL_APART)
        return false;
    const IrValue *x = value->operands[0], *y = value->operands[1];
    if (x == y && (value->op == IR_FEQ || value->op == IR_FNE))
        return !hider->pass->target->direct3d.is_set;
    return without_sign(x) == without_sign(y) && (x != y || (value->op != IR_FADD && value->op != IR_FADD_APART));
}

bool hide_special_values(Pass *pass) {
    IrFunction *kernel = pass->kernel;
    Hider hider = {pass, ir_builder_before(kernel, kernel->body.first), NULL, SIDE_TABLE(pass->scratch, IrValue *),
                   SIDE_TABLE(pass->scratch, bool)};
    if (!survey(&hider))
        return false;
    IR_WALK (value, &kernel->body) {
        const bool is_at_risk = ir_bounds_may_settle(value);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *operand = value->operands[i];
            if (ir_is_constant(operand) && may_reach_arithmetic(&hider, value, i) &&
                (is_at_risk || special_name(operand)))
                value->operands[i] = hide_constant(&hider, operand);
        }
        IrBuilder b = ir_builder_before(kernel, value);
        if (has_twin_operands(&hider, value))
            value->operands[1] = disguised(&hider, &b, value->operands[1]);
        else if (hides_float(value))
            value->operands[0] = with_unknown_zero(&hider, &b, value->operands[0]);
    }
    return hider.zero != NULL;
}
