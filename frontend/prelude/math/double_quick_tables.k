// Written by derive.py.

const real SINH_REACH = 0x1.8p0;
const real TANH_REACH = 0x1.4p-1;
const real ERFC_REACH = 0x1.cp4;
const real SHORT_LOG2E = 0x1.71547p0;
const real LN2_REST = 0x1.abc9e3b39803fp-56;
const real HALF_PI_LEFT = 0x1.00dffp0;
const real HALF_PI_RIGHT = 0x1.90c1254faf6dp0;

// Sums of parts. Those of a LOWER constant are rounded down, so that all are positive.
const real SHORT_LN2_HIGH = 0x1.62e43p-1;
const real SHORT_LN2_LOW = -0x1.05c610ca86c39p-29;
const real CUBE_FACTOR_HIGH = 0x1.ec709dc3a03fdp-1;
const real CUBE_FACTOR_LOW = 0x1.d27f05548af0cp-55;
const real LOWER_LOG2E_HIGH = 0x1.71547652b82fep0;
const real LOWER_LOG2E_LOW = 0x1.777d0ffda0d23p-56;
const real LOWER_LOG2_10_HIGH = 0x1.a934f0979a371p1;
const real LOWER_LOG2_10_LOW = 0x1.7f2495fb7fa6dp-53;
const real LOWER_LOG10_2_HIGH = 0x1.34413509f79fep-2;
const real LOWER_LOG10_2_LOW = 0x1.e623e2566b02dp-55;
const real LOWER_LN2_HIGH = 0x1.62e42fefa3p-1;
const real LOWER_LN2_LOW = 0x1.3de6af278ece6p-42;
const real LOWER_HALF_PI_HIGH = 0x1.921fb54442d18p0;
const real LOWER_HALF_PI_LOW = 0x1.1a62633145c06p-54;
const real LOWER_HALF_PI_LOWEST = 0x1.c1cd129024e08p-107;

// exp(x) = 1 + x + x^2 p(x)
__device__ real quick_exp_tail(real x) {
    real p = 0x1.a934ep-26;
    p = mad(p, x, 0x1.289bp-22);
    p = mad(p, x, 0x1.71e1dp-19);
    p = mad(p, x, 0x1.a019bp-16);
    p = mad(p, x, 0x1.a01ap-13);
    p = mad(p, x, 0x1.6c16c17b221f1p-10);
    p = mad(p, x, 0x1.111111115cd68p-7);
    p = mad(p, x, 0x1.5555555553789p-5);
    p = mad(p, x, 0x1.5555555555432p-3);
    p = mad(p, x, 0x1p-1);
    return p;
}

// 2^x = 1 + x log(2) + x^2 p(x)
__device__ real quick_exp2_tail(real x) {
    real p = 0x1.f53acp-32;
    p = mad(p, x, 0x1.e6275p-28);
    p = mad(p, x, 0x1.b51d6p-24);
    p = mad(p, x, 0x1.62bfcp-20);
    p = mad(p, x, 0x1.ffccp-17);
    p = mad(p, x, 0x1.4309131238047p-13);
    p = mad(p, x, 0x1.5d87fe77f181bp-10);
    p = mad(p, x, 0x1.3b2ab6fb9ededp-7);
    p = mad(p, x, 0x1.c6b08d704a3b6p-5);
    p = mad(p, x, 0x1.ebfbdff82c5adp-3);
    return p;
}

// sinh(x) = x + x^3 p(x^2)
__device__ real quick_sinh_tail(real x) {
    real p = 0x1.ac904p-49;
    p = mad(p, x, 0x1.ade7ap-41);
    p = mad(p, x, 0x1.61264p-33);
    p = mad(p, x, 0x1.ae645p-26);
    p = mad(p, x, 0x1.71de3a622afe9p-19);
    p = mad(p, x, 0x1.a01a019ffee4bp-13);
    p = mad(p, x, 0x1.11111111112c9p-7);
    p = mad(p, x, 0x1.5555555555553p-3);
    return p;
}

// tanh(x) = x + x^3 p(x^2)
__device__ real quick_tanh_tail(real x) {
    real p = -0x1.088f6p-16;
    p = mad(p, x, 0x1.40d5dp-14);
    p = mad(p, x, -0x1.de119p-13);
    p = mad(p, x, 0x1.333bbp-11);
    p = mad(p, x, -0x1.7d61cp-10);
    p = mad(p, x, 0x1.d6ce7p-9);
    p = mad(p, x, -0x1.226e1p-7);
    p = mad(p, x, 0x1.664f4738c9f2ep-6);
    p = mad(p, x, -0x1.ba1ba1b36b83cp-5);
    p = mad(p, x, 0x1.111111110852cp-3);
    p = mad(p, x, -0x1.55555555554d8p-2);
    return p;
}

// 2 atanh(x) = 2 x + x^3 p(x^2)
__device__ real quick_atanh_tail(real x) {
    real p = 0x1.2f592p-3;
    p = mad(p, x, 0x1.3998cp-3);
    p = mad(p, x, 0x1.7466ap-3);
    p = mad(p, x, 0x1.c71c5p-3);
    p = mad(p, x, 0x1.24924944bdf52p-2);
    p = mad(p, x, 0x1.999999997c411p-2);
    p = mad(p, x, 0x1.555555555559fp-1);
    return p;
}

// 2 atanh(x) / log(2) = 2 x / log(2) + CUBE_FACTOR x^3 + x^5 p(x^2)
__device__ real atanh_bits_tail(real x) {
    real p = 0x1.86d51p-3;
    p = mad(p, x, 0x1.87958p-3);
    p = mad(p, x, 0x1.c6a0dp-3);
    p = mad(p, x, 0x1.0c9a6p-2);
    p = mad(p, x, 0x1.484b142e053ffp-2);
    p = mad(p, x, 0x1.a61762a74576bp-2);
    p = mad(p, x, 0x1.2776c50ef9d87p-1);
    return p;
}

