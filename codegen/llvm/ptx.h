// What the files of the PTX back end share.
#ifndef KC_CODEGEN_LLVM_PTX_H
#define KC_CODEGEN_LLVM_PTX_H

#include "codegen/llvm/translator.h"
#include "ir/target.h"

typedef struct {
    Translator translator; // first, so that a hook finds the rest
    const IrModule *module;
    const Target *target;
    Text *out;
    unsigned version;       // the oldest PTX that has every instruction so far, as 32 for 3.2
    bool has_wide_accesses; // some access is aligned beyond its size, so it may start a vector
    unsigned widest_float;  // the bits of the widest float that the kernel in hand computes, or 0
} Ptx;

static inline Ptx *ptx_of(Translator *t) { return (Ptx *)t; }

// The Backend's `instruction`.
LLVMValueRef ptx_instruction(Translator *t, const IrValue *value);

// These give NULL where the common form is as good.
LLVMValueRef ptx_offset(Translator *t, const IrValue *value);
LLVMValueRef ptx_wide_product(Translator *t, const IrValue *value);

// NULL for an operation that is no estimate and no intrinsic.
LLVMValueRef ptx_intrinsic(Translator *t, const IrValue *value);

// NULL if the target lacks it.
LLVMValueRef ptx_warp_operation(Translator *t, const IrValue *value);

// Memory of the thread's own, as a generic pointer.
LLVMValueRef ptx_allocate_local(Translator *t, uint64_t size, uint64_t alignment);

// Appends what LLVM has written, made fit for people and for ptxas.
void ptx_append_text(Text *out, const char *text);

#endif
