// Written by derive.py.

const real LN2 = 0x1.62e43p-1f;
const real LOG10_2 = 0x1.344136p-2f;
const real LOG2_10 = 0x1.a934fp1f;
const real TWO_OVER_PI = 0x1.45f306p-1f;
const real RSQRT_PI = 0x1.20dd76p-1f;
const real RCBRT2 = 0x1.965feap-1f;
const real RCBRT4 = 0x1.428a3p-1f;

// Sums of parts. An exponent times LN2_HIGH is exact.
const real PI_HIGH = 0x1.921fb6p1f;
const real PI_LOW = -0x1.777a5cp-24f;
const real LN10_HIGH = 0x1.26bb1cp1f;
const real LN10_LOW = -0x1.12aabap-25f;
const real LOG2E_HIGH = 0x1.715476p0f;
const real LOG2E_LOW = 0x1.4ae0cp-26f;
const real LOG10E_HIGH = 0x1.bcb7b2p-2f;
const real LOG10E_LOW = -0x1.5b235ep-27f;
const real SQRT2_HIGH = 0x1.6a09e6p0f;
const real SQRT2_LOW = 0x1.9fcef4p-26f;
const real TWO_THIRDS_HIGH = 0x1.555556p-1f;
const real TWO_THIRDS_LOW = -0x1.555556p-26f;
const real ERFINV_LEAD_HIGH = 0x1.209b9cp0f;
const real ERFINV_LEAD_LOW = -0x1.23071ap-26f;
const real LGAMMA_LEAD_HIGH = 0x1.b0ee6p-2f;
const real LGAMMA_LEAD_LOW = 0x1.c824f4p-28f;
const real STIRLING_LEAD_HIGH = 0x1.acfe3ap-2f;
const real STIRLING_LEAD_LOW = -0x1.e6d052p-27f;
const real J0_ZERO1_HIGH = 0x1.33d152p1f;
const real J0_ZERO1_LOW = 0x1.d2e368p-24f;
const real J0_ZERO2_HIGH = 0x1.6148f6p2f;
const real J0_ZERO2_LOW = -0x1.34f46ep-24f;
const real J0_ZERO3_HIGH = 0x1.14eb56p3f;
const real J0_ZERO3_LOW = 0x1.999bdap-22f;
const real J1_ZERO1_HIGH = 0x1.ea7558p1f;
const real J1_ZERO1_LOW = -0x1.4a121ep-24f;
const real J1_ZERO2_HIGH = 0x1.c0ff6p2f;
const real J1_ZERO2_LOW = -0x1.8971b6p-23f;
const real J1_ZERO3_HIGH = 0x1.458d0ep3f;
const real J1_ZERO3_LOW = -0x1.e8407ap-22f;
const real LN2_HIGH = 0x1.62e4p-1f;
const real LN2_LOW = 0x1.7f7d1cp-20f;
const real HALF_PI_HIGH = 0x1.921fb6p0f;
const real HALF_PI_LOW = -0x1.777a5cp-25f;
const real HALF_PI_LOWEST = -0x1.ee59dap-50f;

// 2 / pi, after two words of zeros.
__device__ const unsigned TWO_OVER_PI_BITS[] = {0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0,
    0xdb629599, 0x3c439041, 0xfe5163ab};

// exp(x) = 1 + x + x^2 p(x)
__device__ real exp_tail(real x) {
    real p = 0x1.6b635cp-10f;
    p = mad(p, x, 0x1.1228e8p-7f);
    p = mad(p, x, 0x1.555724p-5f);
    p = mad(p, x, 0x1.5554aep-3f);
    p = mad(p, x, 0x1.fffffep-2f);
    return p;
}

// 2^x = 1 + x p(x)
__device__ real exp2_tail(real x) {
    real p = 0x1.3f906cp-13f;
    p = mad(p, x, 0x1.5f0a66p-10f);
    p = mad(p, x, 0x1.3b30bp-7f);
    p = mad(p, x, 0x1.c6af78p-5f);
    p = mad(p, x, 0x1.ebfbd8p-3f);
    p = mad(p, x, 0x1.62e43p-1f);
    return p;
}

