// The functions of floats on every `stride`th float, against the functions of doubles, which accuracy.test holds to MPFR.
// On a GPU, stride=1 takes a second or so. For each row of the table, `found` gets the largest distance from the
// correctly rounded result, the largest error in thousandths of an ulp, and the bits of an argument past CUDA's bound.
//
// RUN: %kc run %s -grid=8,39 -block=64 stride=65521 flushes=0 found=zeros:117 passed=0 -save=passed:%t.txt
// RUN: FileCheck %s --match-full-lines < %t.txt
// RUN: %kc run -target=sm_90 -emulate %s -grid=8,39 -block=64 stride=65521 flushes=0 found=zeros:117 passed=0 -save=passed:%t.txt
// RUN: FileCheck %s --match-full-lines < %t.txt
// RUN: %if cuda-gpu %{ %kc run -target=sm_30 %s -grid=512,39 -block=64 stride=1 flushes=0 found=zeros:117 passed=0 -save=passed:%t.txt %}
// RUN: %if cuda-gpu %{ FileCheck %s --match-full-lines -DTHREADS=1277952 --check-prefix=GPU < %t.txt %}
// CHECK: 19968
// GPU: [[THREADS]]

// The bound, and the call for a float and for a double. y is any float, and z an exponent that keeps x^z finite.
#define OF_X(bound, name) ROW(bound, name##f(x), name(a))
#define TABLE                                                                                                          \
    OF_X(2, exp) OF_X(2, exp2) OF_X(2, exp10) OF_X(1, expm1) OF_X(3, sinh) OF_X(2, cosh) OF_X(2, tanh)                 \
    OF_X(1, log) OF_X(1, log2) OF_X(2, log10) OF_X(1, log1p)                                                           \
    OF_X(2, sin) OF_X(2, cos) OF_X(4, tan) OF_X(1, sinpi) OF_X(1, cospi) OF_X(2, asin) OF_X(2, acos) OF_X(2, atan)     \
    OF_X(2, rsqrt) OF_X(1, cbrt) OF_X(2, erf) OF_X(4, erfc) OF_X(5, normcdf) OF_X(0, sqrt)                             \
    OF_X(3, asinh) OF_X(4, acosh) OF_X(3, atanh) OF_X(2, erfinv) OF_X(4, erfcinv) OF_X(5, normcdfinv)                  \
    ROW(4, powf(x, z), pow(a, (double)z))                                                                              \
    ROW(3, atan2f(x, y), atan2(a, b))                                                                                  \
    ROW(3, hypotf(x, y), hypot(a, b))                                                                                  \
    ROW(0, fmodf(x, y), fmod(a, b))                                                                                    \
    ROW(0, x / y, opaque(a) / b)                                                                                       \
    ROW(0, 1 / x, 1 / opaque(a))                                                                                       \
    ROW(0, x / 0.3f, opaque(a) / 0.3f)                                                                                 \
    ROW(0, x / nearly_two, opaque(a) / nearly_two)

// Keeps kc from doing in floats what it sees to give the same result.
__device__ double opaque(double x) { return x * (gridDim.z == 1); }

__device__ int rank_of(float x) { return signbit(x) ? -__float_as_int(-x) : __float_as_int(x); }
__device__ bool is_subnormal(float x) { return (__float_as_uint(x) << 1) - 1 < 0xffffff; }

struct Findings {
    unsigned distance, error, argument;
};

__device__ void judge(Findings &worst, unsigned bound, float x, float got, double exact) {
    const float nearest = (float)exact;
    unsigned distance = abs((long long)rank_of(got) - rank_of(nearest));
    if (isnan(got) || isnan(nearest))
        distance = isnan(got) && isnan(nearest) ? 0 : ~0u;
    else if (got == 0 && exact == 0 && signbit(got) != signbit(exact))
        distance = ~0u;
    else if (isfinite(got) && isfinite(nearest) && !is_subnormal(nearest) && nearest != 0)
        worst.error = max(worst.error, (unsigned)ldexp(1000 * fabs(got - exact), 23 - ilogb(exact)));
    worst.distance = max(worst.distance, distance);
    if (distance > bound)
        worst.argument = __float_as_uint(x) | !__float_as_uint(x);
}

// With `flushes`, subnormal arguments and results are not judged.
extern "C" __global__ void every_float(unsigned stride, int flushes, unsigned *found, unsigned *passed) {
    const unsigned first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
    const float nearly_two = __uint_as_float(0x3fffffff - blockIdx.x % 8);
    Findings worst = {};
    unsigned bound = 0;
    for (unsigned long long place = first * (unsigned long long)stride; place >> 32 == 0; place += step * stride) {
        const unsigned bits = place, mixed = (bits ^ bits >> 15) * 0x2c1b3c6du;
        const float x = __uint_as_float(bits), y = __uint_as_float(mixed & 1 ? mixed : bits ^ mixed >> 5);
        const float z = (int)mixed * 0x1p-24f / __log2f(fabsf(x));
        const double a = x, b = y;
        float got = 0;
        double exact = 0;
        int row = 0;
#define ROW(most, of_float, of_double)                                                                                 \
    if (blockIdx.y == row++)                                                                                           \
        bound = most, got = of_float, exact = of_double;
        TABLE
        if (!flushes || !(is_subnormal(x) || is_subnormal(y) || is_subnormal((float)exact) || fabs(exact) == 0x1p-126f))
            judge(worst, bound, x, got, exact);
    }
    atomicMax(&found[3 * blockIdx.y], worst.distance);
    atomicMax(&found[3 * blockIdx.y + 1], worst.error);
    atomicMax(&found[3 * blockIdx.y + 2], worst.argument);
    atomicAdd(passed, worst.distance <= bound);
}
