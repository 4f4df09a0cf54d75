// A stable sort of one block's keys, a bit at a time.
#include <cstdint>

#include "common.cuh"

template <typename T> struct KeyTraits;
template <> struct KeyTraits<uint16_t> {
    static constexpr int bits = 16;
    static __device__ uint32_t ordered(uint16_t key) { return key; }
};
template <> struct KeyTraits<int8_t> {
    static constexpr int bits = 8;
    static __device__ uint32_t ordered(int8_t key) { return static_cast<uint8_t>(key) ^ 0x80u; }
};

template <typename T> __global__ void radix_sort(T *keys) {
    typedef KeyTraits<T> Traits;
    __shared__ T staged[128];
    __shared__ int ones_in_warp[4];
    const int t = threadIdx.x;
    T key = keys[t];
    for (int bit = 0; bit < Traits::bits; ++bit) {
        const int one = Traits::ordered(key) >> bit & 1;
        const unsigned ballot = __ballot_sync(kFullMask, one);
        if (t % 32 == 0)
            ones_in_warp[t / 32] = __popc(ballot);
        const int zeros = __syncthreads_count(!one);
        int ones_before = __popc(ballot & ((1u << t % 32) - 1));
        for (int warp = 0; warp < t / 32; ++warp)
            ones_before += ones_in_warp[warp];
        staged[one ? zeros + ones_before : t - ones_before] = key;
        __syncthreads();
        key = staged[t];
    }
    keys[t] = key;
}

int main() {
    DeviceArray<uint16_t> wide(128, 7);
    DeviceArray<int8_t> narrow(128, -7);
    radix_sort<uint16_t><<<1, 128>>>(wide);
    radix_sort<int8_t><<<1, 128>>>(narrow);
    printf("%d %d\n", wide(0), narrow(0));
}
