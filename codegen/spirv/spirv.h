// The SPIR-V back end. It takes a module that run_passes has finished, in the form that ir/cells.h describes.
#ifndef KC_CODEGEN_SPIRV_SPIRV_H
#define KC_CODEGEN_SPIRV_SPIRV_H

#include "ir/ir.h"
#include "ir/target.h"
#include "support/diagnostics.h"

// A validated module for Vulkan 1.1 with an entry point for each kernel, named by its `entry` and bound as
// ir/bindings.h says. Returns false after reporting an error.
bool emit_spirv(const IrModule *module, const Target *target, Diagnostics *diagnostics, Text *out);

// The text of what emit_spirv wrote, with the source's names.
bool disassemble_spirv(const Text *binary, Diagnostics *diagnostics, Text *out);

#endif
