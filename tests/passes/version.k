// Which loops get a copy for when their buffers do not overlap.
// RUN: %kc -target=sm_90 -explain -dump-ir=version %s -o %t.ptx 2> %t.remarks | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %kc -target=spirv -dump-ir=version %s -o %t.spv | FileCheck %s --check-prefixes=CHECK,SPIRV

// CHECK-LABEL: kernel product(
// CHECK: loop ^
// CHECK-NOT: store
// CHECK: repeat
// CHECK: store.global
// CHECK: } else {
// CHECK: loop ^
// CHECK: store.global
// CHECK: repeat
__global__ void product(float *c, const float *a, const float *b, int n) {
    // REMARK: :[[#@LINE+1]]:{{.*}} this loop gets a faster copy for when its buffers do not overlap
    for (int k = 0; k < n; k++)
        c[blockIdx.x * n + threadIdx.x] += a[blockIdx.x * n + k] * b[k * n + threadIdx.x];
}

// Only a shader can tell that two pointers are in different buffers.
// CHECK-LABEL: kernel gather(
// CHECK: loop ^
// SPIRV: loop ^
// PTX-NOT: loop ^
__global__ void gather(float *sum, const float *terms, const int *picks, int n) {
    for (int k = 0; k < n; k++)
        *sum += terms[picks[k]];
}

// CHECK-LABEL: kernel one_pointer(
// CHECK: loop ^
// CHECK-NOT: loop ^
__global__ void one_pointer(float *cells, int n) {
    for (int k = 0; k < n; k++)
        cells[threadIdx.x] += cells[k];
}

struct Vectors {
    float *sums;
    const float *terms;
};

// CHECK-LABEL: kernel fields(
// CHECK-COUNT-2: loop ^
__global__ void fields(Vectors vectors, int n) {
    for (int k = 0; k < n; k++)
        vectors.sums[threadIdx.x] += vectors.terms[k];
}

// CHECK-LABEL: kernel field_and_restrict(
// CHECK: loop ^
// CHECK-NOT: {{store|loop}}
// CHECK: repeat
// CHECK-NOT: loop ^
__global__ void field_and_restrict(Vectors vectors, const float *__restrict__ terms, int n) {
    for (int k = 0; k < n; k++)
        vectors.sums[threadIdx.x] += terms[k];
}

// CHECK-LABEL: kernel falling(
// CHECK-COUNT-2: loop ^
__global__ void falling(float *sum, const float *terms, long long n, int stride) {
    for (long long k = n; k > 0; k -= stride)
        *sum += terms[k];
}
