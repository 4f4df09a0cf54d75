// Votes through shared memory use one word for each warp where a second would pass a device's limit.
// RUN: %kc -target=cs_5_0 -DWORDS=8160 -o - %s | FileCheck %s --check-prefix=HLSL
// HLSL: groupshared uint warp_votes[32];
// RUN: %kc -target=spirv -DWORDS=4064 -S -o - %s | FileCheck %s --check-prefix=ONE
// ONE: %warp_votes = OpVariable %_ptr_Workgroup__arr_uint_uint_32
// Shuffles take 1,024 words of their own.
// RUN: %kc -target=spirv -DWORDS=3040 -DSHUFFLES -S -o - %s | FileCheck %s --check-prefix=ONE
// RUN: %kc -target=spirv -DWORDS=64 -S -o - %s | FileCheck %s --check-prefix=TWO
// TWO: %warp_votes = OpVariable %_ptr_Workgroup__arr_uint_uint_64

// RUN: %kc run -target=spirv -emulate -DWORDS=4064 %s -grid=1 -block=64 out=zeros:4 | FileCheck %s
// RUN: %if vulkan %{ %kc run -target=spirv -DWORDS=4064 %s -grid=1 -block=64 out=zeros:4 | FileCheck %s %}
// CHECK: out[4] = 0 255 65535 16777215
__global__ void votes(unsigned *out) {
    __shared__ unsigned cells[WORDS];
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (unsigned i = 0; i < 3; i++) {
        const unsigned ballot = __ballot_sync(~0u, cells[threadIdx.x ^ 32] < 32 + 8 * i && threadIdx.x < 32);
        if (threadIdx.x == 0)
            out[i] = ballot;
    }
#ifdef SHUFFLES
    out[4 + threadIdx.x] = __shfl_xor_sync(~0u, cells[threadIdx.x], 1);
#endif
    const unsigned ballot = __ballot_sync(~0u, threadIdx.x < 56);
    if (threadIdx.x == 32)
        out[3] = ballot;
}
