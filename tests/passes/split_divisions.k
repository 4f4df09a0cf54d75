// How many integer divisions are left, and of what width. tests/kernels/arithmetic.k has results.
// RUN: %kc -target=sm_90 -dump-ir=split-divisions %s -o %t.ptx | FileCheck %s --implicit-check-not=div_ --implicit-check-not=rem_
// RUN: %kc -target=spirv -dump-ir=split-divisions %s -o %t.spv | FileCheck %s --implicit-check-not=div_ --implicit-check-not=rem_

// CHECK-LABEL: kernel both_parts(
// CHECK-DAG: div_s i64
// CHECK-DAG: div_u i32
__global__ void both_parts(long *p, long x, long y) { p[0] = x % y, p[1] = x / y; }

// CHECK-LABEL: kernel remainder_alone(
// CHECK: rem_s i32
__global__ void remainder_alone(int *p, int x, int y) { p[0] = x % y; }

// CHECK-LABEL: kernel other_signs(
// CHECK: div_s i32
// CHECK: rem_u i32
__global__ void other_signs(int *p, int x, int y) { p[0] = x / y, p[1] = x % (unsigned)y; }
