// Source to IR.
#ifndef KC_FRONTEND_FRONTEND_H
#define KC_FRONTEND_FRONTEND_H

#include "ir/ir.h"
#include "ir/target.h"
#include "support/diagnostics.h"

// -D or -U. `text` is NAME, or for a definition also NAME=VALUE or NAME(PARAMETERS)=VALUE.
typedef struct {
    bool undefines;
    const char *text;
} MacroOption;

typedef struct {
    const char *path;
    const char *contents; // the file's bytes, or NULL to read them from `path`
    size_t length;
    const Target *target;
    StringList include_folders;
    VECTOR(MacroOption) macros; // in command-line order
    StringList kernels;         // each -kernel=; with none, all are wanted
    bool fast_math;             // -use_fast_math
    bool never_overflows;       // -wrap=off
    bool is_repeatable;         // the math library must give the bits that it always has
    bool is_emulated;           // the CPU will run what is made for the target
    StringList *files_read;     // if not NULL, gets the path of each file that was opened, once
} FrontendOptions;

// The wanted kernels, in source order, and the functions that they reach. NULL after an error has been reported.
IrModule *frontend_compile(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics);

// -E. False after an error has been reported.
bool frontend_preprocess(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics, Text *out);

#endif
