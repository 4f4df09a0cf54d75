// Spells comparisons and clamps of floats so that ptxas 13 keeps their results for a NaN and for -0.
#include <math.h>

#include "codegen/llvm/ptx_spelling.h"

enum { SEARCH_DEPTH = 6 };

static bool calls(LLVMValueRef value, const char *start) { return starts_with(callee_name(value), start); }

static double number_of(LLVMValueRef constant) {
    LLVMBool is_rounded;
    return LLVMConstRealGetDouble(constant, &is_rounded);
}

// As in ir/float_bounds.c, which serves shaders.
static bool may_be_bounded(LLVMValueRef x, unsigned depth) {
    const LLVMOpcode opcode = opcode_of(x);
    if (calls(x, "llvm.fabs.") || calls(x, "llvm.copysign.") || calls(x, "llvm.nvvm.ex2.") ||
        calls(x, "llvm.nvvm.sin.") || calls(x, "llvm.nvvm.cos.") || calls(x, "tanh."))
        return true;
    if (calls(x, "llvm.nvvm.move."))
        return may_be_bounded(LLVMGetOperand(x, 0), depth);
    if (opcode == LLVMBitCast)
        return opcode_of(LLVMGetOperand(x, 0)) == LLVMAnd || opcode_of(LLVMGetOperand(x, 0)) == LLVMOr;
    const bool passes_one_on = opcode == LLVMSelect || calls(x, "llvm.minimumnum.") || calls(x, "llvm.maximumnum.");
    const unsigned first = opcode == LLVMSelect;
    const unsigned end = first + (passes_one_on ? 2 : opcode == LLVMFNeg || opcode == LLVMFreeze);
    for (unsigned i = first; i < end; i++)
        if (!depth || may_be_bounded(LLVMGetOperand(x, i), depth - 1))
            return true;
    return false;
}

// Bounds cannot settle `fabsf(x) < 0.001f`, where the machine's comparison takes the magnitude for free.
static bool may_be_settled(LLVMValueRef x, LLVMValueRef limit) {
    if (!LLVMIsAConstantFP(limit))
        return false;
    const bool is_tolerance = calls(x, "llvm.fabs.") && number_of(limit) > 0;
    return may_be_bounded(is_tolerance ? LLVMGetOperand(x, 0) : x, SEARCH_DEPTH);
}

// ptxas works out bounds of some floats and leaves out NaN, so that `fabsf(x) >= 0` becomes true. It leaves the
// negation of a test that holds for a NaN alone, and makes the same machine instruction of it.
LLVMValueRef ptx_spell_comparison(Translator *t, LLVMValueRef comparison) {
    static const char *const tests[LLVMRealPredicateTrue + 1] = {
        [LLVMRealOLT] = "geu", [LLVMRealOLE] = "gtu", [LLVMRealOGT] = "leu", [LLVMRealOGE] = "ltu",
        [LLVMRealUGE] = "geu", [LLVMRealUGT] = "gtu", [LLVMRealULE] = "leu", [LLVMRealULT] = "ltu",
    };
    const LLVMRealPredicate test = LLVMGetFCmpPredicate(comparison);
    LLVMValueRef x = LLVMGetOperand(comparison, 0), y = LLVMGetOperand(comparison, 1);
    if (!tests[test] || !has_type(t, x, IR_F32) || !(may_be_settled(x, y) || may_be_settled(y, x)))
        return NULL;
    const char *code = arena_format(t->arena, "setp.%s%s.f32 \t$0, $1, $2; not.pred \t$0, $0;", tests[test],
                                    t->kernel->flushes_subnormals ? ".ftz" : "");
    LLVMValueRef ordered = call_assembly(t, t->types[IR_BOOL], code, "=b,f,f", false, VALUES(x, y));
    return test < LLVMRealUNO ? ordered : LLVMBuildNot(t->builder, ordered, "");
}

// Either zero counts as 0.
static bool is_number(LLVMValueRef x, double number) { return LLVMIsAConstantFP(x) && number_of(x) == number; }

// Whether it is `fmax(x, bound)`, or a choice between x and the bound by a comparison of x, and so on for the other
// `extreme`. Gives the place of x among its operands, or -1.
static int bounded_operand(LLVMValueRef value, const char *extreme, double bound) {
    const bool chooses = opcode_of(value) == LLVMSelect && opcode_of(LLVMGetOperand(value, 0)) == LLVMFCmp;
    for (unsigned i = 0; i < 2 && (chooses || calls(value, extreme)); i++) {
        LLVMValueRef x = LLVMGetOperand(value, chooses + i), test = LLVMGetOperand(value, 0);
        if (is_number(LLVMGetOperand(value, chooses + !i), bound) &&
            (!chooses || LLVMGetOperand(test, 0) == x || LLVMGetOperand(test, 1) == x))
            return (int)(chooses + i);
    }
    return -1;
}

static const char minimum[] = "llvm.minimumnum.", maximum[] = "llvm.maximumnum.";

// Saturation gives 0 for a NaN and has no -0, so it is right only for `fmin(fmax(x, 0), 1)`. Gives the place of the
// inner step among the operands of any other clamp that ptxas might take for it, or -1.
static int inner_step_of_false_saturation(LLVMValueRef value) {
    int place = bounded_operand(value, maximum, 0);
    if (place >= 0 && bounded_operand(LLVMGetOperand(value, (unsigned)place), minimum, 1) >= 0)
        return place;
    place = bounded_operand(value, minimum, 1);
    LLVMValueRef inner = place < 0 ? NULL : LLVMGetOperand(value, (unsigned)place);
    const int inner_place = inner && calls(inner, maximum) ? bounded_operand(inner, maximum, 0) : -1;
    return inner_place >= 0 && signbit(number_of(LLVMGetOperand(inner, !inner_place))) ? place : -1;
}

// Adding -0 between the two steps changes no number.
LLVMValueRef ptx_spell_clamp(Translator *t, LLVMValueRef value) {
    const int place = inner_step_of_false_saturation(value);
    if (place < 0)
        return NULL;
    const bool is_float = has_type(t, value, IR_F32);
    LLVMValueRef inner =
        call_assembly(t, LLVMTypeOf(value),
                      is_float ? "add.rn.f32 \t$0, $1, 0f80000000;" : "add.rn.f64 \t$0, $1, 0d8000000000000000;",
                      is_float ? "=f,f" : "=d,d", false, VALUES(LLVMGetOperand(value, (unsigned)place)));
    LLVMValueRef copy = LLVMInstructionClone(value);
    LLVMSetOperand(copy, (unsigned)place, inner);
    LLVMInsertIntoBuilder(t->builder, copy);
    return copy;
}
