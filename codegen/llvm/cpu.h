// What the files of the CPU back end share.
#ifndef KC_CODEGEN_LLVM_CPU_H
#define KC_CODEGEN_LLVM_CPU_H

#include "codegen/llvm/translator.h"

typedef struct {
    const char *symbol_prefix;
    bool as_assembly;
    bool for_this_processor; // it may use every instruction that this machine has
} CpuOptions;

bool cpu_compile(const IrModule *module, const CpuOptions *options, Diagnostics *diagnostics, Text *out);

// Every atomic of every target, since any target may be emulated.
LLVMValueRef cpu_atomic(Translator *t, const IrValue *value);

#endif
