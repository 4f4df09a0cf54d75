#include "ir/simd.h"

#include "support/arena.h"

#define AVX2_FEATURES "+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt,+fast-gather"

static const Simd sets[] = {
#ifdef __x86_64__
    {SIMD_SSE2, "sse2", "+sse2", .register_bytes = 16, .most_lanes = 8, .serves_any_row = true},
    {SIMD_AVX2, "avx2", AVX2_FEATURES, .register_bytes = 32, .most_lanes = 32, .smallest_masked = 4, .has_gather = true,
     .has_fma = true, .serves_any_row = true, .serves_whole_gangs = true},
    {SIMD_AVX512, "avx512", AVX2_FEATURES ",+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd", .register_bytes = 64,
     .most_lanes = 32, .smallest_masked = 1, .has_gather = true, .has_scatter = true, .has_mask_registers = true,
     .has_fma = true, .serves_whole_gangs = true},
#else
    {SIMD_SSE2, "baseline", "", .register_bytes = 16, .most_lanes = 8, .has_fma = true, .serves_any_row = true,
     .serves_whole_gangs = true},
#endif
};

const Simd *simd_at(SimdLevel level) { return level < COUNT_OF(sets) ? &sets[level] : NULL; }
