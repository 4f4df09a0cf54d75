struct Terms {
    const int *keys;
    const float *values;
};
struct Sums {
    long count;
    float *data;
};
struct Bins {
    int *data;
};

__global__ void scatter(Terms terms, Sums sums) { atomicAdd(&sums.data[terms.keys[threadIdx.x]], terms.values[threadIdx.x]); }

// The number of its terms is not known before the launch.
__global__ void scatter_ones(Terms terms, Sums sums) {
    for (int i = 0; i < terms.keys[threadIdx.x]; i++)
        atomicAdd(&sums.data[i], 1.0f);
}

__global__ void count(Terms terms, Bins bins, int rounds) {
    for (int i = 0; i < rounds; i++)
        atomicAdd(&bins.data[terms.keys[i * blockDim.x + threadIdx.x]], 1);
}

__global__ void into_buffer(Terms terms, int *bins) { atomicAdd(&bins[terms.keys[threadIdx.x] & 3], 1); }
__global__ void from_buffer(const int *keys, Bins bins) { atomicAdd(&bins.data[keys[threadIdx.x]], 1); }
