// SHA-256 of short messages, one to a thread.
#include <stdint.h>

// With its padding, a message of this size fills one block of the hash.
struct Message {
    uint8_t length;
    uint8_t bytes[55];
};

struct Digest {
    uint32_t words[8];
};

// The first 32 fractional bits of the cube roots of the first 64 primes.
__device__ const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

__device__ uint32_t rotate(uint32_t x, int n) { return x >> n | x << (32 - n); }

__device__ uint32_t padded_byte(const Message &message, int i) {
    return i < message.length ? message.bytes[i] : i == message.length ? 0x80 : 0;
}

__global__ void hash(const Message *messages, Digest *digests, uint32_t count) {
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count)
        return;

    uint32_t w[16] = {0};
#pragma unroll
    for (int i = 0; i < 56; i++)
        w[i / 4] |= padded_byte(messages[index], i) << (24 - i % 4 * 8);
    w[15] = 8 * messages[index].length;

    const uint32_t start[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    uint32_t s[8];
    for (int i = 0; i < 8; i++)
        s[i] = start[i];

#pragma unroll
    for (int t = 0; t < 64; t++) {
        if (t >= 16) {
            uint32_t early = w[(t - 15) % 16], late = w[(t - 2) % 16];
            w[t % 16] += (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) + w[(t - 7) % 16] +
                         (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
        }
        uint32_t a = s[0], e = s[4];
        uint32_t sum = s[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & s[5]) ^ (~e & s[6])) +
                       round_constants[t] + w[t % 16];
        uint32_t majority = (a & s[1]) ^ (a & s[2]) ^ (s[1] & s[2]);
        for (int i = 7; i > 0; i--)
            s[i] = s[i - 1];
        s[4] += sum;
        s[0] = sum + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    }
    for (int i = 0; i < 8; i++)
        digests[index].words[i] = start[i] + s[i];
}
