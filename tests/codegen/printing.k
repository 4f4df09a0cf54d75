// RUN: %kc run %s -kernel=speak -grid=1 -block=2 p=5,6 | FileCheck %s
// RUN: %kc run %s -kernel=speak -grid=1 -block=2 p=5,6 -target=sm_30 -emulate | FileCheck %s
// RUN: not %kc run %s -kernel=insist -grid=2 -block=2 p=1,1,1,0 2>&1 | FileCheck %s --check-prefix=FAILED
// RUN: %kc run %s -kernel=insist -grid=2 -block=2 p=1,1,1,0 -DNDEBUG
// RUN: %kc -target=sm_30 %s -o - | FileCheck %s --check-prefix=PTX
// RUN: %kc -target=hlsl %s -o - 2>&1 >/dev/null | FileCheck %s --check-prefix=DROPPED
#include <assert.h>
#include <stdio.h>

// CHECK: 0: 5 2.50 -1099511627776 even x 100%
// CHECK-NEXT: 1: 6 3.00 -1099511627776 odd y 100%
// PTX-LABEL: .entry speak(
// PTX: vprintf
__global__ void speak(const short *p) {
    char letter[] = {(char)('x' + threadIdx.x), 0};
    // DROPPED: printing.k:[[#@LINE+1]]:{{[0-9]+}}: warning: printf does nothing on
    printf("%u: %d %.2f %lld %s %s 100%%\n", threadIdx.x, p[threadIdx.x], p[threadIdx.x] / 2.0f, -(1ll << 40),
           threadIdx.x ? "odd" : "even", letter);
}

// PTX-LABEL: .entry insist(
// PTX: __assertfail
__global__ void insist(const int *p) {
    // DROPPED: printing.k:[[#@LINE+2]]:{{[0-9]+}}: warning: assert does nothing on
    // FAILED: printing.k:[[#@LINE+1]]{{.*}}p[2 * blockIdx.x + threadIdx.x] > 0
    assert(p[2 * blockIdx.x + threadIdx.x] > 0);
}
