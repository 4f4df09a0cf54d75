// Keeps the values above a threshold, with one atomic for each warp.
#include <numeric>

#include "common.cuh"

__device__ __forceinline__ unsigned lanes_below(unsigned lane) { return (1u << lane) - 1; }

__global__ void keep_above(const int *input, int n, int threshold, int *output, int *count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    const bool keep = i < n && input[i] > threshold;
    const unsigned keepers = __ballot_sync(kFullMask, keep);
    if (!keepers)
        return;
    const int leader = __ffs(keepers) - 1;
    int base;
    if (lane == leader)
        base = atomicAdd(count, __popc(keepers));
    base = __shfl_sync(kFullMask, base, leader);
    if (keep)
        output[base + __popc(keepers & lanes_below(lane))] = input[i];
}

int main() {
    std::vector<int> values(1000);
    std::iota(values.begin(), values.end(), 0);
    DeviceArray<int> input(values), output(values.size()), count(1);
    keep_above<<<ceil_div(1000, 128), 128>>>(input, 1000, 899, output, count);
    printf("%d kept\n", count(0));
}
