// Where C leaves a result open, a constant expression and the running code give the one that kc defines.
// RUN: %kc run -w %s -grid=1 -block=1 out=zeros:12 wide=40 real=1e10 | FileCheck %s
// CHECK: out[12] = 0 -1 1 -2147483648 2147483647 127 0 255 12 34 21 1

constexpr unsigned rotated(unsigned x, int n) { return x << n | x >> (32 - n); }
static_assert((1u << 40) == 0 && (-8 >> 40) == -1 && (1ull << -1) == 0, "a shift by the width or more");
static_assert(rotated(0x12345678, 40) == 0x34567812 && rotated(5, 0) == 5, "a rotate takes its count modulo the width");
static_assert(2147483647 + 1 == -2147483647 - 1 && -7 / 2 == -3 && -7 % 2 == -1, "signed arithmetic");
static_assert((int)1e10f == 2147483647 && (short)-1e9 == -32768 && (unsigned char)-3.f == 0, "conversions saturate");

__device__ int digits(int a, int b) { return a * 10 + b; }

struct Cell {
    int value;
    __device__ void operator=(int v) { value = v; }
};

__global__ void meanings(int *out, int wide, float real) {
    *out++ = 1 << wide;
    *out++ = -8 >> wide;
    *out++ = rotated(0x01000000, wide);
    *out++ = wide - 39 + 2147483647;
    *out++ = (int)real;
    *out++ = (char)real;
    *out++ = (unsigned short)-real;
    *out++ = (unsigned char)real;
    int n = 1;
    *out++ = digits(n++, n++);
    *out++ = n++ * 10 + n++;
    Cell cells[4] = {};
    n = 1;
    cells[n++] = n++;
    *out++ = 20 + cells[2].value;
    *out++ = (char)255 < 0;
}
