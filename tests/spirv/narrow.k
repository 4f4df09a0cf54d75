// With +storage8 and +storage16, bytes and halves are cells of their own. Without them a store is a CAS loop.
// DEFINE: %{check} = -S -o - %s | FileCheck %s --check-prefix

// RUN: %kc -target=spirv+storage8 -kernel=bytes %{check}=BYTES --implicit-check-not='{{OpCapability Int8|OpAtomic|Coherent}}'
// BYTES: OpCapability StorageBuffer8BitAccess
// BYTES: OpExtension "SPV_KHR_8bit_storage"
// BYTES: OpLoad %uchar
// The driver must not see that what it computes with is a byte.
// BYTES: OpBitwiseXor
// BYTES: [[BYTE:%.+]] = OpUConvert %uchar
// BYTES: OpStore {{%[0-9]+}} [[BYTE]]
// RUN: %kc -target=spirv+all -kernel=bytes %{check}=LOOP --implicit-check-not=%uchar
// RUN: %kc -target=spirv+storage16 -kernel=bytes %{check}=LOOP --implicit-check-not=%uchar
// The loop ends without a swap if the byte is as wanted.
// LOOP: OpLoopMerge
// LOOP: OpIEqual %bool {{.*}} %expected
// LOOP: OpAtomicCompareExchange
__global__ void bytes(char *to, const char *from) { to[threadIdx.x] = from[threadIdx.x] + 1; }

// RUN: %kc -target=spirv+latest -kernel=widths %{check}=WIDTHS --implicit-check-not=OpAtomicCompareExchange
// WIDTHS-COUNT-3: Aliased
// WIDTHS-DAG: OpAccessChain %_ptr_StorageBuffer_uchar
// WIDTHS-DAG: OpAccessChain %_ptr_StorageBuffer_ushort
// WIDTHS-DAG: OpAtomicIAdd
// A CAS loop for the halves would race with native stores of the bytes.
// RUN: %kc -target=spirv+storage8 -kernel=widths %{check}=LOOP --implicit-check-not=%uchar
struct Record { char tag; short half; int count; };
__global__ void widths(Record *__restrict__ records) {
    records[threadIdx.x].tag = 1;
    records[threadIdx.x].half = 2;
    atomicAdd(&records[threadIdx.x].count, 1);
}

// RUN: %kc -target=spirv+latest -kernel=pixels %{check}=PIXELS --implicit-check-not='{{%uchar|OpAtomic}}'
// PIXELS: OpAccessChain %_ptr_StorageBuffer_uint %from
// PIXELS-NOT: OpAccessChain {{.*}} %from
// PIXELS: OpAccessChain %_ptr_StorageBuffer_uint %to
// PIXELS-NOT: OpAccessChain
__global__ void pixels(uchar4 *to, const uchar4 *from) {
    const uchar4 pixel = from[threadIdx.x];
    to[threadIdx.x] = make_uchar4(pixel.z, pixel.y, pixel.x, 255);
}

// Two threads that store different words must not leave a mixture, so `mixed` keeps its words.
// RUN: %kc -target=spirv+latest -kernel=tiles %{check}=TILES
// TILES: OpCapability Int16
// TILES-DAG: %halves = OpVariable %_ptr_Workgroup__arr_ushort_uint_64
// TILES-DAG: %mixed = OpVariable %_ptr_Workgroup__arr_uint_uint_16
// TILES-DAG: %doubles = OpVariable %_ptr_Workgroup__arr_v2uint_uint_64
__global__ void tiles(int *out) {
    __shared__ __align__(4) short halves[64];
    __shared__ __align__(4) char mixed[64];
    __shared__ double doubles[64];
    doubles[threadIdx.x] = halves[threadIdx.x] = mixed[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *(int *)mixed = out[threadIdx.x];
    *(int *)halves = 0;
    __syncthreads();
    out[threadIdx.x] = halves[threadIdx.x ^ 1] + mixed[threadIdx.x ^ 1] + doubles[threadIdx.x ^ 1];
}

// RUN: %kc -target=spirv+storage8 -kernel=ring -DSIZE=32 %{check}=NATIVE
// NATIVE: %cells = OpVariable %_ptr_Function__arr_uchar_uint_32
// RUN: %kc -target=spirv -kernel=ring -DSIZE=32 %{check}=PACKED
// PACKED: %cells = OpVariable %_ptr_Function__arr_uint_uint_8
#ifdef SIZE
__global__ void ring(unsigned *out, int count) {
    unsigned char cells[SIZE] = {};
    unsigned at = threadIdx.x;
    for (int k = 0; k < count; k++)
        cells[k % SIZE] = at = at * 5 + cells[at % SIZE];
    out[threadIdx.x] = at;
}
#endif
