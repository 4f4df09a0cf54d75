// Layout, narrow accesses, and pointers whose target is settled at run time.
#include <stddef.h>
#include <stdint.h>

// Four threads share each word of `bytes`, and every fifth element must stay as it was.
__global__ void neighbours(uint8_t *bytes, int16_t *halves, bool *flags) {
    __shared__ uint8_t staged_bytes[99];
    __shared__ int16_t staged_halves[99];
    unsigned t = threadIdx.x, mirror = 98 - t;
    staged_bytes[t] = bytes[t] * 3;
    staged_halves[t] = halves[t] - 30000;
    __syncthreads();
    if (t % 5) {
        bytes[t] += staged_bytes[mirror];
        halves[t] = staged_halves[mirror] >> 2;
        flags[t] = staged_halves[mirror] < 0;
    }
}

enum Shade { DARK = -2, DIM, BRIGHT = 70000 };

struct Sample {
    char tag;
    int64_t stamp;
    struct {
        uint16_t low, high;
        uint8_t marks[3];
    } range;
    float2 position; // aligned to 8
    enum Shade shade;
    uchar3 colour;
    int4 corners; // aligned to 16
    bool seen;
};

// `before` and `after` check that the struct takes up the right room among the parameters.
__global__ void layout(char before, struct Sample model, short after, struct Sample *samples, unsigned *size) {
    struct Sample *sample = &samples[threadIdx.x], old = *sample;
    sample->tag = old.tag + before;
    sample->stamp = old.stamp - model.stamp;
    sample->range.high = model.range.low + after;
    sample->range.marks[threadIdx.x % 3] = model.range.marks[(threadIdx.x + 1) % 3];
    sample->position = make_float2(old.position.y, model.position.x);
    sample->shade = threadIdx.x & 1 ? DIM : model.shade;
    sample->colour.y = old.colour.z ^ model.colour.x;
    sample->corners = make_int4(old.corners.w, model.corners.z, old.corners.y, threadIdx.x);
    sample->seen = model.seen;
    if (threadIdx.x == 0)
        *size = sizeof old;
}

__global__ void scalar_parameters(int8_t a, uint64_t b, uint16_t c, float d, bool e, int64_t f, uint8_t g, int16_t h, int64_t *results) {
    int64_t values[] = {a, (int64_t)b, c, (int64_t)(d * 4), e, f, g, h};
    results[threadIdx.x] = values[threadIdx.x];
}

// One buffer, seen at every width.
__global__ void views(uint4 *cells) {
    union {
        uint4 whole;
        uint64_t pairs[2];
        float reals[4];
        uint16_t halves[8];
        int8_t bytes[16];
    } view;
    view.whole = cells[threadIdx.x];
    view.bytes[threadIdx.x % 16] = -1;
    view.halves[threadIdx.x % 7] += 0x101;
    view.pairs[threadIdx.x % 2] += view.bytes[3];
    view.reals[threadIdx.x % 3] = -2.5f;
    cells[threadIdx.x] = view.whole;
    ((ushort2 *)cells)[4 * threadIdx.x + 3].y = ((const uint8_t *)&cells[threadIdx.x])[5];
}

__constant__ const int primes[4] = {2, 3, 5, 7};

__device__ static int sum_of(const int *begin, const int *end) {
    int sum = 0;
    while (begin < end)
        sum += *begin++;
    return sum;
}

__device__ static void point_at(int **pointer, int *target) { *pointer = target; }

// The same code reads and writes private, shared, constant and global memory, a different one in each thread.
__global__ void any_space(int *first, int *second, int *results) {
    __shared__ int tile[64][4];
    unsigned t = threadIdx.x;
    int own[4];
    for (int i = 0; i < 4; i++)
        own[i] = 10 * t + i, tile[t][i] = 1000 + t * i;
    int *choices[] = {own, tile[t], first + 4 * t, second + 4 * t}, *written = NULL;
    if (t % 7)
        point_at(&written, choices[t % 4]);
    if (written)
        written[t % 3] = -5;
    const int *read = t % 5 == 4 ? primes : choices[t % 5];
    results[t] = sum_of(read, read + 4) + 100000 * (read == written) + 1000000 * (int)(&read[t % 4] - read);
}

// Two buffers and a shared array change roles in every round.
__global__ void rotate_roles(unsigned *first, unsigned *second, unsigned rounds) {
    __shared__ unsigned third[48];
    struct {
        unsigned *from, *to, *idle;
    } roles = {first, third, second};
    for (unsigned round = 0; round < rounds; round++) {
        roles.to[threadIdx.x] = 3 * roles.from[(threadIdx.x + 1) % 48] + round;
        __syncthreads();
        unsigned *oldest = roles.from;
        roles.from = roles.to, roles.to = roles.idle, roles.idle = oldest;
    }
}

