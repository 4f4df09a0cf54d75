// SHA-1 of short strings, each in a 56-byte record that starts with its length.
#include <stdint.h>
#include <string.h>

#include "common.cuh"

template <int N> __device__ __forceinline__ uint32_t rol(uint32_t x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 350
    return __funnelshift_l(x, x, N);
#else
    return (x << N) | (x >> (32 - N));
#endif
}

template <int Stage> __device__ uint32_t mix(uint32_t b, uint32_t c, uint32_t d) {
    return (b ^ c ^ d) + (Stage == 1 ? 0x6ed9eba1 : 0xca62c1d6);
}
template <> __device__ uint32_t mix<0>(uint32_t b, uint32_t c, uint32_t d) { return (d ^ (b & (c ^ d))) + 0x5a827999; }
template <> __device__ uint32_t mix<2>(uint32_t b, uint32_t c, uint32_t d) {
    return ((b & c) | (d & (b | c))) + 0x8f1bbcdc;
}

template <int Stage> __device__ void twenty_rounds(uint32_t s[5], uint32_t w[16]) {
    for (int t = 20 * Stage; t < 20 * Stage + 20; t++) {
        if (t >= 16)
            w[t % 16] = rol<1>(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16]);
        uint32_t next = rol<5>(s[0]) + mix<Stage>(s[1], s[2], s[3]) + s[4] + w[t % 16];
        s[4] = s[3], s[3] = s[2], s[2] = rol<30>(s[1]), s[1] = s[0], s[0] = next;
    }
}

__device__ const uint32_t kStart[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

__global__ void sha1(const uint8_t *records, uint32_t *digests) {
    const uint8_t *record = records + 56 * threadIdx.x;
    uint32_t w[16], s[5];
    memset(w, 0, sizeof(w));
    memcpy(w, record + 1, record[0]);
    ((uint8_t *)w)[record[0]] = 0x80;
    for (uint32_t &word : w)
        word = __byte_perm(word, 0, 0x0123);
    w[15] = 8 * record[0];
    memcpy(s, kStart, sizeof s);
    twenty_rounds<0>(s, w), twenty_rounds<1>(s, w), twenty_rounds<2>(s, w), twenty_rounds<3>(s, w);
    for (int i = 0; i < 5; i++)
        digests[5 * threadIdx.x + i] = __byte_perm(s[i] + kStart[i], 0, 0x0123);
}

int main() {
    DeviceArray<uint8_t> records(56);
    DeviceArray<uint32_t> digests(5);
    sha1<<<1, 1>>>(records, digests);
    printf("%08x\n", __builtin_bswap32(digests(0)));
}
