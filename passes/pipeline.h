// Takes the front end's IR to what a back end can translate one instruction at a time.
#ifndef KC_PASSES_PIPELINE_H
#define KC_PASSES_PIPELINE_H

#include "ir/ir.h"
#include "ir/target.h"
#include "support/diagnostics.h"

typedef enum { ATOMICS_AUTO, ATOMICS_NATIVE, ATOMICS_CAS, ATOMICS_DETERMINISTIC, ATOMICS_REPRODUCIBLE } AtomicsMode;

// Whether the mode promises the same bits on every run.
static inline bool is_repeatable(AtomicsMode mode) { return mode >= ATOMICS_DETERMINISTIC; }

static inline const char *repeatable_name(AtomicsMode mode) {
    return mode == ATOMICS_DETERMINISTIC ? "deterministic" : "reproducible";
}

typedef enum { FUSING_USUAL, FUSING_ON, FUSING_OFF } Fusing; // no -fmad, -fmad=true and -fmad=false

typedef struct {
    const Target *target;
    AtomicsMode atomics;
    Fusing fusing;
    bool fast_math;            // -use_fast_math
    bool expand_rotates;       // -rotate=expand
    bool whole_grid;           // -split=off: add no parameter
    bool has_own_host;         // -reflect: the user's own code may launch the kernels
    bool on_cpu;               // the CPU back end follows: the target is the CPU, or is emulated
    bool interleave;           // -shuffle: on the CPU, let other threads run before each atomic
    unsigned simd_levels;      // the set of `1 << SimdLevel` that a CPU kernel gets gang forms for
    const uint32_t *block;     // the three sizes of the block, if only one launch is to follow; else NULL
    struct Observer *observer; // -check: what the kernel reports to, or NULL; see passes/instrument.h
    Text *dump;                // where the IR is printed, or NULL
    StringList dump_after;     // the passes after which it is; NULL among them is the end

    // The front end, for the parts of kc that are written as kernels. It gives NULL after an error.
    IrModule *(*compile_source)(void *compiler, const Target *target, const char *source);
    void *source_compiler;
} PassOptions;

// Returns false after reporting an error.
bool run_passes(IrModule *module, const PassOptions *options, Diagnostics *diagnostics);

// The names that `dump_after` takes, in order. NULL past the last.
const char *pass_name(size_t index);

#endif
