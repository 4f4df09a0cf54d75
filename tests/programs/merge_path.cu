// Merges two sorted arrays: each thread finds its diagonal by bisection, then merges a few items.
#include "common.cuh"

template <typename T> class Span {
    const T *begin_;
    int size_;

  public:
    __host__ __device__ Span(const T *begin, int size) : begin_(begin), size_(size) {}
    __host__ __device__ int size() const { return size_; }
    __host__ __device__ const T &operator[](int index) const { return begin_[index]; }
};

template <typename T> __device__ int split_of(Span<T> a, Span<T> b, int diagonal) {
    int low = max(0, diagonal - b.size()), high = min(diagonal, a.size());
    while (low < high) {
        int middle = (low + high) >> 1;
        if (a[middle] <= b[diagonal - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

constexpr int kItemsPerThread = 7;

__global__ void merge(const long long *first, int m, const long long *second, int n, long long *merged) {
    const Span<long long> a(first, m), b{second, n};
    const int start = min(int(blockIdx.x * blockDim.x + threadIdx.x) * kItemsPerThread, m + n);
    int i = split_of(a, b, start), j = start - i;
    for (int k = start; k < min(start + kItemsPerThread, m + n); ++k)
        merged[k] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
}

int main() {
    DeviceArray<long long> a(100, 1), b(50, 2), merged(150);
    merge<<<1, ceil_div(150, kItemsPerThread)>>>(a, 100, b, 50, merged);
    printf("%lld\n", merged(149));
}
