// The functions of <math.h> and CUDA's additions, by the names that programs use. This is read once for each type, with
// `T` as the type, `OWN` as the namespace of its code, and `C_NAME(exp)` as expf or exp.

// For floats, C++ has both expf and an overload of exp.
#if IS_FLOAT
#define OVERLOADED(result, name, parameters, body)                                                                     \
    __device__ result name parameters { return body; }                                                                 \
    __device__ result name##f parameters { return body; }
#else
#define OVERLOADED(result, name, parameters, body)                                                                     \
    __device__ result name parameters { return body; }
#endif
#define OF_ONE(name) OVERLOADED(T, name, (T x), OWN::name(x))
#define OF_TWO(name) OVERLOADED(T, name, (T x, T y), OWN::name(x, y))
#define BEST_OF_ONE(name) OVERLOADED(T, name, (T x), OWN::best_##name(x))
#define BEST_OF_TWO(name) OVERLOADED(T, name, (T x, T y), OWN::best_##name(x, y))

// -use_fast_math puts intrinsics in place of these.
#if IS_FLOAT && FAST_MATH
#define CHOSEN(name) __##name##f
#else
#define CHOSEN(name) OWN::best_##name
#endif
#define REPLACEABLE(name) OVERLOADED(T, name, (T x), CHOSEN(name)(x))
REPLACEABLE(exp) REPLACEABLE(exp10) REPLACEABLE(log) REPLACEABLE(log2) REPLACEABLE(log10)
REPLACEABLE(sin) REPLACEABLE(cos) REPLACEABLE(tan) REPLACEABLE(tanh)
OVERLOADED(T, pow, (T x, T y), CHOSEN(pow)(x, y))
OVERLOADED(void, sincos, (T x, T *sine, T *cosine), CHOSEN(sincos)(x, sine, cosine))
#if IS_FLOAT && FAST_MATH && CAN_APPROXIMATE
OVERLOADED(T, exp2, (T x), __kc_rough_exp2(x))
#else
BEST_OF_ONE(exp2)
#endif

BEST_OF_ONE(expm1) BEST_OF_ONE(log1p) BEST_OF_ONE(sinh) BEST_OF_ONE(cosh) BEST_OF_ONE(sinpi) BEST_OF_ONE(cospi)
BEST_OF_ONE(asin) BEST_OF_ONE(acos) BEST_OF_ONE(atan) BEST_OF_TWO(atan2)
BEST_OF_ONE(rsqrt) BEST_OF_ONE(cbrt) BEST_OF_TWO(hypot) BEST_OF_TWO(fmod)
BEST_OF_ONE(erf) BEST_OF_ONE(erfc) BEST_OF_ONE(normcdf) BEST_OF_ONE(erfinv) BEST_OF_ONE(erfcinv)
BEST_OF_ONE(normcdfinv) BEST_OF_ONE(asinh) BEST_OF_ONE(acosh) BEST_OF_ONE(atanh)

OF_ONE(rcbrt) OF_TWO(remainder) OF_ONE(erfcx)
OF_ONE(lgamma) OF_ONE(tgamma) OF_ONE(cyl_bessel_i0) OF_ONE(cyl_bessel_i1)
OF_ONE(rint) OF_ONE(trunc) OF_ONE(round) OF_ONE(logb) OF_TWO(copysign) OF_TWO(fdim) OF_TWO(nextafter)

OVERLOADED(void, sincospi, (T x, T *sine, T *cosine), OWN::best_sincospi(x, sine, cosine))
OVERLOADED(T, remquo, (T x, T y, int *quotient), OWN::remquo(x, y, quotient))
OVERLOADED(T, modf, (T x, T *whole), OWN::modf(x, whole))
OVERLOADED(T, frexp, (T x, int *exponent), OWN::frexp(x, exponent))
OVERLOADED(T, ldexp, (T x, int exponent), OWN::ldexp(x, exponent))
OVERLOADED(T, scalbn, (T x, int exponent), OWN::ldexp(x, exponent))
OVERLOADED(T, scalbln, (T x, long exponent), OWN::scalbln(x, exponent))
OVERLOADED(int, ilogb, (T x), OWN::ilogb(x))
OVERLOADED(T, nearbyint, (T x), OWN::rint(x))
OVERLOADED(long, lrint, (T x), (long)OWN::rint(x))
OVERLOADED(long long, llrint, (T x), (long long)OWN::rint(x))
OVERLOADED(long, lround, (T x), (long)OWN::round(x))
OVERLOADED(long long, llround, (T x), (long long)OWN::round(x))

__device__ T C_NAME(j0)(T x) { return OWN::j0(x); }
__device__ T C_NAME(j1)(T x) { return OWN::j1(x); }
__device__ T C_NAME(y0)(T x) { return OWN::y0(x); }
__device__ T C_NAME(y1)(T x) { return OWN::y1(x); }
__device__ T C_NAME(jn)(int order, T x) { return OWN::jn(order, x); }
__device__ T C_NAME(yn)(int order, T x) { return OWN::yn(order, x); }
__device__ T C_NAME(rhypot)(T x, T y) { return OWN::rhypot(x, y); }
__device__ T C_NAME(norm3d)(T x, T y, T z) { return OWN::norm3d(x, y, z); }
__device__ T C_NAME(rnorm3d)(T x, T y, T z) { return OWN::rnorm3d(x, y, z); }
__device__ T C_NAME(norm4d)(T x, T y, T z, T w) { return OWN::norm4d(x, y, z, w); }
__device__ T C_NAME(rnorm4d)(T x, T y, T z, T w) { return OWN::rnorm4d(x, y, z, w); }
__device__ T C_NAME(norm)(int count, const T *coordinates) { return OWN::norm(count, coordinates); }
__device__ T C_NAME(rnorm)(int count, const T *coordinates) { return OWN::rnorm(count, coordinates); }
__device__ T C_NAME(nan)(const char *tag) { return OWN::not_a_number(); }

__device__ bool isnan(T x) { return OWN::isnan(x); }
__device__ bool isinf(T x) { return OWN::isinf(x); }
__device__ bool isfinite(T x) { return OWN::isfinite(x); }
__device__ bool isnormal(T x) { return OWN::isnormal(x); }
__device__ bool signbit(T x) { return OWN::signbit(x); }
__device__ int fpclassify(T x) { return OWN::fpclassify(x); }
__device__ int C_NAME(__isnan)(T x) { return OWN::isnan(x); }
__device__ int C_NAME(__isinf)(T x) { return OWN::isinf(x); }
__device__ int C_NAME(__finite)(T x) { return OWN::isfinite(x); }
__device__ int C_NAME(__signbit)(T x) { return OWN::signbit(x); }
__device__ bool isunordered(T x, T y) { return OWN::isnan(x) || OWN::isnan(y); }
__device__ bool isless(T x, T y) { return x < y; }
__device__ bool islessequal(T x, T y) { return x <= y; }
__device__ bool isgreater(T x, T y) { return x > y; }
__device__ bool isgreaterequal(T x, T y) { return x >= y; }
__device__ bool islessgreater(T x, T y) { return x < y || x > y; }

#undef OVERLOADED
#undef CHOSEN
#undef REPLACEABLE
#undef OF_ONE
#undef OF_TWO
#undef BEST_OF_ONE
#undef BEST_OF_TWO
#undef IS_FLOAT
#undef T
#undef OWN
#undef C_NAME
