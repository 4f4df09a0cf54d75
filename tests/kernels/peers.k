// Atomics that the lanes of a warp may combine. A key of 255 leaves its thread out.

#define THREAD (threadIdx.y * blockDim.x + threadIdx.x)
#define EACH(i) for (unsigned i = blockIdx.x * blockDim.x * blockDim.y + THREAD; i < n; i += gridDim.x * blockDim.x * blockDim.y)

#ifdef T
// Three cells of a row have the same peers, but the last takes only some of the terms.
__global__ void rows(const unsigned char *keys, const T *terms, unsigned n, T *cells) {
    EACH(i) {
        const unsigned key = keys[i];
        const T term = terms[i];
        if (key == 255)
            continue;
        ATOMIC(&cells[3 * key], term);
        ATOMIC(&cells[3 * key + 1], (T)3);
        if (i % 3)
            ATOMIC(&cells[3 * key + 2], term);
    }
}
#else
__global__ void tickets(const unsigned char *keys, unsigned n, unsigned *next, unsigned *drawn) {
    EACH(i) if (keys[i] != 255) drawn[i] = atomicAdd(&next[keys[i]], 2);
}

// Equal indexes into different arrays are different cells.
__global__ void either_array(const unsigned char *keys, unsigned n, float *even, float *odd, float *in_blocks) {
    __shared__ float left[1], right[1];
    if (THREAD == 0)
        left[0] = right[0] = 0;
    __syncthreads();
    EACH(i) if (keys[i] != 255) atomicAdd((i % 2 ? odd : even) + keys[i], 1.0f + i % 4);
    atomicAdd(THREAD % 4 ? left : right, 1.0f);
    __syncthreads();
    if (THREAD == 0)
        in_blocks[2 * blockIdx.x] = left[0], in_blocks[2 * blockIdx.x + 1] = right[0];
}

// A thread's second atomic must find its first, whichever lane made that.
__global__ void own_bit(const unsigned char *keys, unsigned n, unsigned *cells, unsigned *found) {
    EACH(i) if (keys[i] != 255) {
        atomicOr(&cells[keys[i]], 1u << i % 32);
        found[i] = atomicAdd(&cells[keys[i]], 0) >> i % 32 & 1;
    }
}

// So many that some get a lesser form.
__global__ void many_sites(const unsigned char *keys, unsigned n, float *sums, float *total) {
    EACH(i) if (keys[i] != 255) {
#pragma unroll
        for (unsigned site = 0; site < 20; site++)
            atomicAdd(&sums[(keys[i] ^ site) % 32], 1.0f + site);
        atomicAdd(total, (float)keys[i]);
    }
}
#endif
