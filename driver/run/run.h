// `kc run`: compiles a kernel and launches it through the same runtime as the stubs.
#ifndef KC_DRIVER_RUN_RUN_H
#define KC_DRIVER_RUN_RUN_H

#include "driver/cli/status.h"
#include "driver/outputs.h"

// Adds the files that -save names to `outputs`.
ExitStatus run_kernel(Compilation *compilation, OutputList *outputs);

#endif
