// In the repeatable modes the math library gives the bits that the first release gave. That release printed the sums.
//
// DEFINE: %{run} = %kc run -w %s -grid=8 -block=64 sums=0,0 -save=sums:%t.txt
// RUN: %{run} -atomics=deterministic && FileCheck %s --match-full-lines --check-prefixes=CPU < %t.txt
// RUN: %{run} -atomics=reproducible && FileCheck %s --match-full-lines --check-prefixes=CPU < %t.txt
// RUN: %{run} -atomics=deterministic -target=sm_90 -emulate && FileCheck %s --match-full-lines --check-prefix=PTX < %t.txt
// RUN: %{run} -atomics=deterministic -target=hlsl -emulate && FileCheck %s --match-full-lines --check-prefix=HLSL < %t.txt
// CPU: 342375512
// CPU-NEXT: 2767051912
// PTX: 342375512
// PTX-NEXT: 4261628081
// HLSL: 342375512
// HLSL-NEXT: 4261628081

template <typename T> __device__ unsigned digest(T x, T y) {
    T sine, cosine;
    sincos(x, &sine, &cosine);
    const T results[] = {exp(x),   exp2(x),  exp10(x), expm1(x),    sinh(x),     cosh(x),      tanh(x),     log(x),
                         log2(x),  log10(x), log1p(x), pow(x, y),   pow(x, T(3)), sin(x),      cos(x),      tan(x),
                         sine,     cosine,   sinpi(x), cospi(x),    asin(x),     acos(x),      atan(x),     atan2(x, y),
                         rsqrt(x), cbrt(x),  erf(x),   hypot(x, y), fmod(x, y),  normcdf(x),   erfc(x),     x / 3};
    unsigned sum = 0;
    for (const T result : results) {
        const unsigned long long bits = isnan(result) ? 1 : __double_as_longlong(result);
        sum = sum * 31 + (unsigned)bits + (unsigned)(bits >> 32);
    }
    return sum;
}

__global__ void sum_digests(unsigned *sums) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    const double x = (t - 100) * (t % 3 ? 0.0023 : t % 2 ? 0.061 : 977.1), y = t % 17 * 0.37 - 2;
    atomicAdd(&sums[0], digest<float>(x, y));
    atomicAdd(&sums[1], digest<double>(x, y));
}
