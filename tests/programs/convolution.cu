// A row filter whose taps the host puts in constant memory.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>

#define RADIUS 4
#define TAPS (2 * RADIUS + 1)

__constant__ float taps[TAPS];

extern "C" {
__global__ void filter_rows(const float *image, float *filtered, int width) {
    int x = __mul24(blockIdx.x, blockDim.x) + threadIdx.x, row = blockIdx.y * width;
    if (x >= width)
        return;
    float sum = 0;
#pragma unroll
    for (int k = -RADIUS; k <= RADIUS; k++)
        sum += x + k >= 0 && x + k < width ? image[row + x + k] * taps[RADIUS - k] : 0;
    filtered[row + x] = sum;
}

void set_gaussian(double sigma) {
    float weights[TAPS];
    for (int k = 0; k < TAPS; k++)
        weights[k] = exp(-pow(k - RADIUS, 2) / (2 * sigma * sigma));
    cudaMemcpyToSymbol(taps, weights, sizeof weights);
}
}

int main(void) {
    float *images;
    cudaMalloc((void **)&images, 2 * 64 * 64 * sizeof(float));
    cudaMemset(images, 0, 64 * 64 * sizeof(float));
    set_gaussian(1.5);
    filter_rows<<<dim3(1, 64), 64>>>(images, images + 64 * 64, 64);
    puts(cudaGetErrorString(cudaDeviceSynchronize()));
    return 0;
}
