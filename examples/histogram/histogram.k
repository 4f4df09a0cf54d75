// A weighted histogram as anyone would write it. -atomics=reproducible makes its sums the same on every run.
#include "bins.h"

__global__ void weigh(const unsigned char *keys, const float *weights, unsigned count, float *sums) {
    __shared__ float bins[BINS];
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        bins[bin] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[keys[i] % BINS], weights[i]);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&sums[bin], bins[bin]);
}
