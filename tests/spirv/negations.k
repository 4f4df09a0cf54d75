// A negation is hidden from the driver inside nested maxima, and only there.
// RUN: %kc -target=hlsl %s -o - | FileCheck %s

// CHECK-LABEL: void nested(
// CHECK: zero = {{.*}} & 1u;
// CHECK: zero -
__global__ void nested(int *x) { x[0] = max(abs(x[1]), x[2]); }

// CHECK-LABEL: void alone(
// CHECK-NOT: & 1u
__global__ void alone(int *x) { x[0] = abs(x[1]); }
