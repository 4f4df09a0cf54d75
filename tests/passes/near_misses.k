// Each reason that -explain gives for a look-alike, none of which may become a rotate.
// RUN: %kc -target=sm_35 -explain %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not='rotate left' \
// RUN:   --implicit-check-not='rotate right' --implicit-check-not='not a rotate'
// RUN: %kc -target=sm_35 %s -o %t.ptx 2>&1 | count 0

__global__ void misses(unsigned *out, unsigned x, unsigned n, unsigned m, unsigned char b) {
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: the counts add up to 31, and the value has 32 bits
    out[0] = x << 7 | x >> 24;
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: the right shift is signed
    out[1] = x << 7 | (int)x >> 25;
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: a mask changes bits on one side only
    out[2] = x << 5 | (x >> 27 & 3);
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: the bits that move above bit 7 are kept
    out[3] = b << 3 | b >> 5;
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: the counts are not sure to add up to 32
    out[4] = x << n | x >> m;
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: a count may be 32 or more, and that shift then gives 0
    out[5] = x << n | x >> (-n & 31);
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: with a count of 0 it gives x ^ x
    out[6] = x << (n & 31) ^ x >> (-n & 31);
    // CHECK: :[[@LINE+1]]:{{.*}} not a rotate: with a count of 0 it gives x + x
    out[7] = (x << (n & 31)) + (x >> (-n & 31));
    // A difference, and a bit picked out at an unrelated place, look nothing like one.
    out[8] = (x << 9) - (x >> 23);
    out[9] = x << n | (x >> m & 1);
}
