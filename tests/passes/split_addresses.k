// Under -wrap=off, the constants deep in an index go into its access, and a stride is added rather than multiplied.
// RUN: %kc -target=sm_90 -wrap=off %s -o - | FileCheck %s
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s --check-prefix=WRAPS

// CHECK-LABEL: .entry nested_constant(
// CHECK: ld.global.b32 {{.*}}, {{\[}}[[ROW:%rd[0-9]+]]];
// CHECK: ld.global.b32 {{.*}}, {{\[}}[[ROW]]+32];
// WRAPS-LABEL: .entry nested_constant(
// WRAPS-NOT: +32]
// WRAPS: ret;
__global__ void nested_constant(const float *a, float *out, int base, int column, int n) {
    float sum = 0;
#pragma unroll 1
    for (int j = 0; j < n; j++)
        sum += a[base + 8 * j + column] * a[base + 8 * (j + 1) + column];
    *out = sum;
}

// CHECK-LABEL: .entry down_a_column(
// CHECK: nounroll
// CHECK-NOT: mul.lo
// CHECK: ld.global
// CHECK-NOT: mul.lo
// CHECK: bra
__global__ void down_a_column(const float *a, float *out, int width, int column, int n) {
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < n; k++)
        sum += a[k * width + column];
    *out = sum;
}
