// Shared address 0 is a real one in PTX, so a pointer that may be null has to be a generic one.
// RUN: %kc -target=sm_35 %s -o - | FileCheck %s
// CHECK: cvta.shared
__global__ void maybe(int *out, int n) {
    __shared__ int cells[32];
    int *p = 0;
    for (int i = 0; i < n; i++)
        if (out[i])
            p = cells + i;
    cells[threadIdx.x] = n;
    __syncthreads();
    *out = p ? *p : -1;
}
