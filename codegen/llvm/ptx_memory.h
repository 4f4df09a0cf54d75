// What ptx_memory.c, ptx_floats.c and ptx_instructions.c share.
#ifndef KC_CODEGEN_LLVM_PTX_MEMORY_H
#define KC_CODEGEN_LLVM_PTX_MEMORY_H

#include "codegen/llvm/ptx.h"

// The letter by which inline assembly asks for a register.
static inline char register_class(IrType type) {
    return type == IR_F32 ? 'f' : type == IR_F64 ? 'd' : type == IR_I64 ? 'l' : type == IR_I32 ? 'r' : 'h';
}

// A copy that LLVM cannot see through.
LLVMValueRef ptx_opaque(Translator *t, LLVMValueRef value, IrType type);

// A value in the form in which it may be stored.
LLVMValueRef ptx_storable(Translator *t, const IrValue *value);

LLVMValueRef ptx_access_memory(Translator *t, const IrValue *value);
LLVMValueRef ptx_atomic(Translator *t, const IrValue *value); // NULL if the target lacks it

// A comparison, minimum, maximum or select of floats that ptxas would get wrong. NULL for the others.
LLVMValueRef ptx_guard_floats(Translator *t, const IrValue *value);

#endif
