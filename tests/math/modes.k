// What -use_fast_math and -fmad make of each operation, and what a shader's division costs.
//
// RUN: %kc -target=sm_30 -o - %s | FileCheck %s --check-prefixes=PTX,FUSED,EXACT \
// RUN:     --implicit-check-not=rn.ftz
// RUN: %kc -target=sm_30 -fmad=false -o - %s | FileCheck %s --check-prefixes=PTX,APART,EXACT
// RUN: %kc -target=sm_30 --use_fast_math -o - %s | FileCheck %s --check-prefixes=PTX,FUSED,FAST
// RUN: %kc -target=sm_30 --fmad false -use_fast_math -o - %s | FileCheck %s --check-prefixes=PTX,APART,FAST
// RUN: %kc -target=sm_30 -use_fast_math -atomics=deterministic -o - %s | FileCheck %s --check-prefixes=PTX,APART,FAST
//
// ptxas may fuse any add or multiply that does not state its rounding.
// RUN: %kc -target=sm_30 -o - %s | not grep -E '(add|sub|mul)(\.ftz)?\.f(32|64)'
// RUN: %kc -target=sm_30 -use_fast_math -o - %s | not grep -E '(add|sub|mul)(\.ftz)?\.f(32|64)'
//
// RUN: %kc -target=hlsl -kernel=divisions -o - %s | FileCheck %s --check-prefix=HLSL
// RUN: %kc -target=hlsl -kernel=divisions -use_fast_math -o - %s | FileCheck %s --check-prefix=FAST-HLSL
// RUN: %kc -target=spirv -kernel=divisions -use_fast_math -S -o - %s \
// RUN:     | FileCheck %s --check-prefix=FAST-SPIRV --implicit-check-not=OpBranchConditional
// RUN: %kc -target=hlsl -kernel=library -o - %s | not grep -E 'divide|square_root|_to_float'
//
// RUN: %kc -target=spirv -kernel=divisions -atomics=deterministic -explain %s -o %t.spv 2>&1 | not grep 'may differ'
// RUN: %kc -target=spirv -kernel=divisions -atomics=deterministic -explain -use_fast_math %s -o %t.spv 2>&1 \
// RUN:     | FileCheck %s --check-prefix=EXPLAIN

// PTX-LABEL: .entry sums
// FUSED-COUNT-3: fma.rn{{(.ftz)?}}.f32
// FUSED: fma.rn.f64
// APART-NOT: fma
__global__ void sums(float *p, double *d) {
    const float product = p[0] * p[1];
    p[2] += product;
    if (p[3] > 0)
        p[4] -= product;
    p[5] = -(p[5] * p[6]) + p[7];
    d[0] += d[1] * d[2];
}

// PTX-LABEL: .entry divisions
// EXACT: div.rn.f32
// EXACT: sqrt.rn.f32
// FAST: div.approx.ftz.f32
// FAST: sqrt.approx.ftz.f32
// HLSL-COUNT-1: float divide(float x, float y) {
// HLSL: void divisions(
// HLSL: divide(asfloat(p[{{.*}}]), asfloat(p[{{.*}}]))
// HLSL: square_root(asfloat(
// HLSL: divide_by_power_of_two(asfloat(p[{{.*}}]), 4.0f)
// HLSL: (float)threadIdx.x * 0.125f
// FAST-HLSL-NOT: divide(
// FAST-HLSL: ) / asfloat(
// FAST-HLSL: sqrt(
// FAST-SPIRV: OpFDiv
// FAST-SPIRV: Sqrt
// EXPLAIN: this float approximate division gives the same bits on every run, but they may differ
// EXPLAIN: this float approximate square root gives
__global__ void divisions(float *p) {
    p[0] /= p[1];
    p[2] = sqrtf(p[2]);
    p[3] /= 4;
    p[4] = threadIdx.x / 8.0f;
}

// PTX-LABEL: .entry stated_roundings
// FAST: div.rn.ftz.f32
// FAST: sqrt.rn.ftz.f32
// PTX: div.rn.f64
// PTX: sqrt.rn.f64
// PTX: fma.rn
__global__ void stated_roundings(float *p, double *d) {
    p[0] = __fsqrt_rn(__fdiv_rn(p[0], p[1]));
    d[0] = sqrt(d[0] / d[1]);
    p[2] = fmaf(p[2], p[3], p[4]);
}

// PTX-LABEL: .entry functions
// EXACT-NOT: {{sin|cos|sqrt}}.approx
// FAST: sin.approx.ftz.f32
// FAST: cos.approx.ftz.f32
// FAST: ex2.approx.ftz.f32
// FAST: lg2.approx.ftz.f32
// FAST: rsqrt.approx.ftz.f32
// FAST: rcp.approx.ftz.f32
// FAST-NOT: fma
__global__ void functions(float *p) { p[0] = 1 / (1 / sqrtf(std::log(exp(cosf(sinf(p[0])))))); }

// PTX-LABEL: .entry library
__global__ void library(float *p) { p[0] = tanhf(p[0]) + atan2f(p[1], p[2]) + asinf(p[3]) + logf(p[4]) + j1f(p[5]); }