// log(1 + x) = x + x^2 p(x)
__device__ real log_tail(real x) {
    real p = -0x1.325eaap-4f;
    p = mad(p, x, 0x1.06bc54p-3f);
    p = mad(p, x, -0x1.0fa674p-3f);
    p = mad(p, x, 0x1.22b7ep-3f);
    p = mad(p, x, -0x1.54223ep-3f);
    p = mad(p, x, 0x1.99a01cp-3f);
    p = mad(p, x, -0x1.000434p-2f);
    p = mad(p, x, 0x1.555558p-2f);
    p = mad(p, x, -0x1.fffff8p-2f);
    return p;
}

// 2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2)
__device__ real atanh_tail(real x) {
    real p = 0x1.dfbd04p-3f;
    p = mad(p, x, 0x1.2451d4p-2f);
    p = mad(p, x, 0x1.999a02p-2f);
    return p;
}

// tanh(x) = x + x^3 p(x^2)
__device__ real tanh_tail(real x) {
    real p = -0x1.74db72p-12f;
    p = mad(p, x, 0x1.2c5384p-9f);
    p = mad(p, x, -0x1.03ecb8p-7f);
    p = mad(p, x, 0x1.5fe224p-6f);
    p = mad(p, x, -0x1.b95b52p-5f);
    p = mad(p, x, 0x1.110b9cp-3f);
    p = mad(p, x, -0x1.55553ap-2f);
    return p;
}

// sin(x) = x + x^3 p(x^2)
__device__ real sin_tail(real x) {
    real p = -0x1.98e984p-13f;
    p = mad(p, x, 0x1.11061ep-7f);
    p = mad(p, x, -0x1.555542p-3f);
    return p;
}

// cos(x) = 1 + x^2 p(x^2)
__device__ real cos_tail(real x) {
    real p = 0x1.99989cp-16f;
    p = mad(p, x, -0x1.6c0b04p-10f);
    p = mad(p, x, 0x1.555548p-5f);
    p = mad(p, x, -0x1p-1f);
    return p;
}

// asin(x) = x + x^3 p(x^2)
__device__ real asin_tail(real x) {
    real p = 0x1.58f46p-5f;
    p = mad(p, x, 0x1.8caecep-6f);
    p = mad(p, x, 0x1.747212p-5f);
    p = mad(p, x, 0x1.330246p-4f);
    p = mad(p, x, 0x1.5555c8p-3f);
    return p;
}

