// Rounding, and the values that tempt a driver's algebra.
#include <math.h>
#include <stdint.h>

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

#define ROUNDING_KERNELS(T, prefix, HUGE_POWER, LEAST_NORMAL)                                                          \
    __global__ void divide_##T(const T *left, const T *right, T *results) {                                            \
        T a = left[ID], b = right[ID], *next = results + ID * 9;                                                       \
        *next++ = a / b;                                                                                               \
        *next++ = prefix##div_rn(a, b), *next++ = prefix##div_rd(a, b);                                                \
        *next++ = prefix##div_ru(a, b), *next++ = prefix##div_rz(a, b);                                                \
        *next++ = prefix##rcp_rn(b), *next++ = prefix##rcp_rd(b);                                                      \
        *next++ = prefix##rcp_ru(b), *next++ = prefix##rcp_rz(b);                                                      \
    }                                                                                                                  \
    __global__ void divide_constants_##T(const T *values, T *results) {                                                \
        T x = values[ID], *next = results + ID * 16;                                                                   \
        *next++ = x / 1, *next++ = x / 2, *next++ = x / -1024, *next++ = x / (T)0.125, *next++ = x / 3;                \
        *next++ = x / HUGE_POWER, *next++ = x / (HUGE_POWER / 2), *next++ = x / LEAST_NORMAL;                          \
        *next++ = x / (LEAST_NORMAL / 2), *next++ = x / (T)0, *next++ = x / -(T)0, *next++ = x / (T)INFINITY;          \
        *next++ = 0 / x, *next++ = (T)INFINITY / x, *next++ = x / x, *next++ = (T)((int)ID - 9) / (HUGE_POWER / -2);   \
    }                                                                                                                  \
    __global__ void root_##T(const T *values, T *results) {                                                            \
        T x = values[ID], *next = results + ID * 5;                                                                    \
        *next++ = sqrt(x), *next++ = prefix##sqrt_rn(x), *next++ = prefix##sqrt_rd(x);                                 \
        *next++ = prefix##sqrt_ru(x), *next++ = prefix##sqrt_rz(x);                                                    \
    }

ROUNDING_KERNELS(float, __f, 0x1p127f, 0x1p-126f)
ROUNDING_KERNELS(double, __d, 0x1p1023, 0x1p-1022)

__global__ void whole_quotients(int *misses) {
    const int width = ID + 1;
    for (int bin = 1; bin < 100; bin++)
        misses[ID] += ((float)(bin * width) / width != bin) + ((double)(bin * width) / width != bin) +
                      (sqrtf((float)(width * width)) != width);
}

// Each of these is done in floats, since that gives the same.
__global__ void through_doubles(const float *left, const float *right, float *results) {
    const double a = left[ID], b = right[ID];
    results[ID * 3] = a / b, results[ID * 3 + 1] = sqrt(a), results[ID * 3 + 2] = a / 3.0;
}

__global__ void narrow(const double *values, float *results) {
    const double x = values[ID];
    float *next = results + ID * 4;
    *next++ = x, *next++ = __double2float_rd(x), *next++ = __double2float_ru(x), *next++ = __double2float_rz(x);
}

// From one type to another and on to a third: straight, and by each way that a driver can follow. `one` is 1.
template <class From, class Via, class To> __global__ void round_trip(const From *values, To *results, int one) {
    __shared__ Via tile[128];
    Via local[2] = {}, carried = 0;
    const From x = values[ID];
    To *next = results + ID * 6;
    *next++ = (To)(Via)x;
    *next++ = (To)(one ? (Via)x : (Via)7);
    *next++ = (To)(Via)(one ? x : (From)16777217);
    local[one] = x;
    *next++ = (To)local[one];
    tile[threadIdx.x] = x;
    *next++ = (To)tile[threadIdx.x];
    for (int i = 0; i < one; i++)
        carried = x;
    *next++ = (To)carried;
}

