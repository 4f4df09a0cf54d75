// CUDA's intrinsics: the fast approximations, and arithmetic and conversions with a stated rounding.

#if CAN_APPROXIMATE
__device__ float __expf(float x) { return __kc_rough_exp2(x * __kc_float::LOG2E_HIGH); }
__device__ float __exp10f(float x) { return __kc_rough_exp2(x * __kc_float::LOG2_10); }
__device__ float __log2f(float x) { return __kc_rough_log2(x); }
__device__ float __logf(float x) { return __log2f(x) * __kc_float::LN2; }
__device__ float __log10f(float x) { return __log2f(x) * __kc_float::LOG10_2; }
__device__ float __powf(float x, float y) { return __kc_rough_exp2(y * __log2f(x)); }
__device__ float __fdividef(float x, float y) { return __kc_rough_divide(x, y); }
__device__ float __sinf(float x) { return __kc_rough_sin(x); }
__device__ float __cosf(float x) { return __kc_rough_cos(x); }
#else
__device__ float __expf(float x) { return __kc_float::best_exp(x); }
__device__ float __exp10f(float x) { return __kc_float::best_exp10(x); }
__device__ float __log2f(float x) { return __kc_float::best_log2(x); }
__device__ float __logf(float x) { return __kc_float::best_log(x); }
__device__ float __log10f(float x) { return __kc_float::best_log10(x); }
__device__ float __powf(float x, float y) { return __kc_float::best_exp2(y * __log2f(x)); }
__device__ float __fdividef(float x, float y) { return x / y; }
__device__ float __sinf(float x) { return __kc_float::best_sin(x); }
__device__ float __cosf(float x) { return __kc_float::best_cos(x); }
#endif

#if __CUDA_ARCH__ >= 750 && !REPEATABLE
__device__ float __tanhf(float x) { return __kc_rough_tanh(x); }
#else
__device__ float __tanhf(float x) { return __kc_float::best_tanh(x); }
#endif

__device__ float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__device__ float __frsqrt_rn(float x) { return __kc_float::careful_rsqrt(x); }
__device__ float fdividef(float x, float y) { return x / y; }

