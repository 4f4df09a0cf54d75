// Estimates pi, with a small generator for each thread and the tally in a device variable.
#include <cinttypes>

#include "common.cuh"

__device__ unsigned long long hits;

class Generator {
    uint64_t state;

  public:
    __device__ explicit Generator(uint64_t seed) : state(seed) { (*this)(); }

    __device__ uint32_t operator()() {
        const uint64_t old = state;
        state = old * UINT64_C(6364136223846793005) + 1;
        const uint32_t mixed = uint32_t((old >> 18 ^ old) >> 27), turn = old >> 59;
        return mixed >> turn | mixed << (-turn & 31);
    }
};

__global__ void throw_darts(unsigned long long seed, int darts) {
    Generator next(seed + blockIdx.x * blockDim.x + threadIdx.x);
    unsigned inside = 0;
    while (darts-- > 0) {
        const uint64_t x = next() >> 1, y = next() >> 1;
        inside += x * x + y * y < 1ULL << 62;
    }
    atomicAdd(&hits, (unsigned long long)inside);
}

int main() {
    uint64_t total;
    throw_darts<<<64, 128>>>(1, 1000);
    CUDA_OK(cudaMemcpyFromSymbol(&total, hits, sizeof total));
    printf("%" PRIu64 " hits: pi is near %f\n", total, 4.0 * total / (64 * 128 * 1000));
}