#define ROUND_TRIP(From, Via, To) template __global__ void round_trip<From, Via, To>(const From *, To *, int);
ROUND_TRIP(int, float, int) ROUND_TRIP(int, float, double) ROUND_TRIP(unsigned, float, unsigned)
ROUND_TRIP(unsigned, float, long) ROUND_TRIP(long, float, long) ROUND_TRIP(long, double, long)
ROUND_TRIP(long, double, float) ROUND_TRIP(size_t, double, size_t) ROUND_TRIP(size_t, float, double)
ROUND_TRIP(double, float, double) ROUND_TRIP(double, float, int) ROUND_TRIP(double, int, double)
ROUND_TRIP(double, long, float) ROUND_TRIP(float, int, float)

// Integers at the edge of what a float holds, where the compiler can tell how large they may be.
__global__ void short_integers(const int *values, int *results) {
    const int n = values[ID];
    int *next = results + ID * 6;
    *next++ = (float)(n >> 7), *next++ = (float)(n >> 6), *next++ = (float)(n & 0x1ffffff);
    *next++ = (float)((n >> 7) + (short)n), *next++ = (float)((short)n * (n >> 20));
    *next++ = (float)(n & 1 ? n >> 5 : 3);
}

#define SPECIAL_KERNELS(T)                                                                                             \
    __global__ void special_arithmetic_##T(const T *values, T *results) {                                              \
        const T x = values[ID], infinity = INFINITY, nan = NAN, zero = 0;                                              \
        T *next = results + ID * 26;                                                                                   \
        *next++ = x * zero, *next++ = x * -zero, *next++ = x + zero, *next++ = x - zero, *next++ = zero - x;           \
        *next++ = x - x, *next++ = -x + x, *next++ = x * infinity, *next++ = x + infinity, *next++ = x - infinity;     \
        *next++ = x + nan, *next++ = x * nan, *next++ = x * zero + 1, *next++ = x * 2 + zero;                          \
        *next++ = fmin(x, infinity), *next++ = fmax(x, -infinity), *next++ = fmin(x, nan), *next++ = fmax(nan, x);     \
        *next++ = fmax(x, zero), *next++ = fmin(x, -zero), *next++ = fmin(fmax(x, zero), (T)1);                        \
        *next++ = fmax(fmin(x, (T)1), zero), *next++ = x > 0 ? x : zero, *next++ = (x < 1 ? zero : 1) * x;             \
        *next++ = fmin(x, zero), *next++ = fmax(x, -zero);                                                             \
    }                                                                                                                  \
    __global__ void extremes_##T(const T *left, const T *right, T *results) {                                          \
        results[ID * 2] = fmin(left[ID], right[ID]), results[ID * 2 + 1] = fmax(left[ID], right[ID]);                  \
    }                                                                                                                  \
    __global__ void special_comparisons_##T(const T *values, int *results) {                                           \
        const T x = values[ID], infinity = INFINITY, nan = NAN;                                                        \
        int *next = results + ID * 16;                                                                                 \
        *next++ = x == x, *next++ = x != x, *next++ = x <= x, *next++ = x < infinity, *next++ = x <= infinity;         \
        *next++ = x >= -infinity, *next++ = fabs(x) == infinity, *next++ = x < nan, *next++ = x != nan;                \
        *next++ = fabs(x) >= 0, *next++ = x * x >= 0, *next++ = !(x < 1), *next++ = x < 1 || x >= 1;                   \
        *next++ = x - x == 0, *next++ = isnan(x * 0), *next++ = isinf(x + infinity) != 0;                              \
    }                                                                                                                  \
    /* Each loads its own value: a matcher may pass over a step that has other users. */                               \
    __global__ void clamps_##T(const volatile T *values, T *results) {                                                 \
        const T zero = 0, one = 1;                                                                                     \
        T x, *next = results + ID * 7;                                                                                 \
        x = fmin(values[ID], one), *next++ = fmax(zero, x);                                                            \
        x = fmin(values[ID], one), *next++ = fmax(x, -zero);                                                           \
        x = fmin(values[ID], one), *next++ = x > 0 ? x : zero;                                                         \
        x = values[ID], *next++ = fmax(x < 1 ? x : one, zero);                                                         \
        x = values[ID], x = x <= 1 ? x : one, *next++ = x > 0 ? x : zero;                                              \
        x = fmax(values[ID], -zero), *next++ = fmin(x, one);                                                           \
        x = fmax(values[ID], -zero), *next++ = x < 1 ? x : one;                                                        \
    }                                                                                                                  \
    /* The driver finds these zeros when it unrolls the loop, or follows a store to its load. */                       \
    __global__ void late_zeros_##T(const T *values, T *results) {                                                      \
        __shared__ T tile[128];                                                                                        \
        const T x = values[ID];                                                                                        \
        T weights[2] = {0, 0}, sum = 0, *next = results + ID * 3;                                                      \
        tile[threadIdx.x] = 0;                                                                                         \
        _Pragma("unroll 1") for (int i = 0; i < blockDim.z; i++) sum += x;                                             \
        weights[blockDim.y] = 1;                                                                                       \
        *next++ = sum, *next++ = weights[blockDim.y - 1] * x, *next++ = tile[threadIdx.x * blockDim.y] * x;            \
    }

