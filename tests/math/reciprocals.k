// A division that multiplies by a reciprocal gives what the division itself gives, whose divisor is volatile here so that
// it stays one. Half of the quotients are as near to a tie as a product can put them.
//
// DEFINE: %{run} = %kc run %s -grid=64 -block=64 rounds=200 counts=0,0 -save=counts:%t.txt
// DEFINE: %{check} = FileCheck %s --match-full-lines < %t.txt
// RUN: %{run} -target=sm_90 -emulate && %{check}
// RUN: %{run} -target=spirv -emulate && %{check}
// RUN: %if cuda-gpu %{ %{run} -target=sm_30 && %{check} %}
// CHECK: 0
// CHECK-NEXT: 8192000
//
// RUN: %kc -target=sm_90 -dump-ir=fuse-divisions %s -o %t.ptx | FileCheck %s --check-prefix=IR
// IR: fdiv f32 1,
// IR: loop
// IR: fmul_apart f32 {{.*}}, 0.333333343

__device__ unsigned long long next(unsigned long long &seed) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return (seed ^ seed >> 29) * 0xbf58476d1ce4e5b9;
}

// Any bits, often with a long run of zeros or ones at the end, and sometimes zero.
template <typename T, typename Bits> __device__ T awkward(unsigned long long &seed) {
    const unsigned long long choice = next(seed) >> 32;
    const Bits any = next(seed) >> (64 - 8 * sizeof(T)), run = ~(Bits)0 >> (choice >> 8) % (8 * sizeof(T));
    const Bits bits = choice % 4 == 0 ? any | run : choice % 4 == 1 ? any & ~run : any;
    T number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

template <typename T, typename Bits> __device__ bool differs(T y, unsigned long long &seed, int round) {
    const T quotient = awkward<T, Bits>(seed), half_unit = (nextafter(quotient, 2 * quotient) - quotient) / 2;
    const T x = round % 2 ? quotient : fma(quotient, y, half_unit * y);
    const volatile T hidden = y;
    const T found = x / y, wanted = x / hidden;
    return isnan(wanted) ? !isnan(found) : found != wanted || signbit(found) != signbit(wanted);
}

template <typename T, typename Bits> __device__ void compare(int rounds, unsigned *counts) {
    unsigned long long seed = blockIdx.x * blockDim.x + threadIdx.x;
    const T y = awkward<T, Bits>(seed);
    unsigned wrong = 0;
    for (int i = 0; i < rounds; i++)
        wrong += differs<T, Bits>(y, seed, i) + differs<T, Bits>(3, seed, i) + differs<T, Bits>(-1e-30f, seed, i) +
                 differs<T, Bits>(7e33f, seed, i) + differs<T, Bits>(nextafter((T)2, (T)0), seed, i);
    atomicAdd(&counts[0], wrong);
    atomicAdd(&counts[1], 5 * rounds);
}

__global__ void divide(int rounds, unsigned *counts) {
    compare<float, unsigned>(rounds, counts);
    compare<double, unsigned long long>(rounds, counts);
}
