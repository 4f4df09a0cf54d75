// -explain says how each kernel runs on the CPU, and why if that is without vectors.
// RUN: %kc -w -explain -simd=sse2 -dump-ir=inline %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not='the threads of'
// RUN: %kc -w -explain -simd=none -dump-ir=inline %s 2>&1 >/dev/null | not grep 'the threads of'
// RUN: %kc run -explain -simd=sse2 %s -kernel=halves -block=8,8 x=zeros:64 2>&1 | FileCheck %s --check-prefix=KNOWN
// KNOWN: the threads of 'halves' run 32 at a time in vectors{{$}}

// CHECK: the threads of 'scale' run 8 at a time in vectors, if blockDim.x is 4 or more
__global__ void scale(float *x) { x[threadIdx.x] *= 2; }

// The width would show in the order of the atomics, so it is the same as with wider vectors.
// CHECK: the threads of 'append' run 16 at a time in vectors
__global__ void append(const int *keys, int *count, int *kept, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        if (keys[i] * keys[i] % 7 == 1)
            kept[atomicAdd(count, 1)] = i;
}

// CHECK: the threads of 'halves' run 32 at a time in vectors, if blockDim.x is a multiple of 32
__global__ void halves(int *x) {
    const unsigned is_low = __ballot_sync(~0u, threadIdx.x % 32 < 4);
    if (threadIdx.x % 32 < 4)
        x[threadIdx.x] = __shfl_xor_sync(is_low, x[threadIdx.x], 1);
    __syncthreads();
    if (threadIdx.x / 32 == 0)
        x[threadIdx.x] += __shfl_down_sync(~0u, x[threadIdx.x], 1);
    __syncthreads();
}

// RUN: %kc run %s -kernel=two_calls -block=4 x=1,0,0,0 | FileCheck %s --check-prefix=MET
// MET: x[4] = 2 1 2 2
__global__ void two_calls(int *x) {
    if (x[threadIdx.x])
        // CHECK: :[[@LINE+1]]:{{.*}} the threads of 'two_calls' take turns, with no vectors: the lanes of a warp may come here apart
        x[threadIdx.x] = __shfl_xor_sync(~0u, 1, 1);
    else
        x[threadIdx.x] = __shfl_xor_sync(~0u, 2, 1);
}

__global__ void locked(int *lock, int *total) {
    // CHECK: :[[@LINE+1]]:{{.*}} the threads of 'locked' take turns, with no vectors: this loop may wait for another thread
    while (atomicCAS(lock, 0, 1)) {}
    *total += 1;
    atomicExch(lock, 0);
}

// CHECK: the threads of 'talks' take turns, with no vectors: that keeps the lines of each thread's printf together
__global__ void talks() { printf("%d\n", threadIdx.x); }

// CHECK: the threads of 'sparse' run in a loop, with no vectors: most of its work would be done lane by lane
__global__ void sparse(const int *starts, const int *columns, const float *cells, const float *x, float *y) {
    float sum = 0;
    for (int j = starts[threadIdx.x]; j < starts[threadIdx.x + 1]; j++)
        sum += cells[j] * x[columns[j]];
    y[threadIdx.x] = sum;
}

// CHECK: the threads of 'roomy' run in a loop, with no vectors: its local arrays are too large
__global__ void roomy(int *x) {
    int own[100000];
    own[x[0]] = 1;
    x[threadIdx.x] = own[x[1]];
}
