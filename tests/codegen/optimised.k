// What LLVM's optimiser may and may not do to PTX.
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s

// The division is hoisted, and so runs for a divisor of 0 too. That must not do away with the test.
// CHECK-LABEL: .entry guarded_division(
// CHECK-DAG: div.u32
// CHECK-DAG: ld.param.b32 {{.*}}[guarded_division_param_3]
__global__ void guarded_division(unsigned char *out, unsigned x, unsigned y, unsigned otherwise, int n) {
#pragma unroll 1
    for (int i = 0; i < n; i++)
        out[i] += y >> 29 ? x / (y >> 29) : otherwise;
}

// `abs.f32` would change the bits of a NaN.
// CHECK-LABEL: .entry bits_of_float(
// CHECK-NOT: abs
// CHECK: and.b32 {{.*}}, 2147483647;
__global__ void bits_of_float(float *x, unsigned *bits) { *bits = __float_as_uint(x[0] * x[1]) & 0x7fffffff; }

// Another thread may write through the same `__restrict__` pointer.
// CHECK-LABEL: .entry across_barrier(
// CHECK: ld.global.b32
// CHECK: bar.sync
// CHECK: ld.global.b32
__global__ void across_barrier(int *__restrict__ cells, int *__restrict__ out) {
    const int before = cells[0];
    if (threadIdx.x == 5)
        cells[0] = 7;
    __syncthreads();
    out[threadIdx.x] = cells[0] - before;
}

// Old code counts on a shuffle to order memory.
// CHECK-LABEL: .entry across_shuffle(
// CHECK: shfl.sync
// CHECK-NEXT: ld.shared.b32
// CHECK-NOT: bra
// CHECK: ret;
__global__ void across_shuffle(int *out, int x) {
    __shared__ int cell;
    cell = x;
    const int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
    *out = cell + other;
}

// CHECK-LABEL: .entry writes_null(
// CHECK: st.b32
__global__ void writes_null() { *(int *)0 = 1; }

// Eight words of local memory are cleared by two stores.
// CHECK-LABEL: .entry local_vectors(
// CHECK-COUNT-2: st.local.{{v4.b32|v2.b64}}
__global__ void local_vectors(int *out, int i) {
    int counts[8] = {i, i, i, i, i, i, i, i};
    counts[i & 7]++;
    *out = counts[*out & 7];
}

// CHECK-LABEL: .entry small_difference(
// CHECK: abs.s32
__global__ void small_difference(const unsigned char *in, int *out) { *out = abs(in[0] - in[1]); }

// What is read after a wait may have been written during it.
// CHECK-LABEL: .entry across_volatile_load(
// CHECK: ld.global.b32
// CHECK: ld.volatile.global.b32
// CHECK: ld.global.b32
__global__ void across_volatile_load(int *data, volatile int *flag) {
    const int before = data[0];
    while (!*flag) {}
    data[1] = data[0] - before;
}

// CHECK-LABEL: .entry across_volatile_store(
// CHECK: st.shared.b32
// CHECK: st.volatile.global.b32
// CHECK: ld.shared.b32
__global__ void across_volatile_store(volatile int *flag, int *out, int x) {
    __shared__ int cell;
    cell = x;
    *flag = 1;
    *out = cell;
}

// Unswitching tests the table in the first pass too, when it is unset. That must not do away with the rest.
// CHECK-LABEL: .entry unset_table(
// CHECK: st.global.b32 {{.*}}+4000],
__global__ void unset_table(int *cells, int known, int j, int n) {
    int table[8], hash = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int k = 0; k < n; k++) {
            hash = hash * 3 + k;
            if (k < known * pass + known)
                if (table[j & 7])
                    cells[k + 128] = 2;
        }
        for (int i = 0; i < 8; i++)
            table[i] = cells[i];
    }
    cells[1000] = hash;
}

// All three requests together would make 262,144 copies. The innermost loop gets its 64, and the next one none.
// CHECK-LABEL: .entry nested_requests(
// CHECK-COUNT-65: st.global.b32
// CHECK-NOT: st.global.b32
__global__ void nested_requests(int *out, int n) {
#pragma unroll 64
    for (int i = 0; i < n; i++)
#pragma unroll 64
        for (int j = 0; j < n; j++)
#pragma unroll 64
            for (int k = 0; k < n; k++)
                out[i * n + j * j + k] = (k * k ^ n) * (k + j) + (k >> 3);
}

// LLVM's passes are slow on a deep nest, and skip it. They would have known that `(x | 256) & (x | 512)` is `x`.
#define TWICE(loops) loops loops
#define NEST TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(for (int i = 0; i < n; i++)))))))
// CHECK-LABEL: .entry deep_nest(
// CHECK: or.b32 {{.*}}, 512;
__global__ void deep_nest(int *out, int n, int x) {
    while (out[1]--)
        NEST out[0] += (x | 256) & (x | 512);
}
