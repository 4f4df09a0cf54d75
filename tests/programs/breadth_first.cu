// Breadth-first search of a sparse graph by one block, which swaps two frontiers.
#include <assert.h>

#include "common.cuh"

enum { kUnvisited = -1, kMostNodes = 512 };

__global__ void breadth_first(const int *offsets, const int *edges, int source, int *levels) {
    __shared__ int queues[2][kMostNodes], sizes[2];
    if (threadIdx.x == 0) {
        queues[0][0] = source, sizes[0] = 1, sizes[1] = 0;
        levels[source] = 0;
    }
    __syncthreads();
    for (int level = 1, now = 0; sizes[now] > 0; level++, now ^= 1) {
        for (int i = threadIdx.x; i < sizes[now]; i += blockDim.x) {
            const int node = queues[now][i];
            for (int edge = offsets[node]; edge < offsets[node + 1]; edge++) {
                if (atomicCAS(&levels[edges[edge]], kUnvisited, level) != kUnvisited)
                    continue;
                const int slot = atomicAdd(&sizes[!now], 1);
                assert(slot < kMostNodes);
                queues[!now][slot] = edges[edge];
            }
        }
        __syncthreads();
        if (threadIdx.x == 0)
            sizes[now] = 0;
        __syncthreads();
    }
}

int main() {
    DeviceArray<int> offsets(std::vector<int>{0, 1, 2, 2}), edges(std::vector<int>{1, 2}), levels(3, kUnvisited);
    breadth_first<<<1, 64>>>(offsets, edges, 0, levels);
    assert(levels(2) == 2);
}
