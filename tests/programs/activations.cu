// A bias and an activation, four values at a time, then quantised to bytes.
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "common.cuh"

enum Activation { RELU, GELU, SILU };

template <typename T, int N> struct alignas(sizeof(T) * N) Packed {
    T items[N];
    static constexpr int size = N;
    __device__ T &operator[](int i) { return items[i]; }
};

__device__ float activate(float x, Activation kind) {
    constexpr float kRootTwoOverPi = 0.7978845608f;
    switch (kind) {
    case RELU: return x > 0.f ? x : 0.f;
    case GELU: return 0.5f * x * (1.f + tanhf(kRootTwoOverPi * fmaf(0.044715f * x, x * x, x)));
    default: return x / (1.f + std::exp(-x));
    }
}

__global__ void bias_activate(float *values, float bias, int kind, signed char *quantised) {
    using Floats = Packed<float, 4>;
    const auto i = blockIdx.x * blockDim.x + threadIdx.x;
    auto pack = reinterpret_cast<const Floats *>(values)[i];
    Packed<signed char, Floats::size> bytes;
#pragma unroll
    for (int k = 0; k < Floats::size; ++k) {
        bytes[k] = static_cast<signed char>(max(-127, min(127, __float2int_rn(pack[k] * 32))));
        pack[k] = activate(pack[k] + bias, static_cast<Activation>(kind));
    }
    reinterpret_cast<Floats *>(values)[i] = pack;
    reinterpret_cast<decltype(bytes) *>(quantised)[i] = bytes;
}

static const std::map<std::string, Activation> kByName = {{"relu", RELU}, {"gelu", GELU}, {"silu", SILU}};

int main(int argc, const char *argv[]) {
    DeviceArray<float> values(256, 1.f);
    DeviceArray<signed char> quantised(256);
    const std::function<void(int)> run = [&](int kind) { bias_activate<<<1, 64>>>(values, 0.5f, kind, quantised); };
    run(kByName.at(argc > 1 ? argv[1] : "gelu"));
    printf("%f\n", values(0));
}
