// An inclusive scan that starts again at each flag: within warps by shuffles, then across them.
#include "common.cuh"

namespace scan {
namespace detail {
struct Item {
    int sum = 0;
    bool is_head = false;

    __device__ Item &operator+=(const Item &earlier) {
        if (!is_head)
            sum += earlier.sum;
        is_head |= earlier.is_head;
        return *this;
    }
};

__device__ inline Item shuffle_up(Item item, unsigned delta) {
    return {__shfl_up_sync(kFullMask, item.sum, delta), __shfl_up_sync(kFullMask, int(item.is_head), delta) != 0};
}
} // namespace detail

__global__ void segmented(const int *values, const unsigned char *heads, int *sums) {
    using detail::Item;
    __shared__ int warp_sums[4];
    __shared__ bool warp_heads[4];
    const unsigned lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
    Item item{values[threadIdx.x], heads[threadIdx.x] != 0};
    for (unsigned delta = 1; delta < 32; delta <<= 1) {
        const auto earlier = shuffle_up(item, delta);
        if (lane >= delta)
            item += earlier;
    }
    if (lane == 31)
        warp_sums[warp] = item.sum, warp_heads[warp] = item.is_head;
    __syncthreads();
    for (int before = int(warp) - 1; before >= 0; --before)
        item += Item{warp_sums[before], warp_heads[before]};
    sums[threadIdx.x] = item.sum;
}
} // namespace scan

auto main() -> int {
    DeviceArray<int> values(128, 1), sums(128);
    DeviceArray<unsigned char> heads(128);
    scan::segmented<<<1, 128>>>(values, heads, sums);
    return sums(127) == 128 ? 0 : 1;
}