// sin(x) = x + x^3 p(x^2)
__device__ real quick_sin_tail(real x) {
    real p = 0x1.5c911p-33;
    p = mad(p, x, -0x1.ae5a9p-26);
    p = mad(p, x, 0x1.71de3p-19);
    p = mad(p, x, -0x1.a01a0194f0126p-13);
    p = mad(p, x, 0x1.111111110b6cfp-7);
    p = mad(p, x, -0x1.5555555555517p-3);
    return p;
}

// cos(x) = 1 + x^2 p(x^2)
__device__ real quick_cos_tail(real x) {
    real p = -0x1.44cfap-37;
    p = mad(p, x, 0x1.1e497p-29);
    p = mad(p, x, -0x1.27e3fp-22);
    p = mad(p, x, 0x1.a01ap-16);
    p = mad(p, x, -0x1.6c16c16ae6febp-10);
    p = mad(p, x, 0x1.5555555554b28p-5);
    p = mad(p, x, -0x1p-1);
    return p;
}

// tan(x) = x + x^3 p(x^2)
__device__ real quick_tan_tail(real x) {
    real p = 0x1.661d3p-17;
    p = mad(p, x, -0x1.d9ba1p-16);
    p = mad(p, x, 0x1.dbb6dp-15);
    p = mad(p, x, -0x1.28e73p-15);
    p = mad(p, x, 0x1.3a9c3p-14);
    p = mad(p, x, 0x1.4c5e6p-14);
    p = mad(p, x, 0x1.0160bp-12);
    p = mad(p, x, 0x1.347b4739d9e2ap-11);
    p = mad(p, x, 0x1.7db82p-10);
    p = mad(p, x, 0x1.d6d27p-9);
    p = mad(p, x, 0x1.226e3d687323ap-7);
    p = mad(p, x, 0x1.664f4845c8909p-6);
    p = mad(p, x, 0x1.ba1ba1bb30d25p-5);
    p = mad(p, x, 0x1.111111110fc16p-3);
    p = mad(p, x, 0x1.555555555556cp-2);
    return p;
}

// sin(pi x) = pi x + x^3 p(x^2)
__device__ real sinpi_tail(real x) {
    real p = 0x1.e3fcfp-12;
    p = mad(p, x, -0x1.e3009p-8);
    p = mad(p, x, 0x1.50783p-4);
    p = mad(p, x, -0x1.32d2cce313e14p-1);
    p = mad(p, x, 0x1.466bc67758b71p1);
    p = mad(p, x, -0x1.4abbce625be45p2);
    return p;
}

// cos(pi x) = 1 + x^2 p(x^2)
__device__ real cospi_tail(real x) {
    real p = -0x1.b31f3p-14;
    p = mad(p, x, 0x1.f9cedp-10);
    p = mad(p, x, -0x1.a6d1fp-6);
    p = mad(p, x, 0x1.e1f50687f47ffp-3);
    p = mad(p, x, -0x1.55d3c7e3cb9cap0);
    p = mad(p, x, 0x1.03c1f081b5aaep2);
    p = mad(p, x, -0x1.3bd3cc9be45dep2);
    return p;
}

// asin(x) = x + x^3 p(x^2)
__device__ real quick_asin_tail(real x) {
    real p = 0x1.04989p-5;
    p = mad(p, x, -0x1.075e7p-6);
    p = mad(p, x, 0x1.3e5f9p-6);
    p = mad(p, x, 0x1.ae25p-8);
    p = mad(p, x, 0x1.8e7d7p-7);
    p = mad(p, x, 0x1.c7086p-7);
    p = mad(p, x, 0x1.1c6b587aba0d1p-6);
    p = mad(p, x, 0x1.6e89fd4745a1ep-6);
    p = mad(p, x, 0x1.f1c72bd87a788p-6);
    p = mad(p, x, 0x1.6db6db43b8c18p-5);
    p = mad(p, x, 0x1.333333336c05cp-4);
    p = mad(p, x, 0x1.55555555553b7p-3);
    return p;
}

// atan(x) = x + x^3 p(x^2)
__device__ real quick_atan_tail(real x) {
    real p = -0x1.4a2c5p-16;
    p = mad(p, x, 0x1.c8258p-13);
    p = mad(p, x, -0x1.2acf2p-10);
    p = mad(p, x, 0x1.f0e7fp-9);
    p = mad(p, x, -0x1.2911ap-7);
    p = mad(p, x, 0x1.139819c63e301p-6);
    p = mad(p, x, -0x1.a49a39df23b7dp-6);
    p = mad(p, x, 0x1.162087f927563p-5);
    p = mad(p, x, -0x1.4eb77p-5);
    p = mad(p, x, 0x1.7ea4f66331e8fp-5);
    p = mad(p, x, -0x1.ad1d4p-5);
    p = mad(p, x, 0x1.e17288801afp-5);
    p = mad(p, x, -0x1.110813c07263cp-4);
    p = mad(p, x, 0x1.3b129fb2c03d1p-4);
    p = mad(p, x, -0x1.745d0052a7646p-4);
    p = mad(p, x, 0x1.c71c707fed1b5p-4);
    p = mad(p, x, -0x1.2492491f1623fp-3);
    p = mad(p, x, 0x1.9999999981cecp-3);
    p = mad(p, x, -0x1.555555555543ep-2);
    return p;
}
