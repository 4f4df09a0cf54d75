// Weighted histograms of 256 bins: each block fills its own in shared memory, then adds it to the output.

#define EACH_BIN for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)

#define BINNED(name, Cell, Weight, update)                                                                             \
    extern "C" __global__ void name(const unsigned char *keys, const Weight *weights, unsigned n, Cell *output) {      \
        __shared__ Cell local[256];                                                                                    \
        EACH_BIN local[bin] = 0;                                                                                       \
        __syncthreads();                                                                                               \
        for (unsigned item = blockIdx.x * blockDim.x + threadIdx.x; item < n; item += blockDim.x * gridDim.x)          \
            update(local + keys[item], (Cell)weights[item]);                                                           \
        __syncthreads();                                                                                               \
        EACH_BIN update(output + bin, local[bin]);                                                                     \
    }

// CUDA has no atomic maximum of floats, so programs spell out this loop.
__device__ static void raise_to(float *cell, float value) {
    int old = __float_as_int(*cell), assumed;
    do {
        assumed = old;
        old = atomicCAS((int *)cell, assumed, __float_as_int(fmaxf(__int_as_float(assumed), value)));
    } while (old != assumed);
}

// Weights that fill both halves of a cell.
__device__ static void add_scaled(unsigned long long *cell, unsigned long long weight) { atomicAdd(cell, weight * 5); }

BINNED(histogram_u32, unsigned, unsigned, atomicAdd)
BINNED(histogram_u64, unsigned long long, unsigned, add_scaled)
BINNED(histogram_f32, float, float, atomicAdd)
BINNED(histogram_f64, double, float, atomicAdd)
BINNED(maximum_f32, float, float, raise_to)
