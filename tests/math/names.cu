// C++'s overloads pick the types that nvcc picks, a program keeps its own names, and results that can be exact are.
//
// RUN: %kc run %s -grid=1 -block=1 one=1 out=zeros:16 -save=out:%t.txt && FileCheck %s --match-full-lines < %t.txt
// RUN: %if nvcc %{ nvcc --expt-relaxed-constexpr -ptx %s -o %t.ptx %}
#include <cmath>

// The library has private functions and types of these names.
typedef int real;
struct Pair {
    int first;
};
__device__ int add(int a, int b) { return a + b; }
__device__ int root(Pair pair) { return pair.first; }
__device__ float norm(float2 v) { return v.x + v.y; }
__device__ float2 exp(float2 v) { return make_float2(expf(v.x), expf(v.y)); }

extern "C" __global__ void names(int one, int *out) {
    const float f = one;
    const double d = one;
    static_assert(sizeof exp(f) == 4 && sizeof std::exp(f) == 4 && sizeof exp(d) == 8 && sizeof exp(one) == 8, "");
    static_assert(sizeof pow(f, f) == 4 && sizeof pow(f, 2.0) == 8 && sizeof pow(f, 2) == 8 && sizeof powf(d, 2) == 4, "");
    static_assert(sizeof pow(2, one) == 8 && sizeof std::atan2(f, one) == 8 && sizeof ldexp(f, 2) == 4, "");
    static_assert(sizeof fmax(f, 0) == 8 && sizeof fmod(f, 2) == 8 && sizeof copysign(1, f) == 8, "");
    static_assert(sizeof isnan(f) == 1 && sizeof lrint(f) == 8 && sizeof rhypot(f, f) == 8 && sizeof rsqrt(f) == 4, "");

    const real j0 = add(one, 1), y1 = root(Pair{3});
    *out++ = j0 + y1 + norm(exp(make_float2(0, 0)));      // CHECK: 7
    *out++ = pow(10 * one, 9);                            // CHECK-NEXT: 1000000000
    *out++ = powf(3 * f, 15);                             // CHECK-NEXT: 14348907
    *out++ = std::pow(-2 * d, 31);                        // CHECK-NEXT: -2147483648
    *out++ = log2(1024 * one) + std::log2(f / 8);         // CHECK-NEXT: 7
    *out++ = log10(1000 * d) + log10f(1e5f * f);          // CHECK-NEXT: 8
    *out++ = exp10f(5 * f) + exp2(4 * d);                 // CHECK-NEXT: 100016
    *out++ = cbrt(27 * d) + cbrtf(-125 * f);              // CHECK-NEXT: -2
    *out++ = tgamma(13 * d) + tgammaf(6 * f);             // CHECK-NEXT: 479001720
    *out++ = hypot(3 * f, 4 * f);                         // CHECK-NEXT: 5
    *out++ = std::isnan(NAN * f) + isinf(INFINITY * d) + std::isfinite(f) + isnan(nanf("")); // CHECK-NEXT: 4
    *out++ = lroundf(-2.5f * f) + lrint(2.5 * d);         // CHECK-NEXT: -1
}
