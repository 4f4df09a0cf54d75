// ptxas turns a narrow store from a float's register into a conversion to integer, so kc must never write one.
// REQUIRES: ptxas, cuobjdump
// RUN: %kc -target=sm_90 %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: cuobjdump -sass %t.cubin | FileCheck %s --implicit-check-not=F2I
// CHECK-COUNT-5: Function
#include <stdio.h>

__global__ void word_of_double(const double *d, int *out) { *out = __double2loint(d[0] + d[1]); }
__global__ void float_of_double(const double *d, float *out) { *out = __int_as_float(__double2loint(d[0] + d[1])); }
__global__ void half_of_float(const float *f, short *out) { *out = __float_as_int(f[0] + f[1]); }
__global__ void byte_of_float(const float *f, char *out) { *out = __float_as_int(f[0] * f[1]); }
__global__ void printed(const double *d) { printf("%x\n", __double2loint(d[0] + d[1])); }
