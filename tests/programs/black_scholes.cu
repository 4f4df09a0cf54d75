// The prices of European options, in either precision.
#include <cmath>

#include "common.cuh"

namespace finance {
template <typename Real> __host__ __device__ Real normal_below(Real x) {
    return Real(0.5) * (1 + std::erf(x / std::sqrt(Real(2))));
}
} // namespace finance

using namespace finance;

template <typename Real>
__global__ void price(const Real *spots, const Real *years, Real strike, Real rate, Real volatility, Real *prices) {
    using std::exp;
    using std::log;
    const int i = threadIdx.x;
    const Real spread = volatility * sqrt(years[i]), discounted = strike * exp(-rate * years[i]);
    const Real d1 = log(spots[i] / discounted) / spread + spread / 2;
    const Real call = spots[i] * normal_below(d1) - discounted * normal_below<Real>(d1 - spread);
    prices[2 * i] = call;
    prices[2 * i + 1] = call - spots[i] + discounted;
}

template __global__ void price(const float *, const float *, float, float, float, float *);
template __global__ void price<double>(const double *, const double *, double, double, double, double *);

template <typename Real> static void report(const char *name) {
    DeviceArray<Real> spots(1, 100), years(1, 1), prices(2);
    price<Real><<<1, 1>>>(spots, years, 100, 0.05, 0.2, prices);
    printf("%s: call %.10f, put %.10f\n", name, double(prices(0)), double(prices(1)));
}

int main() {
    report<float>("float");
    report<double>("double");
}
