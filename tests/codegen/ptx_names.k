// What PTX cannot say: a variable gets another name, and the rest is an error.
// RUN: %kc -target=sm_35 %s -o - | FileCheck %s
// RUN: not %kc -target=sm_35 -DKERNEL %s -o - 2>&1 | FileCheck %s --check-prefix=KERNEL
// RUN: not %kc -target=sm_35 -DCYCLE %s -o - 2>&1 | FileCheck %s --check-prefix=CYCLE

// CHECK-DAG: .global {{.*}} plain[4]
// CHECK-DAG: .global {{.*}} kc_function_name_{{[0-9]+}}[4]
// CHECK-DAG: .global {{.*}} kc_sum_param_0_{{[0-9]+}}[4]
__device__ int plain, function_name, sum_param_0;
__global__ void sum(int *p) { *p = plain + function_name + sum_param_0; }

#ifdef KERNEL
// KERNEL: ptx_names.k:[[#@LINE+1]]:{{[0-9]+}}: error: PTX reserves the name 'WARP_SZ'
__global__ void WARP_SZ() {}
#endif

#ifdef CYCLE
// CYCLE: ptx_names.k:[[#@LINE+1]]:{{[0-9]+}}: error: in PTX the initial value of 'ring' cannot lead back to it
__device__ void *ring = &ring;
__global__ void follow(void **p) { *p = ring; }
#endif
