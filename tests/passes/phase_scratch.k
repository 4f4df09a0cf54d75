// A thread's scratch memory has room for what is live at its fullest stop, and not for the values of all stops together.
// Thirty words fit the first buffer.
// RUN: %kc -target=sm_90 -atomics=reproducible %s -o %t.ptx -reflect=%t.json
// RUN: FileCheck %s --implicit-check-not=phase_threads1 < %t.json
#define T threadIdx.x
#define TWICE(...) __VA_ARGS__ __VA_ARGS__
#define TIMES8(...) TWICE(TWICE(TWICE(__VA_ARGS__)))

// CHECK: "many_stops"
// CHECK: phase_threads0
__global__ void many_stops(const int *in, int *cells, int *out) {
    int sum = T;
    TIMES8(TIMES8({
        const int a = in[sum], b = in[a], c = in[b], d = in[c];
        sum = (((atomicExch(cells, sum) ^ a) + b) ^ c) + d;
    }))
    out[T] = sum;
}

// Nor does what idle threads skip in lock step outlast the stops of a loop.
// CHECK: "in_lock_step"
// CHECK: phase_threads0
__global__ void in_lock_step(const int *in, int *cells, int *out, int count) {
    int sum = T;
    for (int i = 0; i < count; i++) {
        __syncthreads();
        TIMES8(if (sum % 3) {
            const int a = in[sum], b = in[a], c = in[b], d = in[c];
            sum = (((atomicExch(cells, sum) ^ a) + b) ^ c) + d;
        })
    }
    out[T] = sum;
}
