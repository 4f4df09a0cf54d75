// Loads the CPU's object code into this process, with LLVM's ORC as the linker.
#include <llvm-c/LLJIT.h>
#include <stdlib.h>

#include "codegen/llvm/cpu.h"
#include "codegen/llvm/llvm.h"

// It keeps a kernel named `floor` apart from the C library's function.
#define SYMBOL_PREFIX "kc_jit_"

struct CpuJit {
    LLVMOrcLLJITRef linker;
};

// The lookup that failed reports it too.
static void ignore_error(void *data, LLVMErrorRef error) {
    (void)data;
    LLVMConsumeError(error);
}

static bool load(CpuJit *jit, const Text *object, Diagnostics *diagnostics) {
    if (!llvm_succeeded(diagnostics, LLVMOrcCreateLLJIT(&jit->linker, NULL)))
        return false;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit->linker), ignore_error, NULL);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(object->bytes, object->length, "kc");
    return llvm_succeeded(diagnostics,
                          LLVMOrcLLJITAddObjectFile(jit->linker, LLVMOrcLLJITGetMainJITDylib(jit->linker), buffer));
}

CpuJit *cpu_jit_create(const IrModule *module, Diagnostics *diagnostics) {
    const CpuOptions options = {.symbol_prefix = SYMBOL_PREFIX, .for_this_processor = true};
    Text object = {.arena = module->arena};
    if (!cpu_compile(module, &options, diagnostics, &object))
        return NULL;
    CpuJit *jit = calloc(1, sizeof *jit);
    if (jit && load(jit, &object, diagnostics))
        return jit;
    if (!jit)
        report_error(diagnostics, (Location){0}, "out of memory");
    cpu_jit_destroy(jit);
    return NULL;
}

const void *cpu_jit_find(CpuJit *jit, const char *symbol, Diagnostics *diagnostics) {
    LLVMOrcExecutorAddress address = 0;
    const char *name = arena_format(diagnostics->arena, SYMBOL_PREFIX "%s", symbol);
    if (!llvm_succeeded(diagnostics, LLVMOrcLLJITLookup(jit->linker, &address, name)))
        return NULL;
    return (const void *)(uintptr_t)address;
}

void cpu_jit_destroy(CpuJit *jit) {
    if (jit && jit->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(jit->linker));
    free(jit);
}
