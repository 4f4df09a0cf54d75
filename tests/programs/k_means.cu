// One step of k-means: assigns each point to its nearest centre, and sums the clusters.
#include <float.h>

#include "common.cuh"

#define DIMENSIONS 3
#define CLUSTERS 5

typedef float Point[DIMENSIONS];

__device__ static float squared_distance(const Point a, const Point b) {
    float sum = 0;
    for (int d = 0; d < DIMENSIONS; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

__global__ void assign(const Point *points, int n, const Point *centres, int *labels, float (*sums)[DIMENSIONS],
                       int *counts) {
    __shared__ float block_sums[CLUSTERS * DIMENSIONS];
    if (threadIdx.x < CLUSTERS * DIMENSIONS)
        block_sums[threadIdx.x] = 0;
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float nearest = FLT_MAX;
        for (int c = 0; c < CLUSTERS; c++) {
            const float distance = squared_distance(points[i], centres[c]);
            if (distance < nearest)
                nearest = distance, labels[i] = c;
        }
        atomicAdd(counts + labels[i], 1);
        for (int d = 0; d < DIMENSIONS; d++)
            atomicAdd(&block_sums[labels[i] * DIMENSIONS + d], points[i][d]);
    }
    __syncthreads();
    if (threadIdx.x < CLUSTERS * DIMENSIONS)
        atomicAdd(&sums[threadIdx.x / DIMENSIONS][threadIdx.x % DIMENSIONS], block_sums[threadIdx.x]);
}

int main() {
    DeviceArray<float> points(300, 1), centres(CLUSTERS * DIMENSIONS), sums(CLUSTERS * DIMENSIONS);
    DeviceArray<int> labels(100), counts(CLUSTERS);
    auto as_points = [](float *values) { return reinterpret_cast<Point *>(values); };
    assign<<<1, 128>>>(as_points(points), 100, as_points(centres), labels, as_points(sums), counts);
    printf("%d points in the first cluster\n", counts(0));
}
