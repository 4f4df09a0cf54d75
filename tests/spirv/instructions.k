// The code for common things carries nothing that it does not need.
// RUN: %kc -target=spirv -S -o - %s | FileCheck %s
// RUN: %kc -target=spirv -S -o - -atomics=deterministic -kernel=floats %s | FileCheck %s --check-prefix=UNFUSED

// CHECK-LABEL: %copy = OpFunction
// CHECK-NOT: {{OpULessThan|OpSelect|OpUMulExtended}}
// CHECK: OpFunctionEnd
__global__ void copy(const int *from, int *to) {
    size_t i = (size_t)blockIdx.x * 64 + threadIdx.x;
    to[i] = from[i + 1];
}

// Drivers make one instruction of this spelling.
// CHECK-LABEL: %rotate = OpFunction
// CHECK: OpISub %uint %uint_32
// CHECK-NOT: OpSelect
// CHECK: OpBitwiseOr
__global__ void rotate(unsigned *cell, unsigned n) { *cell = *cell << n | *cell >> (32 - n); }

// CHECK-LABEL: %pixels = OpFunction
// CHECK: OpLoad %uint {{.*}}
// CHECK-NOT: OpAtomic
// CHECK: OpStore
// CHECK-NEXT: OpReturn
__global__ void pixels(uchar4 *image) {
    uchar4 pixel = image[threadIdx.x];
    image[threadIdx.x] = make_uchar4(pixel.z, pixel.y, pixel.x, 255);
}

// CHECK-LABEL: %floats = OpFunction
// CHECK: OpExtInst %float %1 Fma
// UNFUSED-COUNT-2: NoContraction
// UNFUSED: OpFMul
// UNFUSED: OpFAdd
__global__ void floats(float *cell, float a, float b) { *cell = *cell * a + b; }

// CHECK-LABEL: %vectors = OpFunction
// CHECK-NOT: {{OpStore|StorageBuffer_uint }}
// CHECK: OpLoad %v4uint
// CHECK-NOT: {{OpStore|StorageBuffer_uint }}
// CHECK: OpLoad %v2uint
// CHECK-NOT: {{OpStore|StorageBuffer_uint }}
// CHECK: OpCompositeConstruct %v4uint
// CHECK-NEXT: OpStore
// CHECK-NEXT: OpReturn
__global__ void vectors(float4 *points, const long long *scales) {
    float4 p = points[threadIdx.x];
    float scale = scales[threadIdx.x];
    points[threadIdx.x] = make_float4(p.x * scale, p.y, p.w, p.z);
}
