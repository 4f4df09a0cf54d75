// The HLSL back end. It takes a module that run_passes has finished for a Direct3D target.
//
// These macros, which runtime/d3d11_shader.c and driver/run/hlsl_compiler.c set, are part of the output's interface:
//
//     KC_BLOCK_X, KC_BLOCK_Y, KC_BLOCK_Z, KC_SHARED_BYTES    the launch's shape
//     KC_ONE_KERNEL with KC_KERNEL_name                      leaves out the other kernels
//     KC_UAV_LOOP                                            FXC's attribute for a loop whose end a UAV decides
#ifndef KC_CODEGEN_HLSL_HLSL_H
#define KC_CODEGEN_HLSL_HLSL_H

#include "ir/ir.h"
#include "ir/target.h"
#include "support/diagnostics.h"

// Writes one file with every kernel. Returns false after reporting an error. `with_lines` adds #line directives.
bool emit_hlsl(const IrModule *module, const Target *target, bool with_lines, Diagnostics *diagnostics, Text *out);

// The kernel's `entry`, with underscores after it if HLSL keeps that word for itself.
const char *hlsl_entry_name(Arena *arena, const IrFunction *kernel);

#endif
