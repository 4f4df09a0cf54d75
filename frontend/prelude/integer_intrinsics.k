// CUDA's less common integer intrinsics.

__device__ int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
__device__ unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

// Means that cannot overflow, rounded down or up.
__device__ int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__device__ int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__device__ unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__device__ unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#if HAS_INTRINSICS
__device__ unsigned __sad(int x, int y, unsigned z) { return __kc_distance_s(x, y, z); }
__device__ unsigned __usad(unsigned x, unsigned y, unsigned z) { return __kc_distance_u(x, y, z); }
#else
__device__ unsigned __sad(int x, int y, unsigned z) { return (x < y ? (unsigned)y - x : (unsigned)x - y) + z; }
__device__ unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }
#endif

// The place of the nth set bit from `base`, upwards or for a negative n downwards. All ones if there is none.
__device__ unsigned __fns(unsigned mask, unsigned base, int n) {
    if (n == 0)
        return mask >> base & 1 ? base : ~0u;
    for (const int step = n > 0 ? 1 : -1; base < 32; base += step)
        if (mask >> base & 1 && (n -= step) == 0)
            return base;
    return ~0u;
}

// Dot products of four bytes, or of two halves and two bytes.
#if HAS_INTRINSICS && __CUDA_ARCH__ >= 610
#define OF_WORDS(T, sign, Half, Byte)                                                                                  \
    __device__ T __dp4a(T a, T b, T sum) { return __kc_dot4_##sign(a, b, sum); }                                       \
    __device__ T __dp2a_lo(T a, T b, T sum) { return __kc_dot2_##sign(a, b, sum); }
#else
#define OF_WORDS(T, sign, Half, Byte)                                                                                  \
    __device__ T __dp4a(T a, T b, T sum) {                                                                             \
        for (int i = 0; i < 32; i += 8)                                                                                \
            sum += (unsigned)(Byte)(a >> i) * (Byte)(b >> i);                                                          \
        return sum;                                                                                                    \
    }                                                                                                                  \
    __device__ T __dp2a_lo(T a, T b, T sum) {                                                                          \
        return sum + (unsigned)(Half)a * (Byte)b + (unsigned)(Half)(a >> 16) * (Byte)(b >> 8);                         \
    }
#endif

#define HALVES(v) ((unsigned short)v.x | (unsigned)v.y << 16)
#define BYTES(v) ((unsigned char)v.x | (unsigned char)v.y << 8 | (unsigned char)v.z << 16 | (unsigned)v.w << 24)
#define DOT_PRODUCTS(T, sign, Half, Byte, Halves, Bytes)                                                               \
    OF_WORDS(T, sign, Half, Byte)                                                                                      \
    __device__ T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }                                     \
    __device__ T __dp4a(Bytes a, Bytes b, T sum) { return __dp4a((T)BYTES(a), (T)BYTES(b), sum); }                     \
    __device__ T __dp2a_lo(Halves a, Bytes b, T sum) { return __dp2a_lo((T)HALVES(a), (T)BYTES(b), sum); }             \
    __device__ T __dp2a_hi(Halves a, Bytes b, T sum) { return __dp2a_hi((T)HALVES(a), (T)BYTES(b), sum); }
DOT_PRODUCTS(int, s, short, signed char, short2, char4)
DOT_PRODUCTS(unsigned, u, unsigned short, unsigned char, ushort2, uchar4)
