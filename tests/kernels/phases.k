// Kernels that run in rounds with -atomics=reproducible.
#define T (threadIdx.x + blockDim.x * threadIdx.y)
#define BLOCK (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z))
#define ID (BLOCK * blockDim.x * blockDim.y + T)
typedef unsigned long long u64;

#define ONCE(name, Cell, access)                                                                                       \
    __global__ void name(const unsigned *keys, const Cell *terms, Cell *cells, Cell *olds) {                           \
        Cell *cell = &cells[keys[ID]], term = terms[ID];                                                               \
        olds[ID] = access;                                                                                             \
    }

ONCE(once_add, unsigned, atomicAdd(cell, term))
ONCE(once_subtract, unsigned, atomicSub(cell, term))
ONCE(once_exchange, unsigned, atomicExch(cell, term))
ONCE(once_increment, unsigned, atomicInc(cell, term % 7))
ONCE(once_wide_add, u64, atomicAdd(cell, term))
ONCE(once_wide_maximum, u64, atomicMax(cell, term))
ONCE(once_swap, unsigned, atomicCAS(cell, term % 3, term / 3 % 3))
ONCE(once_float_add, float, atomicAdd(cell, term))

__global__ void wrapping_counter(unsigned bound, unsigned *counter, unsigned *olds) { olds[ID] = atomicInc(counter, bound); }

__global__ void two_counters(const unsigned *rounds, u64 *bytes, unsigned *count, u64 *starts, unsigned *owners) {
    for (unsigned i = 0; i < rounds[ID]; i++) {
        const unsigned slot = atomicAdd(count, 1);
        starts[slot] = atomicAdd(bytes, (u64)(ID + 1) << 24);
        owners[slot] = ID;
    }
}

// The threads of one block want the same lock.
__global__ void locked(unsigned *locks, volatile unsigned *totals) {
    unsigned *lock = &locks[ID % 3];
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    totals[ID % 3] += ID;
    __threadfence();
    atomicExch(lock, 0);
}

// Each block waits for all, later ones too.
__global__ void grid_barrier(unsigned *arrived, volatile unsigned *go, volatile unsigned *parts, unsigned *seen) {
    parts[ID] = ID * 3;
    __threadfence();
    __syncthreads();
    if (T == 0) {
        if (atomicAdd(arrived, 1) == gridDim.x - 1) *go = 1;
        while (!*go) {}
    }
    __syncthreads();
    seen[ID] = parts[gridDim.x * blockDim.x - 1 - ID];
}

__global__ void pushed_on_lists(const unsigned *keys, unsigned *heads, unsigned *links) {
    unsigned *head = &heads[keys[ID]], seen = *head, expected;
    do {
        links[ID] = expected = seen;
        seen = atomicCAS(head, expected, ID + 1);
    } while (seen != expected);
}

__global__ void bytes_beside_atomics(unsigned *words) {
    ((unsigned char *)&words[ID / 3])[ID % 3] = ID;
    atomicAdd(&words[ID / 3], 1 << 24);
}

// All that is live at the atomic must be there after it.
__global__ void kept_by_thread(const unsigned *in, unsigned *left, unsigned *right, unsigned *count) {
    const unsigned x = in[ID];
    const bool is_odd = x & 1;
    const signed char narrow = x;
    const double real = x * 0.25;
    unsigned char bytes[7];
    unsigned one[3] = {}, other[3] = {}, *from = one, *to = other, *out = is_odd ? left : right, *maybe = x & 2 ? out : nullptr;
    for (unsigned i = 0; i < 7; i++) bytes[(x + i) % 7] = x + i;
    from[x % 3] = x;
    for (unsigned i = 0; i < x % 4; i++) {
        if (atomicAdd(&count[x % 2], 1) == ~0u) return;
        to[x % 3] = from[x % 3] + bytes[(x + i) % 7];
        unsigned *swapped = from;
        from = to, to = swapped;
    }
    out[ID] = from[x % 3] + narrow + (unsigned)(real * 4) + (maybe == out);
}

