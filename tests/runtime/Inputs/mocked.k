__constant__ unsigned offset;

__global__ void fill(unsigned *out, unsigned value) { out[blockIdx.y * gridDim.x + blockIdx.x] = value + offset; }

__global__ void scatter(float *sums, const int *keys) { atomicAdd(&sums[keys[threadIdx.x]], 0.1f); }
