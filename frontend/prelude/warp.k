// The operations of a warp, and the barriers that count. The forms without `_sync` take the lanes that are active.

__device__ unsigned __activemask() { return __kc_active_mask<unsigned>(); }
__device__ void __syncwarp(unsigned mask = ~0u) { __kc_warp_sync(mask); }

__device__ unsigned __ballot_sync(unsigned mask, int vote) { return __kc_ballot<unsigned>(mask, vote != 0); }
__device__ int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
__device__ int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
__device__ int __uni_sync(unsigned mask, int vote) { return __all_sync(mask, vote) | !__any_sync(mask, vote); }
__device__ unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
__device__ int __any(int vote) { return __any_sync(__activemask(), vote); }
__device__ int __all(int vote) { return __all_sync(__activemask(), vote); }

__device__ int __syncthreads_count(int vote) { return __kc_barrier_count<unsigned>(vote != 0); }
__device__ int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__device__ int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

#define WIDE_SHUFFLE(name, Amount, T)                                                                                  \
    __device__ T name##_sync(unsigned mask, T value, Amount amount, int width = 32) {                                  \
        const unsigned low = name##_sync(mask, (unsigned)value, amount, width);                                        \
        return (T)name##_sync(mask, (unsigned)(value >> 32), amount, width) << 32 | low;                               \
    }

#define SHUFFLE(name, Amount, operation)                                                                               \
    __device__ unsigned name##_sync(unsigned mask, unsigned value, Amount amount, int width = 32) {                    \
        return operation<unsigned>(mask, value, (unsigned)amount, (unsigned)width);                                              \
    }                                                                                                                  \
    __device__ int name##_sync(unsigned mask, int value, Amount amount, int width = 32) {                              \
        return name##_sync(mask, (unsigned)value, amount, width);                                                      \
    }                                                                                                                  \
    __device__ float name##_sync(unsigned mask, float value, Amount amount, int width = 32) {                          \
        return __uint_as_float(name##_sync(mask, __float_as_uint(value), amount, width));                              \
    }                                                                                                                  \
    WIDE_SHUFFLE(name, Amount, long)                                                                                   \
    WIDE_SHUFFLE(name, Amount, unsigned long)                                                                          \
    WIDE_SHUFFLE(name, Amount, long long)                                                                              \
    WIDE_SHUFFLE(name, Amount, unsigned long long)                                                                     \
    __device__ double name##_sync(unsigned mask, double value, Amount amount, int width = 32) {                        \
        return __longlong_as_double(name##_sync(mask, __double_as_longlong(value), amount, width));                    \
    }                                                                                                                  \
    template <typename T> __device__ T name(T value, Amount amount, int width = 32) {                                  \
        return name##_sync(__activemask(), value, amount, width);                                                      \
    }

SHUFFLE(__shfl, int, __kc_shuffle_index)
SHUFFLE(__shfl_up, unsigned, __kc_shuffle_up)
SHUFFLE(__shfl_down, unsigned, __kc_shuffle_down)
SHUFFLE(__shfl_xor, int, __kc_shuffle_xor)

#define MATCH(T, bits)                                                                                                 \
    __device__ unsigned __match_any_sync(unsigned mask, T value) { return __kc_match<unsigned>(mask, bits); }
MATCH(int, value)
MATCH(unsigned, value)
MATCH(long, value)
MATCH(unsigned long, value)
MATCH(long long, value)
MATCH(unsigned long long, value)
MATCH(float, __float_as_int(value))
MATCH(double, __double_as_longlong(value))

template <typename T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *all_match) {
    *all_match = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *all_match ? mask : 0;
}

#define REDUCE(name, T, operation)                                                                                     \
    __device__ T __reduce_##name##_sync(unsigned mask, T value) { return operation<unsigned>(mask, value); }
REDUCE(add, int, __kc_reduce_add)
REDUCE(add, unsigned, __kc_reduce_add)
REDUCE(min, int, __kc_reduce_min_s)
REDUCE(min, unsigned, __kc_reduce_min_u)
REDUCE(max, int, __kc_reduce_max_s)
REDUCE(max, unsigned, __kc_reduce_max_u)
REDUCE(and, unsigned, __kc_reduce_and)
REDUCE(or, unsigned, __kc_reduce_or)
REDUCE(xor, unsigned, __kc_reduce_xor)

// CUDA promises no least time.
__device__ void __nanosleep(unsigned) {}
