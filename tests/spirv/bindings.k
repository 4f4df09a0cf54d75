// What a program that loads the module itself relies on.
// RUN: %kc -target=spirv -S -o - -kernel=small %s | FileCheck %s --check-prefix=SMALL
// RUN: %kc -target=spirv -S -o - -kernel=large %s | FileCheck %s --check-prefix=LARGE
// RUN: %kc -target=spirv -S -o - -kernel=small -g %s | FileCheck %s --check-prefix=LINES

__device__ int counter;

// SMALL: OpEntryPoint GLCompute %small "small"
// SMALL-DAG: OpDecorate %blockDim_x SpecId 0
// SMALL-DAG: OpDecorate %blockDim_z SpecId 2
// SMALL-DAG: OpDecorate %shared_bytes SpecId 3
// SMALL-DAG: OpDecorate %source Binding 0
// SMALL-DAG: OpDecorate %source Restrict
// SMALL-DAG: OpDecorate %source NonWritable
// SMALL-DAG: OpDecorate %target Binding 2
// SMALL-DAG: OpDecorate %target Aliased
// SMALL-DAG: OpDecorate %counter Binding 3
// SMALL-DAG: %pool = OpVariable {{.*}} Workgroup
// SMALL-DAG: OpVariable {{.*}} PushConstant
// LINES: [[FILE:%[0-9]+]] = OpString "{{.*}}bindings.k"
__global__ void small(const int *__restrict__ source, int *unused, int *target) {
    extern __shared__ int pool[];
    pool[threadIdx.x] = source[threadIdx.x];
    // LINES: OpLine [[FILE]] [[#@LINE+2]]
    // LINES-NEXT: OpControlBarrier
    __syncthreads();
    target[threadIdx.x] = pool[0] + counter;
}

struct Large {
    int *buffers[2];
    int numbers[40];
};

// LARGE-DAG: OpDecorate %all Binding 1
// LARGE-DAG: OpDecorate %arguments Binding 3
// LARGE-DAG: %arguments = OpVariable {{.*}} Uniform
// LARGE-DAG: OpVariable {{.*}} PushConstant
__global__ void large(Large all) { all.buffers[1][blockIdx.x] = all.numbers[39]; }
