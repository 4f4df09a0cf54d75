// Spells comparisons and clamps of floats so that ptxas 13 keeps their results for a NaN and for -0.
#include "codegen/llvm/ptx_memory.h"
#include "ir/evaluate.h"
#include "ir/float_bounds.h"

// ptxas leaves the negation of the opposite test alone, and makes the same machine instruction of it.
static LLVMValueRef compare_by_opposite(Translator *t, const IrValue *value) {
    if (!ir_bounds_may_settle(value))
        return NULL;
    const char *code = arena_format(t->arena, "setp.%s%s.f32 \t$0, $1, $2; not.pred \t$0, $0;",
                                    value->op == IR_FLT ? "geu" : "gtu", t->kernel->flushes_subnormals ? ".ftz" : "");
    return call_assembly(t, t->types[IR_BOOL], code, "=b,f,f", false,
                         VALUES(operand_of(t, value, 0), operand_of(t, value, 1)));
}

// Either zero counts as 0.
static bool is_number(const IrValue *x, double number) {
    return ir_is_constant(x) && ir_float_from_bits(x->type, x->bits) == number;
}

// Whether it is `fmax(x, 0)` or `x > 0 ? x : 0`, and so on for the other `op` and other bounds. Gives the place of x
// among its operands, or -1.
static int bounded_operand(const IrValue *value, IrOp op, double bound) {
    if (!ir_is_float(value->type) || (value->op != op && value->op != IR_SELECT))
        return -1;
    IrValue *const *operands = value->operands;
    if (value->op == op)
        return is_number(operands[1], bound) ? 0 : is_number(operands[0], bound) ? 1 : -1;
    const IrValue *test = operands[0];
    const bool picks_compared =
        (test->op == IR_FLT || test->op == IR_FLE) && test->operands[op == IR_FMAX] == operands[1];
    return picks_compared && is_number(operands[2], bound) ? 1 : -1;
}

static bool is_maximum_with_minus_zero(const IrValue *value) {
    const int place = value->op == IR_FMAX ? bounded_operand(value, IR_FMAX, 0) : -1;
    return place >= 0 && value->operands[!place]->bits;
}

// Saturation gives 0 for a NaN and has no -0, so it is right only for `fmin(fmax(x, 0), 1)`. Gives the place of the
// inner step among the operands of any other clamp that ptxas would take for it, or -1.
static int inner_step_of_false_saturation(const IrValue *value) {
    int place = bounded_operand(value, IR_FMAX, 0);
    if (place >= 0 && bounded_operand(value->operands[place], IR_FMIN, 1) >= 0)
        return place;
    place = bounded_operand(value, IR_FMIN, 1);
    return place >= 0 && is_maximum_with_minus_zero(value->operands[place]) ? place : -1;
}

// Adding -0 between the two steps changes no number.
static LLVMValueRef clamp_in_steps(Translator *t, const IrValue *value) {
    const int place = inner_step_of_false_saturation(value);
    if (place < 0)
        return NULL;
    const bool is_float = value->type == IR_F32;
    LLVMValueRef inner =
        call_assembly(t, t->types[value->type],
                      is_float ? "add.rn.f32 \t$0, $1, 0f80000000;" : "add.rn.f64 \t$0, $1, 0d8000000000000000;",
                      is_float ? "=f,f" : "=d,d", false, VALUES(operand_of(t, value, (uint32_t)place)));
    if (value->op == IR_SELECT)
        return LLVMBuildSelect(t->builder, operand_of(t, value, 0), inner, operand_of(t, value, 2), "");
    return call_intrinsic(t, value->op == IR_FMIN ? "llvm.minimumnum" : "llvm.maximumnum",
                          VALUES(inner, operand_of(t, value, !place)));
}

LLVMValueRef ptx_guard_floats(Translator *t, const IrValue *value) {
    return value->op == IR_FLT || value->op == IR_FLE ? compare_by_opposite(t, value) : clamp_in_steps(t, value);
}
