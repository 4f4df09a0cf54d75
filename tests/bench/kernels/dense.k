// Kernels with regular accesses, for blocks of 256 threads.

extern "C" __global__ void reduce(const unsigned *input, unsigned n, unsigned *output) {
    __shared__ unsigned by_warp[8];
    unsigned sum = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += input[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0)
        by_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < 8; warp++)
            sum += by_warp[warp];
        atomicAdd(output, sum);
    }
}

// Inclusive sums within each run of 1024 values.
extern "C" __global__ void scan(const uint4 *input, uint4 *output) {
    __shared__ unsigned totals[256];
    unsigned t = threadIdx.x, i = blockIdx.x * 256 + t;
    uint4 v = input[i];
    v.y += v.x, v.z += v.y, v.w += v.z;
    unsigned sum = totals[t] = v.w;
    for (unsigned reach = 1; reach < 256; reach *= 2) {
        __syncthreads();
        if (t >= reach)
            sum += totals[t - reach];
        __syncthreads();
        totals[t] = sum;
    }
    sum -= v.w;
    output[i] = make_uint4(v.x + sum, v.y + sum, v.z + sum, v.w + sum);
}

extern "C" __global__ void stencil(const float *__restrict__ input, int side, float *__restrict__ output) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * side + x;
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
        output[i] = 0.5f * input[i] + 0.125f * (input[i - 1] + input[i + 1] + input[i - side] + input[i + side]);
}

// The second factor follows the first in `input`.
extern "C" __global__ void matrix_product(const float *__restrict__ input, int side, float *__restrict__ output) {
    __shared__ float rows[16][16], columns[16][16];
    const float *second = input + side * side;
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    float dot = 0;
    for (int tile = 0; tile < side; tile += 16) {
        rows[ty][tx] = input[y * side + tile + tx];
        columns[ty][tx] = second[(tile + ty) * side + x];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++)
            dot += rows[ty][k] * columns[k][tx];
        __syncthreads();
    }
    output[y * side + x] = dot;
}
