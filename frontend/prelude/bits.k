// Rotates, funnel shifts, bit counts and bit casts.
#define FUNNEL(name, operation)                                                                                        \
    __device__ unsigned name(unsigned low, unsigned high, unsigned count) { return __kc_##operation(high, low, count); }

FUNNEL(__funnelshift_l, funnel_left)
FUNNEL(__funnelshift_r, funnel_right)
FUNNEL(__funnelshift_lc, funnel_left_clamp)
FUNNEL(__funnelshift_rc, funnel_right_clamp)

#define ROTATES(width, T)                                                                                              \
    constexpr T __builtin_rotateleft##width(T x, T count) { return __kc_funnel_left(x, x, (unsigned)count); }          \
    constexpr T __builtin_rotateright##width(T x, T count) { return __kc_funnel_right(x, x, (unsigned)count); }

ROTATES(8, unsigned char)
ROTATES(16, unsigned short)
ROTATES(32, unsigned)
ROTATES(64, unsigned long)

__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) { return __kc_permute(low, high, selector); }

__device__ int __popc(unsigned x) { return __kc_popcount(x); }
__device__ int __popcll(unsigned long long x) { return __kc_popcount(x); }
__device__ int __clz(int x) { return __kc_leading_zeros(x); }
__device__ int __clzll(long long x) { return __kc_leading_zeros(x); }
__device__ int __ffs(int x) { return 32 - __kc_leading_zeros(x & -x); }
__device__ int __ffsll(long long x) { return 64 - (int)__kc_leading_zeros(x & -x); }
__device__ unsigned __brev(unsigned x) { return __kc_reverse(x); }
__device__ unsigned long long __brevll(unsigned long long x) { return __kc_reverse(x); }

__device__ int __mulhi(int x, int y) { return __kc_mul_high_s(x, y); }
__device__ unsigned __umulhi(unsigned x, unsigned y) { return __kc_mul_high_u(x, y); }
__device__ long long __mul64hi(long long x, long long y) { return __kc_mul_high_s(x, y); }
__device__ unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __kc_mul_high_u(x, y); }

__device__ int __float_as_int(float x) { return __kc_bitcast<int>(x); }
__device__ unsigned __float_as_uint(float x) { return __kc_bitcast<unsigned>(x); }
__device__ float __int_as_float(int x) { return __kc_bitcast<float>(x); }
__device__ float __uint_as_float(unsigned x) { return __kc_bitcast<float>(x); }
__device__ long long __double_as_longlong(double x) { return __kc_bitcast<long long>(x); }
__device__ double __longlong_as_double(long long x) { return __kc_bitcast<double>(x); }
