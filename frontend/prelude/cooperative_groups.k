// Cooperative groups within a block: the block itself, tiles of up to a warp, and the lanes that are active.
namespace cooperative_groups {

__device__ unsigned __rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned __first_lane(unsigned tile_size) { return __rank_in_block() % 32 & -tile_size; }
__device__ unsigned __tile_lanes(unsigned tile_size) { return ~0u >> (32 - tile_size) << __first_lane(tile_size); }

// Any of the groups below.
struct thread_group {
    bool __is_block;
    unsigned __lanes, __size, __rank;

    __device__ void sync() const { __is_block ? __syncthreads() : __syncwarp(__lanes); }
    __device__ unsigned thread_rank() const { return __rank; }
    __device__ unsigned num_threads() const { return __size; }
    __device__ unsigned size() const { return __size; }
};

struct thread_block {
    __device__ static void sync() { __syncthreads(); }
    __device__ static unsigned thread_rank() { return __rank_in_block(); }
    __device__ static unsigned num_threads() { return __block_size(); }
    __device__ static unsigned size() { return __block_size(); }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 dim_threads() { return blockDim; }
    __device__ static dim3 group_dim() { return blockDim; }
    __device__ operator thread_group() const { return {true, ~0u, size(), thread_rank()}; }
};

// It has no sync(), since the blocks of a grid need not run at the same time.
struct grid_group {
    __device__ static unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __device__ static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    __device__ static unsigned long long thread_rank() { return block_rank() * __block_size() + __rank_in_block(); }
    __device__ static unsigned long long num_threads() { return num_blocks() * __block_size(); }
    __device__ static unsigned long long size() { return num_threads(); }
    __device__ static dim3 block_index() { return blockIdx; }
    __device__ static dim3 dim_blocks() { return gridDim; }
    __device__ static dim3 group_dim() { return gridDim; }
    __device__ static void sync() { static_assert(false, "synchronising a whole grid is not supported"); }
};

#define TILE_SHUFFLE(name, Amount)                                                                                     \
    template <class T> __device__ T name(T value, Amount amount) const {                                               \
        return __##name##_sync(__tile_lanes(Size), value, amount, Size);                                               \
    }

template <unsigned Size, class Parent = void> struct thread_block_tile {
    static_assert(Size && Size <= 32 && !(Size & (Size - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    unsigned __parent_size, __parent_rank;

    __device__ static void sync() { __syncwarp(__tile_lanes(Size)); }
    __device__ static unsigned thread_rank() { return __rank_in_block() % Size; }
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    __device__ unsigned meta_group_size() const { return (__parent_size + Size - 1) / Size; }
    __device__ unsigned meta_group_rank() const { return __parent_rank / Size; }
    __device__ operator thread_group() const { return {false, __tile_lanes(Size), Size, thread_rank()}; }

    TILE_SHUFFLE(shfl, int)
    TILE_SHUFFLE(shfl_up, unsigned)
    TILE_SHUFFLE(shfl_down, unsigned)
    TILE_SHUFFLE(shfl_xor, unsigned)
    __device__ int any(int vote) const { return __any_sync(__tile_lanes(Size), vote); }
    __device__ int all(int vote) const { return __all_sync(__tile_lanes(Size), vote); }
    __device__ unsigned ballot(int vote) const { return __ballot_sync(__tile_lanes(Size), vote) >> __first_lane(Size); }
    template <class T> __device__ unsigned match_any(T value) const {
        return __match_any_sync(__tile_lanes(Size), value) >> __first_lane(Size);
    }
    template <class T> __device__ unsigned match_all(T value, int &all_match) const {
        return __match_all_sync(__tile_lanes(Size), value, &all_match) >> __first_lane(Size);
    }
};

struct coalesced_group {
    unsigned __lanes;

    __device__ void sync() const { __syncwarp(__lanes); }
    __device__ unsigned thread_rank() const { return __popc(__lanes & ~(~0u << __first_lane(1))); }
    __device__ unsigned num_threads() const { return __popc(__lanes); }
    __device__ unsigned size() const { return __popc(__lanes); }
    __device__ operator thread_group() const { return {false, __lanes, size(), thread_rank()}; }

    template <class T> __device__ T shfl(T value, unsigned rank) const {
        return __shfl_sync(__lanes, value, rank ? __fns(__lanes, 0, rank + 1) : __ffs(__lanes) - 1);
    }
    template <class T> __device__ T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    template <class T> __device__ T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }
    __device__ int any(int vote) const { return __any_sync(__lanes, vote); }
    __device__ int all(int vote) const { return __all_sync(__lanes, vote); }
};

__device__ thread_block this_thread_block() { return {}; }
__device__ grid_group this_grid() { return {}; }
__device__ coalesced_group coalesced_threads() { return {__activemask()}; }

template <unsigned Size, class Group> __device__ thread_block_tile<Size> tiled_partition(const Group &parent) {
    return {parent.size(), parent.thread_rank()};
}

// `parent` is a block or a tile.
__device__ thread_group tiled_partition(const thread_group &parent, unsigned size) {
    return {false, __tile_lanes(size), size, __rank_in_block() % size};
}

template <class Group> __device__ void sync(const Group &group) { group.sync(); }

#define OPERATION(name, result)                                                                                        \
    template <class T> struct name {                                                                                   \
        __device__ T operator()(T x, T y) const { return result; }                                                     \
    };
OPERATION(plus, x + y)
OPERATION(less, y < x ? y : x)
OPERATION(greater, x < y ? y : x)
OPERATION(bit_and, x & y)
OPERATION(bit_or, x | y)
OPERATION(bit_xor, x ^ y)

template <unsigned Size, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size> &tile, T value, Operation operation) {
    for (unsigned distance = Size / 2; distance; distance /= 2)
        value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

template <class Group, class T, class Operation>
__device__ T inclusive_scan(const Group &group, T value, Operation operation) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = operation(earlier, value);
    }
    return value;
}

template <class Group, class T, class Operation>
__device__ T exclusive_scan(const Group &group, T value, Operation operation) {
    const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() ? earlier : T();
}

template <class T, class Operation> __device__ T reduce(const coalesced_group &group, T value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <class Group, class T> __device__ T inclusive_scan(const Group &group, T value) {
    return inclusive_scan(group, value, plus<T>());
}

template <class Group, class T> __device__ T exclusive_scan(const Group &group, T value) {
    return exclusive_scan(group, value, plus<T>());
}

} // namespace cooperative_groups
