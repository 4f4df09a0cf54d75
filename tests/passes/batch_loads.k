// Which loops make the loads of four rounds together. The random suite `loops` checks the results.
// RUN: %kc -target=sm_90 -dump-ir=batch-loads %s -o %t.ptx | FileCheck %s

// CHECK-LABEL: kernel apart(
// CHECK-COUNT-4: load.global
// CHECK-COUNT-4: store.global
__global__ void apart(const float *__restrict__ in, float *out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = 2 * in[i];
}

// CHECK-LABEL: kernel may_overlap(
// CHECK: load.global
// CHECK-NOT: load.global
__global__ void may_overlap(const float *in, float *out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = 2 * in[i];
}

// CHECK-LABEL: kernel second_load_is_guarded(
// CHECK-COUNT-8: load.global
// CHECK: fadd
__global__ void second_load_is_guarded(const float *in, float *out, int n) {
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += 2 * blockDim.x) {
        sum += in[i];
        if (i + blockDim.x < n)
            sum += in[i + blockDim.x];
    }
    *out = sum;
}

// CHECK-LABEL: kernel whole_batches(
// CHECK-COUNT-4: load.global
// CHECK-NOT: break
// CHECK: repeat
// CHECK: load.global
__global__ void whole_batches(const unsigned char *keys, unsigned *out, int n) {
    __shared__ unsigned bins[256];
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        atomicAdd(&bins[keys[i]], 1);
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}
