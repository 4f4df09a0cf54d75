// SHA3-256 (FIPS 202) of 32-byte messages, one for each thread.
#include <stdint.h>

__constant__ const uint64_t iota[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

__device__ static uint64_t left(uint64_t x, int n) { return n ? x << n | x >> (64 - n) : x; }

extern "C" __global__ void sha3(const uint64_t *input, uint64_t *output) {
    const int rho[25] = {0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14};
    uint32_t first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    uint64_t lanes[5][5] = {{input[first], input[first + 1], input[first + 2], input[first + 3], 0x06}};
    lanes[3][1] = 0x80ull << 56;

    for (int round = 0; round < 24; round++) {
        uint64_t parity[5], moved[5][5];
#pragma unroll
        for (int x = 0; x < 5; x++)
            parity[x] = lanes[0][x] ^ lanes[1][x] ^ lanes[2][x] ^ lanes[3][x] ^ lanes[4][x];
#pragma unroll
        for (int x = 0; x < 5; x++) {
            uint64_t theta = parity[(x + 4) % 5] ^ left(parity[(x + 1) % 5], 1);
#pragma unroll
            for (int y = 0; y < 5; y++)
                moved[(2 * x + 3 * y) % 5][y] = left(lanes[y][x] ^ theta, rho[5 * y + x]);
        }
#pragma unroll
        for (int y = 0; y < 5; y++) {
#pragma unroll
            for (int x = 0; x < 5; x++)
                lanes[y][x] = moved[y][x] ^ (~moved[y][(x + 1) % 5] & moved[y][(x + 2) % 5]);
        }
        lanes[0][0] ^= iota[round];
    }
#pragma unroll
    for (int x = 0; x < 4; x++)
        output[first + x] = lanes[0][x];
}
