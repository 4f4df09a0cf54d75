// Each kind of fault that -check finds, with its line, thread and block.
// DEFINE: %{check} = not %kc run -check %s -grid=2 -block=64 out=zeros:128

// RUN: %{check} -kernel=past_buffer -split=off 2>&1 | grep 'which -split=off forbids'
// RUN: %{check} -kernel=past_buffer -target=spirv -emulate 2>&1 | grep 'cannot emulate spirv'
// RUN: %{check} -kernel=past_buffer 2>&1 | FileCheck %s --check-prefix=BUFFER --implicit-check-not=error:
__global__ void past_buffer(int *out) {
    // BUFFER: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: out-of-bounds write of 4 bytes at byte 512 of 'out', which has 512 bytes, by thread (63,0,0) of block (1,0,0)
    out[blockIdx.x * 64 + threadIdx.x + 1] = 1;
}

// RUN: %{check} -kernel=into_neighbour 2>&1 | FileCheck %s --check-prefix=NEIGHBOUR
__global__ void into_neighbour(int *out) {
    __shared__ int first[64], second[64];
    int *from = first, *to = second;
    from[threadIdx.x] = 1;
    for (int round = 0; round <= out[0] + 1; round++) {
        __syncthreads();
        // NEIGHBOUR: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: out-of-bounds read of 4 bytes at byte -4 of 'second'
        to[threadIdx.x] = from[(int)threadIdx.x - round];
        int *old = from;
        from = to, to = old;
    }
}

// RUN: %{check} -kernel=past_local 2>&1 | FileCheck %s --check-prefix=LOCAL
__global__ void past_local(int *out) {
    int own[4] = {1, 2, 3, 4};
    // LOCAL: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: out-of-bounds read {{.*}} byte 16 of 'own'{{.*}} thread (4,0,0)
    out[threadIdx.x] = own[threadIdx.x];
}

// RUN: %{check} -kernel=past_dynamic -shared=100 2>&1 | FileCheck %s --check-prefix=DYNAMIC
__global__ void past_dynamic(int *out) {
    extern __shared__ int cells[];
    // DYNAMIC: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: out-of-bounds atomic {{.*}} which has 100 bytes, by thread (25,0,0)
    out[threadIdx.x] = atomicExch(&cells[threadIdx.x], 1);
}

// RUN: %{check} -kernel=wild 2>&1 | FileCheck %s --check-prefix=WILD
// WILD: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: out-of-bounds write {{.*}} leads to no buffer
__global__ void wild(int *out) { **(int **)out = 1; }

// RUN: %{check} -kernel=misaligned 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// MISALIGNED: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: misaligned write of 8 bytes at byte 4
__global__ void misaligned(int *out) { *(long long *)(out + threadIdx.x) = blockIdx.x; }

// RUN: %{check} -kernel=no_barrier 2>&1 | FileCheck %s --check-prefix=RACE --implicit-check-not=error:
// RUN: %{check} -kernel=no_barrier -shuffle=1 2>&1 | grep 'error: race'
__global__ void no_barrier(int *out) {
    __shared__ int cells[64];
    // RACE: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: race on byte 128 of shared 'cells': {{.*}} write, by thread (32,0,0) of block (0,0,0), from a read by thread (31,0,0)
    cells[threadIdx.x] = threadIdx.x;
    // RACE: faults.k:[[#@LINE+1]]:{{[0-9]+}}: note: that read is here
    out[threadIdx.x] = cells[63 - threadIdx.x];
}

// RUN: %{check} -kernel=warp_sync_only 2>&1 | FileCheck %s --check-prefix=WARP
__global__ void warp_sync_only(int *out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    __syncwarp();
    // WARP: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: race
    out[threadIdx.x] = cells[threadIdx.x ^ 32];
}

// RUN: %{check} -kernel=bins_not_ready 2>&1 | FileCheck %s --check-prefix=BINS
__global__ void bins_not_ready(int *out) {
    __shared__ int bin;
    if (threadIdx.x == 0)
        bin = 0;
    // BINS: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: race {{.*}} this atomic, by thread (1,0,0) {{.*}} a write by thread (0,0,0)
    atomicAdd(&bin, 1);
    __syncthreads();
    out[0] = bin;
}

// RUN: %{check} -kernel=unset 2>&1 | FileCheck %s --check-prefix=UNSET
__global__ void unset(int *out) {
    __shared__ int cells[64];
    if (blockIdx.x == 0 || threadIdx.x != 9)
        cells[threadIdx.x] = 1;
    __syncthreads();
    // UNSET: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: read of unset shared memory at byte 36 of 'cells', by thread (8,0,0) of block (1,0,0)
    out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

// RUN: %{check} -kernel=absent_lanes 2>&1 | FileCheck %s --check-prefix=LANES --implicit-check-not=error:
__global__ void absent_lanes(int *out) {
    if (threadIdx.x < 16)
        // LANES: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: deadlock: thread (0,0,0) of block (0,0,0) waits for the lanes of mask 0xffffffff
        out[threadIdx.x] = __shfl_sync(~0u, 1, 0);
    // LANES: faults.k:[[#@LINE+1]]:{{[0-9]+}}: note: thread (16,0,0) waits here
    __syncthreads();
}

// RUN: %{check} -kernel=wrong_mask 2>&1 | FileCheck %s --check-prefix=MASK
// MASK: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: the mask 0x0000ffff of this warp operation lacks the lane of thread (16,0,0)
__global__ void wrong_mask(int *out) { out[threadIdx.x] = __ballot_sync(0xffff, 1); }

// RUN: %{check} -kernel=lock_over_barrier 2>&1 | FileCheck %s --check-prefix=SPIN --implicit-check-not=error:
__global__ void lock_over_barrier(int *out) {
    // SPIN: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: deadlock: thread {{.*}} spins in a loop that cannot finish
    while (atomicCAS(out, 0, 1) != 0) {
    }
    // SPIN: faults.k:[[#@LINE+1]]:{{[0-9]+}}: note: thread (0,0,0) waits here
    __syncthreads();
    atomicExch(out, 0);
}

// A right lock, which lock step cannot finish.
// RUN: %kc run -check %s -grid=2 -block=64 out=zeros:2 free=0 -kernel=lock | grep 128
// RUN: %{check} -kernel=lock free=0 -atomics=deterministic 2>&1 | FileCheck %s --check-prefix=LOCK
__global__ void lock(int *out, int free) {
    // LOCK: faults.k:[[#@LINE+1]]:{{[0-9]+}}: error: deadlock: {{.*}} cannot finish
    while (atomicCAS(out, free, 1) != free) {
    }
    atomicAdd(out + 1, 1);
    atomicExch(out, free);
}
