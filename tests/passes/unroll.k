// Which loops are unrolled, and the warning when a pragma asks for more than the limit.
// RUN: %kc -target=sm_35 -dump-ir=unroll %s -o %t.ptx > %t 2> %t.errors
// RUN: FileCheck %s --check-prefix=LIMIT --implicit-check-not=warning: < %t.errors
// RUN: FileCheck %s --implicit-check-not='{{loop \^|local @}}' < %t

// CHECK-LABEL: kernel small(
// CHECK-COUNT-4: store
__global__ void small(int *out) {
    for (int i = 0; i < 4; i++)
        out[i] = i;
}

// CHECK-LABEL: kernel arrays(
__global__ void arrays(float *out) {
    float cells[40], sum = 0;
    for (float *cell = cells; cell != cells + 40; cell++)
        *cell = out[threadIdx.x + (cell - cells)];
    for (float *cell = cells + 39; cell >= cells; cell--)
        sum = sum * *cell + 1;
    for (float cell : cells)
        sum = sum * cell + 2;
    *out = sum;
}

// Nothing says how far apart two buffers are.
// CHECK-LABEL: kernel two_buffers(
// CHECK: loop ^
__global__ void two_buffers(int *first, int *last) {
    for (int *cell = first; cell < last + 2; cell++)
        *cell = 1;
}

// CHECK-LABEL: kernel asked(
// CHECK-COUNT-300: store
__global__ void asked(int *out) {
#pragma unroll
    for (int i = 0; i < 300; i++)
        out[i] = i;
}

// CHECK-LABEL: kernel left_alone(
// CHECK-COUNT-4: loop ^
__global__ void left_alone(int *out, int n) {
    for (int i = 0; i < 300; i++)
        out[i] = i;
#pragma unroll 1
    for (int i = 0; i < 2; i++)
        out[i] += i;
#pragma unroll 4
    for (int i = 0; i < 300; i++)
        out[i] *= i;
#pragma unroll
    for (int i = 0; i < n; i++)
        out[i] ^= i;
}

// LIMIT: :[[@LINE+5]]:{{.*}} warning: this loop is not unrolled: it would pass the limit of 250000 instructions
// CHECK-LABEL: kernel too_long(
// CHECK: loop ^
__global__ void too_long(int *out) {
#pragma unroll
    for (int i = 0; i < 1000000; i++)
        out[i] = i;
}
