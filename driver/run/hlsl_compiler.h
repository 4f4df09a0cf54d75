// Runs HLSL where there is no Direct3D: another compiler on PATH turns it into SPIR-V for Vulkan.
#ifndef KC_DRIVER_RUN_HLSL_COMPILER_H
#define KC_DRIVER_RUN_HLSL_COMPILER_H

#include "driver/compile.h"

// The SPIR-V of each of the module's functions, for the launch's block and shared size. It uses dxc if there is one,
// else glslangValidator. NULL after reporting an error.
const Text *compile_hlsl_for_vulkan(Compilation *compilation, const StubImage *image);

#endif
