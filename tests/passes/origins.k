// Which memory a pointer is taken to name, as the forms of the two modes show it.
// RUN: %kc -target=sm_90 -atomics=reproducible -explain %s -o %t.ptx 2>&1 | grep -E 'remark: .* atomic .* on ' > %t
// RUN: FileCheck %s < %t
// RUN: %kc -target=sm_90 -atomics=deterministic -explain %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=COARSE

// The answers do not depend on the target.
// RUN: grep -oE '^.* is (order-free within|order-free|exact|ordered)' %t > %t.forms
// RUN: %kc -target=cpu -simd=none -atomics=reproducible -explain %s -o %t.o 2>&1 | grep -oE '^.* is (order-free within|order-free|exact|ordered)' | diff - %t.forms
// RUN: %kc -target=sm_20 -atomics=reproducible -explain %s -o %t.ptx 2>&1 | grep -oE '^.* is (order-free within|order-free|exact|ordered)' | diff - %t.forms
#define T threadIdx.x
typedef unsigned long long Address;

struct Mesh {
    const int *corners;
    struct {
        long count;
        union {
            int *marks;
            Address bits;
        };
    } layers[2];
};

__global__ void paths(Mesh mesh) {
    // CHECK: :[[@LINE+2]]:{{.*}} on 'mesh.layers[1].marks' is order-free
    // COARSE: :[[@LINE+1]]:{{.*}} on memory reached through a stored pointer is ordered, since a load stands beside
    atomicOr(mesh.layers[1].marks + mesh.corners[T], 1);
}

__global__ void through_shared(int *counts, const int *keys) {
    __shared__ int *posted;
    posted = counts;
    __syncthreads();
    // CHECK: :[[@LINE+2]]:{{.*}} on 'counts' is order-free
    // COARSE: :[[@LINE+1]]:{{.*}} is ordered
    atomicAdd(posted + keys[T], 1);
}

__global__ void in_pieces(int *counts, const int *keys) {
    const unsigned low = (Address)counts, high = (Address)counts >> 32;
    // CHECK: :[[@LINE+2]]:{{.*}} on 'counts' is order-free
    // COARSE: :[[@LINE+1]]:{{.*}} is ordered
    atomicAdd((int *)((Address)high << 32 | low) + keys[T], 1);
}

// In each of the rest the store may reach `counts`.
#define KERNEL(name) __global__ void name(int *counts, int *other, const Address *far, Address number, int i)

KERNEL(from_global_memory) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)far[0] = 0;
}

KERNEL(number_and_difference) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)(number + ((Address)(other + i) - (Address)other)) = 0;
}

KERNEL(number_and_low_bits) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)(number + ((Address)other & 12)) = 0;
}

KERNEL(difference_of_buffers) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)((Address)other + ((Address)counts - (Address)other)) = 0;
}

KERNEL(exclusive_or) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)((Address)other ^ far[0]) = 0;
}

KERNEL(half_replaced) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)((Address)other >> 32 << 32 | (unsigned)i) = 0;
}

KERNEL(zero_and_number) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *(int *)((i ? (Address)other : 0) + number) = 0;
}

KERNEL(number_among_pointers) {
    int *pointers[4] = {other, other + 1, other + 2, other + 3};
    ((Address *)pointers)[i & 3] = number;
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *pointers[T & 3] = 0;
}

KERNEL(copied_over) {
    int *pointers[2] = {other, other};
    memcpy(pointers + 1, far, 8);
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *pointers[1] = 0;
}

KERNEL(past_the_first_member) {
    struct {
        int *first[2], *last;
    } all = {{other, other}, counts};
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free within a round, and the stores
    atomicAdd(counts + T, 1);
    *((int **)&all)[i] = 0;
}

// A subscript stays in its array.
KERNEL(within_the_first_member) {
    struct {
        int *first[2], *last;
    } all = {{other, other}, counts};
    // CHECK: :[[@LINE+1]]:{{.*}} on 'counts' is order-free
    atomicAdd(all.last + T, 1);
    *all.first[i] = 0;
}

template <int COUNT> struct Lists {
    int *cells[COUNT];
};

// CHECK: :[[@LINE+1]]:{{.*}} on 'lists.cells[0]' is order-free
__global__ void many(Lists<32> lists) { atomicAdd(lists.cells[blockIdx.x], 1); }

// CHECK: :[[@LINE+1]]:{{.*}} on memory reached through a stored pointer is ordered
__global__ void too_many(Lists<33> lists) { atomicAdd((float *)lists.cells[blockIdx.x], 1.0f); }
