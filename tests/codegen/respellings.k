// Instructions that ptxas gets wrong are spelled another way.
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s

// CHECK: ld.global.s8 [[WHOLE:%r[0-9]+]]
// CHECK: shr.u32 upper, [[WHOLE]], 16; cvt.u16.u32 %rs{{[0-9]+}}, upper;
__global__ void upper_half(const signed char *in, short *out, float *number) {
    *out = in[0] >> 16;
    *number += 1;
}

// CHECK-LABEL: .entry lowest_integer(
// CHECK-NOT: {{neg.s16|abs.s}}
// CHECK: mul.lo.s16 {{.*}}, -1;
// CHECK-NOT: {{neg.s16|abs.s}}
// CHECK: max.s32
// CHECK-NOT: {{neg.s16|abs.s}}
__global__ void lowest_integer(const int *in, int *out) {
    const short negated = -in[0];
    if (in[1])
        out[0] = negated;
    out[1] = in[2] < 0 ? -in[2] : in[2];
}