__global__ void kept_by_block(const unsigned *in, unsigned *out, unsigned *count, unsigned bytes) {
    extern __shared__ unsigned char dynamic[];
    __shared__ unsigned one[70], other[70];
    __shared__ float total, wide[3000];
    unsigned *from = one, *to = other;
    from[T] = in[ID];
    wide[T] = total = 0;
    for (unsigned i = T; i < bytes; i += blockDim.x) dynamic[i] = BLOCK + i;
    for (unsigned round = 0; round <= BLOCK % 3; round++) {
        __syncthreads();
        atomicAdd(&total, 1.0f);
        atomicAdd(&wide[T / 2], 1.0f);
        if (T % 3 == round && atomicAdd(count, 1) == ~0u) return;
        to[T] = from[(T + 1) % blockDim.x] + dynamic[bytes - 1 - T % bytes];
        unsigned *swapped = from;
        from = to, to = swapped;
    }
    __syncthreads();
    if (T >= 40) return;
    __syncthreads();
    out[ID] = from[T] + (unsigned)(total + wide[T]);
}

// The loop follows links, and also waits for one whose writer has stopped for its exchange.
__global__ void late_links(unsigned *last, volatile unsigned *next, unsigned *out) {
    if (T) return;
    const unsigned before = BLOCK % 3 ? 0 : atomicExch(last, BLOCK + 1);
    next[BLOCK + 1] = BLOCK + 1;
    unsigned steps = 0;
    for (unsigned at = BLOCK + 1; at;) {
        const unsigned link = next[at];
        if (link) at = link - 1, steps++;
    }
    out[BLOCK] = 100 * steps + before;
}

// More than one buffer's worth of planes.
__global__ void many_live_values(const unsigned *in, unsigned *out, unsigned *count) {
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17)
#define READ(i) const u64 x##i = (u64)in[ID + i] * in[ID + i + 1];
#define USE(i) sum = sum * 3 + x##i;
    EACH(READ)
    u64 sum = atomicExch(&count[ID], 1);
    EACH(USE)
    out[ID] = sum ^ sum >> 32;
}

// The stops share one piece of code to save these.
__global__ void many_stops(const unsigned *in, unsigned *out, unsigned *count) {
#define STEP(i) sum = sum * 3 + x##i + atomicExch(&count[ID], i);
    unsigned own[3] = {};
    unsigned *cell = &own[in[ID] % 3];
    EACH(READ)
    u64 sum = 0;
    EACH(STEP) EACH(USE)
    *cell = sum ^ sum >> 32;
    atomicExch(&count[ID], 0);
    out[ID] = own[0] + own[1] + own[2];
}

// Addresses in global memory may be kept in any way.
__global__ void kept_addresses(const unsigned *in, unsigned *left, unsigned *right, unsigned *count) {
    __shared__ unsigned *chosen[64];
    unsigned *sides[3] = {left, right, left};
    sides[in[ID] % 3] = right;
    chosen[T] = in[ID] & 4 ? left : right;
    const size_t address = (size_t)(in[ID] & 8 ? left : right) + ID * 12;
    __syncthreads();
    if (atomicAdd(&count[T % 2], 1) == ~0u) return;
    sides[in[ID] / 3 % 3][ID * 3] = 1;
    chosen[T ^ 1][ID * 3 + 1] = 2;
    *(unsigned *)(address + 8) = 3;
}

struct Cell {
    unsigned weight, most, visits, slots;
    float sum;
};

// Each field has its own form.
__global__ void fields_apart(const unsigned *keys, Cell *cells, unsigned *slots) {
    Cell &cell = cells[keys[ID]];
    atomicMax(&cell.most, ID * cell.weight);
    atomicInc(&cell.visits, 9);
    atomicAdd(&cell.sum, 0.25f * cell.weight);
    slots[ID] = atomicAdd(&cell.slots, 1);
}

// Each block clears its own bins and counts in them. Only the stores need an order.
__global__ void cleared_bins(const unsigned *keys, unsigned n, unsigned *bins, u64 *wide_bins) {
    bins += BLOCK * 8, wide_bins += BLOCK * 8;
    if (T < 8) bins[T] = wide_bins[T] = 0;
    __syncthreads();
    for (unsigned i = T; i < n; i += blockDim.x) {
        atomicAdd(&bins[keys[i] % 8], BLOCK + 1);
        atomicAdd(&wide_bins[keys[i] % 8], 0xc0000000);
    }
    __syncthreads();
    if (T == 0) bins[7] = 77;
}

// The lanes that come together take their slots with one atomic.
__global__ void slots_by_warp(const unsigned *keys, unsigned *count, unsigned *slots) {
    if (keys[ID] % 3) return;
    const unsigned lanes = __activemask(), leader = __ffs(lanes) - 1;
    const unsigned first = T % 32 == leader ? atomicAdd(count, __popc(lanes)) : 0;
    slots[__shfl_sync(lanes, first, leader) + __popc(lanes & (1u << T % 32) - 1)] = ID;
}
