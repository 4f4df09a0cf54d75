// ptxas gets `mov.b32 {_, half}` wrong after a load that extends a sign, so kc writes a shift.
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s

// CHECK: ld.global.s8 [[WHOLE:%r[0-9]+]]
// CHECK: shr.u32 upper, [[WHOLE]], 16; cvt.u16.u32 %rs{{[0-9]+}}, upper;
__global__ void upper_half(const signed char *in, short *out, float *number) {
    *out = in[0] >> 16;
    *number += 1;
}
