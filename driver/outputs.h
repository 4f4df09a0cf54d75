// The library's entry point: everything that a compile command produces, made in memory. Nothing is written here.
#ifndef KC_DRIVER_OUTPUTS_H
#define KC_DRIVER_OUTPUTS_H

#include "driver/compile.h"

typedef struct {
    const char *path; // "-" for the standard output
    Text contents;
} Output;

typedef VECTOR(Output) OutputList;

// The device code for each target, then the stub's source and header, then whichever of the reflection, the report and
// the depfile are wanted. False after reporting an error.
bool compile_outputs(Compilation *compilation, OutputList *outputs);

#endif
