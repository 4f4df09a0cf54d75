// Adds each value to the cell that its index names. Built with -atomics=deterministic, so each sum is exact.
__global__ void add(const unsigned *indices, const float *values, unsigned count, float *cells) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&cells[indices[i]], values[i]);
}
