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
    unsigned version; // the oldest PTX that has every instruction so far, as 32 for 3.2
} Ptx;

static inline Ptx *ptx_of(Translator *t) { return (Ptx *)t; }

static inline void require_version(Translator *t, unsigned version) {
    if (ptx_of(t)->version < version)
        ptx_of(t)->version = version;
}

// The Backend's `instruction`.
LLVMValueRef ptx_instruction(Translator *t, const IrValue *value);

// These give NULL where the common form is as good.
LLVMValueRef ptx_offset(Translator *t, const IrValue *value);
LLVMValueRef ptx_divide(Translator *t, const IrValue *value);
LLVMValueRef ptx_shift(Translator *t, const IrValue *value);

// Estimates, intrinsics and the words of a double. NULL for any other operation.
LLVMValueRef ptx_intrinsic(Translator *t, const IrValue *value);

// NULL if the target lacks it.
LLVMValueRef ptx_warp_operation(Translator *t, const IrValue *value);

// A local array of whole vectors is aligned for them.
static inline uint64_t local_alignment(uint64_t size, uint64_t least) { return size % 16 || least > 16 ? least : 16; }

// Memory of the thread's own, as a generic pointer.
LLVMValueRef ptx_allocate_local(Translator *t, uint64_t size, uint64_t alignment);

// Runs LLVM's optimiser, and leaves the module ready for instruction selection.
void ptx_optimise(Session *session, void *ptx);

// Appends what LLVM has written, made fit for people and for ptxas.
void ptx_append_text(Text *out, const char *text);

#endif
