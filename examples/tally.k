// Hashes each key to one of eight bins, and adds the key's weight to that bin.
#define BINS 8

__device__ unsigned hash(unsigned x) {
    x *= 0x9e3779b1u;
    x += (x << 13) | (x >> 19);
    x ^= (x << 8) | (x >> 24);
    return x * 0x85ebca6bu;
}

__global__ void tally(const unsigned *keys, const float *weights, float *sums) {
    __shared__ float bins[BINS];
    if (threadIdx.x < BINS)
        bins[threadIdx.x] = 0;
    __syncthreads();

    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&bins[hash(keys[i]) >> 29], weights[i]);
    __syncthreads();

    if (threadIdx.x < BINS)
        atomicAdd(&sums[threadIdx.x], bins[threadIdx.x]);
}
