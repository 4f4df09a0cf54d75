// A 3x3 blur with one group for each pixel, and a thread for each of its neighbours.
//
// Direct3D takes 65535 groups on an axis, and Vulkan promises no more. The stub splits the launch, and blockIdx.x still
// counts through the whole image.
__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height) {
    __shared__ unsigned terms[3][3];
    int x = min(max((int)(blockIdx.x % width + threadIdx.x) - 1, 0), width - 1);
    int y = min(max((int)(blockIdx.x / width + threadIdx.y) - 1, 0), height - 1);
    terms[threadIdx.y][threadIdx.x] = in[y * width + x] << ((threadIdx.x & 1) + (threadIdx.y & 1));
    __syncthreads();

    if (threadIdx.x == 0 && threadIdx.y == 0) {
        unsigned sum = 8;
        for (int i = 0; i < 9; i++)
            sum += terms[i / 3][i % 3];
        out[blockIdx.x] = sum / 16;
    }
}
