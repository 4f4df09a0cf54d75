// Written by derive.py.

const real SINH_REACH = 0x1.8p0f;
const real TANH_REACH = 0x1.8p-1f;
const real ERFC_REACH = 0x1.6p3f;
const real SHORT_LOG2E = 0x1.71547p0f;
const real LN2_REST = -0x1.05c61p-29f;
const real HALF_PI_LEFT = 0x1.007c2p0f;
const real HALF_PI_RIGHT = 0x1.915d1ap0f;
const long long FIXED_HALF_PI = 0x6487ed5110b4611a; // times 2^62

// Sums of parts. Those of a LOWER constant are rounded down, so that all are positive.
const real SHORT_LN2_HIGH = 0x1.62e4p-1f;
const real SHORT_LN2_LOW = 0x1.7f7d1cp-20f;
const real CUBE_FACTOR_HIGH = 0x1.ec709ep-1f;
const real CUBE_FACTOR_LOW = -0x1.e2fe02p-28f;
const real LOWER_LOG2E_HIGH = 0x1.715476p0f;
const real LOWER_LOG2E_LOW = 0x1.4ae0bep-26f;
const real LOWER_LOG2_10_HIGH = 0x1.a934fp1f;
const real LOWER_LOG2_10_LOW = 0x1.2f346ep-24f;
const real LOWER_LOG10_2_HIGH = 0x1.344134p-2f;
const real LOWER_LOG10_2_LOW = 0x1.09f79ep-26f;
const real LOWER_LN2_HIGH = 0x1.62ep-1f;
const real LOWER_LN2_LOW = 0x1.0bfbe8p-15f;
const real LOWER_HALF_PI_HIGH = 0x1.921fb4p0f;
const real LOWER_HALF_PI_LOW = 0x1.4442dp-24f;
const real LOWER_HALF_PI_LOWEST = 0x1.846988p-48f;

// exp(x) = 1 + x + x^2 p(x)
__device__ real quick_exp_tail(real x) {
    real p = 0x1.684fe4p-10f;
    p = mad(p, x, 0x1.123bfp-7f);
    p = mad(p, x, 0x1.555b9ap-5f);
    p = mad(p, x, 0x1.55548ep-3f);
    p = mad(p, x, 0x1.fffff8p-2f);
    return p;
}

// 2^x = 1 + x log(2) + x^2 p(x)
__device__ real quick_exp2_tail(real x) {
    real p = 0x1.3f8d14p-13f;
    p = mad(p, x, 0x1.5f068p-10f);
    p = mad(p, x, 0x1.3b30b4p-7f);
    p = mad(p, x, 0x1.c6af84p-5f);
    p = mad(p, x, 0x1.ebfbd8p-3f);
    return p;
}

// sinh(x) = x + x^3 p(x^2)
__device__ real quick_sinh_tail(real x) {
    real p = 0x1.84587ap-19f;
    p = mad(p, x, 0x1.9f9128p-13f);
    p = mad(p, x, 0x1.11129ap-7f);
    p = mad(p, x, 0x1.55555p-3f);
    return p;
}

// tanh(x) = x + x^3 p(x^2)
__device__ real quick_tanh_tail(real x) {
    real p = -0x1.3750d2p-8f;
    p = mad(p, x, 0x1.41beb2p-6f);
    p = mad(p, x, -0x1.b5435ap-5f);
    p = mad(p, x, 0x1.10ebf4p-3f);
    p = mad(p, x, -0x1.555498p-2f);
    return p;
}

// 2 atanh(x) = 2 x + x^3 p(x^2)
__device__ real quick_atanh_tail(real x) {
    real p = 0x1.31e0f2p-2f;
    p = mad(p, x, 0x1.995ed4p-2f);
    p = mad(p, x, 0x1.55557ap-1f);
    return p;
}

// 2 atanh(x) / log(2) = 2 x / log(2) + CUBE_FACTOR x^3 + x^5 p(x^2)
__device__ real atanh_bits_tail(real x) {
    real p = 0x1.5a269cp-2f;
    p = mad(p, x, 0x1.a5b946p-2f);
    p = mad(p, x, 0x1.277712p-1f);
    return p;
}

// sin(x) = x + x^3 p(x^2)
__device__ real quick_sin_tail(real x) {
    real p = -0x1.98e984p-13f;
    p = mad(p, x, 0x1.11061ep-7f);
    p = mad(p, x, -0x1.555542p-3f);
    return p;
}

