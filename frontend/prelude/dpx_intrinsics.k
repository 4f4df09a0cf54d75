// CUDA's DPX intrinsics, for dynamic programming: the least or greatest of several words, or of their halves. On Hopper
// ptxas makes one instruction of most. `_relu` raises a negative result to 0.

#define ADD_WORDS(a, b) ((unsigned)(a) + (b))

#define OF_THREE(name, kind, T, extreme, add)                                                                          \
    __device__ T __vi##name##3_##kind(T a, T b, T c) { return extreme(extreme(a, b), c); }                             \
    __device__ T __viadd##name##_##kind(T a, T b, T c) { return extreme((T)add(a, b), c); }

#define WITH_RELU(name, kind, T, extreme, greater)                                                                     \
    __device__ T __vi##name##_##kind##_relu(T a, T b) { return greater(extreme(a, b), (T)0); }                         \
    __device__ T __vi##name##3_##kind##_relu(T a, T b, T c) { return greater(__vi##name##3_##kind(a, b, c), (T)0); }   \
    __device__ T __viadd##name##_##kind##_relu(T a, T b, T c) { return greater(__viadd##name##_##kind(a, b, c), (T)0); }

// These also tell whether `a` is the result.
#define WITH_ANSWER(name, sign, T, Half, test)                                                                         \
    __device__ T __vib##name##_##sign##32(T a, T b, bool *is_a) {                                                      \
        *is_a = a test b;                                                                                              \
        return name(a, b);                                                                                             \
    }                                                                                                                  \
    __device__ unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool *is_high_a, bool *is_low_a) {          \
        *is_high_a = (Half)(a >> 16) test (Half)(b >> 16);                                                             \
        *is_low_a = (Half)a test (Half)b;                                                                              \
        return __v##name##sign##2(a, b);                                                                               \
    }

#define EXTREME(name, test)                                                                                            \
    OF_THREE(name, s32, int, name, ADD_WORDS)                                                                          \
    OF_THREE(name, u32, unsigned, name, ADD_WORDS)                                                                     \
    OF_THREE(name, s16x2, unsigned, __v##name##s2, __vadd2)                                                            \
    OF_THREE(name, u16x2, unsigned, __v##name##u2, __vadd2)                                                            \
    WITH_RELU(name, s32, int, name, max)                                                                               \
    WITH_RELU(name, s16x2, unsigned, __v##name##s2, __vmaxs2)                                                          \
    WITH_ANSWER(name, s, int, short, test)                                                                             \
    WITH_ANSWER(name, u, unsigned, unsigned short, test)
EXTREME(min, <=)
EXTREME(max, >=)
