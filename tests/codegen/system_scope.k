// Where an atomic or a fence cannot reach the whole system, kc says so.
// RUN: %kc -target=sm_60 -Werror %s -o - | FileCheck %s --check-prefix=PTX
// RUN: %kc -target=cpu -Werror %s -o /dev/null
// RUN: %kc -target=sm_52 %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ATOMIC --implicit-check-not=warning
// RUN: %kc -target=sm_62 %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ATOMIC --implicit-check-not=warning
// RUN: %kc -target=spirv %s -o /dev/null 2>&1 | FileCheck %s --check-prefixes=ATOMIC,FENCE --implicit-check-not=warning
// RUN: %kc -target=hlsl %s -o /dev/null 2>&1 | FileCheck %s --check-prefixes=ATOMIC,FENCE --implicit-check-not=warning
// RUN: %kc -target=sm_90 -atomics=deterministic %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=EXACT --implicit-check-not=warning

__global__ void counts(int *count, float *sum, unsigned long long *wide, int *near) {
    // PTX: atom.sys.global.add.u32
    // ATOMIC: system_scope.k:[[#@LINE+1]]:{{.*}} warning: {{.*}} has no system-wide atomics
    atomicAdd_system(count, 1);
    // PTX: atom.sys.global.add.f32
    // EXACT: system_scope.k:[[#@LINE+2]]:{{.*}} warning: the deterministic form
    // ATOMIC: system_scope.k:[[#@LINE+1]]:{{.*}} warning: {{.*}} has no system-wide atomics
    atomicAdd_system(sum, 1.0f);
    // PTX: atom.sys.global.or.b64
    // ATOMIC: system_scope.k:[[#@LINE+1]]:{{.*}} warning: {{.*}} has no system-wide atomics
    atomicOr_system(wide, 1ull << threadIdx.x);
    // PTX: membar.sys
    // FENCE: system_scope.k:[[#@LINE+1]]:{{.*}} warning: {{.*}} has no system-wide fence
    __threadfence_system();

    // The rest loses nothing.
    __shared__ int own;
    atomicMax_system(&own, threadIdx.x);
    __syncthreads();
    atomicAdd_block(near, own);
    __threadfence();
}

__global__ void swaps(int *flag, int *seen) {
    // PTX: atom.sys.global.cas.b32
    // EXACT-DAG: system_scope.k:[[#@LINE+2]]:{{.*}} warning: the deterministic form
    // ATOMIC: system_scope.k:[[#@LINE+1]]:{{.*}} warning: {{.*}} has no system-wide atomics
    seen[threadIdx.x] = atomicCAS_system(flag, 0, 1);
}
