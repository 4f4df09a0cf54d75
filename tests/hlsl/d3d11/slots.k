// For -atomics=reproducible: a sort, and a counter in a loop.
__global__ void take(unsigned *counts, unsigned *places) {
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    places[id] = atomicAdd(&counts[id % 3], 1);
}

__global__ void append(unsigned *length, unsigned *list) {
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = 0; i < id % 3; i++)
        list[atomicAdd(length, 1)] = id;
}
