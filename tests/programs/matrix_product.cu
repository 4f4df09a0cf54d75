// C = alpha A B + beta C, with a tile in shared memory and a smaller one in each thread's registers.
#include "common.cuh"

template <int Side, int Depth, int PerThread> struct Tiling {
    static constexpr int side = Side, depth = Depth, per_thread = PerThread;
    static constexpr int across = Side / PerThread, threads = across * across;
};

template <typename T>
__global__ void __launch_bounds__(T::threads)
    gemm(int m, int n, int k, float alpha, const float *a, const float *b, float beta, float *c) {
    __shared__ float as[T::depth][T::side + 1], bs[T::depth][T::side];
    const int top = blockIdx.y * T::side, left = blockIdx.x * T::side;
    const int y = threadIdx.x / T::across * T::per_thread, x = threadIdx.x % T::across * T::per_thread;
    float sums[T::per_thread][T::per_thread] = {};
    for (int base = 0; base < k; base += T::depth) {
        for (int i = threadIdx.x; i < T::side * T::depth; i += T::threads) {
            const int along = i % T::side, d = i / T::side;
            as[d][along] = top + along < m && base + d < k ? a[(top + along) * k + base + d] : 0.0f;
            bs[d][along] = left + along < n && base + d < k ? b[(base + d) * n + left + along] : 0.0f;
        }
        __syncthreads();
        for (int d = 0; d < T::depth; ++d)
            for (int i = 0; i < T::per_thread; ++i)
                for (int j = 0; j < T::per_thread; ++j)
                    sums[i][j] += as[d][y + i] * bs[d][x + j];
        __syncthreads();
    }
    for (int i = 0; i < T::per_thread; ++i) {
        for (int j = 0; j < T::per_thread; ++j) {
            if (top + y + i < m && left + x + j < n) {
                float &cell = c[(top + y + i) * n + left + x + j];
                cell = alpha * sums[i][j] + beta * cell;
            }
        }
    }
}

int main() {
    DeviceArray<float> a(64 * 64, 1), c(64 * 64);
    gemm<Tiling<32, 8, 4>><<<dim3(2, 2), 64>>>(64, 64, 64, 1, a, a, 0, c);
    printf("%g\n", c(0));
}
