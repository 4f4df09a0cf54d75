// A sparse matrix times a vector, with a few lanes for each row.
#include "common.cuh"

template <typename Value, typename Index = int> struct Rows {
    const Index *starts, *columns;
    const Value *values;

    template <int Lanes> __device__ Value partial_dot(Index row, int lane, const Value *vector) const {
        Value sum{};
        for (Index k = starts[row] + lane; k < starts[row + 1]; k += Lanes)
            sum += values[k] * vector[columns[k]];
        return sum;
    }
};

template <typename Value, int Lanes>
__global__ void spmv(int rows, const int *starts, const int *columns, const Value *values, const Value *x, Value *y) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / Lanes, lane = thread % Lanes;
    const Rows<Value> matrix{starts, columns, values};
    Value sum = row < rows ? matrix.template partial_dot<Lanes>(row, lane, x) : 0;
    for (int offset = Lanes / 2; offset; offset /= 2)
        sum += __shfl_down_sync(kFullMask, sum, offset, Lanes);
    if (row < rows && lane == 0)
        y[row] = sum;
}

int main() {
    DeviceArray<int> starts(std::vector<int>{0, 2}), columns(std::vector<int>{0, 1});
    DeviceArray<double> values(2, 1.5), x(2, 2.0), y(1);
    spmv<double, 4><<<1, 32>>>(1, starts, columns, values, x, y);
    printf("%f\n", y(0));
}
