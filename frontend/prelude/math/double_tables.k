// Written by derive.py.

const real LN2 = 0x1.62e42fefa39efp-1;
const real LOG10_2 = 0x1.34413509f79ffp-2;
const real LOG2_10 = 0x1.a934f0979a371p1;
const real TWO_OVER_PI = 0x1.45f306dc9c883p-1;
const real RSQRT_PI = 0x1.20dd750429b6dp-1;
const real RCBRT2 = 0x1.965fea53d6e3dp-1;
const real RCBRT4 = 0x1.428a2f98d728bp-1;

// Sums of parts. An exponent times LN2_HIGH is exact.
const real PI_HIGH = 0x1.921fb54442d18p1;
const real PI_LOW = 0x1.1a62633145c07p-53;
const real LN10_HIGH = 0x1.26bb1bbb55516p1;
const real LN10_LOW = -0x1.f48ad494ea3e9p-53;
const real LOG2E_HIGH = 0x1.71547652b82fep0;
const real LOG2E_LOW = 0x1.777d0ffda0d24p-56;
const real LOG10E_HIGH = 0x1.bcb7b1526e50ep-2;
const real LOG10E_LOW = 0x1.95355baaafad3p-57;
const real SQRT2_HIGH = 0x1.6a09e667f3bcdp0;
const real SQRT2_LOW = -0x1.bdd3413b26456p-54;
const real TWO_THIRDS_HIGH = 0x1.5555555555555p-1;
const real TWO_THIRDS_LOW = 0x1.5555555555555p-55;
const real ERFINV_LEAD_HIGH = 0x1.209b9bb73e395p0;
const real ERFINV_LEAD_LOW = -0x1.aff2a7f28f864p-55;
const real LGAMMA_LEAD_HIGH = 0x1.b0ee6072093cep-2;
const real LGAMMA_LEAD_LOW = 0x1.6cb90701fbfabp-58;
const real STIRLING_LEAD_HIGH = 0x1.acfe390c97d69p-2;
const real STIRLING_LEAD_LOW = 0x1.3494bc9001442p-56;
const real J0_ZERO1_HIGH = 0x1.33d152e971b4p1;
const real J0_ZERO1_LOW = -0x1.0f539d7da258ep-53;
const real J0_ZERO2_HIGH = 0x1.6148f5b2c2e45p2;
const real J0_ZERO2_LOW = 0x1.75054cd60a517p-54;
const real J0_ZERO3_HIGH = 0x1.14eb56cccdecap3;
const real J0_ZERO3_LOW = -0x1.51970714c7c25p-52;
const real J1_ZERO1_HIGH = 0x1.ea75575af6f09p1;
const real J1_ZERO1_LOW = -0x1.60155a9d1b256p-53;
const real J1_ZERO2_HIGH = 0x1.c0ff5f3b4725p2;
const real J1_ZERO2_LOW = -0x1.b226d9d243827p-54;
const real J1_ZERO3_HIGH = 0x1.458d0d0bdfc29p3;
const real J1_ZERO3_LOW = 0x1.02610a51562b6p-51;
const real Y0_ZERO1_HIGH = 0x1.c982eb8d417eap-1;
const real Y0_ZERO1_LOW = 0x1.ea9d270347f83p-56;
const real Y0_ZERO2_HIGH = 0x1.fa9534d98569cp1;
const real Y0_ZERO2_LOW = -0x1.f06ae7804384ep-54;
const real Y0_ZERO3_HIGH = 0x1.c581dc4e72103p2;
const real Y0_ZERO3_LOW = -0x1.9774a495f56cfp-54;
const real Y1_ZERO1_HIGH = 0x1.193bed4dff243p1;
const real Y1_ZERO1_LOW = -0x1.bd1e50d219bfdp-55;
const real Y1_ZERO2_HIGH = 0x1.5b7fe4e87b02ep2;
const real Y1_ZERO2_LOW = 0x1.dfe7bac228e8cp-52;
const real Y1_ZERO3_HIGH = 0x1.13127ae6169b4p3;
const real Y1_ZERO3_LOW = 0x1.479cc068d9046p-52;
const real LN2_HIGH = 0x1.62e42fefa4p-1;
const real LN2_LOW = -0x1.8432a1b0e2634p-43;
const real HALF_PI_HIGH = 0x1.921fb54442d18p0;
const real HALF_PI_LOW = 0x1.1a62633145c07p-54;
const real HALF_PI_LOWEST = -0x1.f1976b7ed8fbcp-110;

