// Which copies must stay in local memory, and how shaders read a parameter in place.
// RUN: %kc -target=sm_90 -dump-ir=read-in-place %s -o %t.ptx | FileCheck %s --check-prefixes=CHECK,ANY-INDEX
// RUN: %kc -target=hlsl -dump-ir=read-in-place %s -o %t.hlsl | FileCheck %s --check-prefixes=CHECK,ANY-INDEX
// RUN: FileCheck %s --check-prefix=HLSL < %t.hlsl
// RUN: %kc -target=spirv -dump-ir=read-in-place %s -o %t.spv | FileCheck %s --check-prefixes=CHECK,PUSHED

struct Small {
    int cells[4];
};

// CHECK-LABEL: kernel uniform_index(
// CHECK: load.parameter
// HLSL: uint4 [[ROWS:.*argument_rows]][2] : packoffset(c0);
// HLSL: uint {{.*}}small_word(uint i) { return [[ROWS]][(i + 2u) / 4u][(i + 2u) % 4u]; }
__global__ void uniform_index(int *out, Small small) { out[threadIdx.x] = small.cells[blockIdx.x]; }

// Vulkan's push constants take no such index.
// CHECK-LABEL: kernel own_index(
// ANY-INDEX: load.parameter
// PUSHED: load.local
__global__ void own_index(int *out, Small small) { out[threadIdx.x] = small.cells[threadIdx.x]; }

// CHECK-LABEL: kernel written(
// CHECK: load.local
__global__ void written(int *out, Small small) {
    small.cells[2] = 5;
    out[threadIdx.x] = small.cells[blockIdx.x];
}

// CHECK-LABEL: kernel swapped(
// CHECK: load.local
__global__ void swapped(int *out, Small small) {
    const int cells[] = {small.cells[1], small.cells[0]};
    out[threadIdx.x] = cells[blockIdx.x];
}

// CHECK-LABEL: kernel either(
// CHECK-NOT: load.parameter
// CHECK: return
__global__ void either(int *out, Small small, bool is_small) { *out = (is_small ? small.cells : out)[blockIdx.x]; }

// CHECK-LABEL: kernel changed_constants(
// CHECK: load.local
__global__ void changed_constants(int *out) {
    int cells[] = {1, 2, 3};
    if (*out)
        cells[1] = 4;
    *out = cells[blockIdx.x];
}
