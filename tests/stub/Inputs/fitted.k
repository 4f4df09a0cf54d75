__global__ void reverse(int *written, const int *read, int *__restrict__ out) {
    written[threadIdx.x] = 100 + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = read[blockDim.x - 1 - threadIdx.x];
}

__global__ void mirror(int *cells) {
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const int opposite = cells[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    cells[threadIdx.x] = opposite;
}

__global__ void publish(int *cells) {
    cells[threadIdx.x] = 1;
    __threadfence();
}

__global__ void unlock(int *locks) {
    if (atomicCAS(locks + threadIdx.x, 0, 1) == 0)
        locks[threadIdx.x] = 0;
}

template <class T> __device__ void fill(int extra, int *out) {
    __shared__ T fixed[1024 / sizeof(T)];
    extern __shared__ int more[];
    fixed[threadIdx.x] = 0;
    if (threadIdx.x < extra)
        more[threadIdx.x] = 5;
    __syncthreads();
    atomicAdd(fixed + threadIdx.x % 2, 1);
    __syncthreads();
    out[threadIdx.x] = fixed[1] + (threadIdx.x < extra ? more[threadIdx.x] : 0);
}

__global__ void full(int extra, int *out) { fill<int>(extra, out); }
__global__ void full_of_floats(int extra, int *out) { fill<float>(extra, out); }

// Stores, loads and atomics on the dynamic array, whose cells are unlike those of the static one.
__global__ void full_of_doubles(int extra, int *out) {
    __shared__ double fixed[128];
    extern __shared__ int more[];
    fixed[threadIdx.x] = threadIdx.x;
    if (threadIdx.x < extra)
        more[threadIdx.x] = 5;
    __syncthreads();
    out[threadIdx.x] = fixed[7] + (threadIdx.x < extra ? atomicAdd(more, more[1]) : 0);
}

__global__ void vote(unsigned *out) { *out = __ballot_sync(~0u, threadIdx.x & 1); }

__global__ void tally(int *counts) { atomicAdd(&counts[threadIdx.x % 3], 1); }