// 2 / pi, after two words of zeros.
__device__ const unsigned TWO_OVER_PI_BITS[] = {0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0,
    0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c,
    0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
    0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};

// exp(x) = 1 + x + x^2 p(x)
__device__ real exp_tail(real x) {
    real p = 0x1.ae7b03344ef6ap-26;
    p = mad(p, x, 0x1.28a2c0e91cee8p-22);
    p = mad(p, x, 0x1.71de7e3f1bf17p-19);
    p = mad(p, x, 0x1.a019a677bf8e8p-16);
    p = mad(p, x, 0x1.a01a01798ab29p-13);
    p = mad(p, x, 0x1.6c16c17f39981p-10);
    p = mad(p, x, 0x1.1111111118213p-7);
    p = mad(p, x, 0x1.55555555520f4p-5);
    p = mad(p, x, 0x1.555555555553dp-3);
    p = mad(p, x, 0x1.0000000000005p-1);
    return p;
}

// 2^x = 1 + x p(x)
__device__ real exp2_tail(real x) {
    real p = 0x1.e9471c875b804p-32;
    p = mad(p, x, 0x1.e61c1058a1947p-28);
    p = mad(p, x, 0x1.b5253f6036401p-24);
    p = mad(p, x, 0x1.62bfc71ea7788p-20);
    p = mad(p, x, 0x1.ffcbfc595bcf6p-17);
    p = mad(p, x, 0x1.4309130f139cbp-13);
    p = mad(p, x, 0x1.5d87fe78a111cp-10);
    p = mad(p, x, 0x1.3b2ab6fb9ffb3p-7);
    p = mad(p, x, 0x1.c6b08d704a122p-5);
    p = mad(p, x, 0x1.ebfbdff82c5a5p-3);
    p = mad(p, x, 0x1.62e42fefa39efp-1);
    return p;
}

// log(1 + x) = x + x^2 p(x)
__device__ real log_tail(real x) {
    real p = 0x1.a469cbb914c35p-6;
    p = mad(p, x, -0x1.e7152bb13b605p-5);
    p = mad(p, x, 0x1.0b60d912dc16bp-4);
    p = mad(p, x, -0x1.d2eaf42636afp-5);
    p = mad(p, x, 0x1.d0028e65d9684p-5);
    p = mad(p, x, -0x1.fb2f124cac1d6p-5);
    p = mad(p, x, 0x1.11cfa48fc93cep-4);
    p = mad(p, x, -0x1.24df1772340e2p-4);
    p = mad(p, x, 0x1.3b0ba5314fa11p-4);
    p = mad(p, x, -0x1.55504c14955f7p-4);
    p = mad(p, x, 0x1.745d38ca24f78p-4);
    p = mad(p, x, -0x1.9999ca9c3d151p-4);
    p = mad(p, x, 0x1.c71c723e41273p-4);
    p = mad(p, x, -0x1.fffffeeb5f51ep-4);
    p = mad(p, x, 0x1.249249215c8aep-3);
    p = mad(p, x, -0x1.55555556fd4d1p-3);
    p = mad(p, x, 0x1.99999999a384bp-3);
    p = mad(p, x, -0x1.fffffffffda8ep-3);
    p = mad(p, x, 0x1.555555555551p-2);
    p = mad(p, x, -0x1.0000000000004p-1);
    return p;
}

// 2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2)
__device__ real atanh_tail(real x) {
    real p = 0x1.0e598b7c7aefep-3;
    p = mad(p, x, 0x1.0f7d3fea09204p-3);
    p = mad(p, x, 0x1.3b1f0bfa55e53p-3);
    p = mad(p, x, 0x1.745ce91f64196p-3);
    p = mad(p, x, 0x1.c71c722fe9c04p-3);
    p = mad(p, x, 0x1.2492492455c45p-2);
    p = mad(p, x, 0x1.9999999999b45p-2);
    return p;
}

