// The CRC-32 of each string, from a table that the block builds first.
#include <cstddef>
#include <string>

#include "common.cuh"

__host__ __device__ constexpr unsigned step(unsigned remainder) {
    return remainder >> 1 ^ (remainder & 1 ? 0xEDB88320U : 0U);
}
static_assert(step(step(2)) == 0xEDB88320U, "the polynomial is reflected");

__global__ void crc32(const char *text, const std::size_t *starts, int count, unsigned *checksums) {
    __shared__ unsigned table[256];
    for (unsigned byte = threadIdx.x; byte < 256; byte += blockDim.x) {
        unsigned remainder = byte;
        for (int bit = 8; bit--;)
            remainder = step(remainder);
        table[byte] = remainder;
    }
    __syncthreads();
    if (threadIdx.x >= count)
        return;
    unsigned crc = ~0U;
    for (const char *at = text + starts[threadIdx.x], *end = text + starts[threadIdx.x + 1]; at < end; at++)
        crc = table[(crc ^ *at) & 0xFF] ^ crc >> 8;
    checksums[threadIdx.x] = ~crc;
}

int main() {
    const std::string check = "123456789";
    DeviceArray<char> text(std::vector<char>(check.begin(), check.end()));
    DeviceArray<std::size_t> starts(std::vector<std::size_t>{0, check.size()});
    DeviceArray<unsigned> checksums(1);
    crc32<<<1, 64>>>(text, starts, 1, checksums);
    return checksums(0) != 0xCBF43926;
}
