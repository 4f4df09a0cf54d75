// An approximation scales its operand unless that cannot be subnormal. In PTX, `.ftz` marks the one that does not.
// RUN: %kc -target=sm_90 -o - %s | FileCheck %s

// CHECK-LABEL: .entry never_subnormal
// CHECK-DAG: rsqrt.approx.ftz.f32
// CHECK-DAG: lg2.approx.ftz.f32
// CHECK-DAG: rcp.approx.ftz.f32
__global__ void never_subnormal(float *p, float x, float y) {
    p[0] = rsqrtf(x * x + 1e-30f + y * y);
    p[1] = __log2f(1 - x);
    p[2] = __fdividef(x, 1 + __expf(y));
}

// CHECK-LABEL: .entry may_be_subnormal
// CHECK-NOT: ftz
__global__ void may_be_subnormal(float *p, float x, float y) {
    p[0] = rsqrtf(x * x + y * y);
    p[1] = rsqrtf(x + 1e-37f);
    p[2] = __log2f(x * y + 1 + y);
    p[3] = __fdividef(x, fmaxf(y, 0));
    p[4] = rsqrtf(fmaf(2, x, y));
}
