// The ways in which programs use atomics on global memory. ../idioms.py has their launches.

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Sums ---------------------------------------------------------------------------------------------------------------

// Gradients of an embedding table: a large buffer, of which a launch touches little.
extern "C" __global__ void embedding_gradient(float *table, unsigned rows, unsigned width, const unsigned *tokens, const float *incoming) {
    unsigned i = thread_number();
    atomicAdd(&table[(size_t)(tokens[i / width] % rows) * width + i % width], incoming[i] - 0.5f);
}

// Every thread of a tile adds to the same few cells of several buffers, in a loop that it may leave early.
extern "C" __global__ void splat_gradient(unsigned points, unsigned depth, const unsigned *lists, const float *errors, float *colours, float *opacities) {
    float error = errors[thread_number()] - 0.5f, light = 1;
    for (unsigned step = 0; step < depth && light > 1e-4f; step++) {
        unsigned point = lists[blockIdx.x * depth + step] % points;
        float alpha = ((point ^ threadIdx.x * 29) & 63) * (1.0f / 128);
        if (alpha < 0.2f) continue;
        for (int channel = 0; channel < 3; channel++) atomicAdd(&colours[3 * point + channel], alpha * light * error);
        atomicAdd(&opacities[point], light * error);
        light *= 1 - alpha;
    }
}

// A few hot cells take most terms.
extern "C" __global__ void hot_keys(const unsigned *keys, const float *terms, float *sums) {
    unsigned key = keys[thread_number()];
    atomicAdd(&sums[(key & 0xffff) >> (key >> 28)], terms[thread_number()]);
}

// The operation is a constant, so one branch is dead.
template <int OPERATION> __device__ void apply(float *cell, float term) {
    if (OPERATION == 0) atomicAdd(cell, term);
    else atomicExch(cell, term);
}
extern "C" __global__ void dead_branch(const unsigned *keys, const float *terms, float *sums) {
    apply<0>(&sums[keys[thread_number()] % 65536], terms[thread_number()]);
}

// Pointers arrive inside structs, as a tensor library passes them.
template <class T> struct View {
    T *data;
    long stride;
    __device__ T &operator[](long i) const { return data[i * stride]; }
};
extern "C" __global__ void through_views(View<const unsigned> keys, View<const float> terms, View<float> sums) {
    atomicAdd(&sums[keys[thread_number()] % 65536], terms[thread_number()]);
}

// A double add, written out for cards that lack one.
extern "C" __global__ void add_by_cas(const unsigned *keys, const double *terms, double *sums) {
    unsigned long long *cell = (unsigned long long *)&sums[keys[thread_number()] % 65536], seen = *cell, expected;
    double term = terms[thread_number()];
    do {
        expected = seen;
        seen = atomicCAS(cell, expected, __double_as_longlong(__longlong_as_double(expected) + term));
    } while (seen != expected);
}

// Each block posts its part, and the one that finishes last adds them up.
extern "C" __global__ void last_block(unsigned count, const float *terms, volatile float *parts, unsigned *finished, float *total) {
    __shared__ float sums[256];
    __shared__ bool is_last;
    auto block_sum = [&](float own) {
        sums[threadIdx.x] = own;
        for (unsigned half = 128; __syncthreads(), half; half /= 2)
            if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        return sums[0];
    };
    float own = 0;
    for (unsigned i = thread_number(); i < count; i += gridDim.x * 256) own += terms[i];
    own = block_sum(own);
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = own;
        __threadfence();
        is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    own = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += 256) own += parts[i];
    own = block_sum(own);
    if (threadIdx.x == 0) *total = own;
}

// Extremes -----------------------------------------------------------------------------------------------------------

// A float maximum that stops as soon as the cell is large enough.
extern "C" __global__ void maximum_by_cas(const float *values, float *largest) {
    float value = values[thread_number()];
    int seen = __float_as_int(*largest);
    while (value > __int_as_float(seen)) {
        int expected = seen;
        seen = atomicCAS((int *)largest, expected, __float_as_int(value));
        if (seen == expected) break;
    }
}

// A look at the cell saves most of the atomics.
extern "C" __global__ void look_first(const unsigned *keys, const unsigned *depths, unsigned *nearest) {
    unsigned *cell = &nearest[keys[thread_number()] % 1048576], depth = depths[thread_number()];
    if (depth > *cell) atomicMax(cell, depth);
}

// Slots --------------------------------------------------------------------------------------------------------------

// Each item takes the next place in its cell.
extern "C" __global__ void fill_cells(const unsigned *keys, unsigned cells, unsigned *counts, unsigned *members) {
    unsigned cell = keys[thread_number()] % cells, place = atomicAdd(&counts[cell], 1);
    if (place < 64) members[cell * 64 + place] = thread_number();
}

// Each thread appends a varying number of items to one list.
extern "C" __global__ void append_in_loop(const unsigned *degrees, unsigned *length, unsigned *list) {
    for (unsigned edge = 0; edge < degrees[thread_number()] % 8; edge++) list[atomicAdd(length, 1)] = thread_number() * 8 + edge;
}

// A search that hardly ever finds anything.
extern "C" __global__ void rare_finds(unsigned count, const unsigned *words, unsigned *found, unsigned *where) {
    for (unsigned i = thread_number(); i < count; i += gridDim.x * blockDim.x)
        if (words[i] < 4096) where[atomicAdd(found, 1) % 1024] = i;
}

// Open addressing.
extern "C" __global__ void insert_keys(const unsigned *keys, unsigned mask, unsigned *table) {
    unsigned key = keys[thread_number()] | 1;
    for (unsigned slot = key * 2654435761u >> 7;; slot++) {
        unsigned owner = atomicCAS(&table[slot & mask], 0, key);
        if (owner == 0 || owner == key) return;
    }
}

// The first to reach a vertex claims it and queues it.
extern "C" __global__ void claim_and_queue(const unsigned *targets, unsigned vertices, unsigned *parents, unsigned *length, unsigned *queue) {
    unsigned vertex = targets[thread_number()] % vertices;
    if (atomicCAS(&parents[vertex], 0, thread_number() + 1) == 0) queue[atomicAdd(length, 1)] = vertex;
}

// Blocks fetch tasks until none is left.
extern "C" __global__ void fetch_tasks(unsigned tasks, unsigned *next, float *values) {
    __shared__ unsigned task;
    for (;;) {
        __syncthreads();
        if (threadIdx.x == 0) task = atomicAdd(next, 1);
        __syncthreads();
        if (task >= tasks) return;
        float x = values[task * 256 + threadIdx.x];
        for (unsigned round = 0; round < 32 + task % 64; round++) x = x * 0.5f + 0.25f;
        values[task * 256 + threadIdx.x] = x;
    }
}
