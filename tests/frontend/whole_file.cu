// A file with host code gives its plain kernels and the instances that it asks for, in source order.
// RUN: %kc -target=sm_50 -DSOUND -o - %s 2>%t | FileCheck %s --implicit-check-not=.entry
// RUN: FileCheck %s --check-prefix=UNUSED --implicit-check-not=error < %t
// CHECK: .entry first(
// CHECK: .entry fill_float_1(
// CHECK: .entry fill_int_32(
// CHECK: .entry fill_unsigned_char_m3(
// CHECK: .entry fill_char_2(
// CHECK: .entry tools_last(
// UNUSED: warning: nothing instantiates the kernel template 'never'

// What kc lacks matters only to a kernel that reaches it.
// RUN: not %kc -target=sm_50 -o - %s 2>&1 | FileCheck %s --check-prefix=REACHED
// REACHED: error: inline assembly statements are not supported
// RUN: echo '__global__ void k() { cooperative_groups::this_grid().sync(); }' > %t.k
// RUN: not %kc -target=sm_70 -o - %t.k 2>&1 | FileCheck %s --check-prefix=GRID
// GRID: error: {{.*}}synchronising a whole grid is not supported
// GRID: .k:1:{{.*}}needed here
// RUN: %kc -target=sm_50 -kernel=first -o - %s | FileCheck %s --check-prefix=ONE --implicit-check-not=.entry
// ONE: .entry first(

// RUN: %kc run %s '-kernel=fill<Cell, width + ONE>' -DONE=1 -grid=1 -block=2 out=zeros:2 | FileCheck %s --check-prefix=SPELLED
// SPELLED: out[2] = 5 6
// RUN: %kc run %s -kernel=last -grid=1 -block=1 out=zeros:1 | FileCheck %s --check-prefix=BARE
// BARE: out[1] = 4
// RUN: not %kc -target=sm_50 -kernel=frist -o - %s 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: has no kernel 'frist'; did you mean 'first'?
// TYPO: its kernels are first, fill,
// RUN: not %kc -target=sm_50 '-kernel=fill<1>' -o - %s 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: the template argument '1' should be a type
#include <cuda_runtime.h>
#include <iostream>
#include <thrust/device_vector.h>
#include <vector>
using namespace std;

class Timer {
  public:
    Timer() : label("}") {}
    virtual ~Timer() { cout << label << '{' << endl; }

  private:
    string label;
};

template <class... Parts> void say(Parts &&...parts) { (cout << ... << parts); }
static vector<pair<int, int>> shapes = {{1, 2}, {3, 4}};
int size = 3;
typedef short Cell;
constexpr int width = 4;

struct Matrix {
    float *data;
    int rows;
    Matrix(const vector<float> &from) { cudaMalloc(&data, from.size()); }
    ~Matrix() { cudaFree(data); }
    string describe() const;
    friend ostream &operator<<(ostream &out, const Matrix &) { return out; }
    __host__ __device__ float &operator()(int row) const { return data[min(row, rows - 1)]; }
};

__device__ unsigned lane() {
    unsigned id;
    asm("mov.u32 %0, %%laneid;" : "=r"(id));
    return id;
}

extern "C" __global__ void __launch_bounds__(width * 32) first(Matrix m, int size) { m(size) = 1; }

template <class T, int N = 1> __global__ void fill(T *out) { out[threadIdx.x] = N + threadIdx.x; }
template __global__ void fill(float *);
template <> __global__ void fill<char, 2>(char *out) { *out = 0; }
template <class T> __global__ void never(T *) {}

#ifndef SOUND
__global__ void with_assembly(unsigned *out) { *out = lane(); }
#endif

namespace tools {
__global__ void last(int *out) { *out = width; }
} // namespace tools

template <class T> void launch(T *data) { fill<T, 9><<<1, 1>>>(data); }

int main(int count, char **) try {
    thrust::device_vector<int> data(64);
    const int block = 64;
    using Byte = unsigned char;
    if (count > 1) {
        constexpr int half = block / 2;
        fill<int, half><<<dim3(1), block>>>(thrust::raw_pointer_cast(data.data()));
    }
    ::fill<Byte, -3><<<1, 1>>>(nullptr);
    goto end;
end:
    return 0;
} catch (...) {
}
