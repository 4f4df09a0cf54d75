// Written by derive.py.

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

// y0(x) = 2 / pi (log(x) j0(x)) + p(x^2)
__device__ real y0_small(real x) {
    real p = 0x1.185dfap-11f;
    p = mad(p, x, -0x1.0759acp-6f);
    p = mad(p, x, 0x1.6bbcb6p-3f);
    p = mad(p, x, -0x1.2e4d6ap-4f);
    return p;
}

// y0(x) = p((x - 1) / (x + 1)) times x - z for each of its first three zeros z
__device__ real y0_near(real x) {
    real p = -0x1.79556p-4f;
    p = mad(p, x, -0x1.81335ap-4f);
    p = mad(p, x, -0x1.8e046ap-5f);
    p = mad(p, x, -0x1.5c953ap-5f);
    p = mad(p, x, -0x1.b672d8p-6f);
    p = mad(p, x, -0x1.7d642cp-6f);
    p = mad(p, x, -0x1.4a277ep-9f);
    p = mad(p, x, -0x1.727c62p-8f);
    p = mad(p, x, 0x1.223b4cp-6f);
    p = mad(p, x, -0x1.00818ap-8f);
    p = mad(p, x, 0x1.7969b4p-5f);
    return p;
}

// y0(x) = p((x - 5) / (x + 5)) times x - z for each of its first three zeros z
__device__ real y0_middle(real x) {
    real p = 0x1.327a96p4f;
    p = mad(p, x, 0x1.a97336p4f);
    p = mad(p, x, 0x1.5be282p2f);
    p = mad(p, x, -0x1.9cc67ap3f);
    p = mad(p, x, -0x1.b75894p3f);
    p = mad(p, x, -0x1.c2e8d4p2f);
    p = mad(p, x, -0x1.68f372p0f);
    p = mad(p, x, 0x1.33beb6p0f);
    p = mad(p, x, 0x1.72042ap0f);
    p = mad(p, x, 0x1.6414c4p-1f);
    p = mad(p, x, 0x1.965956p-7f);
    p = mad(p, x, -0x1.7433a2p-3f);
    p = mad(p, x, -0x1.59b894p-4f);
    p = mad(p, x, 0x1.1b0f8ap-5f);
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

// y1(x) = 2 / pi (log(x) j1(x) - 1 / x) + x p(x^2)
__device__ real y1_small(real x) {
    real p = 0x1.37db16p-14f;
    p = mad(p, x, -0x1.838814p-9f);
    p = mad(p, x, 0x1.bd39d2p-5f);
    p = mad(p, x, -0x1.918662p-3f);
    return p;
}

// y1(x) = p((x - 1) / (x + 1)) times x - z for each of its first three zeros z
__device__ real y1_near(real x) {
    real p = -0x1.37b4ccp-4f;
    p = mad(p, x, -0x1.5123bcp-4f);
    p = mad(p, x, -0x1.f6dd2ap-9f);
    p = mad(p, x, -0x1.1717f8p-6f);
    p = mad(p, x, 0x1.b9a25ep-7f);
    p = mad(p, x, -0x1.e4e6e8p-9f);
    p = mad(p, x, 0x1.a97a7p-6f);
    p = mad(p, x, 0x1.d974dep-9f);
    p = mad(p, x, 0x1.cda4bcp-6f);
    p = mad(p, x, 0x1.956e6ap-9f);
    p = mad(p, x, 0x1.3dc01cp-6f);
    return p;
}

// y1(x) = p((x - 5) / (x + 5)) times x - z for each of its first three zeros z
__device__ real y1_middle(real x) {
    real p = -0x1.8893b8p3f;
    p = mad(p, x, -0x1.edd19ap4f);
    p = mad(p, x, -0x1.15cf86p5f);
    p = mad(p, x, -0x1.6a7b22p4f);
    p = mad(p, x, -0x1.03f7d2p3f);
    p = mad(p, x, 0x1.82d0cep-1f);
    p = mad(p, x, 0x1.ca955ep1f);
    p = mad(p, x, 0x1.7219d8p1f);
    p = mad(p, x, 0x1.32f228p0f);
    p = mad(p, x, 0x1.e95cd8p-7f);
    p = mad(p, x, -0x1.5dd3e6p-2f);
    p = mad(p, x, -0x1.957862p-3f);
    p = mad(p, x, -0x1.a7ee7cp-7f);
    p = mad(p, x, 0x1.17b17ep-5f);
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
