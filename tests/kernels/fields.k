// Each kernel adds `terms.data[T]` to `sums.data[T % 4]`, and reaches those pointers in another way. A sum that was
// put in order, or left as it is, would lose some of the small terms.
#define T (blockIdx.x * blockDim.x + threadIdx.x)

template <class E> struct View {
    E *data;
    long stride;
    __device__ E &operator[](long i) const { return data[i * stride]; }
};
typedef View<const float> In;
typedef View<float> Out;
typedef unsigned long long Address;

__device__ void add(Out sums, In terms) { atomicAdd(&sums[T % 4], terms[T]); }

#define KERNEL(name) __global__ void name(Out sums, In terms, int zero)

KERNEL(plainly) { add(sums, terms); }

KERNEL(by_lambda) {
    auto each = [=](unsigned i) { atomicAdd(&sums[i % 4], terms[i]); };
    auto all = [&] { each(T); };
    all();
}

KERNEL(by_memcpy) {
    struct {
        In in;
        long between;
        Out out;
    } both;
    both.between = zero;
    memcpy(&both.in, &terms, sizeof terms);
    memcpy(&both.out, &sums, sizeof sums);
    add(both.out, both.in);
}

template <class Word, class S> __device__ S copy_of(const S &from) {
    S to;
    for (int i = 0; i < sizeof(S) / sizeof(Word); i++)
        ((Word *)&to)[i] = ((const Word *)&from)[i];
    return to;
}
KERNEL(by_bytes) { add(copy_of<char>(sums), copy_of<char>(terms)); }
KERNEL(by_words) { add(copy_of<unsigned>(sums), copy_of<Address>(terms)); }

KERNEL(by_union) {
    union {
        Out view;
        uint4 words;
    } from = {sums}, to;
    to.words = from.words;
    add(to.view, terms);
}

KERNEL(by_arithmetic) {
    const Address start = ((Address)sums.data + 3) & ~3ull, distance = (Address)(terms.data + T) - (Address)terms.data;
    atomicAdd((float *)(start + T % 4 * 4), *(const float *)((const char *)terms.data + distance));
}

KERNEL(by_shuffle) {
    Out shuffled = {(float *)__shfl_sync(~0u, (Address)sums.data, zero), 1};
    add(shuffled, terms);
}

KERNEL(by_shared_memory) {
    __shared__ struct {
        Out out;
        int counts[3];
        In in;
    } posted;
    if (threadIdx.x < 3)
        posted.counts[threadIdx.x] = T;
    if (threadIdx.x == 0)
        posted.out = sums, posted.in = terms;
    __syncthreads();
    add(posted.out, posted.in);
}

KERNEL(by_local_array) {
    Out outs[3];
    for (int i = 0; i < 3; i++)
        outs[i] = {sums.data + i, i};
    atomicAdd(outs[zero].data + T % 4, terms[T]);
}

// The index into `shape` keeps the whole parameter in memory.
struct Job {
    int shape[2];
    struct {
        Out views[2];
    } out;
    const float *in[2];
    unsigned *counts;
    __device__ void operator()(unsigned i) const {
        atomicAdd(&out.views[i % 2][i / 2 % shape[i % 2]], in[i / 32 % 2][i]);
        atomicAdd(&counts[i % 3], 1);
    }
};
__global__ void functor(Job job) { job(T); }

struct Queue {
    unsigned *length, *items;
    const unsigned *keys;
};
__global__ void enqueue(Queue queue) {
    if (queue.keys[T] % 3 == 0)
        queue.items[atomicAdd(queue.length, 1)] = T;
}
