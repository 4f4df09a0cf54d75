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
const real Y0_ZERO1_HIGH = 0x1.c982ecp-1f;
const real Y0_ZERO1_LOW = -0x1.cafa06p-27f;
const real Y0_ZERO2_HIGH = 0x1.fa9534p1f;
const real Y0_ZERO2_LOW = 0x1.b30ad4p-24f;
const real Y0_ZERO3_HIGH = 0x1.c581dcp2f;
const real Y0_ZERO3_LOW = 0x1.39c84p-24f;
const real Y1_ZERO1_HIGH = 0x1.193beep1f;
const real Y1_ZERO1_LOW = -0x1.6401b8p-24f;
const real Y1_ZERO2_HIGH = 0x1.5b7fe4p2f;
const real Y1_ZERO2_LOW = 0x1.d0f606p-23f;
const real Y1_ZERO3_HIGH = 0x1.13127ap3f;
const real Y1_ZERO3_LOW = 0x1.cc2d36p-22f;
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
