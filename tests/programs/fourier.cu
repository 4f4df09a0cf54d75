// A radix-2 fast Fourier transform of one block's points.
#define _USE_MATH_DEFINES
#include <math.h>

#include "common.cuh"

template <typename Real> struct Complex {
    Real re, im;

    __device__ Complex operator+(Complex other) const { return {re + other.re, im + other.im}; }
    __device__ Complex operator-(Complex other) const { return {re - other.re, im - other.im}; }
    __device__ static Complex polar(Real angle) {
        Complex result;
        sincosf(angle, &result.im, &result.re);
        return result;
    }
};

template <typename Real> __device__ Complex<Real> operator*(const Complex<Real> &a, const Complex<Real> &b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <unsigned N> struct Log2 {
    enum { value = 1 + Log2<N / 2>::value };
};
template <> struct Log2<1> {
    enum { value = 0 };
};

template <int N> __global__ void fft(Complex<float> *signal) {
    __shared__ Complex<float> points[N];
    for (unsigned i = threadIdx.x; i < N; i += N / 2)
        points[__brev(i) >> (32 - Log2<N>::value)] = signal[i];
    for (unsigned span = 1; span < N; span *= 2) {
        __syncthreads();
        const unsigned k = threadIdx.x % span, at = 2 * (threadIdx.x - k) + k;
        const auto even = points[at], odd = points[at + span] * Complex<float>::polar(-(float)M_PI * k / span);
        points[at] = even + odd;
        points[at + span] = even - odd;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < N; i += N / 2)
        signal[i] = points[i];
}

int main() {
    DeviceArray<Complex<float>> signal(128, {1, 0});
    fft<128><<<1, 64>>>(signal);
    printf("%g\n", signal(0).re);
}
