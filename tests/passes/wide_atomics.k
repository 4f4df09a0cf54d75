// What becomes of 64-bit atomics on a target that has none, in the default mode.
// RUN: %kc -target=spirv -explain %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %kc -target=hlsl -explain %s -o %t.hlsl 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %kc -target=spirv+all %s -o %t.spv 2>&1 | count 0

typedef unsigned long long u64;

// CHECK: 64-bit atomic add on 'cells' is order-free, and becomes an atomic on each 32-bit half; {{.*}} has no CAS of that width
__global__ void sum(u64 *cells) { atomicAdd(cells, threadIdx.x); }

// CHECK: double atomic add on 'cells' is exact
__global__ void real_sum(double *cells, double term) { atomicAdd(cells, term); }

// CHECK: on 'best' is ordered, since the target has no 64-bit atomics
__global__ void shared_max() {
    __shared__ u64 best;
    atomicMax(&best, threadIdx.x);
}

// Memory with no wide atomic keeps its usual forms.
// CHECK: warning: the blocks of 'global_max' will run one at a time
// CHECK: 32-bit atomic exchange on global memory becomes the native instruction
__global__ void global_max(u64 *best, int *other) { atomicMax(best, atomicExch(other, 1)); }
