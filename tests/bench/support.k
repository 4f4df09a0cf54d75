// Makes the benchmarks' inputs and digests their outputs on the device, where they are. Every loop strides the grid.

#define EACH(i) for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)

__device__ static unsigned scramble(unsigned x) {
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 15) * 0x9e3779b1u + 1;
    return x ^ x >> 16;
}

extern "C" __global__ void make_words(unsigned seed, unsigned n, unsigned *output) {
    EACH(i) output[i] = scramble(i + (seed << 27));
}

// About 64 of these are below 4096, however many there are.
extern "C" __global__ void make_haystack(unsigned n, unsigned *output) {
    EACH(i) output[i] = scramble(i) / ((1 << 26) / n);
}

// These two are uniform in [0, 1). Nothing is rounded, so every target makes the same.
extern "C" __global__ void make_floats(unsigned n, float *output) {
    EACH(i) output[i] = (scramble(~i) >> 8) * 0x1p-24f;
}

extern "C" __global__ void make_doubles(unsigned n, double *output) {
    EACH(i) output[i] = scramble(~i) * 0x1p-32 + (scramble(i) >> 11) * 0x1p-53;
}

// Sums and products of these are exact, so they do not depend on the compiler's choice of FMAs.
extern "C" __global__ void make_small_integers(unsigned n, float *output) {
    EACH(i) output[i] = (int)(scramble(i) % 17) - 8;
}

// Close to a standard normal distribution, with every bit of the fraction in use.
extern "C" __global__ void make_weights(unsigned n, float *output) {
    EACH(i) {
        int sum = 0;
        for (unsigned part = 0; part < 4; part++)
            sum += (int)scramble(~(4 * i + part)) >> 2;
        output[i] = sum * 1.6131e-9f;
    }
}

// Draws from a table of 2^20 keys, and packs `per_word` of them into each word.
extern "C" __global__ void make_keys(const unsigned *table, unsigned per_word, unsigned n, unsigned *output) {
    EACH(i) {
        unsigned word = 0;
        for (unsigned part = 0; part < per_word; part++)
            word |= table[scramble(per_word * i + part + 0x40000000) >> 12] << 8 * part;
        output[i] = word;
    }
}

// Adds four words to a slot of the output: a hash that ignores the order of the words, one that does not, how often a
// word is less than the one before, and how many are not 0.
extern "C" __global__ void digest(const unsigned *words, unsigned n, unsigned slot, unsigned *output) {
    __shared__ unsigned totals[4];
    unsigned own[4] = {};
    EACH(i) {
        own[0] += scramble(words[i]);
        own[1] += scramble(words[i] + scramble(i));
        own[2] += i > 0 && words[i] < words[i - 1];
        own[3] += words[i] != 0;
    }
    if (threadIdx.x < 4)
        totals[threadIdx.x] = 0;
    __syncthreads();
    for (int part = 0; part < 4; part++)
        atomicAdd(&totals[part], own[part]);
    __syncthreads();
    if (threadIdx.x < 4)
        atomicAdd(&output[4 * slot + threadIdx.x], totals[threadIdx.x]);
}

// A sum for each thread, which makes a large buffer small enough to compare on the host.
template <class T> __device__ void fold(const T *values, unsigned n, T *output) {
    T sum = 0;
    EACH(i) sum += values[i];
    output[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
extern "C" __global__ void fold_f(const float *values, unsigned n, float *output) { fold(values, n, output); }
extern "C" __global__ void fold_d(const double *values, unsigned n, double *output) { fold(values, n, output); }

// The quickest way to touch memory, which sets the floor.
extern "C" __global__ void stream(const uint4 *input, unsigned n, unsigned *output) {
    unsigned sum = 0;
#pragma unroll 4
    EACH(i) {
        uint4 v = input[i];
        sum += v.x + v.y + v.z + v.w;
    }
    if (sum == 1)
        *output = sum;
}

// Keeps the device busy while the host queues the work to be timed, so that the host's delays stay out of the time.
extern "C" __global__ void linger(unsigned n, unsigned *output) {
    unsigned x = 0;
    EACH(i) x = scramble(x);
    *output = x;
}
