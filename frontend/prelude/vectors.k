// CUDA's vector types. uint3 is in core.k.
#define MAKERS(name, T)                                                                                                \
    constexpr name##1 make_##name##1(T x) { return {x}; }                                                              \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                                      \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                              \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define EVEN_VECTORS(name, T, two, four)                                                                               \
    struct name##1 { T x; };                                                                                           \
    struct alignas(two) name##2 { T x, y; };                                                                           \
    struct alignas(four) name##4 { T x, y, z, w; };                                                                    \
    MAKERS(name, T)

#define VECTORS(name, T, two, four)                                                                                    \
    struct name##3 { T x, y, z; };                                                                                     \
    EVEN_VECTORS(name, T, two, four)

VECTORS(char, signed char, 2, 4)
VECTORS(uchar, unsigned char, 2, 4)
VECTORS(short, short, 4, 8)
VECTORS(ushort, unsigned short, 4, 8)
VECTORS(int, int, 8, 16)
EVEN_VECTORS(uint, unsigned, 8, 16)
VECTORS(long, long, 16, 16)
VECTORS(ulong, unsigned long, 16, 16)
VECTORS(longlong, long long, 16, 16)
VECTORS(ulonglong, unsigned long long, 16, 16)
VECTORS(float, float, 8, 16)
VECTORS(double, double, 16, 16)
