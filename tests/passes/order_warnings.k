// The warning that blocks run one at a time names the access that forced the order, and the cure.
// RUN: %kc -target=sm_90 -atomics=deterministic %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %kc -target=sm_90 -atomics=reproducible -Werror %s -o %t.ptx
#define T threadIdx.x

// CHECK: warning: the blocks of 'cleared' will run one at a time on sm_90, to keep 'sums' in order: a store stands beside the atomics (the store at line [[@LINE+3]]); use -atomics=reproducible, or move that access to another buffer{{$}}
__global__ void cleared(float *sums) {
    atomicAdd(sums + 1, 1.0f);
    sums[0] = 0;
}

// CHECK: warning: {{.*}} atomics of different kinds meet (the 32-bit atomic or at line [[@LINE+3]]); use -atomics=reproducible, or move that access to another buffer{{$}}
__global__ void kinds(int *cells) {
    atomicAdd(cells, 1);
    atomicOr(cells + 1, 1);
}

// CHECK: warning: {{.*}} an atomic's result is used (the 32-bit atomic add at line [[@LINE+3]]); use -atomics=reproducible, or do without its result{{$}}
__global__ void slots(int *length, int *list, int count) {
    for (int i = 0; i < count; i++)
        list[atomicAdd(length, 1)] = T;
}

// CHECK: warning: {{.*}} depends on the order (the 32-bit atomic exchange at line [[@LINE+3]]); use -atomics=reproducible{{$}}
__global__ void swaps(int *cells, int count) {
    for (int i = 0; i < count; i++)
        atomicExch(cells + i, T);
}

struct View {
    float *data;
};

// CHECK: warning: {{.*}} (the load at line [[@LINE+2]], whose pointer may name any buffer); use -atomics=reproducible, or pass its buffer as a pointer parameter{{$}}
__global__ void views(View terms, float *sums) {
    const float term = terms.data[T];
    atomicAdd(sums, term);
}
