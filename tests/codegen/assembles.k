// ptxas accepts each generation's PTX, and so confirms that it uses only what its target and version have.
// REQUIRES: ptxas
// RUN: rm -rf %t && mkdir %t
// RUN: %kc -g -target=sm_20,sm_30,sm_32,sm_50,sm_60,sm_70,sm_80 %s -o %t/all
// RUN: sh -c 'for ptx in "$0"/*.ptx; do ptxas -O0 -arch=sm_90 "$ptx" -o "$0/cubin" || exit 1; done' %t
#include <assert.h>
#include <stdio.h>

__device__ int numbers[3] = {1, 2, 3};
__constant__ short offsets[3] = {4, 5, 6};
__device__ const char *const words[] = {"one", "two"};

__global__ void everything(unsigned long long *wide, const int *__restrict__ in, float *real, double *twofold, char c) {
    extern __shared__ int cells[];
    int own[8] = {0};
    int x = in[threadIdx.x];
    own[x & 7] = numbers[x] + offsets[c];
    cells[x] = __funnelshift_lc(x, own[c], c) + __byte_perm(x, c, x) + __syncthreads_count(x);
    x += atomicInc((unsigned *)cells, 7) + atomicAdd_block(numbers, 1) + atomicMax_system(numbers, x);
    atomicMin(wide, atomicXor(wide + 1, x));
    atomicAdd(twofold, atomicAdd(real, 1.0f));
    __threadfence();
    x += __shfl_up_sync(__activemask(), x, 1, 8) + __match_any_sync(~0u, *wide) + __reduce_min_sync(~0u, x);
    __syncwarp(__ballot_sync(0xffff, x));
    assert(x != 5);
    printf("%s %d %f\n", words[x & 1], x, *real);
}
