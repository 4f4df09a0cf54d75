// The object exports its kernels and variables alone, needs only the C library, and never fuses.
// RUN: rm -rf %t && mkdir %t && %kc -target=cpu %s -o %t/demo.o
// RUN: nm -g %t/demo.o | FileCheck %s
// RUN: %kc -target=cpu -S %s -o - | not grep -i fmadd
// CHECK: U floorf
// CHECK-NEXT: {{[DR]}} {{.*}}demo{{.*}}memset
// CHECK-NEXT: D {{.*}}demo{{.*}}scale
// CHECK-NOT: {{.}}
__device__ float scale = 2;
__global__ void memset(float *p) { *p = floorf(p[1]) * scale + p[2]; }
