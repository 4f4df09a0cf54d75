// -explain names the service that each ordered atomic gets when the grid runs in rounds. It is the same on every target.
// RUN: %kc -target=sm_90 -atomics=reproducible -Werror -explain %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: %kc -target=spirv -atomics=reproducible -Werror -explain %s -o %t.spv 2>&1 | FileCheck %s
#define T threadIdx.x

__global__ void queue(int *next, int *owners, int count) {
    // CHECK: :[[@LINE+1]]:{{.*}} add on 'next' is ordered, since an atomic's result is used: the grid runs in rounds, with a scan over its threads between them
    for (int i; (i = atomicAdd(next, 1)) < count;)
        owners[i] = T;
}

__global__ void table(int *keys, int *places) {
    int place = T % 7;
    // CHECK: :[[@LINE+1]]:{{.*}} on 'keys' is ordered, since an atomic's result is used: the grid runs in rounds, and in each the lowest thread that wants a cell gets it
    while (atomicCAS(keys + place, 0, T + 1))
        place++;
    places[T] = place;
}

__global__ void lists(int *heads, int *links) {
    // CHECK: :[[@LINE+1]]:{{.*}} exchange on 'heads' is ordered, since an atomic's result is used: the grid runs in rounds, and between them its requests are sorted by address
    links[T] = atomicExch(heads + T % 7, T);
}

// A counter has one address for the whole grid. Where anything has to be sorted, a CAS goes along.
__global__ void buckets(int *lengths, int *firsts, int *out) {
    // CHECK: :[[@LINE+1]]:{{.*}} add on 'lengths' {{.*}} sorted by address
    const int place = atomicAdd(lengths + T % 7, 1);
    // CHECK: :[[@LINE+1]]:{{.*}} on 'firsts' {{.*}} sorted by address
    out[T] = atomicCAS(firsts + place, 0, T);
}

// A CAS on half of a cell must meet one on all of it, wherever the buffer starts.
__global__ void widths(unsigned *cells) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'cells' {{.*}} sorted by address
    atomicCAS((unsigned long long *)(cells + 1), 0, T);
    // CHECK: :[[@LINE+1]]:{{.*}} on 'cells' {{.*}} sorted by address
    atomicCAS(cells + 2, 0, T);
}

__global__ void peek(int *cells, int *out) {
    // CHECK: :[[@LINE+1]]:{{.*}} exchange on 'cells' {{.*}} sorted by address
    atomicExch(cells + T % 7, T);
    // CHECK: :[[@LINE+1]]:{{.*}} on 'cells' is ordered, since {{.*}}: it only reads
    out[T] = atomicAdd(cells, 0);
}

__global__ void cleared(int *bins) {
    bins[blockIdx.x * 32 + T] = 0;
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} add on 'bins' is order-free within a round, and the stores to that memory are made between rounds
    atomicAdd(bins + blockIdx.x * 32 + T % 7, 1);
}

struct Totals {
    int length, most;
    float sum;
};

// Each field has a form of its own.
__global__ void fields(Totals *totals, int *list) {
    // CHECK: :[[@LINE+1]]:{{.*}} on 'totals' is order-free: any order leaves the same bits
    atomicMax(&totals->most, T);
    // CHECK: :[[@LINE+1]]:{{.*}} add on 'totals' is the same in any order
    atomicAdd(&totals->sum, 0.1f);
    // CHECK: :[[@LINE+1]]:{{.*}} add on 'totals' is ordered, since an atomic's result is used: {{.*}} scan over
    list[atomicAdd(&totals->length, 1)] = T;
}
