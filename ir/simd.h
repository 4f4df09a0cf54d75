// The sets of vector instructions that CPU code may use, as rows of data.
#ifndef KC_IR_SIMD_H
#define KC_IR_SIMD_H

#include <stdbool.h>

// In the order of kc_cpu_simd. A host that is no x86-64 has only the first, which stands for its own vectors.
typedef enum { SIMD_SSE2, SIMD_AVX2, SIMD_AVX512, SIMD_COUNT } SimdLevel;

typedef struct {
    SimdLevel level;
    const char *name;
    const char *features; // by LLVM's names; runtime/cpu_simd.c looks for the same ones
    unsigned register_bytes;
    unsigned most_lanes;      // of a gang whose width cannot show in its results
    unsigned smallest_masked; // bytes of the smallest element that it loads and stores under a mask, or 0
    bool has_gather, has_scatter;
    bool has_mask_registers; // else a mask is a vector of words, and a store under one is slow
    bool has_fma;            // and floor, ceil and their kin

    // Which forms an object file has: one for rows of any length, and a faster one for rows of whole gangs.
    bool serves_any_row, serves_whole_gangs;
} Simd;

// NULL if this host's architecture has no such set.
const Simd *simd_at(SimdLevel level);

#endif
