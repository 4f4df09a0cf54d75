// Atomics tangled with pointers, control flow and each other, for blocks of any shape. No result depends on their order,
// and the floats are small whole numbers, so every mode has one answer. Each block has a row of 16 results.
typedef unsigned long long u64;

#define KERNEL(name) __global__ void name(const unsigned *values, int *results, float *floats, u64 *longs)
#define START                                                                                                          \
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;                                                     \
    const unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;                            \
    const unsigned v = values[blockIdx.x * threads + t];                                                               \
    int *row = results + 16 * blockIdx.x
#define EACH(i, count) for (unsigned i = t; i < count; i += threads)

KERNEL(chosen_pointer) {
    START;
    __shared__ float even[4], odd[4];
    EACH(i, 4) even[i] = odd[i] = 1;
    __syncthreads();
    float *bins = v % 3 == 0 ? even : v % 3 == 1 ? odd : floats;
    atomicAdd(bins + v % 4, (float)v);
    __syncthreads();
    EACH(i, 4) row[i] = even[i], row[4 + i] = odd[i];
}

KERNEL(swapped_pointers) {
    START;
    __shared__ float cells[2][2];
    __shared__ float other[2];
    EACH(i, 2) cells[1][i] = other[i] = 0;
    __syncthreads();
    float *front = cells[1], *back = other;
    for (unsigned round = 0; round < values[0] + 3; round++) {
        atomicAdd(&front[v & 1], (float)round);
        float *spare = front;
        front = back;
        back = spare;
    }
    __syncthreads();
    EACH(i, 2) row[i] = cells[1][i], row[2 + i] = other[i];
}

KERNEL(table_of_pointers) {
    START;
    __shared__ int low, high;
    low = high = 0;
    __syncthreads();
    int *cells[3] = {&low, &high, &row[2]};
    atomicAdd(cells[v % 3], v);
    __syncthreads();
    if (t == 0)
        row[0] = low, row[1] = high;
}

struct Record {
    char tag;
    float sum;
    double wide;
    u64 bits;
    int least;
};

KERNEL(fields) {
    START;
    __shared__ Record records[2];
    EACH(i, 2) records[i] = {7, 0, 0, 0xffffffff, 999};
    __syncthreads();
    Record &record = records[v & 1];
    atomicAdd(&record.sum, (float)v);
    atomicAdd(&record.bits, (u64)v);
    atomicMin(&record.least, (int)v - 50);
    __syncthreads();
    EACH(i, 2) {
        row[4 * i] = records[i].tag + records[i].sum;
        row[4 * i + 1] = records[i].bits;
        row[4 * i + 2] = records[i].bits >> 32;
        row[4 * i + 3] = records[i].least;
    }
}

// One dynamic array serves as floats, then as 64-bit integers.
KERNEL(dynamic_twice) {
    START;
    extern __shared__ float as_floats[];
    extern __shared__ u64 as_longs[];
    EACH(i, 4) as_floats[i] = 2;
    __syncthreads();
    atomicAdd(&as_floats[v % 4], (float)v);
    __syncthreads();
    EACH(i, 4) row[i] = as_floats[i];
    __syncthreads();
    EACH(i, 2) as_longs[i] = 0;
    __syncthreads();
    atomicAdd(&as_longs[v & 1], (u64)v << 30);
    __syncthreads();
    EACH(i, 2) row[4 + i] = as_longs[i] >> 30;
}

__device__ unsigned finished;
__device__ float device_sums[2] = {5, 6};

KERNEL(device_variables) {
    START;
    atomicAdd(&device_sums[v & 1], (float)v);
    __threadfence();
    __syncthreads();
    if (t == 0 && atomicInc(&finished, 99) == gridDim.x - 1)
        for (int i = 0; i < 2; i++)
            results[i] = atomicAdd(&device_sums[i], 0.0f);
}

// The threads that add never come to the barrier, and no path leads from the add to it.
KERNEL(adders_return) {
    START;
    __shared__ float sum;
    sum = 0;
    __syncthreads();
    if (t > 0) {
        for (unsigned i = 0; i < v % 3; i++)
            atomicAdd(&sum, (float)v);
        return;
    }
    __syncthreads();
    row[0] = sum;
}

KERNEL(adders_in_else) {
    START;
    __shared__ float sum;
    __shared__ int mark;
    sum = mark = 0;
    __syncthreads();
    if (t == 0) {
        __syncthreads();
        row[0] = sum;
        row[1] = mark;
    } else {
        atomicAdd(&sum, (float)v);
        mark = 5;
    }
}

