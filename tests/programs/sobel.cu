// Finds the edges of an RGBA image.
#include <fstream>

#include "common.cuh"

typedef unsigned char uchar;

struct Image {
    const uchar4 *pixels;
    int width, height;

    __device__ int grey(int x, int y) const {
        if (x < 0 || y < 0 || x >= width || y >= height)
            return 0;
        const uchar4 &pixel = pixels[y * width + x];
        return (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
    }
};

__global__ void sobel(const uchar4 *pixels, int width, int height, uchar *edges) {
    static const int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    const Image image = {pixels, width, height};
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int across = 0, down = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const int grey = image.grey(x + i - 1, y + j - 1);
            across += weights[j][i] * grey;
            down += weights[i][j] * grey;
        }
    }
    if (x < width && y < height)
        edges[y * width + x] = (uchar)min(abs(across) + abs(down), 255);
}

int main() {
    DeviceArray<uchar4> pixels(32 * 32, uchar4{200, 100, 50, 255});
    DeviceArray<uchar> edges(32 * 32);
    sobel<<<dim3(4, 4), dim3(8, 8)>>>(pixels, 32, 32, edges);
    std::ofstream file("edges.pgm", std::ios::binary);
    file << R"(P5 # an unbalanced { in a "raw" string
32 32 255
)";
    for (int i = 0; i < 32 * 32; i++)
        file.put(edges(i));
}
