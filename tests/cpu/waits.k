// Loops that wait for a later thread of the block, though they do not look like a lock or a flag. In gangs they would
// never end.

// RUN: %kc run -w %s -kernel=syncs -block=64 out=0 | FileCheck %s
// RUN: %kc run -w %s -kernel=votes -block=64 out=0 | FileCheck %s
// RUN: %kc run -w %s -kernel=relays -block=64 out=0 | FileCheck %s
// RUN: %kc run -w %s -kernel=follows_links -block=64 out=0 | FileCheck %s
// RUN: %kc run -w %s -kernel=adds_once -block=64 out=0 | FileCheck %s
// CHECK: out[1] = 64

// Loops that end by themselves stay in vectors.
// RUN: %kc run -explain %s -kernel=takes_work -block=64 out=0,0 2>&1 | FileCheck %s --check-prefix=VECTORS
// RUN: %kc run -explain %s -kernel=counts -block=64 out=0,3 2>&1 | FileCheck %s --check-prefix=VECTORS
// VECTORS: at a time in vectors

__shared__ int cells[64];

__device__ void clear_cells() {
    cells[threadIdx.x] = 0;
    __syncthreads();
}

__global__ void syncs(int *out) {
    clear_cells();
    if (threadIdx.x < 32) {
        while (!cells[0])
            __syncwarp();
        *out = cells[0];
    } else {
        cells[0] = 64;
    }
}

__global__ void votes(int *out) {
    clear_cells();
    if (threadIdx.x < 32) {
        while (!__any_sync(~0u, cells[threadIdx.x])) {}
        *out = cells[3];
    } else {
        atomicExch(&cells[3], 64);
    }
}

__global__ void relays(int *out) {
    clear_cells();
    if (threadIdx.x >= 32) {
        atomicExch(&cells[0], 64);
        return;
    }
    int seen = 0;
    while (!seen) {
        atomicExch(&cells[1], atomicAdd(&cells[0], 0));
        __syncwarp();
        seen = cells[1];
        __syncwarp();
    }
    *out = seen;
}

__global__ void follows_links(int *out) {
    clear_cells();
    if (threadIdx.x == 0) {
        int place = 1;
        while (place < 64)
            place = max(place, atomicAdd(&cells[place], 0));
        *out = place;
    }
    atomicExch(&cells[threadIdx.x], threadIdx.x + 1);
}

__global__ void adds_once(int *out) {
    clear_cells();
    int count = 0;
    for (int term = 1; count < 64; term = 0)
        count = atomicAdd(&cells[0], term) + term;
    *out = count;
}

__global__ void takes_work(int *out) {
    for (int i; (i = atomicAdd(&out[0], 1)) < 100;)
        out[1] = i * i % 7 + i / 3;
}

__global__ void counts(int *out) {
    for (int i = 0; i < out[1]; i++)
        out[0] = __shfl_xor_sync(~0u, i, 1);
}
