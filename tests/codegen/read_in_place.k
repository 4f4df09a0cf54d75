// A struct parameter or an array of constants with a variable index is not copied to each thread's local memory.
// REQUIRES: ptxas
// RUN: %kc -target=sm_20 %s -o - | FileCheck %s --implicit-check-not=.local --implicit-check-not=cvta.param
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s --implicit-check-not=.local --implicit-check-not=cvta.param
// RUN: %kc -target=sm_20 %s -o %t.20.ptx && ptxas -v -arch=sm_90 %t.20.ptx -o %t.cubin 2>&1 | FileCheck %s --check-prefix=FRAME
// RUN: %kc -target=sm_90 %s -o %t.90.ptx && ptxas -v -arch=sm_90 %t.90.ptx -o %t.cubin 2>&1 | FileCheck %s --check-prefix=FRAME
// FRAME-COUNT-6: {{ }}0 bytes stack frame

struct Filter {
    float taps[100];
    short shifts[6];
    int count;
};

// CHECK-LABEL: .entry indexed(
// CHECK: ld.param.{{.*}}[%rd
__global__ void indexed(Filter filter, float *out) { out[threadIdx.x] = filter.taps[threadIdx.x] + filter.count; }

// CHECK-LABEL: .entry walked(
// CHECK: ld.param.{{.*}}[%rd
__global__ void walked(Filter filter, float *out) {
    const float *tap = threadIdx.x & 1 ? filter.taps : filter.taps + 50;
    float sum = 0;
    for (; tap != filter.taps + filter.count; tap++)
        sum += *tap;
    out[threadIdx.x] = sum;
}

__device__ int shift_of(Filter filter, int i) { return filter.shifts[i]; }

// CHECK-LABEL: .entry passed_on(
// CHECK: ld.param.{{.*}}[%rd
__global__ void passed_on(Filter filter, int *out) { out[threadIdx.x] = shift_of(filter, out[threadIdx.x]); }

struct Planes {
    float *planes[8];
};
__constant__ float bias;

// CHECK-LABEL: .entry pointers(
// CHECK: ld.param.{{.*}}[%rd
// CHECK: st.global
__global__ void pointers(Planes image) { image.planes[blockIdx.x][threadIdx.x] = bias; }

// CHECK-LABEL: .entry constants(
// CHECK: ld.global
__global__ void constants(int *out) {
    int primes[6] = {2, 3, 5, 7, 11};
    out[threadIdx.x] = primes[threadIdx.x % 6];
}

__constant__ Filter usual;

// CHECK-LABEL: .entry copy_of_constant(
// CHECK: ld.const
__global__ void copy_of_constant(int *out) { out[threadIdx.x] = shift_of(usual, threadIdx.x); }
