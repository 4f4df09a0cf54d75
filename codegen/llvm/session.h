// One use of LLVM: a context and a module of its own, so that several threads may compile at once.
#ifndef KC_CODEGEN_LLVM_SESSION_H
#define KC_CODEGEN_LLVM_SESSION_H

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "support/diagnostics.h"

typedef struct {
    Arena *arena; // ends with the session
    Diagnostics *diagnostics;
    bool failed;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builders[2];
    LLVMDIBuilderRef debug_builder; // or NULL
    LLVMTargetMachineRef machine;
} Session;

typedef struct {
    const char *triple, *processor, *features;
    LLVMCodeGenOptLevel level;
    LLVMCodeModel code_model;
    void (*optimise)(Session *session, void *data); // or NULL
    void *data;
    bool as_text;
} Generation;

// Runs `work` in a new session. False if it, or LLVM, has reported an error.
bool session_run(Arena *arena, Diagnostics *diagnostics, void (*work)(Session *, void *), void *data);

// Reports a fault of kc or LLVM, as opposed to one of the source.
void session_fail(Session *session, Location location, const char *cause);

// Reports and consumes `error`. True if there was none.
bool llvm_succeeded(Diagnostics *diagnostics, LLVMErrorRef error);

// Runs passes, in the syntax of `opt -passes=`, on one function, during a Generation's `optimise`.
void session_run_passes(Session *session, LLVMValueRef function, const char *passes);

// Verifies the module, optimises it and appends the code to `out`, unless the session has failed.
void session_generate(Session *session, const Generation *generation, Text *out);

#endif
