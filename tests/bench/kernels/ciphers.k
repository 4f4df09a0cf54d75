// Two ciphers. Both take their key from the first words of `key`.
#include <stdint.h>

#define LEFT(x, n) ((x) << ((n) & 31) | (x) >> (-(n) & 31))

__device__ static void quarter_round(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b], x[d] = LEFT(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = LEFT(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = LEFT(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = LEFT(x[b] ^ x[c], 7);
}

// ChaCha20 with a nonce of zero: each thread encrypts the 64-byte block that has its number.
extern "C" __global__ void chacha20(const uint32_t *key, const uint4 *input, uint4 *output) {
    uint32_t block = blockIdx.x * blockDim.x + threadIdx.x, x[16];
    uint32_t start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key[0], key[1], key[2],
                          key[3],     key[4],     key[5],     key[6],     key[7], block};
#pragma unroll
    for (int i = 0; i < 16; i++)
        x[i] = start[i];
    for (int round = 0; round < 10; round++) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
#pragma unroll
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
#pragma unroll
    for (int i = 0; i < 16; i += 4) {
        uint4 text = input[4 * block + i / 4];
        output[4 * block + i / 4] = make_uint4(text.x ^ (x[i] + start[i]), text.y ^ (x[i + 1] + start[i + 1]),
                                               text.z ^ (x[i + 2] + start[i + 2]), text.w ^ (x[i + 3] + start[i + 3]));
    }
}

// RC5-32 with 64 rounds, enough that its data-dependent rotates outweigh the memory traffic. `key` is already expanded.
extern "C" __global__ void rc5(const uint32_t *key, const uint2 *input, uint2 *output) {
    uint32_t block = blockIdx.x * blockDim.x + threadIdx.x;
    uint2 text = input[block];
    uint32_t a = text.x + key[0], b = text.y + key[1];
    for (int round = 1; round <= 64; round++) {
        a = LEFT(a ^ b, b) + key[2 * round];
        b = LEFT(b ^ a, a) + key[2 * round + 1];
    }
    output[block] = make_uint2(a, b);
}
