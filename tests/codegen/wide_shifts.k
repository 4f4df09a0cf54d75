// Shifts that the tools after kc get wrong if they are given them as they are.
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s

// CHECK-LABEL: .entry wide_count(
// CHECK: ld.global.b64 [[COUNT:%rd[0-9]+]]
// CHECK: min.u64 {{.*}}, [[COUNT]], 64;
// CHECK: shl.b32
__global__ void wide_count(unsigned *x, const unsigned long long *count) { *x <<= *count; }

// CHECK-LABEL: .entry signed_look_alike(
// CHECK-NOT: shr.s64
// CHECK: shr.s32 low, high, 5;
// CHECK-NOT: shr.s64
__global__ void signed_look_alike(long long *x) { *x = (*x << 27) + (*x >> 37); }

// CHECK-LABEL: .entry difference(
// CHECK-NOT: shr.u64 %
// CHECK: ret;
__global__ void difference(unsigned long long *x) {
    x[0] = (x[0] >> 24) - (x[0] << 40);
    x[1] = (x[1] >> 32) - (x[1] << 32);
}