// cos(x) = 1 + x^2 p(x^2)
__device__ real quick_cos_tail(real x) {
    real p = 0x1.99989cp-16f;
    p = mad(p, x, -0x1.6c0b04p-10f);
    p = mad(p, x, 0x1.555548p-5f);
    p = mad(p, x, -0x1p-1f);
    return p;
}

// tan(x) = x + x^3 p(x^2)
__device__ real quick_tan_tail(real x) {
    real p = 0x1.400f0cp-7f;
    p = mad(p, x, 0x1.44c05ap-9f);
    p = mad(p, x, 0x1.96c92ap-6f);
    p = mad(p, x, 0x1.b4a2fcp-5f);
    p = mad(p, x, 0x1.1134bap-3f);
    p = mad(p, x, 0x1.5554bcp-2f);
    return p;
}

// sin(pi x) = pi x + x^3 p(x^2)
__device__ real sinpi_tail(real x) {
    real p = -0x1.2dbeaep-1f;
    p = mad(p, x, 0x1.465fc8p1f);
    p = mad(p, x, -0x1.4abbbep2f);
    return p;
}

// cos(pi x) = 1 + x^2 p(x^2)
__device__ real cospi_tail(real x) {
    real p = 0x1.d61e28p-3f;
    p = mad(p, x, -0x1.55b684p0f);
    p = mad(p, x, 0x1.03c1b6p2f);
    p = mad(p, x, -0x1.3bd3ccp2f);
    return p;
}

// asin(x) = x + x^3 p(x^2)
__device__ real quick_asin_tail(real x) {
    real p = 0x1.58f46p-5f;
    p = mad(p, x, 0x1.8caecep-6f);
    p = mad(p, x, 0x1.747212p-5f);
    p = mad(p, x, 0x1.330246p-4f);
    p = mad(p, x, 0x1.5555c8p-3f);
    return p;
}

// atan(x) = x + x^3 p(x^2)
__device__ real quick_atan_tail(real x) {
    real p = 0x1.747062p-9f;
    p = mad(p, x, -0x1.06f59p-6f);
    p = mad(p, x, 0x1.5dbd24p-5f);
    p = mad(p, x, -0x1.338896p-4f);
    p = mad(p, x, 0x1.b40856p-4f);
    p = mad(p, x, -0x1.22ef6ap-3f);
    p = mad(p, x, 0x1.99759cp-3f);
    p = mad(p, x, -0x1.5554cap-2f);
    return p;
}

// log(1 + x) = x log(e) + x^2 p(x)
__device__ real quick_log_tail(real x) {
    real p = 0x1.5c673ep-4f;
    p = mad(p, x, -0x1.22ca3ap-3f);
    p = mad(p, x, 0x1.3236f2p-3f);
    p = mad(p, x, -0x1.53b804p-3f);
    p = mad(p, x, 0x1.98ca82p-3f);
    p = mad(p, x, -0x1.00028cp-2f);
    p = mad(p, x, 0x1.555704p-2f);
    p = mad(p, x, -0x1p-1f);
    return p;
}

// log2(1 + x) = x log2(e) + x^2 p(x)
__device__ real quick_log2_tail(real x) {
    real p = 0x1.f7178ep-4f;
    p = mad(p, x, -0x1.a3a288p-3f);
    p = mad(p, x, 0x1.b9bcaep-3f);
    p = mad(p, x, -0x1.ea16f6p-3f);
    p = mad(p, x, 0x1.26e1a2p-2f);
    p = mad(p, x, -0x1.71584ap-2f);
    p = mad(p, x, 0x1.ec730ap-2f);
    p = mad(p, x, -0x1.715476p-1f);
    return p;
}

// log10(1 + x) = x log10(e) + x^2 p(x)
__device__ real quick_log10_tail(real x) {
    real p = 0x1.2f99b4p-5f;
    p = mad(p, x, -0x1.f9a502p-5f);
    p = mad(p, x, 0x1.09e4f6p-4f);
    p = mad(p, x, -0x1.270802p-4f);
    p = mad(p, x, 0x1.631356p-4f);
    p = mad(p, x, -0x1.bcbcc2p-4f);
    p = mad(p, x, 0x1.287beap-3f);
    p = mad(p, x, -0x1.bcb7bp-3f);
    return p;
}

// log2(erfc(x)) = p(x), as closely as erf needs
__device__ real log2_erfc(real x) {
    real p = -0x1.b4184p-10f;
    p = mad(p, x, 0x1.5dc4ccp-6f);
    p = mad(p, x, -0x1.060b28p-3f);
    p = mad(p, x, -0x1.e3637cp-1f);
    p = mad(p, x, -0x1.9cb8fep0f);
    p = mad(p, x, -0x1.f6939p-9f);
    return p;
}
