// Which global atomics are combined within a warp. kernels/peers.py checks the results.
// RUN: %kc -target=sm_90 -explain %s -o %t.ptx 2>&1 | FileCheck %s --check-prefixes=CHECK,FREE --implicit-check-not='one for each'
// RUN: %kc -target=sm_30 -explain %s -o %t.ptx 2>&1 | FileCheck %s --check-prefixes=CHECK,FREE --implicit-check-not='one for each'
// RUN: %kc -target=spirv+all -explain %s -o %t.spv 2>&1 | FileCheck %s --check-prefixes=CHECK,FREE --implicit-check-not='one for each'
// RUN: %kc -target=sm_90 -atomics=deterministic -explain %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not='one for each cell'
// RUN: %kc -target=spirv -explain %s -o %t.spv 2>&1 | not grep 'one for each'

// Three atomics on one row take one search, which multiplies its key once.
// RUN: %kc -target=sm_90 -kernel=row -dump-ir=aggregate-atomics %s -o %t.ptx | grep 0x9e3779b1 | count 1

// A device without whole warps gets no lock step, no shared memory and no coherent buffers for their sake.
// RUN: %kc -target=spirv+all -kernel=watched -S %s -o - | FileCheck %s --check-prefix=SHADER --implicit-check-not='{{Coherent|OpVariable.*Workgroup}}'
// SHADER: OpGroupNonUniformBallot
// SHADER: OpControlBarrier

// FREE: peers.k:[[@LINE+1]]:{{.*}} float atomic add becomes one for each cell that lanes of a warp share
__global__ void scatter(const int *keys, float *sums) { atomicAdd(&sums[keys[threadIdx.x]], 1); }

// CHECK: peers.k:[[@LINE+4]]:{{.*}} 32-bit atomic add becomes one for each cell
__global__ void row(const int *keys, const int *terms, int *sums) {
    const int key = keys[threadIdx.x];
    for (int column = 0; column < 3; column++)
        atomicAdd(&sums[3 * key + column], terms[column]);
}

// FREE: peers.k:[[@LINE+1]]:{{.*}} 32-bit atomic add becomes one for each cell
__global__ void slots(int *keys, int *counts) { keys[threadIdx.x] = atomicAdd(&counts[keys[threadIdx.x]], 1); }

// CHECK: peers.k:[[@LINE+4]]:{{.*}} 32-bit atomic signed min becomes one for each cell
// CHECK: peers.k:[[@LINE+4]]:{{.*}} 32-bit atomic signed max becomes one for each cell
__global__ void watched(int *__restrict__ keys, int *__restrict__ least, int *__restrict__ most) {
    const int key = keys[threadIdx.x];
    atomicMin(&least[key], threadIdx.x);
    atomicMax(&most[key], threadIdx.x);
    keys[threadIdx.x] = 0;
}

__global__ void own_cell(float *sums) { atomicAdd(&sums[blockIdx.x * blockDim.x + threadIdx.x], 1); }

__global__ void varying_step(int *keys, int *ends) { keys[threadIdx.x] = atomicAdd(&ends[keys[threadIdx.x]], threadIdx.x); }

__global__ void near_own_cell(const int *shifts, float *sums) { atomicAdd(&sums[threadIdx.x + shifts[threadIdx.x]], 1); }

__global__ void bins_of_the_block(const int *keys, int *bins) { atomicAdd(&bins[blockIdx.x * 256 + keys[threadIdx.x]], 1); }
