// One stub serves all targets, so each must have the same kernels and variables, with the same layouts. They can
// differ only where the source tests __CUDA_ARCH__.
#ifndef KC_CODEGEN_STUB_AGREEMENT_H
#define KC_CODEGEN_STUB_AGREEMENT_H

#include "codegen/stub/stub.h"

// What the host sees of a module, in the order that the stub numbers it.
typedef struct {
    VECTOR(const IrFunction *) kernels;
    VECTOR(const IrObject *) variables;
} Exports;

Exports module_exports(Arena *arena, const IrModule *module);

// The exports of `image`, in the order of the stub's first image. False after reporting how the two differ.
bool agreeing_exports(Arena *arena, const Stub *stub, const StubImage *image, Diagnostics *diagnostics,
                      Exports *exports);

uint32_t source_parameter_count(const IrFunction *kernel);

#endif
