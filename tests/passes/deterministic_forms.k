// The form that each array or buffer gets with -atomics=deterministic, with the reason and the way that it is done.
// RUN: %kc -target=sm_90 -atomics=deterministic -explain %s -o %t.ptx 2> %t
// RUN: FileCheck %s --implicit-check-not=warning: --implicit-check-not='not a rotate' < %t

// The choice does not depend on the target.
// RUN: grep -oE '^[^ ]* remark: .* is (order-free|exact|ordered, since [^:]*)' %t > %t.ptx.forms
// RUN: %kc -target=spirv -atomics=deterministic -explain %s -o %t.spv 2> %t
// RUN: grep -oE '^[^ ]* remark: .* is (order-free|exact|ordered, since [^:]*)' %t | diff - %t.ptx.forms
// RUN: FileCheck %s --check-prefix=SPIRV < %t

// A host that launches kernels itself cannot run rounds.
// RUN: %kc -target=spirv -atomics=deterministic -reflect=%t.json %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=OWN

// RUN: not %kc -target=sm_90 -atomics=deterministic -split=off -kernel=exact_global %s -o - 2>&1 | FileCheck %s --check-prefix=SPLIT
// SPLIT: error: {{.*}}-split=off

#define T threadIdx.x

// CHECK: 32-bit atomic add on 'cells' is order-free
// CHECK: 32-bit atomic subtract on 'cells' is order-free
__global__ void order_free(int *cells) {
    atomicAdd(&cells[T], 2);
    atomicSub(&cells[0], 1);
}

// CHECK: float atomic add on 'sums' is exact: {{.*}} with 56 bytes of scratch memory for each cell, and a final pass
// SPIRV: float atomic add on 'sums' is exact: {{.*}} with 44 bytes of scratch memory for each cell, and a final pass
__global__ void exact_global(float *sums) { atomicAdd(&sums[T], 1.0f); }

// CHECK: on 'small' is exact: {{.*}} with 176 bytes of shared memory
// CHECK: on 'large' is exact: {{.*}} scratch memory for each cell of each block in a dispatch
__global__ void exact_shared(float *out) {
    __shared__ float small[4], large[3000];
    small[T % 4] = large[T] = 0;
    __syncthreads();
    atomicAdd(&small[T % 4], 1.0f);
    atomicAdd(&large[T / 2], 1.0f);
    __syncthreads();
    out[T] = small[0] + large[T];
}

__global__ void reasons(int *out, int n) {
    __shared__ int a[2], b[2], c[2], d[2], e[2];
    __shared__ unsigned long long f[2];
    // CHECK: on 'a' is ordered, since a load stands beside the atomics: the block does it at once
    atomicAdd(&a[0], a[1]);
    // CHECK: on 'b' is ordered, since a store stands beside the atomics
    b[1] = 1;
    atomicOr(&b[0], 1);
    // CHECK: on 'c' is ordered, since an atomic's result is used: it becomes a scan over the block
    out[T] = atomicAdd(&c[0], 1);
    // CHECK-COUNT-2: on 'd' is ordered, since atomics of different kinds meet
    atomicMin(&d[0], n);
    atomicMin((unsigned *)&d[1], n);
    // CHECK: on 'e' is ordered, since the outcome of the atomic depends on the order: warps take turns
    // SPIRV: on 'e' is ordered, {{.*}}: threads take turns
    atomicExch(&e[T & 1], T);
    // CHECK-COUNT-2: on 'f' is ordered, since atomics of different widths meet
    atomicAdd(&f[0], 1);
    atomicAdd((unsigned *)&f[1], 1);
}

// CHECK: on '{{read|unread}}' is ordered
__global__ void either_array(int *out, int n) {
    __shared__ int read, unread;
    atomicAdd(n ? &read : &unread, 1);
    *out = read;
}

// CHECK: on 'apart' is order-free
__global__ void between_barriers(int *out, int n) {
    __shared__ int looped, skipped, arms, apart;
    // The end of one round leads to the start of the next.
    for (int i = 0; i < n; i++) {
        // CHECK: on 'looped' is ordered, since a load
        atomicAdd(&looped, 1);
        __syncthreads();
        out[0] = looped;
    }
    __syncthreads();
    // CHECK: on 'skipped' is ordered, since a load
    atomicAdd(&skipped, 1);
    if (n)
        __syncthreads();
    out[1] = skipped;
    __syncthreads();
    // No path joins these two, but one barrier reaches both.
    // CHECK: on 'arms' is ordered, since a load
    if (T)
        atomicAdd(&arms, 1);
    else
        out[2] = arms;
    for (int i = 0; i < n; i++) {
        atomicAdd(&apart, 1);
        __syncthreads();
        out[3] = apart;
        __syncthreads();
    }
}

// CHECK: on 'length' is ordered, {{.*}} a scan over the block and the grid, with 16 bytes of scratch memory for each block
// SPIRV: on 'length' is ordered, {{.*}} the grid runs in rounds, with a scan over its threads
// OWN: warning: the blocks of 'grid_counter' will run one at a time on spirv
__global__ void grid_counter(unsigned *length, unsigned *list) { list[atomicAdd(length, 1)] = T; }

// CHECK: on 'done' is ordered, {{.*}} the grid runs in rounds
// OWN: warning: the blocks of 'with_fence' will run one at a time on spirv, to keep 'done' in order: an atomic's result is used
__global__ void with_fence(unsigned *done, unsigned *list) {
    __threadfence();
    list[atomicAdd(done, 1)] = T;
}

// CHECK: warning: the blocks of 'cleared_first' will run one at a time {{.*}}: a store stands beside the atomics
__global__ void cleared_first(float *sums) {
    sums[T] = 0;
    __syncthreads();
    atomicAdd(sums, 1.0f);
}

// CHECK-NOT: same bits on every run, but
// CHECK: :[[@LINE+5]]:{{.*}} this float approximation gives the same bits on every run, but they may differ on another
// CHECK: :[[@LINE+5]]:{{.*}} this float fma gives the same bits
// CHECK-NOT: same bits on every run, but
__global__ void portability(float *x) {
    x[0] = __fmul_rn(x[0] * x[1] - x[2], (int)x[3]);
    x[1] = __fdividef(x[4] / x[5], x[7]);
    x[2] = fmaf(sqrtf(x[6]), x[8], x[9]);
}
