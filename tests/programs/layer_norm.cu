// Layer normalisation, a warp for each row, with Welford's running variance.
#include "common.cuh"

struct Moments {
    float count, mean, squares;

    __device__ Moments() : count(0), mean(0), squares(0) {}
    __device__ Moments(float count, float mean, float squares) : count(count), mean(mean), squares(squares) {}

    __device__ void merge(const Moments &other) {
        const float total = count + other.count, delta = other.mean - mean, share = total > 0 ? other.count / total : 0;
        mean += delta * share;
        squares += other.squares + delta * delta * count * share;
        this->count = total;
    }
    __device__ void merge(float value) { merge(Moments(1, value, 0)); }
    __device__ Moments across(int mask) const {
        return Moments(__shfl_xor_sync(kFullMask, count, mask), __shfl_xor_sync(kFullMask, mean, mask),
                       __shfl_xor_sync(kFullMask, squares, mask));
    }
};

template <bool HasBias>
__global__ void layer_norm(float *out, const float *in, const float *gain, const float *bias, int rows, int width,
                           float epsilon) {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    in += row * width, out += row * width;
    Moments moments;
    for (int i = threadIdx.x; i < width; i += warpSize)
        moments.merge(in[i]);
    for (int mask = 1; mask < warpSize; mask *= 2)
        moments.merge(moments.across(mask));
    const float scale = rsqrtf(moments.squares / width + epsilon);
    for (int i = threadIdx.x; i < width; i += warpSize) {
        out[i] = (in[i] - moments.mean) * scale * gain[i];
        if constexpr (HasBias)
            out[i] += bias[i];
    }
}

int main() {
    DeviceArray<float> in(8 * 100, 3.f), out(8 * 100), gain(100, 1.f), bias(100, .5f);
    layer_norm<true><<<2, dim3(32, 4)>>>(out, in, gain, bias, 8, 100, 1e-5f);
    printf("%f\n", out(0));
}
