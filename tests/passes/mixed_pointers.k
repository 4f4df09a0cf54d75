// Exact sums through pointers that may also name memory with no form, and on fields of two types.
// RUN: %kc run -atomics=deterministic -block=40 -kernel=or_local %s out=zeros:2 | FileCheck %s --check-prefix=LOCAL
// RUN: %kc run -atomics=deterministic -block=40 -kernel=or_null %s out=zeros:1 | FileCheck %s --check-prefix=NULL
// RUN: %kc run -atomics=deterministic -block=40 -kernel=two_types %s out=zeros:2 | FileCheck %s --check-prefix=TYPES

// LOCAL: = 20 1{{ *$}}
__global__ void or_local(int *out) {
    __shared__ float sum;
    float own = sum = 0;
    __syncthreads();
    atomicAdd(threadIdx.x & 1 ? &sum : &own, 1.0f);
    __syncthreads();
    if (threadIdx.x == 0)
        out[0] = sum, out[1] = own;
}

// NULL: = 20{{ *$}}
__global__ void or_null(int *out) {
    __shared__ float sum;
    sum = 0;
    __syncthreads();
    if (float *cell = threadIdx.x & 1 ? &sum : nullptr)
        atomicAdd(cell, 1.0f);
    __syncthreads();
    *out = sum;
}

// TYPES: = 41 82{{ *$}}
__global__ void two_types(int *out) {
    __shared__ struct {
        float narrow;
        double wide;
    } sums;
    sums = {1, 2};
    __syncthreads();
    atomicAdd(&sums.narrow, 1.0f);
    atomicAdd(&sums.wide, 2.0);
    __syncthreads();
    out[0] = sums.narrow;
    out[1] = sums.wide;
}
