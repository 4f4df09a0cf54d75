// Atomics whose outcome can be checked whatever order they land in. -DT is the type of the cells.
#ifndef T
#define T unsigned
#endif

#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define KEYS 8

// One array for each operation, so that each is free to take its own fastest form.
#define BOTH_SPACES(index, operation)                                                                                  \
    {                                                                                                                  \
        __shared__ T cells[KEYS];                                                                                      \
        T *mine = by_block + (blockIdx.x * 6 + index) * KEYS;                                                          \
        if (threadIdx.x < KEYS)                                                                                        \
            cells[threadIdx.x] = mine[threadIdx.x];                                                                    \
        __syncthreads();                                                                                               \
        for (unsigned i = ID; i < n; i += gridDim.x * blockDim.x) {                                                    \
            operation(&cells[keys[i]], values[i]);                                                                     \
            operation(&global##index[keys[i]], values[i]);                                                             \
        }                                                                                                              \
        __syncthreads();                                                                                               \
        if (threadIdx.x < KEYS)                                                                                        \
            mine[threadIdx.x] = cells[threadIdx.x];                                                                    \
    }
#define INPUTS const unsigned char *keys, const T *values, unsigned n, T *by_block

#ifdef REAL
__global__ void unused_results(INPUTS, T *global0, T *global1, T *global2) {
    BOTH_SPACES(0, atomicAdd) BOTH_SPACES(1, atomicMin) BOTH_SPACES(2, atomicMax)
}
#else
__global__ void unused_results(INPUTS, T *global0, T *global1, T *global2, T *global3, T *global4, T *global5) {
    BOTH_SPACES(0, atomicAdd) BOTH_SPACES(1, atomicMin) BOTH_SPACES(2, atomicMax)
    BOTH_SPACES(3, atomicAnd) BOTH_SPACES(4, atomicOr) BOTH_SPACES(5, atomicXor)
}
#endif

// Each thread notes what it found in a cell of its block and in one of the grid.
#define NOTE(index, call)                                                                                              \
    if (values[ID] != 0) {                                                                                             \
        T *cell = &shared[index * KEYS + keys[ID]];                                                                    \
        found[(ID * 6 + index) * 2] = call;                                                                            \
        cell = &global[index * KEYS + keys[ID]];                                                                       \
        found[(ID * 6 + index) * 2 + 1] = call;                                                                        \
    }

__global__ void used_results(const unsigned char *keys, const T *values, T *global, T *found) {
    __shared__ T shared[6 * KEYS];
    if (threadIdx.x < 6 * KEYS)
        shared[threadIdx.x] = 0;
    __syncthreads();
    NOTE(0, atomicAdd(cell, values[ID]))
    NOTE(1, atomicExch(cell, values[ID]))
    NOTE(2, atomicMax(cell, values[ID]))
#ifndef REAL
    NOTE(3, atomicCAS(cell, (T)0, values[ID]))
    NOTE(4, atomicAdd(cell, (T)3))
#endif
}

__global__ void wrapping_counters(unsigned limit, unsigned *counters, unsigned *seen) {
    __shared__ unsigned up, down;
    if (threadIdx.x == 0)
        up = down = 1000;
    __syncthreads();
    atomicAdd(&seen[min(atomicInc(&up, limit), limit + 1)], 1);
    atomicAdd(&seen[min(atomicDec(&down, limit), limit + 1)], 1 << 16);
    atomicInc(&counters[0], limit);
    atomicDec(&counters[1], limit);
    atomicSub(&counters[2], threadIdx.x);
}

#define RETRY(cell, updated)                                                                                           \
    {                                                                                                                  \
        int old = *(volatile int *)(cell), assumed;                                                                    \
        do {                                                                                                           \
            assumed = old;                                                                                             \
            old = atomicCAS(cell, assumed, updated);                                                                   \
        } while (old != assumed);                                                                                      \
    }
#define AS_REAL __int_as_float(assumed)

// Loops that are an atomic operation in disguise, and loops that only look like one.
__global__ void retry_loops(const int *values, int *results) {
    __shared__ int cells[8];
    if (threadIdx.x < 8)
        cells[threadIdx.x] = results[threadIdx.x];
    __syncthreads();
    int value = values[threadIdx.x];
    RETRY(&cells[0], assumed + value)
    RETRY(&cells[1], min(assumed, value))
    RETRY(&cells[2], __float_as_int(AS_REAL + value))
    RETRY(&cells[3], __float_as_int(fminf(AS_REAL, value)))
    RETRY(&cells[4], assumed * (value | 1))
    RETRY(&cells[5], min(assumed + abs(value), 5000))
    RETRY(&cells[6], 77 - assumed)
    RETRY(&cells[7], assumed + assumed + 1)
    __syncthreads();
    if (threadIdx.x < 8)
        results[threadIdx.x] = cells[threadIdx.x];
}

// The block that finishes last adds up what the others left.
__global__ void last_block_sums(const unsigned *values, volatile unsigned *partial, unsigned *finished, unsigned *total) {
    __shared__ unsigned sum;
    __shared__ bool is_last;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, values[ID]);
    __syncthreads();
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        is_last = atomicAdd(finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(total, partial[threadIdx.x]);
}

struct Tally {
    unsigned char label[4];
    int count;
    unsigned long long total;
    float weight;
};

// Cells of several types in one struct, beside plain bytes, through a pointer into either space.
__global__ void tallies(struct Tally *global, struct Tally *copied) {
    __shared__ struct Tally shared[2];
    if (threadIdx.x < 2)
        shared[threadIdx.x] = copied[threadIdx.x];
    __syncthreads();
    struct Tally *tally = (threadIdx.x % 3 ? shared : global) + threadIdx.x % 2;
    atomicAdd(&tally->count, -1);
    atomicAdd(&tally->total, 0xc0000000ull);
    atomicAdd(&tally->weight, 0.5f);
    if (threadIdx.x < 4)
        tally->label[threadIdx.x] = 9;
    __syncthreads();
    if (threadIdx.x < 2)
        copied[threadIdx.x] = shared[threadIdx.x];
}
