// One lane at `bar.sync` arrives for its whole warp, so it serves only where the other lanes have nothing left to do.
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s --check-prefixes=CHECK,APART
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s
// RUN: %kc -target=sm_30 %s -o - -explain 2>&1 >/dev/null | FileCheck %s --check-prefix=OLD

// CHECK-LABEL: .entry only_returns(
// CHECK: bar.sync
// OLD-NOT: barrier repaired
__global__ void only_returns(int *x, int n) {
    if (threadIdx.x >= n)
        return;
    x[threadIdx.x] = 1;
    __syncthreads();
    x[threadIdx.x + n] = x[0];
}

// CHECK-LABEL: .entry others_work(
// APART: barrier.sync
// APART: barrier.red.popc
__global__ void others_work(int *x) {
    if (threadIdx.x == 0) {
        // OLD: barriers.k:[[#@LINE+1]]:{{.*}}barrier repaired
        __syncthreads();
        x[0] = __syncthreads_count(x[1]);
    } else {
        x[threadIdx.x] = 1;
    }
}
