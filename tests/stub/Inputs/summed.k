#define FOR_TERMS(i) for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)

// Term i is i + 1, and goes to cell `keys[i]`.
__global__ void floats(const unsigned *keys, unsigned n, float *cells) {
    FOR_TERMS(i)
        atomicAdd(&cells[keys[i]], i + 1.0f);
}

__global__ void doubles(const unsigned *keys, unsigned n, double *cells) {
    FOR_TERMS(i)
        atomicAdd(&cells[keys[i]], i + 1.0);
}

// The same, but the number of terms is in memory, so the launch cannot know it.
__global__ void unbounded(const unsigned *keys, const unsigned *count, float *cells) {
    const unsigned n = *count;
    FOR_TERMS(i)
        atomicAdd(&cells[keys[i]], i + 1.0f);
}

// Fails once its terms are in the scratch memory.
__global__ void failing(const unsigned *keys, unsigned n, float *cells) {
    FOR_TERMS(i)
        atomicAdd(&cells[keys[i]], 0.5f);
    assert(!n);
}

// Each thread adds 1 to `cells` in every round of a loop, and counts the rounds.
#define LOOP(name, head)                                                                                               \
    __global__ void name(int first, int limit, int step, unsigned *rounds, float *cells) {                             \
        head {                                                                                                         \
            atomicAdd(&cells[threadIdx.x], 1.0f);                                                                      \
            atomicAdd(rounds, 1u);                                                                                     \
        }                                                                                                              \
    }

LOOP(below, for (int i = first; i < limit; i += step))
LOOP(up_to, for (int i = first; i <= limit; i += step))
LOOP(run_of, for (int i = first; i < first + limit; i++))
LOOP(tiles, for (unsigned i = 0; i < (limit - first + step - 1u) / step % 200; i++))
LOOP(both, for (int i = first; i < limit && i != threadIdx.x + 20; i += step))
LOOP(nested, for (int i = first; i < limit; i += step) for (unsigned j = 0; j < threadIdx.x / 2; j++))
