// -wrap=off is about signed arithmetic alone, whatever its result is cast to.
// RUN: %kc -target=sm_90 -wrap=off -dump-ir=simplify %s -o %t.ptx | FileCheck %s

// CHECK-LABEL: kernel signed_sum(
// CHECK: add.no_wrap i32 $x, $y
__global__ void signed_sum(int *out, int x, int y) { *out = x + y; }

// CHECK-LABEL: kernel unsigned_arithmetic(
// CHECK-NOT: no_wrap
__global__ void unsigned_arithmetic(int *out, long long *wide, unsigned u, int x, unsigned long long w) {
    out[0] = u + x;
    out[1] = (int)(5 * u - 3);
    out[2] = -u;
    out[3] += u;
    out[4] *= u;
    *wide = w * x;
}
