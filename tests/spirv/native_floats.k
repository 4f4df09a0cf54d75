// A specialisation constant picks the short forms for hardware that does more than Vulkan promises. The repeatable modes
// have none.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s
// RUN: %kc -target=spirv -atomics=deterministic -S -o - %s | not grep -E 'native_floats|NMax'
// RUN: %kc -target=spirv -use_fast_math -kernel=roughly -S -o - %s | FileCheck %s --check-prefix=FAST

// CHECK: OpDecorate %native_floats SpecId 6
// CHECK: %native_floats = OpSpecConstant %uint 0

// CHECK-LABEL: %divide = OpFunction
// CHECK: OpINotEqual %bool %native_floats
// CHECK: [[NATIVE:%.+]] = OpFDiv %float
// CHECK: OpSelectionMerge
// CHECK: OpIMul
// CHECK: OpPhi %float [[NATIVE]]
__global__ void divide(float *x, float y) { *x /= y; }

// NVIDIA's root of a float is an approximation in any mode.
// CHECK-LABEL: %root = OpFunction
// CHECK-NOT: {{ Sqrt}}
// CHECK: InverseSqrt
// CHECK-COUNT-3: Fma
// CHECK: OpFOrdEqual
// CHECK-NOT: {{ Sqrt}}
__global__ void root(float *x) { *x = sqrtf(*x); }

// NVIDIA's driver would do this in 16 bits for RelaxedPrecision, and otherwise makes a whole division of it.
// FAST-NOT: RelaxedPrecision
// FAST: InverseSqrt
// FAST: OpSelect
__global__ void roughly(float *x, float y) { *x = *x / y; }

// CHECK-LABEL: %larger = OpFunction
// CHECK: [[NATIVE:%.+]] = OpExtInst %float {{.*}} NMax
// CHECK: [[IS_NATIVE:%.+]] = OpINotEqual %bool %native_floats
// CHECK: OpSelect %float [[IS_NATIVE]] [[NATIVE]]
__global__ void larger(float *x, float y) { *x = fmaxf(*x, y); }

// The driver must not see that the two conversions undo each other.
// CHECK-LABEL: %round_trip = OpFunction
// CHECK: [[ROUNDED:%.+]] = OpConvertSToF
// CHECK: [[BITS:%.+]] = OpBitcast %uint [[ROUNDED]]
// CHECK: OpBitwiseXor %uint %unknown_zero{{.*}} [[BITS]]
__global__ void round_trip(int *n) { *n = (int)(float)*n; }
