// What leaves a loop, and what must stay in it.
// RUN: %kc -target=sm_90 -dump-ir=hoist-again %s -o %t.ptx | FileCheck %s
// RUN: %kc -target=spirv -dump-ir=hoist-again %s -o %t.spv | FileCheck %s

// A loop of no rounds must not load.
// CHECK-LABEL: kernel guarded(
// CHECK: [[ENTERS:%[0-9]+]] = lt_s bool 0, $n
// CHECK-NEXT: if ^{{[0-9]+}} [[ENTERS]]
// CHECK-NEXT: load.global f32 $scale
// CHECK-NEXT: loop ^
// CHECK-NOT: load
// CHECK: return
__global__ void guarded(float *__restrict__ out, const float *scale, int n) {
    for (int k = 0; k < n; k++)
        out[k] = *scale * k;
}

// CHECK-LABEL: kernel may_be_one_buffer(
// CHECK: loop ^
// CHECK: load.global i32 $scale
__global__ void may_be_one_buffer(float *out, const int *scale, int n) {
    for (int k = 0; k < n; k++)
        out[k] = *scale;
}

__device__ int variable;
// CHECK-LABEL: kernel may_be_the_variable(
// CHECK: loop ^
// CHECK: load.global i32 @variable
__global__ void may_be_the_variable(int *out, int n) {
    for (int k = 0; k < n; k++)
        out[k] = variable;
}

struct Point { float x, y, z; };
// CHECK-LABEL: kernel other_field(
// CHECK: load.global
// CHECK: loop ^
// CHECK-NOT: load
// CHECK: return
__global__ void other_field(Point *points, int chosen, int n) {
    for (int k = 0; k < n; k++)
        points[k].x = points[chosen].z;
}

// The pointer may be null where the condition never holds. The array cannot be left.
// CHECK-LABEL: kernel under_condition(
// CHECK: load.shared
// CHECK: loop ^
// CHECK-NOT: load.shared
// CHECK: load.global f32 $bonus
__global__ void under_condition(float *__restrict__ out, const float *bonus, int i, int n) {
    __shared__ float table[32];
    table[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (int k = 0; k < n; k++)
        if (out[k] > 0)
            out[k] = table[i & 31] + *bonus;
}

// CHECK-LABEL: kernel quotient(
// CHECK: fdiv
// CHECK: loop ^
// CHECK-NOT: fdiv
// CHECK: return
__global__ void quotient(float *out, float x, float y, int n) {
    for (int k = 0; k < n; k++)
        if (out[k] > 0)
            out[k] *= x / y;
}

// CHECK-LABEL: kernel barrier(
// CHECK: loop ^
// CHECK: load.global i32 $flag
__global__ void barrier(int *__restrict__ out, int *__restrict__ flag, int n) {
    for (int k = 0; k < n; k++) {
        out[k] = *flag;
        __syncthreads();
    }
}

// CHECK-LABEL: kernel fence(
// CHECK: loop ^
// CHECK: load.global i32 $flag
__global__ void fence(int *__restrict__ out, int *__restrict__ flag) {
    int tries = 0;
    for (; !*flag; tries++)
        __threadfence();
    *out = tries;
}

// CHECK-LABEL: kernel atomic(
// CHECK: loop ^
// CHECK: load.global i32 $data
__global__ void atomic(int *__restrict__ turn, int *__restrict__ data, int n) {
    for (int k = 0; k < n; k++)
        atomicExch(turn + k, *data);
}

// CHECK-LABEL: kernel remainder_in_loop(
// CHECK: div_u i32 -1,
// CHECK: loop ^
// CHECK-NOT: {{div|rem}}_
// CHECK: mul_high_u
// CHECK-NOT: {{div|rem}}_
// CHECK: return
__global__ void remainder_in_loop(int *out, int width, int n) {
    for (int k = 0; k < n; k++)
        out[k] %= width;
}

// Each copy of the chain would wait for its own loads. For PTX they are operands.
// RUN: %kc -target=spirv -kernel=ladder -dump-ir=share-constants %s -o %t.spv | FileCheck %s --check-prefix=LADDER
// LADDER-COUNT-3: load.constant
// LADDER-NOT: load.constant
__constant__ float fences[3];
__global__ void ladder(const float *x, int *out) {
    for (int k = 0; k < 4; k++)
        out[k] = x[k] < fences[0] ? 1 : x[k] < fences[1] ? 2 : x[k] < fences[2] ? 3 : 4;
}
