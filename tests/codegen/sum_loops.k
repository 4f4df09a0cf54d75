// The loops of a sum must not look like waits to ptxas, which would let the warp fall apart at each.
// REQUIRES: ptxas, cuobjdump
// RUN: %kc -target=sm_90 -atomics=reproducible %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: cuobjdump -sass -fun spread %t.cubin | FileCheck %s --implicit-check-not=YIELD
// RUN: %kc -target=sm_90 -atomics=deterministic %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: cuobjdump -sass -fun spread %t.cubin | FileCheck %s --implicit-check-not=YIELD

// CHECK: {{ATOMG|REDG}}
__global__ void spread(const int *widths, int rounds, float *sums, double *total) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < widths[id]; i++)
            atomicAdd(&sums[id + i], 0.04f);
        if (widths[id] > round)
            atomicAdd(total, 0.1);
        __syncwarp();
    }
}
