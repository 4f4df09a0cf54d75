// A barrier that some threads would miss is repaired, with a remark. Others cost nothing.
// RUN: %kc -target=hlsl -explain -o - %s 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=repaired < %t.remarks
// RUN: %kc -target=spirv -explain -S -o - %s 2>&1 > /dev/null | FileCheck %s --check-prefix=REMARK
// RUN: %kc -target=sm_90 -explain -o - %s 2>&1 | not grep repaired

// CHECK-LABEL: void early(
// CHECK-NOT: return
// CHECK: {{^    [A-Za-z]+}}MemoryBarrierWithGroupSync();
__global__ void early(int *out, unsigned n) {
    __shared__ int tile[64];
    if (threadIdx.x >= n)
        return;
    tile[threadIdx.x] = out[threadIdx.x];
    // REMARK: barriers.k:[[@LINE+2]]:{{.*}} remark: barrier repaired
    // REMARK: barriers.k:[[@LINE-4]]:{{.*}} note: threads may part here
    __syncthreads();
    out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

// FXC takes no barrier in a loop whose end is read from a UAV.
// CHECK-LABEL: void until_zero(
// CHECK-NOT: KC_UAV_LOOP
// CHECK: #endif
__global__ void until_zero(int *left) {
    while (*left) {
        // REMARK: barriers.k:[[@LINE+1]]:{{.*}} remark: barrier repaired{{.*}}votes
        __syncthreads();
        if (threadIdx.x == 0)
            --*left;
        // REMARK: barriers.k:[[@LINE+1]]:{{.*}} remark: barrier repaired
        __syncthreads();
    }
}

// CHECK-LABEL: void together(
// CHECK-NOT: active
// CHECK: #endif
__global__ void together(const int *rounds, int *out) {
    if (blockIdx.x == 3)
        return;
    for (int i = 0; i < *rounds; i++) {
        out[threadIdx.x + i] += i;
        __syncthreads();
    }
}
