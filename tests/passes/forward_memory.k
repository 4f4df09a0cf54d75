// Loads that an earlier access makes needless, and stores that a later one does.
// RUN: %kc -target=sm_90 -dump-ir=forward-memory %s -o %t.ptx | FileCheck %s --implicit-check-not='{{load\.|store\.}}'

// CHECK-LABEL: kernel neighbours(
// CHECK-COUNT-2: store.global
__global__ void neighbours(int *a, int i, int x) {
    a[i] = x;
    a[i + 1] = 7;
    a[i] += 1;
}

// CHECK-LABEL: kernel any_two(
// CHECK-COUNT-2: store.global
// CHECK: load.global
// CHECK: store.global
__global__ void any_two(int *a, int i, int j) {
    a[i] = 1;
    a[j] = 2;
    a[i] += 1;
}

// CHECK-LABEL: kernel part(
// CHECK: store.global i32 $a, $x
// CHECK: shr_u i32 $x, 16
// CHECK: store.global i8
__global__ void part(int *a, char *out, int x) {
    *a = x;
    *out = ((char *)a)[2];
}

// CHECK-LABEL: kernel across_loop(
// CHECK: load.global
// CHECK: store.global
// CHECK: loop ^
// CHECK: store.global
// CHECK: repeat
// CHECK: store.global
__global__ void across_loop(int2 *pairs, int i, int n) {
    pairs[0].y = pairs[i].x;
    for (int k = 0; k < n; k++)
        pairs[k].y = k;
    pairs[1].y = pairs[i].x;
}

// CHECK-LABEL: kernel may_return(
// CHECK-COUNT-2: store.global
__global__ void may_return(int *a, int x) {
    *a = 1;
    if (x)
        return;
    *a = 2;
}

// CHECK-LABEL: kernel barrier(
// CHECK: store.global
// CHECK: barrier
// CHECK: store.global
// CHECK: barrier
// CHECK: load.global
// CHECK: store.global
__global__ void barrier(int *__restrict__ a) {
    a[threadIdx.x] = 1;
    __syncthreads();
    a[threadIdx.x] = 2;
    __syncthreads();
    a[threadIdx.x] += 3;
}

// Two bools are compared as they are.
// CHECK-LABEL: kernel bools(
// CHECK: [[X:%[0-9]+]] = flt
// CHECK-NEXT: [[Y:%[0-9]+]] = flt
// CHECK-NEXT: ne bool [[X]], [[Y]]
// CHECK: store.global
__global__ void bools(int *out, float x, float y) {
    if ((x < 1) != (y < 1))
        *out = 1;
}

// A shader's loads go ahead of the stores that cannot touch them.
// RUN: %kc -target=spirv -kernel=raised -dump-ir=raise-loads %s -o %t.spv | FileCheck %s --check-prefix=RAISED
// RAISED-COUNT-2: load.global
// RAISED-COUNT-2: store.global
// RAISED: load.global
// CHECK-LABEL: kernel raised(
// CHECK-COUNT-6: {{load|store}}.global
__global__ void raised(int *a, int i, int j) {
    a[i] *= 3;
    a[i + 64] *= 3;
    a[j] *= 3;
}
