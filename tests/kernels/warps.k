// A warp is 32 consecutive threads on every target.

#define ALL 0xffffffffu
#define THREAD (threadIdx.y * blockDim.x + threadIdx.x)

__global__ void shuffles(const int *values, int *results) {
    int t = THREAD, value = values[t], *next = results + 10 * t;
    *next++ = __shfl_sync(ALL, value, 5);
    *next++ = __shfl_sync(ALL, value, value);
    *next++ = __shfl_sync(ALL, value, t + 3, 8);
    *next++ = __shfl_up_sync(ALL, value, 3);
    *next++ = __shfl_up_sync(ALL, value, 1, 4);
    *next++ = __shfl_down_sync(ALL, value, 17);
    *next++ = __shfl_down_sync(ALL, value, 2, 16);
    *next++ = __shfl_xor_sync(ALL, value, 21);
    *next++ = __shfl_xor_sync(ALL, value * 0x100000001ll, 1) >> 32;
    *next++ = __shfl_xor_sync(ALL, value * 0.5f, 2, 4) * 2;
}

__global__ void votes(const int *values, unsigned *results) {
    unsigned t = THREAD, *next = results + 6 * t;
    int value = values[t];
    *next++ = __ballot_sync(ALL, value & 4);
    *next++ = __any_sync(ALL, t == 40) != 0;
    *next++ = __all_sync(ALL, t != 70) != 0;
    *next++ = __syncthreads_count(value & 1);
    *next++ = __syncthreads_and(t != 3) != 0;
    *next++ = __syncthreads_or(t == 3) != 0;
}

// Warps loop a different number of times, part of each takes the branch, and the last warp is short.
__global__ void divergent_warps(const int *values, int *results) {
    unsigned t = threadIdx.x, present = blockDim.x - t / 32 * 32, lanes = present < 32 ? (1u << present) - 1 : ALL;
    int value = values[t];
    for (unsigned round = 0; round <= t / 32; round++) {
        unsigned odd = __ballot_sync(lanes, value & 1);
        if (value & 1)
            value += __shfl_sync(odd, value >> 1, __ffs(odd) - 1);
        else
            value++;
    }
    results[t] = value;
}

__global__ void exchange_through_shared(int *values) {
    __shared__ int cells[96];
    int value = values[threadIdx.x];
    for (unsigned step = 1; step < 32; step *= 2) {
        cells[threadIdx.x] = value;
        __syncwarp();
        value += cells[threadIdx.x ^ step];
        __syncwarp();
    }
    values[threadIdx.x] = value;
}

// A lane that has returned takes no part in a vote, though the mask names it.
__global__ void vote_after_returns(unsigned rounds, unsigned *ballots) {
    for (unsigned round = 0; round < rounds; round++) {
        if (threadIdx.x % 8 == round)
            return;
        __syncthreads();
        ballots[threadIdx.x] = __ballot_sync(ALL, true);
    }
    __syncthreads();
}
