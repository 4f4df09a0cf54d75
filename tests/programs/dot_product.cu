// A dot product by warp shuffles, with one atomic for each block.
#include <cooperative_groups.h>

#include "common.cuh"

namespace cg = cooperative_groups;

template <typename T> __inline__ __device__ T warp_sum(T value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(kFullMask, value, offset);
    return value;
}

template <typename T> __inline__ __device__ T block_sum(T value) {
    static __shared__ T by_warp[32];
    cg::thread_block block = cg::this_thread_block();
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    value = warp_sum(value);
    if (lane == 0)
        by_warp[warp] = value;
    block.sync();
    value = threadIdx.x < blockDim.x / warpSize ? by_warp[lane] : T(0);
    return warp == 0 ? warp_sum(value) : value;
}

__global__ void dot(const float4 *a, const float4 *b, int n, float *result) {
    float sum = 0.f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        const float4 x = __ldg(a + i), y = __ldg(b + i);
        sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

int main() {
    DeviceArray<float4> a(1000, make_float4(1, 2, 3, 4));
    DeviceArray<float> result(1);
    dot<<<4, 128>>>(a, a, 1000, result);
    std::printf("%g\n", result(0));
}
