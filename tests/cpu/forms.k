// The shape of an address decides the form of its access.
// RUN: %kc -simd=avx2 -dump-ir=gangs %s | sed -n '/^avx2 whole kernel/,/^}/p' | FileCheck %s
// REQUIRES: x86_64

// An int may wrap within a gang.
// CHECK-LABEL: kernel consecutive
// CHECK: [[FITS:%.*]] = le_s bool {{.*}}, 0x7ffffff0
// CHECK: if ^{{.*}} [[FITS]] {
// CHECK-NEXT: load_lanes f32x16
// CHECK: rarely
// CHECK: gather f32x16
// CHECK: store_lanes
__global__ void consecutive(const float *x, float *y, int first) { y[threadIdx.x] = x[first + (int)threadIdx.x]; }

// CHECK-LABEL: kernel own_array
// CHECK-NOT: gather
// CHECK: load_lanes f32x16
// CHECK-NOT: gather
// CHECK: return
__global__ void own_array(float *x, int n) {
    float own[64];
    for (int i = 0; i < n; i++)
        own[i] = x[i] * threadIdx.x;
    x[threadIdx.x] = own[n / 2];
}

// CHECK-LABEL: kernel records
// CHECK-COUNT-2: pick_lanes f32x16
// CHECK: store_lanes
__global__ void records(float2 *x) { x[threadIdx.x] = make_float2(threadIdx.x, 0); }

// CHECK-LABEL: kernel forks
// CHECK: barrier
// CHECK: fork
// CHECK: barrier
__global__ void forks(int *x) {
    if (x[0] > 0)
        __syncthreads();
    if (x[threadIdx.x] > 0)
        __syncthreads();
    x[threadIdx.x + 1] = 0;
}

// An object file has each instruction set.
// RUN: %kc -S %s -kernel=consecutive -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: kc.consecutive.sse2:
// CODE-NOT: {{[yz]mm}}
// CODE-LABEL: kc.consecutive.avx2:
// CODE-NOT: zmm
// CODE: ymm
// CODE-NOT: zmm
// CODE-LABEL: kc.consecutive.avx512.whole:
// CODE: zmm

// A read after a flag is not replaced by one before it.
// RUN: %kc -S %s -kernel=rereads -o - | sed -n '/^kc.rereads.avx2.whole:/,/^.Lfunc_end/p' | grep -w 4000 | count 2
__global__ void rereads(int *x) {
    const int before = x[1000];
    if (*(volatile int *)x)
        x[1] = x[1000] - before;
}

// A long kernel has SSE2 gangs only if nothing wider is allowed.
// RUN: %kc -dump-ir=gangs %s -kernel=lengthy | not grep '^sse2 '
// RUN: %kc -dump-ir=gangs %s -kernel=lengthy -simd=sse2 | grep '^sse2 ' | count 1
__global__ void lengthy(unsigned *x) {
    unsigned own = x[threadIdx.x];
#pragma unroll
    for (int i = 0; i < 200; i++)
        own = own * own + i;
    x[threadIdx.x] = own ^ own >> 7;
}
