// The last rewrite of LLVM's IR before it becomes PTX. It runs after the optimiser, which would undo it, and which
// makes new instructions that need it. It picks the forms that ptxas is fast on, and avoids those that ptxas gets
// wrong.
//
// A rule gives the value that replaces an instruction, or NULL. The builder stands just before that instruction.
#ifndef KC_CODEGEN_LLVM_PTX_SPELLING_H
#define KC_CODEGEN_LLVM_PTX_SPELLING_H

#include "codegen/llvm/ptx.h"

void ptx_spell_function(Translator *t, const IrFunction *kernel, LLVMValueRef function);

// ptx_addresses.c
LLVMValueRef ptx_spell_address(Translator *t, LLVMValueRef address);
LLVMValueRef ptx_spell_product(Translator *t, LLVMValueRef product); // or a shift to the left

// ptx_integers.c
LLVMValueRef ptx_spell_deferred(Translator *t, LLVMValueRef call);
LLVMValueRef ptx_spell_right_shift(Translator *t, LLVMValueRef shift);
LLVMValueRef ptx_spell_extension(Translator *t, LLVMValueRef extension);
LLVMValueRef ptx_spell_magnitude(Translator *t, LLVMValueRef call);

// ptx_floats.c
LLVMValueRef ptx_spell_comparison(Translator *t, LLVMValueRef comparison);
LLVMValueRef ptx_spell_clamp(Translator *t, LLVMValueRef value);

// 0 for a value that is no instruction.
static inline LLVMOpcode opcode_of(LLVMValueRef value) { return LLVMGetInstructionOpcode(value); }

static inline bool has_type(const Translator *t, LLVMValueRef value, IrType type) {
    return LLVMTypeOf(value) == t->types[type];
}

// Whether it is `x OP constant`.
static inline bool is_by_constant(LLVMValueRef value, LLVMOpcode opcode) {
    return opcode_of(value) == opcode && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

static inline uint64_t right_constant(LLVMValueRef value) { return LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)); }

// The name of the function that a value calls, or the text of its inline assembly. Empty if it is no call.
const char *callee_name(LLVMValueRef value);

// kc's name for a value's type, or IR_VOID if it has none.
IrType ir_type_of(const Translator *t, LLVMValueRef value);

#endif
