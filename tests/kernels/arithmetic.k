// Each operator and conversion, on operands that are known only at run time.
#include <stdint.h>

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// The operands are the low bits of 64-bit inputs, and each result is widened as its own type says.
#define OPERATORS(T)                                                                                                   \
    {                                                                                                                  \
        T a = (T)left[ID], b = (T)right[ID], divisor = b ? b : 1;                                                      \
        *next++ = a + b, *next++ = a - b, *next++ = a * b, *next++ = a / divisor, *next++ = a % divisor;               \
        *next++ = a << (b & 127), *next++ = a >> (b & 127), *next++ = -a, *next++ = ~a;                                \
        *next++ = (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * !a;                                                      \
        *next++ = a / 7, *next++ = a % 16;                                                                             \
    }

__global__ void narrow_operators(const uint64_t *left, const uint64_t *right, uint64_t *results) {
    uint64_t *next = results + ID * 48;
    OPERATORS(int8_t) OPERATORS(uint8_t) OPERATORS(int16_t) OPERATORS(uint16_t)
}

__global__ void wide_operators(const uint64_t *left, const uint64_t *right, uint64_t *results) {
    uint64_t *next = results + ID * 48;
    OPERATORS(int32_t) OPERATORS(uint32_t) OPERATORS(int64_t) OPERATORS(uint64_t)
}

// The quotients are unspecified outside the deterministic mode, but the launch must finish.
__global__ void divide_by_zero(const int64_t *values, int64_t zero, int64_t *results) {
    int64_t value = values[ID], *next = results + ID * 8;
    *next++ = (int32_t)value / (int32_t)zero, *next++ = (int32_t)value % (int32_t)zero;
    *next++ = (uint32_t)value / (uint32_t)zero, *next++ = (uint32_t)value % (uint32_t)zero;
    *next++ = value / zero, *next++ = value % zero;
    *next++ = (uint64_t)value / (uint64_t)zero, *next++ = (uint64_t)value % (uint64_t)zero;
}

__global__ void builtin_rotates(const uint64_t *values, const uint32_t *counts, uint64_t *results) {
    uint64_t x = values[ID], *next = results + ID * 8;
    uint32_t n = counts[ID];
    *next++ = __builtin_rotateleft8(x, n), *next++ = __builtin_rotateright8(x, n);
    *next++ = __builtin_rotateleft16(x, n), *next++ = __builtin_rotateright16(x, n);
    *next++ = __builtin_rotateleft32(x, n), *next++ = __builtin_rotateright32(x, n);
    *next++ = __builtin_rotateleft64(x, n), *next++ = __builtin_rotateright64(x, n);
}

#define REAL_KERNELS(T)                                                                                                \
    __global__ void exact_##T(const T *left, const T *right, T *results) {                                             \
        T a = left[ID], b = right[ID], *next = results + ID * 11;                                                      \
        *next++ = a + b, *next++ = a - b, *next++ = a * b, *next++ = a * b + a, *next++ = -a, *next++ = fabs(a);       \
        *next++ = floor(a), *next++ = ceil(a), *next++ = fmin(a, b), *next++ = fmax(a, b), *next++ = a < b;            \
    }                                                                                                                  \
    __global__ void approximate_##T(const T *left, const T *right, T *results) {                                       \
        T a = left[ID], b = right[ID], *next = results + ID * 3;                                                       \
        *next++ = a / b, *next++ = sqrt(fabs(a)), *next++ = fma(a, a, fabs(b));                                        \
    }                                                                                                                  \
    __global__ void to_##T(const uint64_t *values, T *results) {                                                       \
        uint64_t value = values[ID];                                                                                   \
        T *next = results + ID * 6;                                                                                    \
        *next++ = (int8_t)value, *next++ = (uint16_t)value, *next++ = (int32_t)value, *next++ = (uint32_t)value;       \
        *next++ = (int64_t)value, *next++ = value;                                                                     \
    }                                                                                                                  \
    __global__ void from_##T(const T *values, uint64_t *results) {                                                     \
        T value = values[ID];                                                                                          \
        uint64_t *next = results + ID * 4;                                                                             \
        *next++ = (int32_t)value, *next++ = (uint32_t)value, *next++ = (int64_t)value, *next++ = (uint64_t)value;      \
    }

REAL_KERNELS(float)
REAL_KERNELS(double)

__global__ void compare_specials(const float *left, const float *right, unsigned *results) {
    float a = left[ID], b = right[ID];
    results[ID] = (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 | (a ? 32 : 0);
}

__global__ void divide_in_loop(const unsigned *dividends, const unsigned *divisors, unsigned *results, int count) {
    unsigned divisor = divisors[ID];
    for (int k = 0; k < count; k++) {
        unsigned dividend = dividends[ID * count + k], *next = results + 4 * (ID * count + k);
        *next++ = dividend / divisor, *next++ = dividend % divisor;
        *next++ = (int)dividend / (int)divisor, *next++ = (int)dividend % (int)divisor;
    }
}

// Multiply-shift hashes, scaled. Both factors stay the same in the loop, which tempts a compiler to multiply them first.
__global__ void scale_upper_words(const unsigned long long *words, unsigned *results, int count) {
    const unsigned long long factor = words[ID];
    const unsigned scale = factor >> 7;
#pragma unroll 1
    for (int k = 0; k < count; k++) {
        results[2 * (ID * count + k)] = (unsigned)(words[k] * factor >> 32) * scale;
        results[2 * (ID * count + k) + 1] = __umulhi(words[k], factor) * scale;
    }
}
