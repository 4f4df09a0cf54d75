// <cuComplex.h>. Division and magnitude scale their operands, so that no square overflows.
#define COMPLEX(Complex, Pair, T, f)                                                                                   \
    typedef Pair Complex;                                                                                              \
    constexpr Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                                \
    constexpr T cuCreal##f(Complex z) { return z.x; }                                                                  \
    constexpr T cuCimag##f(Complex z) { return z.y; }                                                                  \
    constexpr Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                                     \
    constexpr Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                               \
    constexpr Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                               \
    constexpr Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }       \
    constexpr Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }             \
    __device__ T cuCabs##f(Complex z) { return hypot(z.x, z.y); }                                                      \
    __device__ Complex cuCdiv##f(Complex a, Complex b) {                                                               \
        const T scale = 1 / (fabs(b.x) + fabs(b.y));                                                                   \
        const Complex top = {a.x * scale, a.y * scale}, bottom = {b.x * scale, -b.y * scale};                          \
        const Complex product = cuCmul##f(top, bottom);                                                                \
        const T norm = bottom.x * bottom.x + bottom.y * bottom.y;                                                      \
        return {product.x / norm, product.y / norm};                                                                   \
    }

COMPLEX(cuFloatComplex, float2, float, f)
COMPLEX(cuDoubleComplex, double2, double, )

typedef cuFloatComplex cuComplex;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;
constexpr cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
constexpr cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
constexpr cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {(float)z.x, (float)z.y}; }
