// Makes the benchmarks' inputs and digests their outputs on the device, where they are. Every loop strides the grid.

#define EACH(i) for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)

__device__ static unsigned scramble(unsigned x) {
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 15) * 0x9e3779b1u + 1;
    return x ^ x >> 16;
}

extern "C" __global__ void make_words(unsigned n, unsigned *output) { EACH(i) output[i] = scramble(i); }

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

// A hash that ignores the order of the words, one that does not, and how often a word is less than the one before.
extern "C" __global__ void digest(const unsigned *words, unsigned n, unsigned *output) {
    unsigned any_order = 0, in_order = 0, descents = 0;
    EACH(i) {
        any_order += scramble(words[i]);
        in_order += scramble(words[i] + scramble(i));
        descents += i > 0 && words[i] < words[i - 1];
    }
    atomicAdd(&output[0], any_order), atomicAdd(&output[1], in_order), atomicAdd(&output[2], descents);
}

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
