// Instructions that ptxas gets wrong are spelled another way.
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s

// CHECK: ld.global.b32 [[WHOLE:%r[0-9]+]]
// CHECK: shr.u32 upper, [[WHOLE]], 16; cvt.u16.u32 %rs{{[0-9]+}}, upper;
__global__ void upper_half(const int *in, short *out, float *number) {
    const int whole = *in;
    *out = whole >> 16;
    *number += whole;
}

// CHECK-LABEL: .entry upper_word(
// CHECK: shr.u64 upper, %rd{{[0-9]+}}, 32; cvt.u32.u64 %r{{[0-9]+}}, upper;
__global__ void upper_word(unsigned *x, unsigned long long factor) { *x = (unsigned)(*x * factor >> 32) * x[1]; }

// CHECK-LABEL: .entry lowest_integer(
// CHECK-NOT: {{neg.s16|abs.s}}
// CHECK: not.b16 minus
// CHECK-NOT: {{neg.s16|abs.s}}
// CHECK: max.s32
// CHECK-NOT: {{neg.s16|abs.s}}
__global__ void lowest_integer(const int *in, int *out) {
    *(short *)out = -*(const short *)in;
    out[1] = in[2] < 0 ? -in[2] : in[2];
}

// CHECK-LABEL: .entry negated_in_maximum(
// CHECK-NOT: neg.s32
// CHECK: not.b32 minus
__global__ void negated_in_maximum(int *x) { x[0] = max(max(x[0], -x[1]), x[2]); }

// CHECK-LABEL: .entry negated_alone(
// CHECK: neg.s32
__global__ void negated_alone(int *x) { x[0] = -x[0]; }

// CHECK-LABEL: .entry bounded(
// CHECK: setp.gtu.f32 [[OPPOSITE:%p[0-9]+]], {{.*}}; not.pred [[OPPOSITE]]
// CHECK-NOT: not.pred
__global__ void bounded(const float *x, int *out) { out[0] = __sinf(x[0]) <= 2, out[1] = fabsf(x[1]) < 0.5f; }

// CHECK-LABEL: .entry upper_bound_first(
// CHECK: min.f32
// CHECK: add.rn.f32 {{.*}}, 0f80000000;
// CHECK: max.f32
__global__ void upper_bound_first(float *x) { *x = fmaxf(fminf(*x, 1), 0); }

// CHECK-LABEL: .entry lower_bound_first(
// CHECK: max.f32
// CHECK-NEXT: min.f32
__global__ void lower_bound_first(float *x) { *x = fminf(fmaxf(*x, 0), 1); }
