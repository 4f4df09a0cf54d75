// One generation on a torus, with 64 cells to a word.
#include <bitset>
#include <cstdint>
#include <iostream>

#include "common.cuh"

using Row = std::uint64_t;

namespace {
__device__ Row rotated(Row row, int by) { return row << (by & 63) | row >> (-by & 63); }

// Counts to four in each bit position, and stays there.
struct Counter {
    Row ones{0}, twos{0}, many{0};

    __device__ void add(Row bits) {
        const Row carry = ones & bits;
        ones ^= bits;
        many |= twos & carry;
        twos ^= carry;
    }
};
} // namespace

__global__ void generation(const Row *board, int rows, Row *next) {
    const int y = threadIdx.x;
    Counter neighbours;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx or dy)
                neighbours.add(rotated(board[(y + dy + rows) % rows], dx));
    next[y] = neighbours.twos & ~neighbours.many & (neighbours.ones | board[y]);
}

int main() {
    DeviceArray<Row> board(std::vector<Row>{0, 0b010, 0b001, 0b111, 0, 0}), next(6);
    generation<<<1, 6>>>(board, 6, next);
    for (int y = 0; y < 6; y++)
        std::cout << std::bitset<64>(next(y)) << '\n';
}
