// A test prints values from its kernel `test`. The host's C++ compiler and kc must print the same.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#define SHOW(...) printf("%d: %lld\n", __LINE__, (long long)(__VA_ARGS__))
#define SHOW_REAL(...) printf("%d: %a\n", __LINE__, (double)(__VA_ARGS__))
#define SHOW_TYPE(...) SHOW(sizeof(__VA_ARGS__) * 10 + ((decltype(__VA_ARGS__))-1 < 0))

#ifndef __CUDACC__
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __align__(n) __attribute__((aligned(n)))
void test();
int main() { test(); }
#endif
