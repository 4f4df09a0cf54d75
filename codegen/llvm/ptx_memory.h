// What the files that write PTX as inline assembly share.
#ifndef KC_CODEGEN_LLVM_PTX_MEMORY_H
#define KC_CODEGEN_LLVM_PTX_MEMORY_H

#include "codegen/llvm/ptx.h"

// The letter by which inline assembly asks for a register.
static inline char register_class(IrType type) {
    return type == IR_F32 ? 'f' : type == IR_F64 ? 'd' : type == IR_I64 ? 'l' : type == IR_I32 ? 'r' : 'h';
}

// A copy that LLVM cannot see through.
LLVMValueRef ptx_opaque(Translator *t, LLVMValueRef value, IrType type);

// Keeps LLVM from moving or merging accesses across this place. It adds no instruction.
void ptx_order_memory(Translator *t);

LLVMValueRef ptx_access_memory(Translator *t, const IrValue *value);
LLVMValueRef ptx_atomic(Translator *t, const IrValue *value); // NULL if the target lacks it

#endif
