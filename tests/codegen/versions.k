// PTX has the oldest version that serves.
// RUN: %kc -target=sm_35 -kernel=plain %s -o - | FileCheck %s -DVERSION=3.2
// RUN: %kc -target=sm_50 -kernel=plain %s -o - | FileCheck %s -DVERSION=4.0
// RUN: %kc -target=sm_20 -kernel=vote %s -o - | FileCheck %s -DVERSION=3.2
// RUN: %kc -target=sm_35 -kernel=vote %s -o - | FileCheck %s -DVERSION=6.0
// CHECK: .version [[VERSION]]
__global__ void plain(int *p) { *p = 1; }
__global__ void vote(int *p) { *p = __ballot_sync(~0u, p[threadIdx.x]); }
