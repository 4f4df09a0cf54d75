// In SPIR-V, dividing by 0 or the lowest integer by -1 makes the whole shader undefined, so no such divisor gets there.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s

// CHECK-LABEL: %signed_words = OpFunction
// CHECK-DAG: [[ZERO:%.+]] = OpIEqual %bool [[Y:%.+]] %uint_0
// CHECK-DAG: [[MINUS_ONE:%.+]] = OpIEqual %bool [[Y]] %uint_4294967295
// CHECK: [[BAD:%.+]] = OpLogicalOr %bool [[ZERO]] [[MINUS_ONE]]
// CHECK: [[SAFE:%.+]] = OpSelect %uint [[BAD]] %uint_1 [[Y]]
// CHECK: OpSDiv %uint {{.*}} [[SAFE]]
__global__ void signed_words(int *x, int y) { *x /= y; }

// CHECK-LABEL: %unsigned_words = OpFunction
// CHECK: [[SAFE:%.+]] = OpSelect %uint {{.*}} %uint_1
// CHECK: OpUMod %uint {{.*}} [[SAFE]]
__global__ void unsigned_words(unsigned *x, unsigned y) { *x %= y; }

// CHECK-LABEL: %known_safe = OpFunction
// CHECK-NOT: OpSelect
__global__ void known_safe(unsigned *x, unsigned y) { *x = *x / (y | 1) + *x % blockDim.x + (int)*x / 7; }
