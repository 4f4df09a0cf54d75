// __frsqrt_rn rounds correctly for every float of two binades, which stand for all. A double decides: the square of a
// point halfway between two floats is exact in it, and the fused product keeps the sign of the difference.
//
// RUN: %kc run %s -grid=256 -block=64 counts=0,0 -save=counts:%t.txt && FileCheck %s --match-full-lines < %t.txt
// CHECK: 0
// CHECK-NEXT: 16777216

__device__ double excess(float x, float root, int side) {
    const double halfway = ((double)root + __int_as_float(__float_as_int(root) + side)) / 2;
    return fma(halfway * halfway, (double)x, -1.0);
}

__global__ void count(unsigned *counts) {
    unsigned wrong = 0, tried = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < 1 << 24; i += gridDim.x * blockDim.x, tried++) {
        const float x = __uint_as_float(__float_as_uint(1) + i), root = __frsqrt_rn(x);
        wrong += !(excess(x, root, -1) < 0 && excess(x, root, 1) > 0);
    }
    atomicAdd(&counts[0], wrong);
    atomicAdd(&counts[1], tried);
}
