// Atomics on global memory.

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

extern "C" __global__ void scatter_add(const unsigned *keys, const float *weights, unsigned n, float *output) {
    if (ID < n)
        atomicAdd(&output[keys[ID]], weights[ID]);
}

extern "C" __global__ void scatter_count(const unsigned *keys, unsigned n, unsigned *output) {
    if (ID < n)
        atomicAdd(&output[keys[ID]], 1);
}

// Neighbouring threads add to neighbouring cells, which is the least that an atomic can cost.
extern "C" __global__ void column_sums(const unsigned *input, unsigned columns, unsigned *output) {
    atomicAdd(&output[ID & (columns - 1)], input[ID]);
}

// Lists the positions of the positive values, each thread drawing its own slot.
extern "C" __global__ void compact(const float *values, unsigned n, unsigned *length, unsigned *output) {
    if (ID < n && values[ID] > 0)
        output[atomicAdd(length, 1)] = ID;
}

// The same with one global atomic for each block.
extern "C" __global__ void compact_by_block(const float *values, unsigned n, unsigned *length, unsigned *output) {
    __shared__ unsigned taken, base;
    if (threadIdx.x == 0)
        taken = 0;
    __syncthreads();
    bool wanted = ID < n && values[ID] > 0;
    unsigned rank = wanted ? atomicAdd(&taken, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0)
        base = atomicAdd(length, taken);
    __syncthreads();
    if (wanted)
        output[base + rank] = ID;
}

// A block for each pixel.
extern "C" __global__ void halve_pixels(const unsigned *input, unsigned *output) {
    output[blockIdx.x] = input[blockIdx.x] >> 1 & 0x7f7f7f7f;
}
