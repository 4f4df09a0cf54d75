#include "ir/simd.h"

#include "support/arena.h"

#define AVX2_FEATURES "+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt,+fast-gather"

static const Simd sets[] = {
#ifdef __x86_64__
    [SIMD_SSE2] = {.name = "sse2", .features = "+sse2", .most_lanes = 8},
    [SIMD_AVX2] = {.name = "avx2",
                   .features = AVX2_FEATURES,
                   .most_lanes = 32,
                   .smallest_masked = 4,
                   .has_gather = true,
                   .has_fma = true},
    [SIMD_AVX512] = {.name = "avx512",
                     .features = AVX2_FEATURES ",+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd",
                     .most_lanes = 32,
                     .smallest_masked = 1,
                     .has_gather = true,
                     .has_scatter = true,
                     .has_mask_registers = true,
                     .has_fma = true},
#else
    {.name = "baseline", .features = "", .most_lanes = 8, .has_fma = true},
#endif
};

const Simd *simd_at(SimdLevel level) { return level < COUNT_OF(sets) ? &sets[level] : NULL; }
