// Programs convert powers and logarithms to integers, so those that can be exact are.
//
// DEFINE: %{run} = %kc run %s -grid=64 -block=64 counts=0,0 -save=counts:%t.txt
// DEFINE: %{check} = FileCheck %s --match-full-lines < %t.txt
// RUN: %{run} && %{check}
// RUN: %{run} -atomics=deterministic && %{check}
// RUN: %{run} -target=sm_90 -emulate && %{check}
// RUN: %if cuda-gpu %{ %{run} -target=sm_30 && %{check} %}
// CHECK: 0
// CHECK-NEXT: 4096

template <typename T> __device__ unsigned misses(unsigned base, T limit) {
    unsigned count = 0, n = 1;
    for (unsigned long long power = base; power <= limit; power *= base, n++) {
        count += pow((T)base, (T)n) != power;
        count += n == 2 && pow((T)power, (T)1 / n) != base;
        count += n == 3 && cbrt((T)power) != base;
        count += base == 2 && (log2((T)power) != n || exp2((T)n) != power || pow((T)base, -(T)n) * power != 1);
        count += base == 10 && log10((T)power) != n;
        if (power > limit / base)
            break;
    }
    return count + (hypot((T)3 * base, (T)4 * base) != 5 * base) + (exp((T)(base - base * gridDim.y)) != 1);
}

__global__ void count(unsigned *counts) {
    const unsigned base = 2 + blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&counts[0], misses(base, 0x1p24f) + misses(base, 0x1p53));
    atomicAdd(&counts[1], 1);
}
