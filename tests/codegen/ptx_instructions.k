// What single operations become in PTX.
// RUN: %kc -target=sm_90 -split=off %s -o - | FileCheck %s --check-prefixes=CHECK,FUSED --implicit-check-not=cvta
// RUN: %kc -target=sm_90 -split=off -atomics=deterministic -kernel=multiply_add %s -o - \
// RUN:   | FileCheck %s --check-prefix=APART

// CHECK: .version 7.8
// CHECK-NEXT: .target sm_90

// PTX clamps a count itself, so a shift needs no guard.
// CHECK-LABEL: .entry shifts(
// CHECK-NOT: {{setp|selp|min}}
// CHECK: shl.b32
// CHECK-NOT: {{setp|selp|min}}
// CHECK: shr.s32
// CHECK-NOT: {{setp|selp|min}}
// CHECK: shr.u64
// CHECK-NOT: {{setp|selp|min}}
__global__ void shifts(int *p, unsigned long long *q, int n) {
    p[0] <<= n;
    p[1] >>= n;
    *q >>= n;
}

// CHECK-LABEL: .entry copy_vectors(
// CHECK: ld.global.nc.{{v4.b32|v2.b64}}
// CHECK-NOT: ld.global
// CHECK: st.global.{{v4.b32|v2.b64}}
// CHECK-NOT: st.global
__global__ void copy_vectors(const float4 *__restrict__ from, float4 *to) { to[threadIdx.x] = from[threadIdx.x]; }

// CHECK-LABEL: .entry multiply_add(
// FUSED: fma.rn.f32
// APART: mul.rn.f32
// APART: add.rn.f32
__global__ void multiply_add(float *p, float a, float b) { *p = a * b + *p; }

// CHECK-LABEL: .entry atomics(
// CHECK: atom.global.cas.b64
// CHECK: atom.global.exch.b32
// CHECK-NOT: {{membar|fence}}
__global__ void atomics(unsigned long long *wide, int *narrow) { atomicExch(narrow, (int)atomicCAS(wide, 1, 2)); }

// CHECK-LABEL: .entry bounded(
// CHECK: .param .align 4 .b8 bounded_param_1[12]
// CHECK: .maxntid 128
// CHECK: .minnctapersm 2
// CHECK: ld.param.b32 {{.*}}[bounded_param_1+8]
// CHECK: bar.sync
__global__ void __launch_bounds__(128, 2) bounded(int *p, int3 v) {
    p[0] = v.z;
    __syncthreads();
    p[1] = p[2];
}

// CHECK-LABEL: .entry rolled(
// CHECK: .pragma "nounroll"
__global__ void rolled(int *p, int n) {
#pragma unroll 1
    for (int i = 0; i < n; i++)
        p[i] = i;
}

// CHECK-LABEL: .entry endless(
// CHECK: bra
__global__ void endless() {
    for (;;) {
    }
}
