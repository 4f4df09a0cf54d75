// Matches, reductions, cooperative groups and warp-synchronous code.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

// Only the lanes with odd values take part.
__global__ void matches_and_reductions(const int *values, int *results) {
    int value = values[threadIdx.x], *next = results + 10 * threadIdx.x, all_match;
    unsigned lanes = __ballot_sync(0xffffffff, value & 1);
    if (!(value & 1))
        return;
    *next++ = __match_any_sync(lanes, value % 5);
    *next++ = __match_any_sync(lanes, (long long)(value % 3) << 32);
    *next++ = __match_all_sync(lanes, threadIdx.x < 40 ? 1.0 : 2.0, &all_match);
    *next++ = all_match;
    *next++ = __reduce_add_sync(lanes, value);
    *next++ = __reduce_min_sync(lanes, value);
    *next++ = __reduce_max_sync(lanes, (unsigned)value);
    *next++ = __reduce_xor_sync(lanes, (unsigned)value);
    *next++ = __reduce_or_sync(lanes, 1u << value % 32u);
    *next++ = __uni_sync(lanes, threadIdx.x < 40) != 0;
}

__device__ int sum_through(cg::thread_group group, int *cells, int value) {
    cells[group.thread_rank()] = value;
    group.sync();
    int sum = 0;
    for (unsigned i = 0; i < group.size(); i++)
        sum += cells[i];
    group.sync();
    return sum;
}

__global__ void tiles(const int *values, int *results) {
    __shared__ int cells[64];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    int t = cg::this_grid().thread_rank(), value = __ldg(values + t), *next = results + 9 * t;
    *next++ = sum_through(block, cells, value);
    *next++ = sum_through(cg::tiled_partition(block, 4), cells + t / 4 * 4, value);
    *next++ = tile.meta_group_rank() * 100 + tile.thread_rank();
    *next++ = tile.shfl(value, 3);
    *next++ = tile.shfl_down((double)value, 2);
    *next++ = tile.ballot(value & 1);
    *next++ = cg::reduce(tile, value, cg::greater<int>());
    *next++ = cg::inclusive_scan(tile, value);
    *next++ = cg::exclusive_scan(tile, value);
}

__global__ void active_lanes(const int *values, int *results) {
    int value = values[threadIdx.x], *next = results + 3 * threadIdx.x;
    if (value & 1) {
        cg::coalesced_group group = cg::coalesced_threads();
        *next++ = __activemask();
        *next++ = group.shfl(value, 0) + group.thread_rank();
        *next++ = cg::reduce(group, value, cg::plus<int>());
    }
}

// Each lane reads before any writes, and the lanes part and meet again at each step.
__global__ void warp_synchronous_scan(int *values) {
    __shared__ volatile int cells[64];
    cells[threadIdx.x] = values[threadIdx.x];
    for (unsigned distance = 1; distance < 32; distance *= 2)
        if (threadIdx.x % 32 >= distance)
            cells[threadIdx.x] += cells[threadIdx.x - distance];
    values[threadIdx.x] = cells[threadIdx.x ^ 1];
}
