// The softmax of each row and its cross-entropy loss, a block for each row.
#include <math.h>

#include "common.cuh"

template <typename T> struct Max {
    __device__ __forceinline__ T operator()(const T &a, const T &b) const { return fmax(a, b); }
};
template <typename T> struct Plus {
    __device__ __forceinline__ T operator()(const T &a, const T &b) const { return a + b; }
};

template <typename T, typename Combine> __device__ T all_reduce(T value, Combine combine, T *scratch) {
    for (int mask = 16; mask > 0; mask >>= 1)
        value = combine(value, __shfl_xor_sync(kFullMask, value, mask));
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        scratch[threadIdx.x / 32] = value;
    __syncthreads();
    value = scratch[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++)
        value = combine(value, scratch[warp]);
    return value;
}

__global__ void softmax(const float *logits, const int *labels, int classes, float *probabilities, float *losses) {
    __shared__ float scratch[32];
    const float *row = &logits[blockIdx.x * classes];
    float top = -INFINITY, sum = 0.0f;
    for (int c = threadIdx.x; c < classes; c += blockDim.x)
        top = fmaxf(top, row[c]);
    top = all_reduce(top, Max<float>(), scratch);
    for (int c = threadIdx.x; c < classes; c += blockDim.x)
        sum += expf(row[c] - top);
    sum = all_reduce(sum, Plus<float>{}, scratch);
    for (int c = threadIdx.x; c < classes; c += blockDim.x)
        probabilities[blockIdx.x * classes + c] = __fdividef(__expf(row[c] - top), sum);
    if (threadIdx.x == 0)
        losses[blockIdx.x] = logf(sum) + top - row[labels[blockIdx.x]];
}

int main() {
    DeviceArray<float> logits(1000), probabilities(1000), losses(1);
    DeviceArray<int> labels(1, 3);
    softmax<<<1, 128>>>(logits, labels, 1000, probabilities, losses);
    return fabs(losses(0) - log(1000.0)) > 1e-4;
}
