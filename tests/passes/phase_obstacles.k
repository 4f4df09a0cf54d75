// A kernel that cannot run in rounds keeps its order by running one block at a time, and a note says why.
// RUN: %kc -target=sm_90 -atomics=reproducible %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=warning:
#define T threadIdx.x

// CHECK: warning: the blocks of 'either' will run one at a time on sm_90, to keep 'cells' in order
// CHECK: :[[@LINE+1]]:{{.*}} note: the kernel cannot run in rounds, since a pointer may name both it and shared or local memory
__global__ void either(int *cells, int *out) {
    __shared__ int near;
    out[T] = atomicExch(T % 2 ? cells : &near, T);
}

struct __attribute__((packed)) Packed {
    char tag;
    int value;
};

// CHECK: warning: the blocks of 'unaligned' will run one at a time
// CHECK: :[[@LINE+1]]:{{.*}} note: the kernel cannot run in rounds, since a store to it is not aligned
__global__ void unaligned(int *cells) { ((Packed *)cells)[T].value = atomicExch(cells + T % 7, T); }

// CHECK: warning: the blocks of 'in_integer' will run one at a time
// CHECK: :[[@LINE+1]]:{{.*}} note: the kernel cannot run in rounds, since an address in shared or local memory is kept as an integer
__global__ void in_integer(int *cells, int *out) {
    __shared__ int tile[64];
    tile[T] = T;
    const size_t address = (size_t)(tile + T);
    const int old = atomicExch(cells, T);
    out[T] = *(int *)(address + old % 2 * 4);
}

// CHECK: warning: the blocks of 'in_memory' will run one at a time
// CHECK: :[[@LINE+1]]:{{.*}} note: the kernel cannot run in rounds, since an address in shared or local memory is kept in memory or as an integer
__global__ void in_memory(int *cells, int *out) {
    __shared__ int tile[64], *rows[64];
    tile[T] = T;
    rows[T] = tile + T / 8 * 8;
    __syncthreads();
    out[T] = *rows[atomicExch(cells, T) % 64];
}

#define TIMES8(x) x x x x x x x x

// CHECK: warning: the blocks of 'many' will run one at a time
// CHECK: :[[@LINE+1]]:{{.*}} note: the kernel cannot run in rounds, since there are more than 512 accesses to such memory
__global__ void many(int *cells, int *out) {
    int place = atomicExch(cells, T);
    TIMES8(TIMES8(TIMES8(place = cells[place];)))
    out[T] = place;
}
