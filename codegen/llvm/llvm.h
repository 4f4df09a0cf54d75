// The two back ends that go through LLVM. Each takes a module that run_passes has finished, and returns false or NULL
// after reporting an error.
#ifndef KC_CODEGEN_LLVM_LLVM_H
#define KC_CODEGEN_LLVM_LLVM_H

#include "ir/ir.h"
#include "ir/target.h"
#include "runtime/kc_cpu.h"
#include "support/diagnostics.h"

// One entry for each kernel, named by its `entry`, with one PTX parameter for each IrParameter. A variable that has a
// host type is named by ir_object_symbol.
bool emit_ptx(const IrModule *module, const Target *target, Diagnostics *diagnostics, Text *out);

// A position-independent object file for any processor of the host's architecture, or its assembly. It exports a
// kc_cpu_kernel for each kernel and each variable that has a host type, named `symbol_prefix` and then the `entry` or
// the ir_object_symbol, and nothing else.
bool emit_cpu_object(const IrModule *module, const char *symbol_prefix, bool as_assembly, Diagnostics *diagnostics,
                     Text *out);

// The same code, loaded into this process, with no prefix.
typedef struct CpuJit CpuJit;
CpuJit *cpu_jit_create(const IrModule *module, Diagnostics *diagnostics);
const void *cpu_jit_find(CpuJit *jit, const char *symbol, Diagnostics *diagnostics);
void cpu_jit_destroy(CpuJit *jit);

// Such as "22.1.8".
const char *llvm_version(void);

#endif
