// The largest value of each row and its column, the first one among equals.
#include <cfloat>

#include "common.cuh"

template <typename Key, typename Value> struct Pair {
    Key key;
    Value value;

    __device__ Pair() {}
    __device__ Pair(Key key, Value value) : key(key), value(value) {}
    __device__ bool operator<(const Pair &other) const {
        return value < other.value || (value == other.value && key > other.key);
    }
};

template <typename T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }

__global__ void argmax(const float *matrix, int columns, int *where, float *what) {
    using Candidate = Pair<int, float>;
    const float *row = matrix + static_cast<size_t>(blockIdx.x) * columns;
    Candidate best(-1, -FLT_MAX);
    for (int column = threadIdx.x; column < columns; column += 32)
        best = larger(best, Candidate(column, row[column]));
    for (int mask = 16; mask; mask >>= 1)
        best = larger(
            best, Candidate{__shfl_xor_sync(kFullMask, best.key, mask), __shfl_xor_sync(kFullMask, best.value, mask)});
    if (threadIdx.x == 0)
        where[blockIdx.x] = best.key, what[blockIdx.x] = best.value;
}

int main() {
    DeviceArray<float> matrix(std::vector<float>{1, 5, 2, 9, 0, 3}), what(2);
    DeviceArray<int> where(2);
    argmax<<<2, 32>>>(matrix, 3, where, what);
    for (int row : {0, 1})
        printf("row %d: %g at %d\n", row, what(row), where(row));
}
