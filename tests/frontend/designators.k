// What the host's C++ compiler cannot judge: C's array designators, and members that threads share.
// RUN: %kc run %s -kernel=tables out=zeros:13 | FileCheck %s
// CHECK: out[13] = 0 7 8 0 9 0 0 1 0 0 3 4 5
__constant__ const int sparse[] = {[4] = 9, [1] = 7, 8};
__global__ void tables(int *out) {
    int rows[4][2] = {[2] = {[1] = 3}, [1] = {1}, [3] = {4, sizeof sparse / sizeof *sparse}};
    for (int x : sparse) *out++ = x;
    for (auto &row : rows)
        for (int x : row) *out++ = x;
}

// RUN: %kc run %s -kernel=shared_union -block=2 out=zeros:2 | FileCheck %s --check-prefix=UNION
// UNION: out[2] = 11 10
__global__ void shared_union(int *out) {
    __shared__ union { int in[2]; unsigned back[2]; };
    in[threadIdx.x] = 10 + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = back[1 - threadIdx.x];
}

// A bit-field's store spares the members beside it, which other threads may be writing.
// RUN: %kc -target=sm_50 -kernel=neighbors -o - %s | FileCheck %s --check-prefix=BYTE --implicit-check-not=ld.global --implicit-check-not=st.global
// BYTE: st.global.{{[bu]}}8
struct Flags { char before; int middle : 8; char after; };
__global__ void neighbors(Flags *flags) { flags->middle = 1; }
