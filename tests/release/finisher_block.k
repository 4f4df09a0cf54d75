// Build scripts compile these entry points to Direct3D's bytecode, for the block of 128 that the manual gives.
// RUN: rm -rf %t && mkdir %t
// RUN: %kc -target=hlsl -atomics=deterministic -kernel=sum %s -o %t/
// RUN: FileCheck %s --check-prefix=FINISH < %t/finisher_block.kc.c
// RUN: %kc -target=hlsl -atomics=reproducible %s -o %t/
// RUN: FileCheck %s --check-prefixes=FINISH,SETTLE < %t/finisher_block.kc.c

// FINISH-DAG: "sum_kc_finish", {{[0-9]+, [0-9]+}}, 128,
__global__ void sum(float *total) { atomicAdd(total, 1.0f); }

// SETTLE-DAG: "swap_kc_settle", {{[0-9]+, [0-9]+}}, 128,
__global__ void swap(int *cell, int *olds) { olds[threadIdx.x] = atomicExch(cell, threadIdx.x); }
