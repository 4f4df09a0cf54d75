// Indices that a back end may take apart into a scale and a constant, at the edges where that would change them.

__global__ void indices(const int *values, int *results, int low, unsigned high, long long wide) {
    __shared__ int cells[64];
    int own[8], t = threadIdx.x, *next = results + 12 * t;
    const int *middle = values + 32;
    cells[t] = values[t];
    for (int i = 0; i < 8; i++)
        own[i] = values[t] + i;
    __syncthreads();
    *next++ = values[high + 3];
    *next++ = middle[low + 5 + (t & 3)];
    *next++ = middle[(t - 32) & ~1 | 1];
    *next++ = values[(t & 15) + 7];
    *next++ = middle[-(t & 31)];
    *next++ = ((const short *)values)[(size_t)t * 2];
    *next++ = values[wide - 0x500000000ll + t];
    *next++ = cells[high + 2 + (t & 31)];
    *next++ = (cells + 63)[-t];
    *next++ = own[high + 2 + (t & 7)];
    *next++ = (long long)(t - 40) * -3000000 >> 20;
    *next++ = (unsigned long long)high * 0xfffffff1u >> 32;
}

// Operands on both sides of 2^32.
__global__ void wide_divisions(const long long *numbers, long long *results) {
    long long x = numbers[threadIdx.x], y = numbers[threadIdx.y], *next = results + 4 * (threadIdx.y * blockDim.x + threadIdx.x);
    *next++ = x / y;
    *next++ = x % y;
    *next++ = (unsigned long long)x / y;
    *next++ = (unsigned long long)x % y;
}
