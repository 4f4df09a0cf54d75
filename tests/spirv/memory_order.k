// Barriers, fences and volatile accesses. The constants are SPIR-V's: scope 1 is the device and 2 the workgroup;
// 264 is AcquireRelease on workgroup memory, and 328 on buffers as well.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s --implicit-check-not=Coherent

// CHECK: OpDecorate %passed Coherent
// CHECK: OpDecorate %published Coherent
// CHECK: OpDecorate %flag Coherent

// CHECK-LABEL: %within_block = OpFunction
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_328
__global__ void within_block(int *passed, int *__restrict__ out) {
    passed[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = passed[threadIdx.x ^ 1];
}

// No access to a buffer has to be ordered by this barrier.
// CHECK-LABEL: %sums_last = OpFunction
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
__global__ void sums_last(int *__restrict__ sums) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    atomicAdd(sums + threadIdx.x, tile[threadIdx.x ^ 1]);
}

// CHECK-LABEL: %between_atomics = OpFunction
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_328
__global__ void between_atomics(int *__restrict__ cells) {
    atomicAdd(cells + threadIdx.x, 1);
    __syncthreads();
    atomicExch(cells + (threadIdx.x ^ 1), 5);
}

// CHECK-LABEL: %fences = OpFunction
// CHECK: OpMemoryBarrier %uint_1 %uint_328
// CHECK: OpAtomicIAdd %uint {{%[0-9]+}} %uint_1 %uint_0
// CHECK: OpMemoryBarrier %uint_2 %uint_328
__global__ void fences(int *published) {
    published[threadIdx.x + 64] = 1;
    __threadfence();
    atomicAdd(published + threadIdx.x, 1);
    __threadfence_block();
}

// CHECK-LABEL: %polls = OpFunction
// CHECK: OpLoopMerge
// CHECK: OpLoad {{.*}} Volatile
__global__ void polls(volatile int *flag) {
    while (!*flag) {
    }
}
