// A ballot or a count that is only compared with zero is a vote. tests/kernels/warps.k has results.
// RUN: %kc -target=sm_70 -o - %s | FileCheck %s --implicit-check-not=vote. --implicit-check-not=.red.
// RUN: %kc -target=spirv+subgroup -kernel=tested -S -o - %s | FileCheck %s --check-prefix=SPIRV
// SPIRV: OpGroupNonUniformAny

// CHECK-LABEL: .entry tested
// CHECK-COUNT-2: vote.sync.any.pred
// CHECK-COUNT-2: .red.or.pred
__global__ void tested(int *p, unsigned mask) {
    p += threadIdx.x;
    p[0] = __any_sync(mask, p[0]) + __all_sync(~0u, p[32]);
    p[64] = __syncthreads_or(p[64]) + __syncthreads_and(p[96]);
}

// CHECK-LABEL: .entry also_kept
// CHECK: vote.sync.ballot.b32
// CHECK: .red.popc.u32
__global__ void also_kept(int *p) {
    const unsigned lanes = __ballot_sync(~0u, p[threadIdx.x]), count = __syncthreads_count(p[threadIdx.x + 32]);
    if (lanes && count)
        p[threadIdx.x] = lanes + count;
}