// tanh(x) = x + x^3 p(x^2)
__device__ real tanh_tail(real x) {
    real p = -0x1.0afd39ce9b8a2p-24;
    p = mad(p, x, 0x1.5d3b84762976p-21);
    p = mad(p, x, -0x1.c92860bf0f86fp-19);
    p = mad(p, x, 0x1.9d2f4e1b2f0bp-17);
    p = mad(p, x, -0x1.2e688bba72e5ap-15);
    p = mad(p, x, 0x1.8d57c8d24a407p-14);
    p = mad(p, x, -0x1.f32a95557df8dp-13);
    p = mad(p, x, 0x1.351fcf8b24a3cp-11);
    p = mad(p, x, -0x1.7d9b8d15ac1bep-10);
    p = mad(p, x, 0x1.d6d3084bc50f8p-9);
    p = mad(p, x, -0x1.226e2e6d78c63p-7);
    p = mad(p, x, 0x1.664f48322c668p-6);
    p = mad(p, x, -0x1.ba1ba1b7eb215p-5);
    p = mad(p, x, 0x1.111111110d2ddp-3);
    p = mad(p, x, -0x1.5555555555507p-2);
    return p;
}

// sin(x) = x + x^3 p(x^2)
__device__ real sin_tail(real x) {
    real p = 0x1.5d68006b1952bp-33;
    p = mad(p, x, -0x1.ae5dd0ca8108p-26);
    p = mad(p, x, 0x1.71de34b6fbf28p-19);
    p = mad(p, x, -0x1.a01a019b30302p-13);
    p = mad(p, x, 0x1.111111110f145p-7);
    p = mad(p, x, -0x1.5555555555544p-3);
    return p;
}

// cos(x) = 1 + x^2 p(x^2)
__device__ real cos_tail(real x) {
    real p = -0x1.8f76b704e1d9ep-37;
    p = mad(p, x, 0x1.1ee97e0b08d08p-29);
    p = mad(p, x, -0x1.27e4f764f6632p-22);
    p = mad(p, x, 0x1.a01a019bc7a92p-16);
    p = mad(p, x, -0x1.6c16c16c147d4p-10);
    p = mad(p, x, 0x1.5555555555547p-5);
    p = mad(p, x, -0x1p-1);
    return p;
}

// asin(x) = x + x^3 p(x^2)
__device__ real asin_tail(real x) {
    real p = 0x1.04975b2137fa3p-5;
    p = mad(p, x, -0x1.075a90079030dp-6);
    p = mad(p, x, 0x1.3e5cdb40af60fp-6);
    p = mad(p, x, 0x1.ae2946e15bc09p-8);
    p = mad(p, x, 0x1.8e7ce740fc94ep-7);
    p = mad(p, x, 0x1.c70876a6feda2p-7);
    p = mad(p, x, 0x1.1c6b575742861p-6);
    p = mad(p, x, 0x1.6e89fd4d337c6p-6);
    p = mad(p, x, 0x1.f1c72bdb3836fp-6);
    p = mad(p, x, 0x1.6db6db438bf1dp-5);
    p = mad(p, x, 0x1.333333336d0c6p-4);
    p = mad(p, x, 0x1.5555555555399p-3);
    return p;
}

// atan(x) = x + x^3 p(x^2)
__device__ real atan_tail(real x) {
    real p = -0x1.4a2bb05843febp-16;
    p = mad(p, x, 0x1.c824eb3657937p-13);
    p = mad(p, x, -0x1.2aced437a67e3p-10);
    p = mad(p, x, 0x1.f0e78059cda5ep-9);
    p = mad(p, x, -0x1.291161f6fd573p-7);
    p = mad(p, x, 0x1.1397e6863be52p-6);
    p = mad(p, x, -0x1.a499fbade7921p-6);
    p = mad(p, x, 0x1.16206c65d806dp-5);
    p = mad(p, x, -0x1.4eb75e17df564p-5);
    p = mad(p, x, 0x1.7ea4ed9c4deffp-5);
    p = mad(p, x, -0x1.ad1d3c54bf2d9p-5);
    p = mad(p, x, 0x1.e17286e0dc9d3p-5);
    p = mad(p, x, -0x1.1108135f59fabp-4);
    p = mad(p, x, 0x1.3b129f8d3ac9fp-4);
    p = mad(p, x, -0x1.745d00489bd71p-4);
    p = mad(p, x, 0x1.c71c707e39cbdp-4);
    p = mad(p, x, -0x1.2492491f00d45p-3);
    p = mad(p, x, 0x1.9999999980c54p-3);
    p = mad(p, x, -0x1.555555555541ap-2);
    return p;
}

