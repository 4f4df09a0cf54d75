// Each form that -atomics=auto picks, and the look-alikes that must not get it.
// RUN: %kc -target=sm_90 -explain -dump-ir=lower-atomics %s -o %t.ptx > %t.ir 2> %t
// RUN: FileCheck %s --check-prefix=IR < %t.ir
// RUN: FileCheck %s --implicit-check-not='{{one of .* copies|address is uniform|32-bit half|this CAS loop}}' < %t
// RUN: %kc -target=sm_30 -explain -kernel=counter %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=COUNTER
// RUN: %kc -target=sm_30 -explain -kernel=poll %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %kc -target=cpu -explain -kernel=counter %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: %kc -target=sm_90 -atomics=native -explain %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %kc -target=sm_90 -atomics=cas %s -o - | grep -E '\b(atom|red)\.' > %t
// RUN: grep cas %t && not grep -v cas %t

// PLAIN-NOT: {{copies|each warp|each whole warp|each cell|32-bit half|integer min|this CAS loop}}
// PLAIN: becomes the native instruction
// PLAIN-NOT: {{copies|each warp|each whole warp|each cell|32-bit half|integer min|this CAS loop}}

typedef unsigned long long u64;

#define EACH(i) for (int i = threadIdx.x; i < n; i += blockDim.x)

// CHECK: float atomic add on 'bins' goes to one of 8 copies, which take 8192 bytes
// IR-LABEL: kernel replicated(
// IR: @bins_copies
__global__ void replicated(const unsigned char *keys, int n, float *out) {
    __shared__ float bins[256];
    EACH(i) atomicAdd(&bins[keys[i]], 1.5f);
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

// IR-LABEL: kernel read_meanwhile(
// IR-NOT: copies
__global__ void read_meanwhile(const unsigned char *keys, int n, float *out) {
    __shared__ float bins[256];
    EACH(i) atomicAdd(&bins[keys[i]], 1.5f);
    __syncwarp();
    out[threadIdx.x] = bins[threadIdx.x];
}

// IR-LABEL: kernel some_return(
__global__ void some_return(const unsigned char *keys, int n, float *out) {
    __shared__ float bins[256];
    EACH(i) atomicAdd(&bins[keys[i]], 1.5f);
    if (threadIdx.x >= n)
        return;
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

// IR-LABEL: kernel dynamic_bins(
__global__ void dynamic_bins(const unsigned char *keys, int n, float *out) {
    extern __shared__ float bins[];
    EACH(i) atomicAdd(&bins[keys[i]], 1.5f);
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

// CHECK: float atomic add becomes one for each warp: its address is uniform
// IR-LABEL: kernel one_sum(
// IR: shuffle
__global__ void one_sum(const float *terms, float *sum) { atomicAdd(sum, terms[threadIdx.x]); }

// IR-LABEL: kernel result_used(
// IR-NOT: shuffle
__global__ void result_used(float *terms, float *sum) { terms[threadIdx.x] = atomicAdd(sum, terms[threadIdx.x]); }

// CHECK: 64-bit atomic add becomes an atomic on each 32-bit half
// IR-LABEL: kernel halves(
// IR-COUNT-2: atomic{{.*}} i32
__global__ void halves(u64 *values) {
    __shared__ u64 sums[64];
    atomicAdd(&sums[values[threadIdx.x] % 64], values[threadIdx.x]);
    __syncthreads();
    values[threadIdx.x] = sums[threadIdx.x];
}

// A carry that is still on its way would spoil the other operation.
// IR-LABEL: kernel mixed_kinds(
__global__ void mixed_kinds(u64 *values) {
    __shared__ u64 sums[64];
    atomicAdd(&sums[values[threadIdx.x] % 64], values[threadIdx.x]);
    atomicXor(&sums[threadIdx.x], 1);
}

// CHECK: float atomic max becomes an integer min or max
// IR-LABEL: kernel float_max(
__global__ void float_max(float *cells, float value) { atomicMax(&cells[threadIdx.x], value); }

#define CAS_LOOP(cell, update)                                                                                         \
    for (int old = cell, seen; (seen = atomicCAS(&cell, old, update)) != old;)                                         \
    old = seen

// CHECK: this CAS loop is a 32-bit atomic signed min
// IR-LABEL: kernel written_min(
// IR-NOT: loop
// IR: return
__global__ void written_min(int *cells, int value) { CAS_LOOP(cells[threadIdx.x], min(old, value)); }

// The term changes from round to round; the old value is subtracted; and a native add would flush subnormals.
// IR-LABEL: kernel other_loops(
// IR-COUNT-3: loop
__global__ void other_loops(int *cells, int value) {
    CAS_LOOP(cells[0], old + old * value);
    CAS_LOOP(cells[1], value - old);
    CAS_LOOP(cells[2], __float_as_int(__int_as_float(old) + value));
}

// COUNTER: 32-bit atomic add becomes one for each warp: its address is uniform
// CPU: 32-bit atomic add becomes a load and a store
__global__ void counter(int *out) {
    __shared__ int next;
    out[atomicAdd(&next, 1)] = threadIdx.x;
}

__global__ void poll() {
    __shared__ int flag;
    while (!atomicAdd(&flag, 0)) {
    }
}
