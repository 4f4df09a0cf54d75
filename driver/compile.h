// One source file through the whole compiler, for one target.
#ifndef KC_DRIVER_COMPILE_H
#define KC_DRIVER_COMPILE_H

#include "codegen/stub/stub.h"
#include "driver/options.h"

// What every step of one command shares.
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Options *options;
    StringList files_read;    // the source first
    struct Observer *checker; // of `kc run -check`, or NULL
    SimdLevel host_simd;      // for `kc run`: the best that this processor has
    Text printed;             // for the standard output, whether or not the command succeeds
} Compilation;

// Each of these returns false or NULL after reporting an error.

bool compile_preprocess(Compilation *compilation, const Target *target, Text *out);

// The module as its back end is to see it.
IrModule *compile_to_ir(Compilation *compilation, const Target *target);

typedef struct {
    const char *name; // of the stub
    bool as_text;
} CodeOptions;

bool compile_to_code(Compilation *compilation, const IrModule *module, const Target *target, CodeOptions options,
                     Text *out);

// Gives an image of a module the code that its devices load, unless it has that already, and any for later devices.
bool compile_for_stub(Compilation *compilation, StubImage *image);

// Whether the target's code differs with `as_text`.
bool code_is_binary(const Target *target);

// With its dot.
const char *code_ending(const Target *target, bool as_text);

#endif
