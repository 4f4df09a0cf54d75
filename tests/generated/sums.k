// Float sums in each deterministic form. Values travel as bits, so that nothing but the atomics can alter them.
// -DREAL is float or double; -DCELLS is the number of cells.

#define FOR_TERMS(i) for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
#define FOR_CELLS(c) for (unsigned c = threadIdx.x; c < CELLS; c += blockDim.x)

__global__ void exact_global(const unsigned *keys, const REAL *terms, unsigned n, REAL *cells) {
    FOR_TERMS(i)
        atomicAdd(&cells[keys[i]], terms[i]);
}

// The sums are rounded at each barrier: once after the first half of the terms, and again after the rest.
__global__ void exact_shared(const unsigned *keys, const REAL *terms, unsigned n, REAL *cells) {
    __shared__ REAL sums[CELLS];
    FOR_CELLS(c)
        sums[c] = cells[blockIdx.x * CELLS + c];
    __syncthreads();
    FOR_TERMS(i)
        if (i < n / 2)
            atomicAdd(&sums[keys[i]], terms[i]);
    __syncthreads();
    FOR_TERMS(i)
        if (i >= n / 2)
            atomicAdd(&sums[keys[i]], terms[i]);
    __syncthreads();
    FOR_CELLS(c)
        cells[blockIdx.x * CELLS + c] = sums[c];
}

__global__ void ordered_global(const unsigned *keys, const REAL *terms, unsigned n, REAL *cells, REAL *before) {
    FOR_TERMS(i)
        before[i] = atomicAdd(&cells[keys[i]], terms[i]);
}

__global__ void ordered_shared(const unsigned *keys, const REAL *terms, unsigned n, REAL *cells, REAL *before) {
    __shared__ REAL sums[CELLS];
    FOR_CELLS(c)
        sums[c] = cells[blockIdx.x * CELLS + c];
    __syncthreads();
    FOR_TERMS(i)
        before[i] = atomicAdd(&sums[keys[i]], terms[i]);
    __syncthreads();
    FOR_CELLS(c)
        cells[blockIdx.x * CELLS + c] = sums[c];
}
