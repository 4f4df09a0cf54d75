__global__ void mark(unsigned char *flags) { flags[threadIdx.x] = threadIdx.x + 1; }
