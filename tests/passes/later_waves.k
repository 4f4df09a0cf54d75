// A block cannot wait for one of a later wave. Whoever holds a lock has started already.
// RUN: %kc -target=sm_90 -atomics=reproducible %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=warning:

__global__ void waits_for_all(unsigned *arrived) {
    atomicAdd(arrived, 1);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: if this loop waits for a much later block to write 'arrived', it never ends
    while (blockIdx.x == 0 && atomicAdd(arrived, 0) < gridDim.x * blockDim.x) {}
}

__global__ void locks(int *lock, volatile int *total) {
    while (atomicCAS(lock, 0, 1)) {}
    *total = *total + 1;
    atomicExch(lock, 0);
}