// atan(x) = x + x^3 p(x^2)
__device__ real atan_tail(real x) {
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

// 1 / cbrt(x) = p(x), to 16 bits
__device__ real rough_rcbrt(real x) {
    real p = -0x1.103bacp-6f;
    p = mad(p, x, 0x1.396aaap-3f);
    p = mad(p, x, -0x1.2d7e64p-1f);
    p = mad(p, x, 0x1.3b07a8p0f);
    p = mad(p, x, -0x1.8e778ep0f);
    p = mad(p, x, 0x1.c74242p0f);
    return p;
}

// erf(x) = x + x p(x^2)
__device__ real erf_tail(real x) {
    real p = 0x1.48edeep-14f;
    p = mad(p, x, -0x1.a3c95cp-11f);
    p = mad(p, x, 0x1.53ff92p-8f);
    p = mad(p, x, -0x1.b7f858p-6f);
    p = mad(p, x, 0x1.ce2cfp-4f);
    p = mad(p, x, -0x1.81273ep-2f);
    p = mad(p, x, 0x1.06eba8p-3f);
    return p;
}

// log(erfc(1 + x)) = p(x), as closely as erf needs
__device__ real log_erfc(real x) {
    real p = -0x1.2fe86p-10f;
    p = mad(p, x, 0x1.289606p-7f);
    p = mad(p, x, -0x1.50480ap-5f);
    p = mad(p, x, -0x1.afba38p-1f);
    p = mad(p, x, -0x1.51c97p1f);
    p = mad(p, x, -0x1.d97fcp0f);
    return p;
}

// (1 + 2 x) erfcx(x) = 1 + p((x - 3) / (x + 3))
__device__ real erfcx_tail(real x) {
    real p = 0x1.44b226p-14f;
    p = mad(p, x, -0x1.889b5cp-14f);
    p = mad(p, x, -0x1.7d0618p-11f);
    p = mad(p, x, 0x1.ec4dccp-10f);
    p = mad(p, x, 0x1.479a9p-9f);
    p = mad(p, x, -0x1.8563dcp-6f);
    p = mad(p, x, 0x1.17d2f8p-4f);
    p = mad(p, x, -0x1.e88bdcp-4f);
    p = mad(p, x, 0x1.0982dep-3f);
    p = mad(p, x, -0x1.85a18cp-5f);
    p = mad(p, x, -0x1.15c08p-3f);
    p = mad(p, x, 0x1.03148cp-2f);
    return p;
}

// erfinv(x) / x = ERFINV_LEAD + t p(t), where t = -log(1 - x^2) - 1
__device__ real erfinv_near(real x) {
    real p = -0x1.56badap-27f;
    p = mad(p, x, 0x1.4cf144p-23f);
    p = mad(p, x, -0x1.34fc02p-21f);
    p = mad(p, x, -0x1.22d9fp-18f);
    p = mad(p, x, 0x1.40fe74p-15f);
    p = mad(p, x, 0x1.a40a48p-14f);
    p = mad(p, x, -0x1.377b56p-9f);
    p = mad(p, x, 0x1.16930ep-8f);
    p = mad(p, x, 0x1.fb8fcep-3f);
    return p;
}

// erfinv(x) / x = sqrt(w) (1 + p(log(w) - 2)), where w = -log(1 - x^2)
__device__ real erfinv_middle(real x) {
    real p = 0x1.45b9eep-12f;
    p = mad(p, x, -0x1.1643e4p-10f);
    p = mad(p, x, 0x1.c7ed82p-12f);
    p = mad(p, x, 0x1.4d2618p-9f);
    p = mad(p, x, -0x1.9758acp-9f);
    p = mad(p, x, -0x1.9663d6p-9f);
    p = mad(p, x, 0x1.7d40ap-7f);
    p = mad(p, x, -0x1.ece5cep-7f);
    p = mad(p, x, 0x1.a2dd48p-8f);
    p = mad(p, x, 0x1.c3df7ep-6f);
    p = mad(p, x, -0x1.f5df1cp-5f);
    return p;
}

// erfinv(x) / x = sqrt(w) (1 + p(log(w) - 4)), where w = -log(1 - x^2)
__device__ real erfinv_far(real x) {
    real p = 0x1.d14f6ap-17f;
    p = mad(p, x, -0x1.519834p-15f);
    p = mad(p, x, 0x1.9b49aep-16f);
    p = mad(p, x, 0x1.470566p-11f);
    p = mad(p, x, -0x1.0d5d8cp-8f);
    p = mad(p, x, 0x1.a18b96p-7f);
    p = mad(p, x, -0x1.1b2edap-6f);
    return p;
}

// lgamma(2 + x) = LGAMMA_LEAD x + x^2 p(x)
__device__ real lgamma_tail(real x) {
    real p = -0x1.093464p-12f;
    p = mad(p, x, 0x1.2902acp-11f);
    p = mad(p, x, -0x1.36ff1cp-10f);
    p = mad(p, x, 0x1.79938cp-9f);
    p = mad(p, x, -0x1.e40deap-8f);
    p = mad(p, x, 0x1.51347cp-6f);
    p = mad(p, x, -0x1.13dffep-4f);
    p = mad(p, x, 0x1.4a34ccp-2f);
    return p;
}

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x
__device__ real stirling_tail(real x) {
    real p = -0x1.6a1b3cp-9f;
    p = mad(p, x, 0x1.555546p-4f);
    return p;
}

// j0(x) = p(64 - x^2) times x^2 - z^2 for each of its first three zeros z
__device__ real j0_near(real x) {
    real p = -0x1.2e6364p-65f;
    p = mad(p, x, -0x1.7c7a5cp-58f);
    p = mad(p, x, -0x1.0d3ba8p-49f);
    p = mad(p, x, -0x1.a5233ep-42f);
    p = mad(p, x, -0x1.f10c12p-35f);
    p = mad(p, x, -0x1.840deep-28f);
    p = mad(p, x, -0x1.5ffb84p-22f);
    p = mad(p, x, -0x1.0f085cp-17f);
    return p;
}

// Hankel's P for j0(x) is p(1 / x^2)
__device__ real j0_cosine(real x) {
    real p = 0x1.9c6972p-4f;
    p = mad(p, x, -0x1.1fbc16p-4f);
    p = mad(p, x, 0x1.fffffep-1f);
    return p;
}

// Hankel's Q for j0(x) is p(1 / x^2) / x
__device__ real j0_sine(real x) {
    real p = -0x1.847784p-3f;
    p = mad(p, x, 0x1.2ae4a8p-4f);
    p = mad(p, x, -0x1.ffff78p-4f);
    return p;
}

// i0(x) = p(x^2)
__device__ real i0_near(real x) {
    real p = 0x1.059acp-46f;
    p = mad(p, x, 0x1.2535b6p-39f);
    p = mad(p, x, 0x1.08731p-31f);
    p = mad(p, x, 0x1.228318p-24f);
    p = mad(p, x, 0x1.c73a1ap-18f);
    p = mad(p, x, 0x1.c71a12p-12f);
    p = mad(p, x, 0x1.000016p-6f);
    p = mad(p, x, 0x1.fffffep-3f);
    p = mad(p, x, 0x1p0f);
    return p;
}

// i0(x) = exp(x) / sqrt(x) p(12 / x - 1)
__device__ real i0_far(real x) {
    real p = 0x1.3a3936p-19f;
    p = mad(p, x, 0x1.0cdbe8p-17f);
    p = mad(p, x, 0x1.0ef3c8p-15f);
    p = mad(p, x, 0x1.147eb8p-12f);
    p = mad(p, x, 0x1.2deda4p-8f);
    p = mad(p, x, 0x1.9cfde4p-2f);
    return p;
}

// j1(x) = x p(64 - x^2) times x^2 - z^2 for each of its first three zeros z
__device__ real j1_near(real x) {
    real p = -0x1.5480f8p-78f;
    p = mad(p, x, -0x1.91bb36p-72f);
    p = mad(p, x, -0x1.bdc228p-62f);
    p = mad(p, x, -0x1.c4f4cep-54f);
    p = mad(p, x, -0x1.ac2982p-46f);
    p = mad(p, x, -0x1.1e7c4ep-38f);
    p = mad(p, x, -0x1.0554f8p-31f);
    p = mad(p, x, -0x1.1c7a98p-25f);
    p = mad(p, x, -0x1.116b4p-20f);
    return p;
}

// Hankel's P for j1(x) is p(1 / x^2)
__device__ real j1_cosine(real x) {
    real p = 0x1.0bbf8cp-1f;
    p = mad(p, x, -0x1.24b8a2p-3f);
    p = mad(p, x, 0x1.dffcb6p-4f);
    p = mad(p, x, 0x1p0f);
    return p;
}

// Hankel's Q for j1(x) is p(1 / x^2) / x
__device__ real j1_sine(real x) {
    real p = 0x1.df54d8p-3f;
    p = mad(p, x, -0x1.a2b4e8p-4f);
    p = mad(p, x, 0x1.7fffd8p-2f);
    return p;
}

// i1(x) = x p(x^2)
__device__ real i1_near(real x) {
    real p = 0x1.082802p-42f;
    p = mad(p, x, 0x1.fdc294p-36f);
    p = mad(p, x, 0x1.8d0766p-28f);
    p = mad(p, x, 0x1.6b1f74p-21f);
    p = mad(p, x, 0x1.c738bp-15f);
    p = mad(p, x, 0x1.5553e2p-9f);
    p = mad(p, x, 0x1.00000cp-4f);
    p = mad(p, x, 0x1p-1f);
    return p;
}

// i1(x) = exp(x) / sqrt(x) p(12 / x - 1)
__device__ real i1_far(real x) {
    real p = -0x1.0cfce6p-21f;
    p = mad(p, x, -0x1.707954p-19f);
    p = mad(p, x, -0x1.2be6f2p-17f);
    p = mad(p, x, -0x1.66fb4ep-15f);
    p = mad(p, x, -0x1.b72e88p-12f);
    p = mad(p, x, -0x1.b0950cp-7f);
    p = mad(p, x, 0x1.8b64p-2f);
    return p;
}
