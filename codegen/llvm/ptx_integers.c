// Divisions and shifts in PTX.
//
// LLVM takes a division by zero never to happen, and a shift by the width or more to have no result. PTX and kc give
// both a value. So the optimiser sees these as calls of functions that it knows nothing about, except that they are
// pure, and they become inline assembly after it has run.
#include <string.h>

#include "codegen/llvm/ptx_memory.h"
#include "codegen/llvm/ptx_spelling.h"
#include "ir/known_bits.h"
#include "support/bits.h"

typedef struct {
    IrOp op;
    LLVMOpcode opcode;
    const char *instruction;
} Deferred;

static const Deferred deferred[] = {
    {IR_DIV_S, LLVMSDiv, "div.s"}, {IR_DIV_U, LLVMUDiv, "div.u"}, {IR_REM_S, LLVMSRem, "rem.s"},
    {IR_REM_U, LLVMURem, "rem.u"}, {IR_SHL, LLVMShl, "shl.b"},    {IR_SHR_U, LLVMLShr, "shr.u"},
    {IR_SHR_S, LLVMAShr, "shr.s"},
};

// These work on 32 bits at least.
static LLVMValueRef as_word_or_wider(Translator *t, const IrValue *value, bool is_signed) {
    LLVMTypeRef type = t->types[value->type == IR_I64 ? IR_I64 : IR_I32];
    return LLVMBuildIntCast2(t->builder, value_of(t, value), type, is_signed, "");
}

static LLVMValueRef defer(Translator *t, IrOp op, LLVMValueRef x, LLVMValueRef y) {
    const char *name = arena_format(t->arena, "$%s.%s", ir_ops[op].name, ir_type_name(ir_type_of(t, x)));
    LLVMValueRef call = call_external(t, LLVMTypeOf(x), name, false, VALUES(x, y));
    const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        LLVMAddAttributeAtIndex(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex,
                                named_attribute(t, attributes[i], 0));
    return call;
}

LLVMValueRef ptx_divide(Translator *t, const IrValue *value) {
    const IrValue *divisor = value->operands[1];
    const bool is_signed = value->op == IR_DIV_S || value->op == IR_REM_S;
    if (divisor->known.ones && (!is_signed || divisor->known.zeros))
        return NULL;
    LLVMValueRef x = as_word_or_wider(t, value->operands[0], is_signed), y = as_word_or_wider(t, divisor, is_signed);
    return resize_unsigned(t, defer(t, value->op, x, y), value->type);
}

LLVMValueRef ptx_shift(Translator *t, const IrValue *value) {
    const IrValue *count = value->operands[1];
    if (ir_is_constant(count) || ir_possible_ones(count) < ir_width(value->type))
        return NULL;
    LLVMValueRef amount = value_of(t, count);
    if (ir_possible_ones(count) > UINT32_MAX)
        amount = call_intrinsic(t, "llvm.umin", VALUES(amount, constant_of(t, IR_I64, 64)));
    LLVMValueRef x = as_word_or_wider(t, value->operands[0], value->op == IR_SHR_S);
    return resize_unsigned(t, defer(t, value->op, x, resize_unsigned(t, amount, IR_I32)), value->type);
}

// LLVM's own instruction will do if the second operand has turned out to be a harmless constant.
static LLVMValueRef spell(Translator *t, const Deferred *form, LLVMValueRef x, LLVMValueRef y) {
    const IrType type = ir_type_of(t, x);
    const bool shifts = ir_ops[form->op].shape == SHAPE_SHIFT;
    if (LLVMIsAConstantInt(y) &&
        (shifts ? LLVMConstIntGetZExtValue(y) < ir_width(type) : LLVMConstIntGetSExtValue(y) > 0))
        return LLVMBuildBinOp(t->builder, form->opcode, x, resize_unsigned(t, y, type), "");
    const char *code = arena_format(t->arena, "%s%u \t$0, $1, $2;", form->instruction, ir_width(type));
    const char *constraints = type == IR_I32 ? "=r,r,r" : shifts ? "=l,l,r" : "=l,l,l";
    return call_assembly(t, t->types[type], code, constraints, false, VALUES(x, y));
}

LLVMValueRef ptx_spell_deferred(Translator *t, LLVMValueRef call) {
    const char *name = callee_name(call);
    for (size_t i = 0; *name == '$' && i < COUNT_OF(deferred); i++)
        if (starts_with(name + 1, ir_ops[deferred[i].op].name))
            return spell(t, &deferred[i], LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
    return NULL;
}

static bool only_takes_upper_half(const Translator *t, LLVMValueRef shift) {
    for (LLVMUseRef use = LLVMGetFirstUse(shift); use; use = LLVMGetNextUse(use))
        if (opcode_of(LLVMGetUser(use)) != LLVMTrunc || !has_type(t, LLVMGetUser(use), IR_I32))
            return false;
    return right_constant(shift) == 32;
}

// ptxas 13 takes `(x << 27) + (x >> 37)` on 64 bits for a rotate even when the right shift is signed, or the `+` is a
// `-`. It does not when the halves are shifted apart, which is what the machine code does anyway.
// The upper word itself comes by a shift, for the reason in ptx_text.c.
LLVMValueRef ptx_spell_right_shift(Translator *t, LLVMValueRef shift) {
    if (!has_type(t, shift, IR_I64) || !is_by_constant(shift, opcode_of(shift)) || only_takes_upper_half(t, shift))
        return NULL;
    const unsigned count = (unsigned)smaller(right_constant(shift), 64);
    const char sign = opcode_of(shift) == LLVMAShr ? 's' : 'u';
    const char *low = count <= 32 ? arena_format(t->arena, "shr.u64 both, $1, %u; cvt.u32.u64 low, both;", count)
                                  : arena_format(t->arena, "shr.%c32 low, high, %u;", sign, count - 32);
    const char *code = arena_format(t->arena,
                                    "{ .reg .b32 low, high; .reg .b64 both; mov.b64 {low, high}, $1; %s "
                                    "shr.%c32 high, high, %u; mov.b64 $0, {low, high}; }",
                                    low, sign, count);
    return call_assembly(t, t->types[IR_I64], code, "=l,l", false, VALUES(LLVMGetOperand(shift, 0)));
}

// For the same reason LLVM must not make a shift by 32 of an upper half that is extended again.
LLVMValueRef ptx_spell_extension(Translator *t, LLVMValueRef extension) {
    LLVMValueRef half = LLVMGetOperand(extension, 0);
    if (!has_type(t, extension, IR_I64) || !has_type(t, half, IR_I32) || opcode_of(half) != LLVMTrunc)
        return NULL;
    const LLVMOpcode source = opcode_of(LLVMGetOperand(half, 0));
    if (source != LLVMLShr && source != LLVMAShr)
        return NULL;
    return LLVMBuildCast(t->builder, opcode_of(extension), ptx_opaque(t, half, IR_I32), t->types[IR_I64], "");
}

// ptxas gets `abs` of the lowest integer wrong, so ptx_text.c replaces the instruction by three others. Where LLVM has
// shown that the operand is never that integer, the braces hide the instruction from ptx_text.c.
LLVMValueRef ptx_spell_magnitude(Translator *t, LLVMValueRef call) {
    if (!starts_with(callee_name(call), "llvm.abs.i32") || LLVMIsNull(LLVMGetOperand(call, 1)))
        return NULL;
    return call_assembly(t, t->types[IR_I32], "{ abs.s32 \t$0, $1; }", "=r,r", false, VALUES(LLVMGetOperand(call, 0)));
}
