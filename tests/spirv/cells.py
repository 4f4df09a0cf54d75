# Memory that is used at several widths, which has to be declared as cells of one.
# RUN: %drivers_leak
# RUN: %python %s %kc 'spirv+all -emulate -atomics=native' 'spirv+latest -emulate'
# RUN: %if lavapipe && vulkan-long-loops %{ %python %s %kc 'spirv+all -atomics=native' 'spirv+atomic64+storage8+storage16' %}
import struct

from harness.launch import Launch
from harness.reference import u8, u32
from spirv.Inputs.places import run_on_places

SOURCE = """
#include <stdint.h>
struct Totals { unsigned long long wide; unsigned count; float real; unsigned short half; uint8_t bytes[6]; };

__device__ void add(Totals *totals) {
    atomicMax(&totals->wide, (unsigned long long)threadIdx.x << 40 | 5);
    atomicAdd(&totals->count, threadIdx.x);
    atomicAdd(&totals->real, 0.5f);
    if (threadIdx.x < 6)
        totals->bytes[threadIdx.x] = threadIdx.x + 1;
    if (threadIdx.x == 6)
        totals->half = 999;
}

__global__ void wide_cells(uint8_t *out) {
    __shared__ Totals shared;
    if (threadIdx.x == 0)
        shared = Totals{};
    __syncthreads();
    add(&shared);
    add((Totals *)out);
    __syncthreads();
    if (threadIdx.x == 0)
        ((Totals *)out)[1] = shared;
}

// The other fields of a root whose only atomics are float adds are moved as floats, and must keep their bits.
struct Weighted { float sum; unsigned tag; };
__global__ void float_cells(unsigned *out) {
    Weighted *cells = (Weighted *)out;
    atomicAdd(&cells[threadIdx.x % 2].sum, 1.0f);
    if (threadIdx.x < 2)
        cells[threadIdx.x].tag += 0x7f800000 * threadIdx.x + 1;
}

// Racing stores leave one of the values whole.
__global__ void racing_bytes(uint8_t *out) { out[threadIdx.x % 3] = 1 << threadIdx.x % 8; }
"""
TOTALS = struct.pack("<QIfH6B", 63 << 40 | 5, sum(range(64)), 32.0, 999, 1, 2, 3, 4, 5, 6)

run_on_places([
    Launch(SOURCE, "wide_cells", 1, 64, dict(out=u8(48)), dict(out=u8(TOTALS * 2))),
    Launch(SOURCE, "float_cells", 1, 64, dict(out=u32(4)), dict(out=struct.pack("<fIfI", 32, 1, 32, 0x7F800001))),
    Launch(SOURCE, "racing_bytes", 4, 64, dict(out=u8([0, 0, 0, 200])),
           dict(out=lambda got: all(byte.bit_count() == 1 for byte in got[:3]) and got[3] == 200)),
])
