// For each function that has a quick form, `best_NAME` is the form that this target and mode use.

#define HAS_QUICK (!REPEATABLE && (CAN_ROUND_EXACTLY || MAY_HAVE_NATIVE_FLOATS))
#if HAS_QUICK
#define ESTIMATES_FLOATS (IS_SINGLE && CAN_APPROXIMATE)
#include "basics.k"
#include "exponentials.k"
#include "logarithms.k"
#include "trigonometry.k"
#include "algebraic.k"
#include "special.k"
#endif

// `result` goes before the call. On Vulkan the driver drops one of the two forms. The quick one stands in no branch, so
// that two calls can share their work.
#if !HAS_QUICK
#define CHOICE(name, result, ...) result name(__VA_ARGS__);
#elif CAN_ROUND_EXACTLY
#define CHOICE(name, result, ...) result quick_##name(__VA_ARGS__);
#else
#define CHOICE(name, result, ...) result quick_##name(__VA_ARGS__); if (!__kc_native_floats()) result name(__VA_ARGS__);
#endif

#define OF_ONE(name) __device__ real best_##name(real x) { real z; CHOICE(name, z =, x) return z; }
#define OF_TWO(name) __device__ real best_##name(real x, real y) { real z; CHOICE(name, z =, x, y) return z; }
#define GIVES_TWO(name) __device__ void best_##name(real x, real *s, real *c) { CHOICE(name, (void), x, s, c) }
OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh)
OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p) OF_TWO(pow) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) GIVES_TWO(sincos) OF_ONE(sinpi) OF_ONE(cospi) GIVES_TWO(sincospi)
OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_TWO(atan2)
OF_ONE(rsqrt) OF_ONE(cbrt) OF_TWO(hypot) OF_TWO(fmod)
OF_ONE(erf) OF_ONE(erfc) OF_ONE(normcdf) OF_ONE(erfinv) OF_ONE(erfcinv) OF_ONE(normcdfinv)