KERNEL(rounds_with_returns) {
    START;
    __shared__ float sums[2];
    for (unsigned round = 0;; round++) {
        if (t == 0)
            sums[round & 1] = round;
        __syncthreads();
        if (round == 5 || (t && v % 5 == round))
            return;
        atomicAdd(&sums[round & 1], (float)v);
        __syncthreads();
        if (t == 0)
            row[round] = sums[round & 1];
    }
}

// A thread that leaves the loop does the rest of its work before the others pass their next barrier.
__device__ static float take_part(float *clock, unsigned t, unsigned v) {
    for (unsigned round = 0; round < (t ? v % 4 : 5); round++) {
        __syncthreads();
        if (t && round == 1 && v > 50)
            return 100 + *clock;
        __syncthreads();
        atomicAdd(clock, 1.0f);
        __syncthreads();
    }
    return *clock;
}

KERNEL(leavers_look_back) {
    START;
    __shared__ float clock;
    clock = 0;
    __syncthreads();
    if (v % 7 || t == 0)
        atomicAdd(&row[0], (int)take_part(&clock, t, v));
    atomicAdd(&row[1], (int)clock);
}

KERNEL(skippers_write) {
    START;
    if (t == 0) {
        __syncthreads();
        row[0] = row[1];
    }
    if (t == 1)
        row[1] = v;
}

KERNEL(switch_in_loop) {
    START;
    __shared__ int cells[3];
    EACH(i, 3) cells[i] = 0;
    __syncthreads();
    for (unsigned i = 0; i < v % 4; i++) {
        switch ((v + i) % 5) {
        case 0: atomicAdd(&cells[0], 1);
        case 1: atomicMax(&cells[1], (int)v); break;
        case 2: continue;
        case 3:
            if (t)
                return;
        default: atomicXor(&cells[2], (int)v);
        }
        atomicAdd(&floats[0], 1.0f);
    }
    __syncthreads();
    if (t == 0)
        for (int i = 0; i < 3; i++)
            row[i] = cells[i];
}

// One atomic for each warp, as people write it themselves.
KERNEL(leaders_count) {
    START;
    __shared__ unsigned count;
    count = 0;
    __syncthreads();
    const unsigned lanes = threads - (t & ~31) >= 32 ? ~0u : (1u << threads % 32) - 1;
    const unsigned wanting = __ballot_sync(lanes, v & 1);
    if (v & 1) {
        const int leader = __ffs(wanting) - 1;
        unsigned first = 0;
        if (t % 32 == leader)
            first = atomicAdd(&count, __popc(wanting));
        const unsigned slot = __shfl_sync(wanting, first, leader) + __popc(wanting & ((1u << t % 32) - 1));
        atomicAdd(&row[0], slot * slot);
    }
}

KERNEL(work_queue) {
    START;
    __shared__ unsigned next;
    next = 0;
    __syncthreads();
    for (unsigned item; (item = atomicAdd(&next, 1)) < 50;)
        atomicAdd(&longs[item & 1], (u64)item << 29);
}

KERNEL(hash_set) {
    START;
    __shared__ u64 keys[128];
    EACH(i, 128) keys[i] = ~0ull;
    __syncthreads();
    const u64 key = (u64)v << 32 | 7;
    for (unsigned slot = v * 8 % 128;; slot = (slot + 1) % 128) {
        const u64 seen = atomicCAS(&keys[slot], ~0ull, key);
        if (seen == ~0ull)
            atomicAdd(&row[0], v);
        if (seen == ~0ull || seen == key)
            break;
    }
}

// The lock is given back inside the loop, so this one finishes in lock step too.
KERNEL(polite_lock) {
    START;
    __shared__ int lock;
    __shared__ volatile int total;
    lock = total = 0;
    __syncthreads();
    for (bool is_done = t % 8 || t > 40; !is_done;)
        if (atomicCAS(&lock, 0, 1) == 0) {
            total = total + v;
            __threadfence_block();
            atomicExch(&lock, 0);
            is_done = true;
        }
    __syncthreads();
    row[0] = total;
}

KERNEL(wide_extremes) {
    START;
    __shared__ u64 best;
    best = 0;
    __syncthreads();
    atomicMax(&best, (u64)v << 32 | t);
    if (__syncthreads_or(v > 20) && t == 0) {
        atomicMax(&longs[0], best);
        atomicOr(&longs[1], 1ull << (best >> 32) % 64);
    }
}

KERNEL(bytes_beside_atomics) {
    START;
    __shared__ union {
        unsigned words[2];
        unsigned char bytes[8];
    } cell;
    EACH(i, 2) cell.words[i] = 0;
    __syncthreads();
    atomicOr(&cell.words[0], 1u << v % 32);
    cell.bytes[4 + v % 4] = 1 + v % 4;
    __syncthreads();
    EACH(i, 2) row[i] = cell.words[i];
}
