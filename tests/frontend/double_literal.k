// A literal that alone brings doubles into a kernel gets a warning, where devices may lack them.
// RUN: %kc -target=spirv -S -o - %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=warning
// RUN: %kc -target=sm_50 -Werror -o - %s > /dev/null

// CHECK: [[@LINE+1]]:44: warning: a literal here is a double, and so 'by_accident' needs doubles
__device__ float tenth(float x) { return x * 0.1; }
__global__ void by_accident(float *p) { *p = tenth(*p); }

__global__ void folded(float *p) {
    const float third = 1.0 / 3;
    *p = *p * third + (float)0.1;
    p[1] = 2.5;
    p[2] *= 0.5;
}

__global__ void on_purpose(float *p, double *q) { *q = tenth(*p) * 0.25; }
__global__ void by_cast(float *p) { *p = (double)*p * 0.1; }
