// Of the threads that fail before a barrier, the lowest is reported, even if another fails earlier in the code.
// RUN: not %kc run %s -block=20,3 x=zeros:60 2>&1 | FileCheck %s
// RUN: not %kc run %s -block=2,10,3 x=zeros:60 2>&1 | FileCheck %s --check-prefix=FLAT
// RUN: not %kc run %s -block=20,3 x=zeros:60 -simd=none 2>&1 | FileCheck %s

__global__ void fails(int *x) {
    const int own = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    assert(own != 27);
    if (own > 27 && own < 32)
        x[1 << 28] = 1; // never reached, since the launch has ended
    for (int i = 0; i < own; i++)
        // CHECK: failures.k:[[@LINE+2]]: assertion 'i + own < 44' failed in fails, thread (3,1,0)
        // FLAT: failures.k:[[@LINE+1]]: assertion 'i + own < 44' failed in fails, thread (1,1,1)
        assert(i + own < 44);
    __syncthreads();
    assert(own != 0);
}
