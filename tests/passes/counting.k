// Counted loops whose limit is in constant memory, or whose addresses are offsets from each other.
// RUN: %kc -target=sm_90 -dump-ir=step-pointers %s -o %t.ptx | FileCheck %s

__constant__ int count;

// CHECK-LABEL: kernel constant_limit(
// CHECK: loop ^{{.*}}%left
// CHECK-COUNT-4: load.global
// CHECK: repeat
__global__ void constant_limit(const float *terms, float *sum) {
    float total = 0;
    for (int i = 0; i < count; i++)
        total += terms[i];
    *sum = total;
}

// CHECK-LABEL: kernel two_rows(
// CHECK: loop ^{{.*}}%left
// CHECK-NOT: shl
// CHECK: repeat
__global__ void two_rows(const float *terms, float *sum, int width, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += (terms + i)[0] + (terms + i)[width];
    *sum = total;
}