// 1 / cbrt(x) = p(x), to 16 bits
__device__ real rough_rcbrt(real x) {
    real p = -0x1.103ba49cebd4dp-6;
    p = mad(p, x, 0x1.396aaa305fb09p-3);
    p = mad(p, x, -0x1.2d7e6742e2472p-1);
    p = mad(p, x, 0x1.3b07abbf9bab4p0);
    p = mad(p, x, -0x1.8e779141c19d6p0);
    p = mad(p, x, 0x1.c74242f935d3p0);
    return p;
}

// erf(x) = x + x p(x^2)
__device__ real erf_tail(real x) {
    real p = -0x1.aadfed8c5cab7p-31;
    p = mad(p, x, 0x1.d6d1129df1c7dp-27);
    p = mad(p, x, -0x1.5bfb9f8386962p-23);
    p = mad(p, x, 0x1.b97dc7cd14904p-20);
    p = mad(p, x, -0x1.f4ca130bd4b37p-17);
    p = mad(p, x, 0x1.f9a2b66c1a28p-14);
    p = mad(p, x, -0x1.c02db00a4932ep-11);
    p = mad(p, x, 0x1.565bccf79918cp-8);
    p = mad(p, x, -0x1.b82ce311eba5fp-6);
    p = mad(p, x, 0x1.ce2f21a04082ep-4);
    p = mad(p, x, -0x1.812746b0379b1p-2);
    p = mad(p, x, 0x1.06eba8214db68p-3);
    return p;
}

// log(erfc(1 + x)) = p(x), as closely as erf needs
__device__ real log_erfc(real x) {
    real p = 0x1.293a29d06011ap-36;
    p = mad(p, x, -0x1.83bf614a8beb8p-32);
    p = mad(p, x, 0x1.abaeff93f735dp-29);
    p = mad(p, x, -0x1.cbff9f0246d0ep-27);
    p = mad(p, x, 0x1.b379bf78aa192p-28);
    p = mad(p, x, 0x1.42f1f65a1cc2bp-22);
    p = mad(p, x, -0x1.2f947beca35e7p-19);
    p = mad(p, x, 0x1.48d638ac48d6bp-17);
    p = mad(p, x, -0x1.c9e1bf93e04fcp-16);
    p = mad(p, x, 0x1.b9fcec7fe6d6dp-16);
    p = mad(p, x, 0x1.f1a6daa724829p-13);
    p = mad(p, x, -0x1.033f34bcd4f18p-9);
    p = mad(p, x, 0x1.48c9d20409feep-7);
    p = mad(p, x, -0x1.5477f090ce283p-5);
    p = mad(p, x, -0x1.afabc11a31d56p-1);
    p = mad(p, x, -0x1.51c9b0006c199p1);
    p = mad(p, x, -0x1.d97fbf27aa2a2p0);
    return p;
}

// (1 + 2 x) erfcx(x) = 1 + p((x - 3) / (x + 3))
__device__ real erfcx_tail(real x) {
    real p = 0x1.d3651f4b3cc24p-31;
    p = mad(p, x, 0x1.0f3c5290e9907p-30);
    p = mad(p, x, -0x1.1cad2b7f91b03p-27);
    p = mad(p, x, -0x1.c987c09722ed3p-27);
    p = mad(p, x, 0x1.625562a15040bp-25);
    p = mad(p, x, 0x1.b56a9aab99d2ap-24);
    p = mad(p, x, -0x1.2e4e53c8d4033p-23);
    p = mad(p, x, -0x1.4b0a9c563d9cdp-21);
    p = mad(p, x, 0x1.7e5183f9507c9p-22);
    p = mad(p, x, 0x1.d20e22adc2a6bp-19);
    p = mad(p, x, -0x1.8878606cb18aep-21);
    p = mad(p, x, -0x1.513b33853653ep-16);
    p = mad(p, x, 0x1.4c242b728645bp-18);
    p = mad(p, x, 0x1.065a3319e9699p-13);
    p = mad(p, x, -0x1.b9126ba147f6cp-14);
    p = mad(p, x, -0x1.98db50c87758ep-11);
    p = mad(p, x, 0x1.ef1bdd284f6ebp-10);
    p = mad(p, x, 0x1.4b884e41687fp-9);
    p = mad(p, x, -0x1.8574c40b9da17p-6);
    p = mad(p, x, 0x1.17ca2877f2a4ap-4);
    p = mad(p, x, -0x1.e88b803a499fdp-4);
    p = mad(p, x, 0x1.098366a5b4658p-3);
    p = mad(p, x, -0x1.85a15c58aa5e6p-5);
    p = mad(p, x, -0x1.15c084bb9e8f2p-3);
    p = mad(p, x, 0x1.03148b5f9261dp-2);
    return p;
}

