// The text keeps the source's names and loops, nests expressions, and calls helpers for rotates and CAS loops.
// RUN: %kc -target=hlsl -kernel=mix -o - %s | FileCheck %s --check-prefix=MIX
// RUN: %kc -target=hlsl -kernel=mix -rotate=expand -o - %s | FileCheck %s --check-prefix=EXPANDED
// RUN: %kc -target=hlsl -kernel=mix -g -o - %s | FileCheck %s --check-prefix=LINES
// RUN: %kc -target=hlsl -kernel=spread -atomics=native -o - %s | FileCheck %s --check-prefix=SPREAD
// RUN: %kc -target=hlsl -kernel=sample -o - %s | FileCheck %s --check-prefix=NAMES
// RUN: %kc -target=hlsl -kernel=wide -o - %s | FileCheck %s --check-prefix=MODEL5
// RUN: %kc -target=cs_6_6 -kernel=wide -atomics=native -o - %s | FileCheck %s --check-prefix=MODEL6

// MIX: #ifndef KC_BLOCK_X
// MIX: uint rotl(uint x, uint n)
// MIX: RWStructuredBuffer<uint> hashes : register(u0);
// MIX-NEXT: {{^}}StructuredBuffer<uint> words : register(t1);
// MIX: [numthreads(KC_BLOCK_X, KC_BLOCK_Y, KC_BLOCK_Z)]
// MIX-NEXT: void mix(
// MIX: uint hash = 7u;
// MIX-NEXT: [loop] for (uint i = 0u; i < count; i += 1u) {
// MIX: hash = rotl(hash, 5u) ^ words[
// EXPANDED-NOT: rotl
__global__ void mix(const unsigned *words, unsigned count, unsigned *hashes) {
    unsigned hash = 7;
    for (unsigned i = 0; i < count; i++)
        hash = (hash << 5 | hash >> 27) ^ words[i];
    // LINES: #line {{[0-9]+}} "{{.*}}text.k"
    // LINES: #line [[@LINE+2]]
    // LINES-NEXT: hashes[
    hashes[threadIdx.x] = hash;
}

// SPREAD: void [[ADD:atomic_.*add_f32_sums]](uint index,
// SPREAD: [loop] KC_UAV_LOOP
// SPREAD: precise float
// SPREAD: InterlockedCompareExchange(sums[index],
// SPREAD-NOT: InterlockedCompareExchange
// SPREAD: void spread(
// SPREAD-COUNT-2: [[ADD]](
__global__ void spread(const float *terms, float *sums) {
    atomicAdd(&sums[threadIdx.x], terms[threadIdx.x]);
    atomicAdd(&sums[threadIdx.x + 1], terms[threadIdx.x + 1]);
}

// NAMES-DAG: StructuredBuffer<uint> in_ :
// NAMES-DAG: RWStructuredBuffer<uint> out_ :
// NAMES-DAG: uint half_ :
// NAMES-DAG: uint Texture2D_ :
// NAMES-DAG: uint float4x4_ :
// NAMES: void sample_(
__global__ void sample(const int *in, int *out, int half, int Texture2D, int float4x4) {
    out[half] = in[Texture2D] + float4x4;
}

// MODEL5-NOT: int64_t
// MODEL6: RWStructuredBuffer<uint64_t> total
// MODEL6: InterlockedAdd(total[
__global__ void wide(unsigned long long *total, unsigned long long step) { atomicAdd(total, step * threadIdx.x); }
