// Host helpers that some of the programs share.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <stdexcept>
#include <vector>

#define CUDA_OK(call)                                                                                                  \
    do {                                                                                                               \
        if (cudaError_t status = (call))                                                                               \
            throw std::runtime_error(cudaGetErrorString(status));                                                      \
    } while (0)

constexpr unsigned kFullMask = 0xffffffffu;

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

template <typename T> class DeviceArray {
  public:
    explicit DeviceArray(size_t count, T value = T{}) : DeviceArray(std::vector<T>(count, value)) {}
    explicit DeviceArray(const std::vector<T> &values) : count_(values.size()) {
        CUDA_OK(cudaMalloc(&data_, count_ * sizeof(T)));
        CUDA_OK(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(data_); }

    operator T *() const noexcept { return data_; }
    T operator()(size_t index) const {
        T value;
        CUDA_OK(cudaMemcpy(&value, data_ + index, sizeof value, cudaMemcpyDeviceToHost));
        return value;
    }

  private:
    T *data_ = nullptr;
    size_t count_;
};
