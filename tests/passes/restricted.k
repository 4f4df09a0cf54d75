// Which loads may go through the read-only cache, and which must pass every cache of a processor by.
// RUN: %kc -target=sm_90 %s -o - | FileCheck %s

// CHECK-LABEL: .entry only_output_is_restricted(
// CHECK: ld.global.nc
__global__ void only_output_is_restricted(const int *in, int *__restrict__ out) { out[threadIdx.x] = in[threadIdx.x]; }

// CHECK-LABEL: .entry another_output(
// CHECK-NOT: .nc
__global__ void another_output(const int *in, int *__restrict__ out, int *more) { *out = in[0], *more = in[1]; }

// CHECK-LABEL: .entry after_a_flag(
// CHECK-NOT: .nc
__global__ void after_a_flag(const int *in, const volatile int *__restrict__ flag, int *__restrict__ out) {
    if (*flag)
        *out = *in;
}

// CHECK-LABEL: .entry first_guess(
// CHECK: ld.global.cg
// CHECK: atom.global.cas
__global__ void first_guess(unsigned *cell) {
    unsigned seen = *cell, guess;
    do {
        guess = seen;
        seen = atomicCAS(cell, guess, guess * 3 + threadIdx.x);
    } while (seen != guess);
}