// Every extern array starts at the same address, clear of the static ones.
__global__ void carved_pool(const uint32_t *values, uint64_t *results) {
    extern __shared__ uint64_t pool[];
    extern __shared__ uint32_t words[];
    __shared__ uint8_t fixed[3];
    uint16_t *tail = (uint16_t *)&pool[blockDim.x];
    unsigned t = threadIdx.x, next = (t + 1) % blockDim.x;
    words[2 * t] = values[t], words[2 * t + 1] = t;
    tail[t] = values[t] >> 7;
    if (t < 3)
        fixed[t] = 200 + t;
    __syncthreads();
    results[t] = pool[next] + tail[next] + fixed[t % 3];
}

__global__ void private_sort(unsigned short *rows) {
    unsigned short row[40];
    for (int i = 0; i < 40; i++) {
        unsigned short value = rows[threadIdx.x * 40 + i], *hole = row + i;
        for (; hole != row && hole[-1] > value; hole--)
            *hole = hole[-1];
        *hole = value;
    }
    for (int i = 0; i < 40; i++)
        rows[threadIdx.x * 40 + i] = row[i];
}

struct Link {
    struct Link *next;
    const int *value;
};

__global__ void linked_list(struct Link *links, const int *values, int *sums) {
    unsigned t = threadIdx.x;
    links[t].next = t ? &links[t / 2] : NULL;
    links[t].value = values + t;
    __syncthreads();
    for (const struct Link *link = &links[t]; link; link = link->next)
        sums[t] += *link->value;
}

// Each thread reads back what it has written: bytes, which shaders store with a CAS, and a cell that it has added to.
__global__ void reads_back(int rounds, const unsigned char *__restrict__ table, unsigned char *__restrict__ states,
                           int *__restrict__ counts, int *__restrict__ sums) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned char *own = states + 6 * t;
    int sum = counts[t];
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 6; i++)
            own[i] = table[own[(i + 5) % 6]] + own[i];
        atomicAdd(counts + t, own[round % 6]);
        sum += counts[t];
    }
    sums[t] = sum;
}

// Addresses of shared and local memory that travel as integers, in halves, and by way of shared memory; and a pointer
// that only carries a number.
__global__ void disguised_pointers(int shift, int *out) {
    typedef unsigned long long Address;
    __shared__ int cells[64];
    __shared__ struct {
        int *next;
        Address own;
    } posts[64];
    const int t = threadIdx.x;
    int mine[4] = {t, 2 * t, 3 * t, 4 * t};
    cells[t] = 100 + t;
    posts[t].next = &cells[(t + 1) % 64];
    posts[t].own = (Address)&mine[shift];
    __syncthreads();
    volatile unsigned halves[2] = {(unsigned)(Address)&cells[t], (unsigned)((Address)&cells[t] >> 32)};
    void *const token = (void *)(((Address)&cells[t] - (Address)cells) << 36);
    out[4 * t] = *posts[(t + shift) % 64].next;
    out[4 * t + 1] = *(int *)posts[t].own;
    out[4 * t + 2] = *(int *)((Address)halves[1] << 32 | halves[0]);
    out[4 * t + 3] = (Address)(shift ? token : (char *)token + 1) >> 38;
}

// Small enough for Vulkan's push constants. Each is read by an index of the block's, and by one of the thread's own.
struct Ramp {
    int8_t steps[5];
    int16_t ends[3];
    int64_t total[2];
};
struct Pair {
    uint8_t digits[3];
};

__global__ void indexed_parameters(char skip, Pair pair, Ramp ramp, Ramp own, int64_t *out) {
    int16_t squares[5] = {0, 1, 4, 9, -16};
    int block = blockIdx.x, thread = threadIdx.x;
    int64_t *next = out + 5 * (block * blockDim.x + thread);
    *next++ = ramp.steps[block] + skip, *next++ = ramp.ends[block % 3] + ramp.total[block & 1];
    *next++ = own.steps[thread], *next++ = pair.digits[block % 3], *next++ = squares[thread];
}

// `terms` is made to lead into `sums`. Each thread has a row, and a pair of sums that lies elsewhere in it.
__global__ void sum_among_terms(uint16_t *sums, uint8_t *terms, int first, int stride, int step, int limit) {
    terms += ((uint8_t *)sums - terms) ^ blockIdx.x;
    uint16_t *pair = sums + 33 * threadIdx.x;
    for (int k = 1; k <= limit; k += step) {
        const uint8_t *term = terms + (64 * threadIdx.x + first + k * stride);
        pair[0] += term[0] + 257;
        pair[1] += term[2] + 257;
    }
}
