// -g adds lines without turning ptxas's optimiser off, as `.target ..., debug` would.
// RUN: %kc -g -target=sm_35 %s -o - | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: %kc -g -target=cpu -S %s -o - | FileCheck %s
// RUN: %kc -target=sm_35 %s -o - | not grep '\.loc'
// PTX: .target sm_35{{$}}
__global__ void store(volatile int *p) {
    // CHECK: .loc {{[0-9]+}} [[#@LINE+1]] {{[0-9]+}}
    p[0] = 1;
    // CHECK: .loc {{[0-9]+}} [[#@LINE+1]] {{[0-9]+}}
    p[1] = 2;
}
// PTX: .file {{.*}}lines.k
