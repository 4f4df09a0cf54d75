// Each way that something can go between the host and a kernel.
struct Span {
    char tag;
    const int *begin, *end;
    int *out;
};

struct Wide {
    int values[100];
};

__constant__ int scale = 3;
__constant__ short table[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ unsigned calls;

__global__ void place(unsigned *out) {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out[block] += block + gridDim.z;
}

__global__ void scalars(long long *out, bool flag, signed char small, long long large, unsigned short half, float real) {
    out[0] = flag + small + large + half + (int)real;
}

__global__ void sum_span(Span span) {
    int sum = span.tag;
    for (const int *p = span.begin; p != span.end; p++)
        sum += *p;
    *span.out = sum;
}

__global__ void from_wide(int *out, Wide wide) { out[blockIdx.x] = wide.values[blockIdx.x]; }

__global__ void compare(int *out, const int *a, const int *b) { out[0] = !a ? -1 : !b ? -2 : (int)(b - a) + a[0] + b[0]; }

__global__ void reverse(int *data) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void look_up(int *out) {
    out[threadIdx.x] = scale * table[threadIdx.x / 3][threadIdx.x % 3];
    atomicAdd(&calls, 1);
}

__global__ void double_calls() { calls *= 2; }

__global__ void add_up(float *sum, const float *terms) { atomicAdd(sum, terms[blockIdx.x]); }

__global__ void queue_up(unsigned *order, unsigned *next) { order[atomicAdd(next, 1)] = blockIdx.x; }
