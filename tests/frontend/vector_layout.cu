// CUDA's vector types have nvcc's sizes and alignments. Where nvcc is installed, vector_layout.test checks these too.
// RUN: %kc -target=sm_50 -o - %s > /dev/null
#define LAYOUT(T, size, alignment) static_assert(sizeof(T) == (size) && alignof(T) == (alignment), #T);
#define FAMILY(name, size, two, four)                                                                                  \
    LAYOUT(name##1, size, size) LAYOUT(name##2, 2 * size, two) LAYOUT(name##3, 3 * size, size) LAYOUT(name##4, 4 * size, four)

__global__ void layouts() {
    FAMILY(char, 1, 2, 4) FAMILY(uchar, 1, 2, 4) FAMILY(short, 2, 4, 8) FAMILY(ushort, 2, 4, 8)
    FAMILY(int, 4, 8, 16) FAMILY(uint, 4, 8, 16) FAMILY(long, 8, 16, 16) FAMILY(ulong, 8, 16, 16)
    FAMILY(longlong, 8, 16, 16) FAMILY(ulonglong, 8, 16, 16) FAMILY(float, 4, 8, 16) FAMILY(double, 8, 16, 16)
    LAYOUT(dim3, 12, 4)
}
