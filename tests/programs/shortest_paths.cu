// Bellman-Ford by one block, which relaxes every edge until none improves.
#include <limits>

#include "common.cuh"

struct __align__(8) Edge {
    unsigned short from, to;
    unsigned length;
};

static constexpr unsigned kUnreached = ~0u;

__global__ void relax(const Edge *edges, int count, unsigned *distances) {
    bool improved;
    do {
        improved = false;
        for (int i = threadIdx.x; i < count; i += blockDim.x) {
            const Edge edge = edges[i];
            const unsigned start = atomicOr(distances + edge.from, 0u);
            if (start != kUnreached)
                improved |= atomicMin(distances + edge.to, start + edge.length) > start + edge.length;
        }
    } while (__syncthreads_or(improved));
}

int main() {
    constexpr auto far = std::numeric_limits<unsigned>::max();
    DeviceArray<Edge> edges(std::vector<Edge>{{0, 1, 4}, {1, 2, 1}, {0, 2, 9}});
    DeviceArray<unsigned> distances(std::vector<unsigned>{0, far, far});
    relax<<<1, 32>>>(edges, 3, distances);
    printf("%u\n", distances(2));
}
