#include "codegen/llvm/ptx_spelling.h"

#include "codegen/llvm/ptx_memory.h"
#include "support/bits.h"

const char *callee_name(LLVMValueRef value) {
    size_t length;
    LLVMValueRef callee = opcode_of(value) == LLVMCall ? LLVMGetCalledValue(value) : NULL;
    if (!callee)
        return "";
    return LLVMIsAInlineAsm(callee) ? LLVMGetInlineAsmAsmString(callee, &length) : LLVMGetValueName2(callee, &length);
}

IrType ir_type_of(const Translator *t, LLVMValueRef value) {
    IrType type = IR_F64;
    while (type != IR_VOID && !has_type(t, value, type))
        type--;
    return type;
}

// The bits of the widest float that a kernel computes, or 0.
static unsigned widest_float_of(const IrFunction *kernel) {
    unsigned widest = 0;
    IR_WALK (value, &kernel->body)
        if (ir_is_float(value->type))
            widest = (unsigned)larger(widest, ir_width(value->type));
    return widest;
}

// Float arithmetic gives a register of the result's own size.
static bool has_own_register(LLVMValueRef value) {
    const LLVMOpcode opcode = opcode_of(value);
    return !opcode || opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv ||
           starts_with(callee_name(value), "llvm.fma.");
}

// LLVM would store the low bits of a float straight from its wider register. ptxas takes such a store for a conversion
// and writes the float's integer part. So where that could arise, what is stored gets a register of its own size.
static void spell_store(Translator *t, LLVMValueRef store, unsigned widest_float) {
    LLVMValueRef value = LLVMGetOperand(store, 0);
    const IrType type = ir_type_of(t, value);
    if (type != IR_VOID && ir_width(type) < widest_float && !has_own_register(value))
        LLVMSetOperand(store, 0, ptx_opaque(t, value, type));
}

static LLVMValueRef spell(Translator *t, LLVMValueRef value) {
    switch (opcode_of(value)) {
    case LLVMGetElementPtr: return ptx_spell_address(t, value);
    case LLVMMul:
    case LLVMShl: return ptx_spell_product(t, value);
    case LLVMLShr:
    case LLVMAShr: return ptx_spell_right_shift(t, value);
    case LLVMZExt:
    case LLVMSExt: return ptx_spell_extension(t, value);
    case LLVMFCmp: return ptx_spell_comparison(t, value);
    case LLVMCall: return (has_type(t, value, IR_I32) ? ptx_spell_magnitude : ptx_spell_clamp)(t, value);
    case LLVMSelect: return ptx_spell_clamp(t, value);
    default: return NULL;
    }
}

static void replace(LLVMValueRef old, LLVMValueRef better) {
    if (!better)
        return;
    LLVMReplaceAllUsesWith(old, better);
    LLVMInstructionEraseFromParent(old);
}

// Deferred calls and freezes were only there to restrain the optimiser. The rules need to see what they hide.
static void remove_disguises(Translator *t, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef value = LLVMGetFirstInstruction(block), next; value; value = next) {
            next = LLVMGetNextInstruction(value);
            LLVMPositionBuilderBefore(t->builder, value);
            replace(value, opcode_of(value) == LLVMFreeze ? LLVMGetOperand(value, 0) : ptx_spell_deferred(t, value));
        }
}

// Rules look at the operands of an instruction, so all of them run before anything is replaced.
void ptx_spell_function(Translator *t, const IrFunction *kernel, LLVMValueRef function) {
    typedef struct {
        LLVMValueRef old, better;
    } Change;
    VECTOR(Change) changes = {0};
    const unsigned widest_float = widest_float_of(kernel);
    t->kernel = kernel;
    remove_disguises(t, function);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value; value = LLVMGetNextInstruction(value)) {
            LLVMPositionBuilderBefore(t->builder, value);
            if (opcode_of(value) == LLVMStore)
                spell_store(t, value, widest_float);
            LLVMValueRef better = spell(t, value);
            if (better)
                VECTOR_PUSH(t->arena, &changes, (Change){value, better});
        }
    VECTOR_FOR_EACH (change, &changes)
        replace(change->old, change->better);
}
