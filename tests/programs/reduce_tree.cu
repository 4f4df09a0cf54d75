// A tree reduction whose block size and operation are template arguments.
#include <climits>
#include <iostream>

#include "common.cuh"

struct Sum {
    static constexpr int identity = 0;
    __device__ int operator()(int a, int b) const { return a + b; }
};

struct Largest {
    static constexpr int identity = INT_MIN;
    __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};

template <class Operation, int BlockSize> __global__ void reduce(const int *__restrict__ input, int n, int *partials) {
    static_assert((BlockSize & (BlockSize - 1)) == 0, "the block size must be a power of two");
    __shared__ int tree[BlockSize];
    Operation combine;
    int value = Operation::identity;
    for (int i = blockIdx.x * BlockSize + threadIdx.x; i < n; i += BlockSize * gridDim.x)
        value = combine(value, input[i]);
    tree[threadIdx.x] = value;
#pragma unroll
    for (int half = BlockSize / 2; half > 0; half >>= 1) {
        __syncthreads();
        if (threadIdx.x < half)
            tree[threadIdx.x] = combine(tree[threadIdx.x], tree[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        partials[blockIdx.x] = tree[0];
}

int main() try {
    DeviceArray<int> input(1 << 20, 1), partials(64), result(1);
    reduce<Sum, 128><<<64, 128>>>(input, 1 << 20, partials);
    reduce<Largest, 64><<<1, 64>>>(partials, 64, result);
    std::cout << "largest partial sum: " << result(0) << std::endl;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
