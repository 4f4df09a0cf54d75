// A work-efficient exclusive scan of two elements for each thread, padded against bank conflicts.
#include <stdio.h>
#include <stdlib.h>

#define LOG_BANKS 5
#define PADDED(i) ((i) + ((i) >> LOG_BANKS))

__global__ void prescan(unsigned *data, int n, unsigned *totals) {
    extern __shared__ unsigned tree[];
    int t = threadIdx.x, stride = 1;
    data += blockIdx.x * n;
    tree[PADDED(t)] = data[t];
    tree[PADDED(t + n / 2)] = data[t + n / 2];
    for (int active = n >> 1; active > 0; active >>= 1, stride <<= 1) {
        __syncthreads();
        if (t < active)
            tree[PADDED(stride * (2 * t + 2) - 1)] += tree[PADDED(stride * (2 * t + 1) - 1)];
    }
    if (t == 0) {
        totals[blockIdx.x] = tree[PADDED(n - 1)];
        tree[PADDED(n - 1)] = 0;
    }
    for (int active = 1; active < n; active *= 2) {
        stride >>= 1;
        __syncthreads();
        if (t < active) {
            unsigned &left = tree[PADDED(stride * (2 * t + 1) - 1)], &right = tree[PADDED(stride * (2 * t + 2) - 1)];
            unsigned carried = left;
            left = right;
            right += carried;
        }
    }
    __syncthreads();
    data[t] = tree[PADDED(t)];
    data[t + n / 2] = tree[PADDED(t + n / 2)];
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 256;
    unsigned *data;
    cudaMallocManaged((void **)&data, (n + 1) * sizeof(unsigned));
    for (int i = 0; i < n; i++)
        data[i] = i;
    prescan<<<1, n / 2, PADDED(n) * sizeof(unsigned)>>>(data, n, data + n);
    cudaDeviceSynchronize();
    printf("total %u\n", data[n]);
    return cudaFree(data);
}
