// Which buffers are Coherent, and which loads are atomic. docs/targets.md has the rules.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s --implicit-check-not=Coherent --implicit-check-not=OpAtomicLoad
// RUN: %kc -target=hlsl -o - %s | FileCheck %s --check-prefix=HLSL --implicit-check-not=globallycoherent

// CHECK: OpDecorate %bytes Restrict
// CHECK-NEXT: OpDecorate %bytes Coherent
// HLSL: globallycoherent {{.*}}_bytes :
__global__ void reads_back(char *__restrict__ bytes, int *__restrict__ out, int i) {
    bytes[threadIdx.x] = 1;
    *out = bytes[i];
}

// CHECK: OpDecorate %twice Coherent
// HLSL: globallycoherent {{.*}}_twice :
__global__ void overwrites(int *__restrict__ twice) {
    twice[threadIdx.x] = 0;
    __syncthreads();
    twice[threadIdx.x * 7 % 64] = 1;
}

// CHECK: OpDecorate %looped Coherent
// HLSL: globallycoherent {{.*}}_looped :
__global__ void overwrites_in_a_loop(int *__restrict__ looped, int rounds) {
    for (int round = 0; round < rounds; round++) {
        looped[(threadIdx.x + round) % 64] = round;
        __syncthreads();
    }
}

// Two pointers may lead to one buffer. Direct3D gives them one view then.
// CHECK: OpDecorate %written Coherent
// CHECK: OpDecorate %read Coherent
__global__ void across_a_barrier(int *written, const int *read, int *__restrict__ out) {
    written[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = read[threadIdx.x ^ 1];
}

// CHECK: OpDecorate %watched Coherent
__global__ void beside_an_atomic(int *counted, const int *watched, int *__restrict__ out) {
    atomicAdd(counted + threadIdx.x, 1);
    out[threadIdx.x] = watched[threadIdx.x];
}

// CHECK: OpDecorate %table Aliased
// CHECK: OpDecorate %maybe_table Aliased
__device__ int table[64];
__global__ void variable_as_buffer(int *maybe_table) {
    table[threadIdx.x] = 1;
    maybe_table[threadIdx.x] += 1;
}

__global__ void none_needed(const int *__restrict__ from, int *to, int *also_to) {
    __shared__ int tile[64];
    tile[threadIdx.x] = from[threadIdx.x];
    __syncthreads();
    also_to[threadIdx.x] = to[threadIdx.x] += tile[threadIdx.x ^ 1];
}

// A fence has nothing to order in a buffer that is only read.
// CHECK: OpDecorate %fenced Coherent
// HLSL: globallycoherent {{.*}}_fenced :
__global__ void with_a_fence(const int *__restrict__ input, int *__restrict__ fenced) {
    fenced[threadIdx.x] = input[threadIdx.x];
    __threadfence();
}

// Neither store is beyond a barrier from the other.
__global__ void either_side(int *__restrict__ once, int way) {
    __shared__ int tile[64];
    if (way) {
        once[threadIdx.x] = 1;
    } else {
        tile[threadIdx.x] = threadIdx.x;
        __syncthreads();
        once[threadIdx.x ^ 2] = tile[threadIdx.x ^ 1];
    }
}

// The first guess of the CAS loop, and the byte.
// CHECK-LABEL: %reads_back = OpFunction
// CHECK: OpAtomicLoad
// CHECK: OpAtomicCompareExchange
// CHECK: OpAtomicLoad
