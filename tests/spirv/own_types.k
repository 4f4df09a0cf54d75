// NVIDIA's driver puts a variable's decorations on its type, so each view of a buffer has an array and a struct of its own.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s

// CHECK-COUNT-4: OpTypeRuntimeArray %uint
// CHECK-NOT: OpTypeRuntimeArray
// RUN: %kc -target=spirv -S -o - %s | grep -o 'OpVariable .* StorageBuffer' | sort -u | count 4
__global__ void one(const int *__restrict__ from, int *__restrict__ to) { to[threadIdx.x] += from[threadIdx.x]; }
__global__ void other(volatile int *from, int *to) { to[threadIdx.x] = from[threadIdx.x]; }
