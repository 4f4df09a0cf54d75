// The HLSL back end. It takes a module that run_passes has finished for a Direct3D target.
#ifndef KC_CODEGEN_HLSL_HLSL_H
#define KC_CODEGEN_HLSL_HLSL_H

#include "ir/ir.h"
#include "ir/target.h"
#include "support/diagnostics.h"

// Writes one file with every kernel. Returns false after reporting an error. `with_lines` adds #line directives.
bool emit_hlsl(const IrModule *module, const Target *target, bool with_lines, Diagnostics *diagnostics, Text *out);

#endif
