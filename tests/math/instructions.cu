// What the intrinsics become, and that no function of floats needs doubles.
//
// RUN: %kc -target=sm_20 -o - %s | FileCheck %s
// RUN: %kc -target=sm_75 -o - %s | FileCheck %s --check-prefix=NEW
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s --check-prefix=SPIRV --implicit-check-not=Float64
// RUN: %kc -target=hlsl -o - %s | FileCheck %s --check-prefix=HLSL --implicit-check-not=double

// CHECK-LABEL: .entry approximations
// CHECK-DAG: ex2.approx.f32
// CHECK-DAG: lg2.approx.f32
// CHECK-DAG: sin.approx.f32
// CHECK-DAG: cos.approx.f32
// CHECK-DAG: rsqrt.approx.f32
// CHECK-DAG: div.approx.f32
// CHECK-DAG: cvt.rni.f32.f32
// CHECK-DAG: cvt.rzi.f32.f32
// SPIRV-DAG: Exp2
// SPIRV-DAG: InverseSqrt
// SPIRV-DAG: RoundEven
// HLSL-DAG: exp2(
// HLSL-DAG: rsqrt(
__global__ void approximations(float *p) {
    p[0] = __expf(p[0]) + __logf(p[1]) + __sinf(p[2]) + __cosf(p[3]) + rsqrtf(p[4]) + rintf(p[7]) + truncf(p[8]);
    p[5] = __fdividef(p[5], p[6]);
}

// CHECK-LABEL: .entry never_fused
// CHECK-NOT: fma
// CHECK: ret;
__global__ void never_fused(float *p) {
    p[0] = __fmul_rn(p[0], p[1]) + p[2];
    p[3] = __fadd_rn(p[3] * p[4], p[5]);
}

// CHECK-LABEL: .entry constants
// CHECK-NOT: fma
// CHECK: mul.rn.f32
// CHECK-NOT: fma
// CHECK: ret;
__global__ void constants(float *p) {
    p[0] = powf(p[0], 2);
    p[1] = expf(1) + logf(3) + sinf(2) + powf(2, 10);
}

// CHECK-LABEL: .entry only_floats
// CHECK-NOT: f64
// CHECK-NOT: .local
__global__ void only_floats(float *p) {
    const float x = p[0];
    p[1] = pow(x, 2);
    p[2] = fmax(x, 0);
    p[3] = x * 0.5;
    p[0] = tan(x) + pow(x, x) + tgamma(x) + erfcinv(x) + asinh(x) + fmod(x, 3.f) + hypot(x, 2.f) + cbrt(x) + j0f(x) +
           atan2(x, 2.f) + normcdf(x) + round(x) + cyl_bessel_i1(x) + rsqrt(x) + acos(x) + tanh(x) + log10(x);
}

// NEW-LABEL: .entry single_instructions
// NEW-DAG: add.rm.f32
// NEW-DAG: mul.rp.f64
// NEW-DAG: fma.rz.f32
// NEW-DAG: cvt.rp.f32.s32
// NEW-DAG: cvt.rm.f32.f64
// NEW-DAG: tanh.approx.f32
// NEW-DAG: dp4a.s32.s32
// NEW-DAG: sad.u32
// NEW-DAG: vabsdiff4.u32.u32.u32.add
#if __CUDA_ARCH__ == 750
__global__ void single_instructions(float *p, double *d, int *n) {
    p[0] = __fadd_rd(p[0], p[1]) + __fmaf_rz(p[2], p[3], p[4]) + __int2float_ru(n[0]) + __tanhf(p[5]);
    p[1] = __double2float_rd(__dmul_ru(d[0], d[1]));
    n[0] = __dp4a(n[1], n[2], n[3]) + __usad(n[4], n[5], n[6]) + __vsadu4(n[7], n[8]);
}
#endif
