// Right kernels that look like wrong ones.
// DEFINE: %{check} = %kc run -check %s -grid=2 -block=64 out=zeros:1
// RUN: %{check} -kernel=same_flag | grep -w 128
// RUN: %{check} -kernel=shared_lock | grep -w 128
// RUN: %{check} -kernel=shared_lock -shuffle=3 | grep -w 128
// RUN: %{check} -kernel=old_reduction | grep -w 128
// RUN: %{check} -kernel=hand_over | grep -w 128
// RUN: %{check} -kernel=long_wait | grep -w 128
// RUN: %{check} -kernel=through_memory | grep -w 128

__global__ void same_flag(int *out) {
    __shared__ int flag;
    flag = 0;
    __syncthreads();
    if (threadIdx.x % 2)
        flag = 1;
    __syncthreads();
    atomicAdd(out, flag);
}

__global__ void shared_lock(int *out) {
    __shared__ int lock, count;
    if (threadIdx.x == 0)
        lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1)) {
    }
    __threadfence_block();
    count++;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(out, count);
}

__global__ void old_reduction(int *out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x >= 32)
        return;
    volatile int *sums = cells;
    for (int step = 32; step; step /= 2)
        sums[threadIdx.x] += sums[threadIdx.x + step];
    if (threadIdx.x == 0)
        atomicAdd(out, cells[0]);
}

__global__ void hand_over(int *out) {
    __shared__ int parcel;
    __shared__ volatile int ready;
    ready = 0;
    __syncthreads();
    if (threadIdx.x == 63) {
        parcel = 64;
        __threadfence_block();
        ready = 1;
    } else if (threadIdx.x == 0) {
        while (!ready) {
        }
        atomicAdd(out, parcel);
    }
}

// One thread spins for as long as another counts in its registers.
__global__ void long_wait(int *out) {
    __shared__ volatile int done;
    done = 0;
    __syncthreads();
    if (threadIdx.x == 63) {
        for (int i = 0; i < 20000 && !done; i++) {
        }
        done = 1;
    } else if (threadIdx.x == 0) {
        while (!done) {
        }
        atomicAdd(out, 64);
    }
}

__device__ int one = 1;
__device__ int *where = &one;
__global__ void through_memory(int *out) { atomicAdd(out, *where); }
