// Sorts keys with their values, a tile for each block.
#include <algorithm>
#include <random>

#include "common.cuh"

enum class Order : int { Ascending, Descending };

template <typename T> __device__ inline void exchange(T &a, T &b) {
    T held = a;
    a = b;
    b = held;
}

template <typename Key, int Tile, Order order = Order::Ascending>
__device__ void sort_tile(Key (&keys)[Tile], int *values) {
    for (unsigned size = 2; size <= Tile; size <<= 1) {
        for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
            __syncthreads();
            unsigned low = 2 * threadIdx.x - (threadIdx.x & (stride - 1)), high = low + stride;
            bool upward = ((low & size) == 0) == (order == Order::Ascending);
            if ((keys[low] > keys[high]) == upward) {
                exchange(keys[low], keys[high]);
                exchange(values[low], values[high]);
            }
        }
    }
    __syncthreads();
}

template <typename Key> __global__ void __launch_bounds__(128) bitonic(Key *keys, int *origins) {
    __shared__ Key tile[256];
    __shared__ int from[256];
    for (int i = threadIdx.x; i < 256; i += 128)
        tile[i] = keys[blockIdx.x * 256 + i], from[i] = i;
    sort_tile(tile, from);
    for (int i = threadIdx.x; i < 256; i += 128)
        keys[blockIdx.x * 256 + i] = tile[i], origins[blockIdx.x * 256 + i] = from[i];
}

template __global__ void bitonic<float>(float *, int *);

int main() {
    std::vector<float> keys(256);
    std::generate(keys.begin(), keys.end(), [engine = std::mt19937{1}]() mutable { return engine() % 1'000; });
    DeviceArray<float> sorted(keys);
    DeviceArray<int> origins(256);
    bitonic<<<1, 128>>>(static_cast<float *>(sorted), origins);
    return sorted(0) != *std::min_element(keys.begin(), keys.end());
}