// erfinv(x) / x = ERFINV_LEAD + t p(t), where t = -log(1 - x^2) - 1
__device__ real erfinv_near(real x) {
    real p = -0x1.3c26148adebd9p-55;
    p = mad(p, x, 0x1.0663415bff36p-50);
    p = mad(p, x, -0x1.4f0c841308c1ap-47);
    p = mad(p, x, 0x1.262bea9d8971dp-45);
    p = mad(p, x, 0x1.5145d23bb094p-43);
    p = mad(p, x, -0x1.85fffa5d0d8a2p-40);
    p = mad(p, x, -0x1.0386c9159f63bp-38);
    p = mad(p, x, 0x1.293d498f2de16p-34);
    p = mad(p, x, 0x1.22c93132477c2p-36);
    p = mad(p, x, -0x1.9fa22748a9ca9p-29);
    p = mad(p, x, 0x1.9f1393152dd33p-28);
    p = mad(p, x, 0x1.06ac89cc523a9p-23);
    p = mad(p, x, -0x1.2f73f697fc8f4p-21);
    p = mad(p, x, -0x1.1eee00c0848b1p-18);
    p = mad(p, x, 0x1.4075e57f9572ep-15);
    p = mad(p, x, 0x1.a3f0f049f588fp-14);
    p = mad(p, x, -0x1.3779be7c1c512p-9);
    p = mad(p, x, 0x1.16931130fae04p-8);
    p = mad(p, x, 0x1.fb8fccc60651ep-3);
    return p;
}

// erfinv(x) / x = sqrt(w) (1 + p(log(w) - 2)), where w = -log(1 - x^2)
__device__ real erfinv_middle(real x) {
    real p = -0x1.83addfa6ce478p-24;
    p = mad(p, x, 0x1.a94bf181e1a22p-21);
    p = mad(p, x, -0x1.eea44f85a66f3p-20);
    p = mad(p, x, -0x1.b422c9ab6a80fp-20);
    p = mad(p, x, 0x1.5cb71044d9927p-17);
    p = mad(p, x, 0x1.6a28b150a7a8ep-24);
    p = mad(p, x, -0x1.2ee8db8a1f40fp-15);
    p = mad(p, x, 0x1.cfce7aaa47adap-18);
    p = mad(p, x, 0x1.bb4b61d7981ebp-14);
    p = mad(p, x, -0x1.b5bd45545d2f1p-16);
    p = mad(p, x, -0x1.22318a07dd34cp-12);
    p = mad(p, x, 0x1.570ee39e5e2b1p-14);
    p = mad(p, x, 0x1.57817fedc35a8p-11);
    p = mad(p, x, -0x1.1c39f7eea90cp-12);
    p = mad(p, x, -0x1.6dddcfebc6e0fp-10);
    p = mad(p, x, 0x1.f214f9005896dp-11);
    p = mad(p, x, 0x1.4ee95ab5c1cb4p-9);
    p = mad(p, x, -0x1.add398575354ep-9);
    p = mad(p, x, -0x1.93b03180606d8p-9);
    p = mad(p, x, 0x1.7e0d4d0f34636p-7);
    p = mad(p, x, -0x1.ed02d4be4cb83p-7);
    p = mad(p, x, 0x1.a2c799b7f8d88p-8);
    p = mad(p, x, 0x1.c3dffdfbd889ep-6);
    p = mad(p, x, -0x1.f5df155259d14p-5);
    return p;
}