SPECIAL_KERNELS(float)
SPECIAL_KERNELS(double)

// Each of these holds for every number, and so fails only for a NaN. `one` is 1.
__global__ void within_bounds(const volatile float *values, int *results, int one) {
    int *next = results + ID * 11;
    *next++ = fabsf(values[ID]) >= 0, *next++ = fabsf(values[ID]) > -1, *next++ = -fabsf(values[ID]) < 1;
    *next++ = copysignf(values[ID], 1) >= -0.0f, *next++ = (one ? fabsf(values[ID]) : 1) >= 0;
    *next++ = fminf(fabsf(values[ID]), fabsf(values[ID])) >= 0;
    *next++ = __expf(values[ID]) >= 0, *next++ = __sinf(values[ID]) < 2, *next++ = __cosf(values[ID]) > -2;
    float joined = fabsf(values[ID]), carried = fabsf(values[ID]);
    if (one)
        joined = fabsf(values[ID]);
    for (int i = 0; i < one; i++)
        carried = fabsf(values[ID]);
    *next++ = joined >= 0, *next++ = carried >= 0;
}

__device__ float inputs[2], outputs[2];
__global__ void without_pointers() { outputs[0] = inputs[0] * 0.0f, outputs[1] = inputs[1] + 0.0f; }

#define PRODUCT_KERNEL(T)                                                                                              \
    __global__ void products_##T(const T *values, T *results) {                                                        \
        const T a = values[ID * 4], b = values[ID * 4 + 1], c = values[ID * 4 + 2], d = values[ID * 4 + 3];            \
        T *next = results + ID * 7;                                                                                    \
        const T shared = a * d;                                                                                        \
        *next++ = a * b - c * d, *next++ = c - a * c, *next++ = -(b * b) + d, *next++ = shared;                        \
        *next++ = shared + b, *next++ = b * c - b * c;                                                                 \
        atomicAdd(next, b * d);                                                                                        \
    }

PRODUCT_KERNEL(float)
PRODUCT_KERNEL(double)

__global__ void fast_functions(const float *values, float *results) {
    const float x = values[ID];
    float *next = results + ID * 16;
    *next++ = sinf(x), *next++ = cos(x), *next++ = tanf(x), *next++ = expf(x), *next++ = exp2f(x), *next++ = exp10f(x);
    *next++ = logf(x), *next++ = log2f(x), *next++ = log10f(x), *next++ = powf(x, 2.5f), *next++ = tanhf(x);
    *next++ = sqrtf(x), *next++ = 1 / sqrtf(x), *next++ = 1 / x + 3 / (x + 1);
    sincosf(x, next, next + 1);
}

__global__ void fast_but_rounded(const float *left, const float *right, float *results) {
    results[ID * 2] = __fdiv_rn(left[ID], right[ID]), results[ID * 2 + 1] = __fsqrt_rn(left[ID]);
}

// One sum is exact, and the other, whose results are used, is ordered.
__global__ void tiny_sums(const float *terms, float *exact, float *ordered, float *seen) {
    atomicAdd(exact, terms[ID]);
    seen[ID] = atomicAdd(ordered, terms[ID]);
}
