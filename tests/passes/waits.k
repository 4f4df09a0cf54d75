// Which loops are taken for waits, and which waits get a warning. tests/kernels/waits.k runs such kernels.
// RUN: %kc -target=sm_30 -explain %s -o %t.ptx 2>&1 | FileCheck %s --check-prefixes=ROUNDS,KEPLER --implicit-check-not='this loop'
// RUN: %kc -target=spirv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=SHADER --implicit-check-not='another block'
// RUN: %kc -target=cpu %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CPU --implicit-check-not='later block'

// From sm_70 the hardware lets the other threads run, so the code stays as it is.
// RUN: %kc -target=sm_70 -kernel=lock_of_the_grid -explain %s -o - 2>&1 | FileCheck %s --check-prefix=VOLTA --implicit-check-not='this loop'
// VOLTA-NOT: bar.

// It does so only in a loop with a volatile or atomic read.
// RUN: %kc -target=sm_70 -kernel=by_fenced_load %S/../kernels/waits.k -o - | FileCheck %s --check-prefix=YIELDS
// YIELDS: ld.volatile.shared
// YIELDS: ld.shared

__global__ void in_shared_memory(int *out) {
    __shared__ volatile int flag;
    flag = threadIdx.x;
    // ROUNDS: :[[@LINE+1]]:{{.*}} remark: this loop waits for 'flag', so the block runs in rounds here
    while (flag != 5) {
    }
    // ROUNDS: :[[@LINE+1]]:{{.*}} remark: this loop may wait for 'flag'
    for (int tries = 0; tries < 100000 && flag != 6; tries++) {
    }
}

__global__ void barrier_of_the_grid(unsigned *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        // ROUNDS: :[[@LINE+3]]:{{.*}} remark: this loop waits for 'arrived'
        // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'arrived', it may never end
        // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'arrived', it may never end
        while (atomicAdd(arrived, 0) < gridDim.x) {
        }
    }
    __syncthreads();
}

// A block that holds a lock has started, and the CPU keeps such a block running.
__global__ void lock_of_the_grid(int *lock) {
    // ROUNDS: :[[@LINE+2]]:{{.*}} remark: this loop waits for 'lock'
    // SHADER: :[[@LINE+1]]:{{.*}} warning: if this loop waits for another block to write 'lock'
    while (atomicExch(lock, 1)) {
    }
    atomicExch(lock, 0);
}

// No thread of the kernel writes the flag, or a barrier lets the others run: rounds would not help.
__global__ void from_outside(const volatile int *go, volatile int *flags) {
    // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'go'
    // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'go'
    while (!*go) {
    }
    // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'flags'
    // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'flags'
    while (__syncthreads_or(!flags[threadIdx.x])) {
    }
    flags[threadIdx.x + 1] = 1;
}

__global__ void in_lock_step(volatile int *done, const int *needs, int *sums) {
    // ROUNDS: :[[@LINE+4]]:{{.*}} remark: this loop waits for 'done'
    // KEPLER: :[[@LINE+3]]:{{.*}} warning: if this loop runs for long, the other lanes of its warp go on
    // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'done'
    // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'done'
    while (!done[needs[threadIdx.x]]) {
    }
    sums[blockIdx.x] = __shfl_down(sums[threadIdx.x], 1);
    done[blockIdx.x] = 1;
}

__global__ void one_lane_waits(volatile int *turn, int *out) {
    if (threadIdx.x == 0)
        // ROUNDS: :[[@LINE+4]]:{{.*}} remark: this loop waits for 'turn'
        // KEPLER: :[[@LINE+3]]:{{.*}} warning: if this loop runs for long, the other lanes of its warp go on
        // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'turn'
        // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'turn'
        while (*turn != blockIdx.x) {
        }
    out[threadIdx.x]++;
    if (threadIdx.x == 31)
        *turn = blockIdx.x + 1;
}

// The first lane waits for the block before, and the last one tells the block after. That needs no rounds.
__global__ void chain_of_blocks(volatile int *done, volatile int *sums) {
    if (threadIdx.x == 0 && blockIdx.x > 0)
        // SHADER: :[[@LINE+2]]:{{.*}} warning: if this loop waits for another block to write 'done'
        // CPU: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a later block to write 'done'
        while (!done[blockIdx.x - 1]) {
        }
    sums[threadIdx.x] = sums[threadIdx.x] + blockIdx.x;
    __threadfence();
    if (threadIdx.x == 31)
        done[blockIdx.x] = 1;
}

// Each of these loops ends while the other threads stand still, though the kernel writes what it reads.
__global__ void no_waits(int *cells, int n, float x) {
    volatile int *fresh = cells;
    int old = *cells, assumed;
    do {
        assumed = old;
        if (__int_as_float(old) >= x)
            break;
        old = atomicCAS(cells, assumed, __float_as_int(x));
    } while (assumed != old);

    for (bool done = false; !done;) {
        old = *fresh;
        done = atomicCAS(cells, old, old * 3) == old;
    }
    for (int task; (task = atomicAdd(cells + 1, 1)) < n;)
        cells[task] = task;
    for (int node = n, parent; (parent = fresh[node]) != node;)
        node = parent;
    for (int i = 0; i < n && !fresh[i];)
        i++;
    for (int low = 0, high = n; low < high;) {
        const int middle = (low + high) / 2;
        if (fresh[middle] < n)
            low = middle + 1;
        else
            high = middle;
    }
    for (float rest = x; (rest = atomicExch((float *)cells, atomicExch((float *)cells, 0.0f) + rest)) != 0;) {
    }
    int tagged;
    do {
        tagged = (fresh[n] & 0xffff) + 1 | threadIdx.x << 16;
        fresh[n] = tagged;
    } while (fresh[n] != tagged);
    do {
        *fresh = 0;
        __syncthreads();
        if (cells[threadIdx.x + 1]-- > 0)
            *fresh = 1;
        __syncthreads();
    } while (*fresh);
}

__global__ void hash_table(int2 *table, int key) {
    int slot = key % 64;
    while (atomicCAS(&table[slot].x, 0, key) != 0)
        slot = (slot + 1) % 64;
    table[slot].y = threadIdx.x;
}
