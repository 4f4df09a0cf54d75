// Which deterministic form an array gets. Each kernel adds terms whose exact sum differs from their sum in order.

#define BEGIN(cell)                                                                                                    \
    if (threadIdx.x == 0)                                                                                              \
        cell = 0;                                                                                                      \
    __syncthreads()
#define END(cell)                                                                                                      \
    __syncthreads();                                                                                                   \
    if (threadIdx.x == 0)                                                                                              \
    *result = cell
#define KERNEL(name) __global__ void name(const float *terms, int zero, float *result)
#define TERM terms[threadIdx.x]

__device__ static float add(float *cell, float term) { return atomicAdd(cell, term); }

KERNEL(exact_through_a_helper) {
    __shared__ float sum;
    BEGIN(sum);
    (void)add(&sum, TERM);
    END(sum);
}

KERNEL(exact_beside_an_ordered_array) {
    __shared__ float sum;
    __shared__ unsigned ticket;
    BEGIN(sum = ticket);
    atomicAdd(&sum, terms[atomicAdd(&ticket, 1)]);
    END(sum);
}

KERNEL(exact_after_an_ordered_stretch) {
    __shared__ float sum;
    BEGIN(sum);
    float term = TERM + atomicAdd(&sum, 0.0f);
    __syncthreads();
    atomicAdd(&sum, term);
    END(sum);
}

// The choice is made before the optimiser can see that the result, or the load, does not matter.
KERNEL(ordered_by_a_useless_result) {
    __shared__ float sum;
    BEGIN(sum);
    if (atomicAdd(&sum, TERM) == 1 && zero * 0)
        *result = 1;
    END(sum);
}

KERNEL(ordered_by_a_load) {
    __shared__ float sums[2];
    BEGIN(sums[0] = sums[1]);
    atomicAdd(&sums[0], TERM + sums[1]);
    END(sums[0]);
}

KERNEL(ordered_by_another_field) {
    __shared__ struct {
        float sum;
        int count;
    } both;
    BEGIN(both.sum = both.count);
    atomicAdd(&both.sum, TERM);
    atomicAdd(&both.count, 1);
    END(both.sum);
}

KERNEL(ordered_by_a_branch_not_taken) {
    __shared__ float sum;
    BEGIN(sum);
    if (zero)
        sum = 1;
    else
        atomicAdd(&sum, TERM);
    END(sum);
}

KERNEL(ordered_by_what_a_pointer_may_name) {
    __shared__ float sum, other;
    BEGIN(sum = other);
    atomicAdd(&sum, TERM + *(zero ? &sum : &other));
    END(sum);
}

KERNEL(ordered_by_another_extern_array) {
    extern __shared__ float sums[];
    extern __shared__ int counts[];
    BEGIN(sums[0] = counts[1]);
    atomicAdd(&sums[0], TERM);
    atomicAdd(&counts[1], 1);
    END(sums[0]);
}

// One barrier reaches both the next round's atomic and the load after the loop.
KERNEL(ordered_by_what_follows_a_loop) {
    __shared__ float sum;
    BEGIN(sum);
    for (int round = 0; round < 1; round++) {
        atomicAdd(&sum, TERM);
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *result = sum;
}

// For a buffer the stretch is the whole launch, whatever barriers it has.
KERNEL(ordered_by_a_store_before_a_barrier) {
    BEGIN(*result);
    atomicAdd(result, TERM);
}

// The order of operands, arguments and the two sides of an assignment, shown by the tickets that they draw.
__device__ static unsigned digits(unsigned a, unsigned b) { return a * 1000 + b; }

__global__ void order_of_evaluation(unsigned *counter, unsigned *results, unsigned *slots) {
    results[2 * threadIdx.x] = atomicAdd(counter, 1) * 1000 + atomicAdd(counter, 1);
    results[2 * threadIdx.x + 1] = digits(atomicAdd(counter, 1), atomicAdd(counter, 1));
    slots[atomicAdd(counter, 1)] = atomicAdd(counter, 1);
    slots[atomicAdd(counter, 1)] += atomicAdd(counter, 1);
}

// Slots in order across many blocks, some threads taking several and some none.
__global__ void append(const unsigned char *counts, unsigned n, unsigned *length, unsigned *list) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || counts[i] == 0)
        return;
    unsigned first = atomicAdd(length, counts[i]);
    for (unsigned k = 0; k < counts[i]; k++)
        list[first + k] = i;
}
