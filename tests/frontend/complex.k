// RUN: %kc run %s -grid=1 -block=1 in=3,4,1,2 out=zeros:8 | FileCheck %s
// (3 + 4i)(1 + 2i) = -5 + 10i, which over 1 - 1i is -7.5 + 2.5i.
// CHECK: out[8] = -5 10 -7.5 2.5 5 -2 -1 12
#include <cuComplex.h>

__global__ void arithmetic(const float *in, float *out) {
    const cuFloatComplex a = make_cuFloatComplex(in[0], in[1]), b = make_cuComplex(in[2], in[3]);
    cuComplex *results = (cuComplex *)out;
    results[0] = cuCmulf(a, b);
    results[1] = cuCdivf(results[0], make_cuComplex(in[2], -in[2]));
    results[2] = make_cuComplex(cuCabsf(a), cuCimagf(cuConjf(b)));
    const cuDoubleComplex wide = cuComplexFloatToDouble(a), other = cuComplexFloatToDouble(b);
    results[3] = cuComplexDoubleToFloat(cuCfma(wide, other, cuCsub(wide, make_cuDoubleComplex(-1, 2))));
}
