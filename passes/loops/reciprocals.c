// Divides by a 32-bit integer that does not change in a loop with a reciprocal that is worked out ahead of it.
//
//     for (...) q = n / d          m = 0xffffffff / d
//                                  for (...) { q = mul_high(n, m); if (n - q * d >= d) q++ }
//
// m is at least 2^32 / d - 1, and n is below 2^32, so the first q is short by one at most. ptxas keeps a rougher
// reciprocal, and corrects twice in each round. A reciprocal that needs no correction would take a 64-bit division,
// which a loop of one or two rounds would not earn back.
#include "ir/known_bits.h"
#include "passes/loops/loop.h"

static IrValue *magnitude(IrBuilder *b, IrValue *x, bool is_signed) {
    return is_signed && !ir_is_non_negative(x) ? ir_binary(b, IR_MAX_S, x, ir_negate(b, x)) : x;
}

static IrValue *with_sign_of(IrBuilder *b, IrValue *x, IrValue *sign) {
    IrValue *mask = ir_immediate(b, IR_SHR_S, sign, 31);
    return ir_binary(b, IR_SUB, ir_binary(b, IR_XOR, x, mask), mask);
}

// For a divisor of 0, the first quotient is 0 and the correction is all ones. Simplify shares what is built twice.
static IrValue *divide(IrBuilder *ahead, IrBuilder *b, IrOp op, IrValue *dividend, IrValue *divisor) {
    const bool is_signed = op == IR_DIV_S || op == IR_REM_S;
    IrValue *zero = ir_i32(b, 0), *ones = ir_i32(b, UINT32_MAX);
    IrValue *d = magnitude(ahead, divisor, is_signed), *is_zero = ir_immediate(ahead, IR_EQ, divisor, 0);
    IrValue *reciprocal = ir_binary(ahead, IR_DIV_U, ones, ir_immediate(ahead, IR_MAX_U, d, 1));
    reciprocal = ir_select(ahead, is_zero, zero, reciprocal);
    reciprocal->name = "reciprocal";

    IrValue *n = magnitude(b, dividend, is_signed), *quotient = ir_binary(b, IR_MUL_HIGH_U, n, reciprocal);
    IrValue *rest = ir_binary(b, IR_SUB, n, ir_binary(b, IR_MUL, quotient, d));
    if (op == IR_REM_S || op == IR_REM_U) {
        rest = ir_binary(b, IR_MIN_U, rest, ir_binary(b, IR_SUB, rest, d));
        return is_signed ? with_sign_of(b, rest, dividend) : rest;
    }
    IrValue *next = ir_binary(b, IR_ADD, quotient, ir_select(ahead, is_zero, ones, ir_i32(b, 1)));
    quotient = ir_select(b, ir_binary(b, IR_LE_U, d, rest), next, quotient);
    if (!is_signed)
        return quotient;
    IrValue *signs = ir_binary(b, IR_XOR, dividend, divisor);
    return with_sign_of(b, quotient, ir_binary(b, IR_AND, signs, ir_select(ahead, is_zero, zero, ones)));
}

static bool qualifies(Loop *loop, const IrValue *value) {
    const LoopNote *note = loop_note(loop, value);
    return value->op >= IR_DIV_S && value->op <= IR_REM_U && value->type == IR_I32 && !note->is_invariant &&
           !note->is_final && !ir_is_constant(value->operands[1]) && is_invariant_in(loop, value->operands[1]);
}

// The list comes first, since what is built in the loop has no notes and would pass for invariant.
static bool divide_in_loop(Loop *loop) {
    IrValueList divisions = {0};
    IR_WALK (value, ir_block(loop->construct, 0))
        if (qualifies(loop, value))
            VECTOR_PUSH(loop->pass->scratch, &divisions, value);
    VECTOR_FOR_EACH (item, &divisions) {
        IrValue *division = *item;
        hoist(loop, division->operands[1]);
        ir_update_operands(division);
        IrBuilder ahead = ir_builder_before(loop->pass->kernel, loop->construct);
        IrBuilder b = ir_builder_before(loop->pass->kernel, division);
        ahead.location = b.location;
        ir_replace(division, divide(&ahead, &b, division->op, division->operands[0], division->operands[1]));
    }
    return divisions.count > 0;
}

// HLSL has no instruction for the upper half of a product.
bool use_reciprocals(Pass *pass) {
    return !pass->target->direct3d.is_set && for_each_loop(pass, divide_in_loop, WITHOUT_ALIASES, NULL);
}
