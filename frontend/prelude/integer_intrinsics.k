// CUDA's less common integer intrinsics.

__device__ int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
__device__ unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

// Means that cannot overflow, rounded down or up.
__device__ int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__device__ int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__device__ unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__device__ unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

__device__ unsigned __sad(int x, int y, unsigned z) { return (x < y ? y - x : x - y) + z; }
__device__ unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }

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
#define DOT_PRODUCTS(T, Half, Byte, Halves, Bytes)                                                                     \
    __device__ T __dp4a(T a, T b, T sum) {                                                                             \
        for (int i = 0; i < 32; i += 8)                                                                                \
            sum += (T)(Byte)(a >> i) * (Byte)(b >> i);                                                                 \
        return sum;                                                                                                    \
    }                                                                                                                  \
    __device__ T __dp2a_lo(T a, T b, T sum) { return sum + (T)(Half)a * (Byte)b + (T)(Half)(a >> 16) * (Byte)(b >> 8); } \
    __device__ T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }                                     \
    __device__ T __dp4a(Bytes a, Bytes b, T sum) {                                                                     \
        return sum + (T)a.x * b.x + (T)a.y * b.y + (T)a.z * b.z + (T)a.w * b.w;                                        \
    }                                                                                                                  \
    __device__ T __dp2a_lo(Halves a, Bytes b, T sum) { return sum + (T)a.x * b.x + (T)a.y * b.y; }                     \
    __device__ T __dp2a_hi(Halves a, Bytes b, T sum) { return sum + (T)a.x * b.z + (T)a.y * b.w; }
DOT_PRODUCTS(int, short, signed char, short2, char4)
DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4)
