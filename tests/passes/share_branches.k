// Which ifs are done once.
// RUN: %kc -target=sm_90 -dump-ir=share-branches %s -o %t.ptx | FileCheck %s

// CHECK-LABEL: kernel one_angle(
// CHECK: = if
// CHECK-NOT: = if
__global__ void one_angle(float *p) { p[0] = sinf(p[0]) * cosf(p[0]); }

// CHECK-LABEL: kernel other_operands(
// CHECK-COUNT-2: fdiv
__global__ void other_operands(float *p, float x, float y, bool c) {
    const float first = c ? x / y : 0, second = c ? y / x : 0;
    p[0] = first + second;
}

// CHECK-LABEL: kernel memory_changes(
// CHECK: load
// CHECK: store
// CHECK: load
__global__ void memory_changes(float *p, float *q, bool c) {
    q[0] = c ? p[0] : 1;
    q[1] = c ? p[0] : 1;
}

// CHECK-LABEL: kernel first_may_not_run(
// CHECK-COUNT-2: fdiv
__global__ void first_may_not_run(float *p, float x, float y, bool c, bool d) {
    if (d)
        p[0] = c ? x / y : 0;
    p[1] = c ? x / y : 0;
}
