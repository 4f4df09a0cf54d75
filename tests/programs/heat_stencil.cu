// One step of the heat equation on a plate whose edges are insulated, from a tile with a halo.
#include <chrono>
#include <utility>

#include "common.cuh"

const int TILE_X = 16, TILE_Y = 8;

__device__ inline int clamp(int value, int low, int high) { return min(max(value, low), high); }

__global__ void heat_step(const float *__restrict__ old_plate, float *__restrict__ plate, int width, int height,
                          float rate) {
    __shared__ float tile[TILE_Y + 2][TILE_X + 2];
    const int2 origin = make_int2(blockIdx.x * TILE_X, blockIdx.y * TILE_Y);
    for (int y = threadIdx.y; y < TILE_Y + 2; y += TILE_Y)
        for (int x = threadIdx.x; x < TILE_X + 2; x += TILE_X)
            tile[y][x] =
                old_plate[clamp(origin.y + y - 1, 0, height - 1) * width + clamp(origin.x + x - 1, 0, width - 1)];
    __syncthreads();
    const int x = threadIdx.x + 1, y = threadIdx.y + 1;
    if (origin.x + x > width || origin.y + y > height)
        return;
    const float laplacian = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1] - 4.0f * tile[y][x];
    plate[(origin.y + y - 1) * width + origin.x + x - 1] = tile[y][x] + rate * laplacian;
}

int main() {
    using namespace std::chrono;
    DeviceArray<float> a(100 * 100, 20.f), b(100 * 100);
    float *from = a, *to = b;
    const auto start = steady_clock::now();
    for (int step = 0; step < 100; step++, std::swap(from, to))
        heat_step<<<dim3(ceil_div(100, TILE_X), ceil_div(100, TILE_Y)), dim3(TILE_X, TILE_Y)>>>(from, to, 100, 100,
                                                                                                0.2f);
    printf("%g after %g s\n", a(0), duration<double>(steady_clock::now() - start).count());
}
