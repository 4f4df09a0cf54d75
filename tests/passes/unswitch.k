// Which loops get a copy for each outcome of a test.
// RUN: %kc -target=sm_90 -explain -dump-ir=unswitch %s -o %t.ptx 2> %t.remarks | FileCheck %s --implicit-check-not='loop ^'
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// CHECK-LABEL: kernel uniform(
// CHECK-COUNT-2: loop ^
__global__ void uniform(float *x, const float *y, bool adds, int n) {
    // REMARK: :[[#@LINE+1]]:{{.*}} this loop is unswitched
    for (int k = 0; k < n; k++)
        x[k] = adds ? x[k] + y[k] : 2 * x[k];
}

// The loop for the other lanes has nothing left to do.
// CHECK-LABEL: kernel whole_body(
// CHECK: if ^
// CHECK-NEXT: loop ^
__global__ void whole_body(float *x, int n) {
    for (int k = 0; k < n; k++)
        if (threadIdx.x & 1)
            x[k * 32 + threadIdx.x] = k;
}

// A warp would run the first store in both copies.
// CHECK-LABEL: kernel shared_work(
// CHECK: loop ^
__global__ void shared_work(float *x, float *y, int n) {
    for (int k = 0; k < n; k++) {
        x[k * 32 + threadIdx.x] = k;
        if (threadIdx.x & 1)
            y[k * 32 + threadIdx.x] = k;
    }
}

// CHECK-LABEL: kernel barrier(
// CHECK: loop ^
__global__ void barrier(float *x, int n) {
    for (int k = 0; k < n; k++) {
        if (threadIdx.x == 0)
            x[k] = k;
        __syncthreads();
    }
}

// CHECK-LABEL: kernel vote(
// CHECK: loop ^
__global__ void vote(unsigned *x, int n) {
    for (int k = 0; k < n; k++) {
        unsigned lanes = __ballot_sync(~0u, threadIdx.x < k);
        if (threadIdx.x == 0)
            x[k] = lanes;
    }
}

// Six tests would make 64 copies.
// CHECK-LABEL: kernel many_tests(
// CHECK-COUNT-8: loop ^
__global__ void many_tests(int *x, int wanted, int n) {
    for (int k = 0; k < n; k++)
        for (int bit = 0; bit < 6; bit++)
            if (wanted >> bit & 1)
                x[6 * k + bit] = k;
}