// erfinv(x) / x = sqrt(w) (1 + p(log(w) - 4)), where w = -log(1 - x^2)
__device__ real erfinv_far(real x) {
    real p = -0x1.d4f78275464c3p-51;
    p = mad(p, x, 0x1.8e2c76997dcp-46);
    p = mad(p, x, -0x1.32024780bbb21p-42);
    p = mad(p, x, 0x1.17259b05b8cfp-39);
    p = mad(p, x, -0x1.4b466e3ee6e5p-37);
    p = mad(p, x, 0x1.041e5ccfa2184p-35);
    p = mad(p, x, -0x1.f6bf85c122416p-35);
    p = mad(p, x, 0x1.66e01806fef07p-35);
    p = mad(p, x, 0x1.ee203d7520ab3p-34);
    p = mad(p, x, -0x1.b94ecc5b4ff0fp-32);
    p = mad(p, x, 0x1.39e5766611ff7p-31);
    p = mad(p, x, -0x1.4cb2472b5362bp-32);
    p = mad(p, x, -0x1.123f10786e79bp-32);
    p = mad(p, x, 0x1.e41c88b658747p-32);
    p = mad(p, x, -0x1.ea7d8c53d12cp-36);
    p = mad(p, x, -0x1.9806d30fc62d7p-32);
    p = mad(p, x, 0x1.fc47162ea85d5p-33);
    p = mad(p, x, 0x1.0324e83e78e01p-33);
    p = mad(p, x, -0x1.bc6bd06fb4361p-32);
    p = mad(p, x, 0x1.1cde70f89e7e6p-29);
    p = mad(p, x, -0x1.448b1aae29e93p-27);
    p = mad(p, x, 0x1.0c01177986a26p-26);
    p = mad(p, x, 0x1.5e628ccdd6933p-23);
    p = mad(p, x, -0x1.fb2ef807262a6p-20);
    p = mad(p, x, 0x1.77bd7ef5b679p-17);
    p = mad(p, x, -0x1.4a000a59a4029p-15);
    p = mad(p, x, 0x1.b90f83828c367p-16);
    p = mad(p, x, 0x1.46fa963573ab8p-11);
    p = mad(p, x, -0x1.0d62b53fdc8c2p-8);
    p = mad(p, x, 0x1.a18b963b3b971p-7);
    p = mad(p, x, -0x1.1b2ed1b910903p-6);
    return p;
}

// lgamma(2 + x) = LGAMMA_LEAD x + x^2 p(x)
__device__ real lgamma_tail(real x) {
    real p = 0x1.2d320fa41a656p-22;
    p = mad(p, x, -0x1.3786fcca83472p-21);
    p = mad(p, x, 0x1.ece3c11527a9bp-21);
    p = mad(p, x, -0x1.091c8f40c233bp-19);
    p = mad(p, x, 0x1.2650625c4fa25p-18);
    p = mad(p, x, -0x1.3d4964e86bfdap-17);
    p = mad(p, x, 0x1.5805dc3dd984fp-16);
    p = mad(p, x, -0x1.78d92d08e9587p-15);
    p = mad(p, x, 0x1.a127e63a167ddp-14);
    p = mad(p, x, -0x1.d3fd68cdf74fap-13);
    p = mad(p, x, 0x1.0b36af1b9a928p-11);
    p = mad(p, x, -0x1.38ac5c012c3dcp-10);
    p = mad(p, x, 0x1.7add6eaea4ecfp-9);
    p = mad(p, x, -0x1.e404fc21cdeccp-8);
    p = mad(p, x, 0x1.51322ac7d7c8p-6);
    p = mad(p, x, -0x1.13e001a557589p-4);
    p = mad(p, x, 0x1.4a34cc4a60fa7p-2);
    return p;
}

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x
__device__ real stirling_tail(real x) {
    real p = -0x1.ac0c4c929c19cp-10;
    p = mad(p, x, 0x1.b6883e8f6574bp-11);
    p = mad(p, x, -0x1.380cf3da887b3p-11);
    p = mad(p, x, 0x1.a019fa0fae01ep-11);
    p = mad(p, x, -0x1.6c16c16b25907p-9);
    p = mad(p, x, 0x1.5555555555544p-4);
    return p;
}
