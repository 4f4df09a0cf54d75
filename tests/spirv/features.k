// A module declares only the features that its code uses, and plain SPIR-V can use none but Float64.
// DEFINE: %{check} = -S -o - %s | FileCheck %s --implicit-check-not=OpCapability --check-prefixes=CHECK

// RUN: %kc -target=spirv -kernel=integers %{check}
// RUN: %kc -target=spirv -kernel=move_doubles %{check}
// RUN: %kc -target=spirv -kernel=add_floats %{check}
// RUN: %kc -target=spirv -kernel=vote %{check}
// RUN: %kc -target=spirv+all -kernel=plain %{check}
// RUN: %kc -target=spirv+latest -kernel=plain %{check}
// RUN: %kc -target=spirv+all -kernel=integers %{check}
// RUN: %kc -target=spirv+int64 -kernel=integers %{check}
// CHECK: OpCapability Shader

// RUN: %kc -target=spirv -kernel=add_doubles %{check},DOUBLE
// DOUBLE: OpCapability Float64

// RUN: %kc -target=spirv+int64 -kernel=add_doubles %{check},DOUBLE,INT64
// RUN: %kc -target=spirv+atomic64 -kernel=wide_max %{check},INT64,ATOMIC64
// INT64: OpCapability Int64
// ATOMIC64: OpCapability Int64Atomics
// ATOMIC64: OpAtomicUMax %ulong

// A 64-bit integer is only put together for a cell.
// RUN: %kc -target=spirv+all -kernel=wide_cells -S -o - %s | FileCheck %s --check-prefix=CELLS --implicit-check-not='{{Op(IMul|ISub) %ulong}}'
// CELLS: OpAtomicLoad %ulong
// CELLS: OpUMulExtended
// CELLS: OpAtomicUMax %ulong

// RUN: %kc -target=spirv+float-atomics -kernel=add_floats %{check},FLOAT
// FLOAT: OpCapability AtomicFloat32AddEXT
// FLOAT: OpAtomicFAddEXT

// RUN: %kc -target=spirv+double-atomics -kernel=sum_doubles %{check},DOUBLE,INT64,SUM
// SUM: OpCapability AtomicFloat64AddEXT
// SUM: OpAtomicFAddEXT %double

// RUN: %kc -target=spirv+subgroup -kernel=vote %{check},SUBGROUP
// SUBGROUP: OpCapability GroupNonUniformVote
// SUBGROUP: OpCapability GroupNonUniformBallot
// SUBGROUP: OpCapability GroupNonUniformShuffle
// SUBGROUP: OpDecorate %native_warps SpecId 4
// SUBGROUP-DAG: OpGroupNonUniformBallot
// SUBGROUP-DAG: OpControlBarrier

// RUN: not %kc -target=spirv+int128 %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %kc -target=sm_30+int64 %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}}+int

__global__ void plain(unsigned *out) { out[threadIdx.x] = 1; }
__global__ void integers(long long *wide, short *narrow, char by) { *wide /= narrow[threadIdx.x]++ << by; }
__global__ void move_doubles(double *cells, double other) { cells[threadIdx.x] = threadIdx.x ? cells[64] : other; }
__global__ void add_doubles(double *cells) { cells[threadIdx.x] += 1; }
__global__ void add_floats(float *cells) { atomicAdd(cells + threadIdx.x, 1.0f); }
__global__ void sum_doubles(double *cells, double term) { atomicAdd(cells + threadIdx.x, term); }
__global__ void wide_max(unsigned long long *cells) { atomicMax(cells + threadIdx.x, 1ull << 40); }
__global__ void wide_cells(unsigned long long *cells) { cells[64] = atomicMax(cells + threadIdx.x, cells[65] * 3) - 5; }
__global__ void vote(unsigned *out) { out[threadIdx.x] = __ballot_sync(~0u, out[threadIdx.x] > 3); }
