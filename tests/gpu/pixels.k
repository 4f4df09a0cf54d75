// A block for each pixel. Each adds to its own, so that a block that runs twice or never shows.
__global__ void number(unsigned *pixels, unsigned *visits) {
    pixels[blockIdx.x] += blockIdx.x + gridDim.x;
    atomicAdd(visits, 1);
}