__device__ void __sincosf(float x, float *sine, float *cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

#define NEAREST(T, OWN, prefix, fused)                                                                                 \
    __device__ T prefix##add_rn(T x, T y) { return x + y; }                                                            \
    __device__ T prefix##sub_rn(T x, T y) { return x - y; }                                                            \
    __device__ T prefix##mul_rn(T x, T y) { return x * y; }                                                            \
    __device__ T prefix##div_rn(T x, T y) { return __kc_fdiv(x, y); }                                                  \
    __device__ T prefix##rcp_rn(T x) { return __kc_fdiv((T)1, x); }                                                    \
    __device__ T prefix##sqrt_rn(T x) { return __kc_sqrt(x); }                                                         \
    __device__ T fused##_rn(T x, T y, T z) { return OWN::mad(x, y, z); }
NEAREST(float, __kc_float, __f, __fmaf)
NEAREST(double, __kc_double, __d, __fma)

#if HAS_INTRINSICS
#define DIRECTED(T, OWN, prefix, fused, mode, way, direction)                                                          \
    __device__ T prefix##add_##mode(T x, T y) { return __kc_fadd_directed(x, y, direction); }                          \
    __device__ T prefix##mul_##mode(T x, T y) { return __kc_fmul_directed(x, y, direction); }                          \
    __device__ T prefix##div_##mode(T x, T y) { return __kc_fdiv_directed(x, y, direction); }                          \
    __device__ T prefix##sqrt_##mode(T x) { return __kc_sqrt_directed(x, direction); }                                 \
    __device__ T fused##_##mode(T x, T y, T z) { return __kc_fma_##way(x, y, z); }
#define FROM_SIGNED(T, OWN, n, direction) __kc_convert_directed<T>(n, direction)
#define FROM_UNSIGNED(T, OWN, n, direction) __kc_convert_unsigned_directed<T>(n, direction)
#define FROM_DOUBLE(x, direction) __kc_convert_directed<float>(x, direction)
#else
#define DIRECTED(T, OWN, prefix, fused, mode, way, direction)                                                          \
    __device__ T prefix##add_##mode(T x, T y) { return OWN::directed_add(x, y, direction); }                           \
    __device__ T prefix##mul_##mode(T x, T y) { return OWN::directed_multiply(x, y, direction); }                      \
    __device__ T prefix##div_##mode(T x, T y) { return OWN::directed_divide(x, y, direction); }                        \
    __device__ T prefix##sqrt_##mode(T x) { return OWN::directed_root(x, direction); }                                 \
    __device__ T fused##_##mode(T x, T y, T z) { return OWN::directed_fma(x, y, z, direction); }
#define FROM_SIGNED(T, OWN, n, direction) OWN::directed_from_integer(n < 0 ? 0ull - n : n, n < 0, direction)
#define FROM_UNSIGNED(T, OWN, n, direction) OWN::directed_from_integer(n, false, direction)
#define FROM_DOUBLE(x, direction) __kc_conversions::to_float(x, direction)

namespace __kc_conversions {
// A device that flushes subnormal floats would not widen one, so that is done from its digits.
__device__ float to_float(double x, int direction) {
    const float nearest = (float)x;
    const int bits = __float_as_int(nearest), size = bits & 0x7fffffff;
    const bool may_flush = !CAN_ROUND_EXACTLY && !FAST_MATH && size < 0x800000;
    const double back = may_flush ? (bits < 0 ? -size : size) * 0x1p-149 : nearest;
    return __kc_float::redirected(nearest, x > back ? 1 : x < back ? -1 : 0, direction);
}
}
#endif

#define OF_TYPE(T, OWN, prefix, fused, mode, way, direction)                                                           \
    DIRECTED(T, OWN, prefix, fused, mode, way, direction)                                                              \
    __device__ T prefix##sub_##mode(T x, T y) { return prefix##add_##mode(x, -y); }                                    \
    __device__ T prefix##rcp_##mode(T x) { return prefix##div_##mode(1, x); }                                          \
    __device__ T __ull2##T##_##mode(unsigned long long n) { return FROM_UNSIGNED(T, OWN, n, direction); }              \
    __device__ T __ll2##T##_##mode(long long n) { return FROM_SIGNED(T, OWN, n, direction); }

#define IN_DIRECTION(mode, way, direction)                                                                             \
    OF_TYPE(float, __kc_float, __f, __fmaf, mode, way, direction)                                                      \
    OF_TYPE(double, __kc_double, __d, __fma, mode, way, direction)                                                     \
    __device__ float __int2float_##mode(int n) { return FROM_SIGNED(float, __kc_float, n, direction); }                \
    __device__ float __uint2float_##mode(unsigned n) { return FROM_UNSIGNED(float, __kc_float, n, direction); }        \
    __device__ float __double2float_##mode(double x) { return FROM_DOUBLE(x, direction); }
IN_DIRECTION(rd, down, -1)
IN_DIRECTION(ru, up, 1)
IN_DIRECTION(rz, inward, 0)

__device__ float __int2float_rn(int n) { return (float)n; }
__device__ float __uint2float_rn(unsigned n) { return (float)n; }
__device__ float __ll2float_rn(long long n) { return (float)n; }
__device__ float __ull2float_rn(unsigned long long n) { return (float)n; }
__device__ float __double2float_rn(double x) { return (float)x; }
__device__ double __int2double_rn(int n) { return (double)n; }
__device__ double __uint2double_rn(unsigned n) { return (double)n; }
__device__ double __ll2double_rn(long long n) { return (double)n; }
__device__ double __ull2double_rn(unsigned long long n) { return (double)n; }

#define TO_INTEGER(T, OWN, Integer, name)                                                                              \
    __device__ Integer __##T##2##name##_rn(T x) { return (Integer)OWN::rint(x); }                                      \
    __device__ Integer __##T##2##name##_rd(T x) { return (Integer)__kc_floor(x); }                                     \
    __device__ Integer __##T##2##name##_ru(T x) { return (Integer)__kc_ceil(x); }                                      \
    __device__ Integer __##T##2##name##_rz(T x) { return (Integer)x; }
#define TO_INTEGERS(T, OWN)                                                                                            \
    TO_INTEGER(T, OWN, int, int)                                                                                       \
    TO_INTEGER(T, OWN, unsigned, uint)                                                                                 \
    TO_INTEGER(T, OWN, long long, ll)                                                                                  \
    TO_INTEGER(T, OWN, unsigned long long, ull)
TO_INTEGERS(float, __kc_float)
TO_INTEGERS(double, __kc_double)

__device__ int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__device__ int __double2loint(double x) { return (int)__double_as_longlong(x); }
__device__ double __hiloint2double(int high, int low) {
    return __longlong_as_double((long long)high << 32 | (unsigned)low);
}

// A NaN gives 0. ptxas makes the first form a modifier of the instruction that gives x.
#if HAS_INTRINSICS
__device__ float __saturatef(float x) { return __kc_fmin(__kc_fmax(x, 0.0f), 1.0f); }
#else
__device__ float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
#endif
