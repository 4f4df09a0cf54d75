// Kernels whose shape tests the HLSL back end and the lowering of breaks. shapes.py has their answers.

// Far more early exits than branches may nest.
__global__ void many_exits(const int *in, int *out) {
    int total = 0, x = in[threadIdx.x];
#pragma unroll
    for (int i = 0; i < 150; i++) {
        x = x * 3 + i;
        out[64 + threadIdx.x] = x;
        if ((x & 127) == 5)
            break;
        total += x;
    }
    out[threadIdx.x] = total;
}

#define CASE(n)                                                                                                        \
    case n: out[64 + (n) % 7 * 64 + threadIdx.x] = x; x += (n) * (n);                                                  \
        if ((n) % 5)                                                                                                   \
            break;
#define TEN(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3) CASE(n + 4) CASE(n + 5) CASE(n + 6) CASE(n + 7) CASE(n + 8) CASE(n + 9)

// And far more cases.
__global__ void many_cases(const int *in, int *out) {
    int x = in[threadIdx.x];
    switch (x & 127) {
        TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) TEN(70) TEN(80) TEN(90)
    default: x = -x;
    }
    out[threadIdx.x] = x;
}

__device__ static int search(const int *in, int x) {
    for (int row = 0; row < (x & 7); row++)
        for (int column = 0; column < 8; column++) {
            if (in[row * 8 + column] % 3 == 0)
                continue;
            if ((in[row * 8 + column] ^ x) % 11 == 0)
                return row * 8 + column;
            if (column > row)
                break;
        }
    return -1;
}

// Carried values that trade places, and one that outlives its successor.
__global__ void rotation(const int *in, int *out) {
    int a = in[threadIdx.x], b = 1, c = 2, before = 0;
    for (int i = 0; i < (in[threadIdx.x] & 15); i++) {
        before = a;
        int first = a;
        a = b;
        b = c;
        c = first;
        if (search(in, a + i) > 9)
            b += before;
    }
    out[threadIdx.x] = a + 3 * b + 5 * c + 7 * before;
}

// One array with signed and unsigned extremes.
__global__ void both_signs(const int *in, int *out) {
    if (atomicMin(&out[0], in[threadIdx.x]) > 0)
        out[2] = 0;
    atomicMax((unsigned *)&out[1], (unsigned)in[threadIdx.x]);
    out[2 + threadIdx.x] = (unsigned)out[2 + threadIdx.x] >> 1;
}

// The threads that skip the barrier write what the others read after it.
__global__ void skippers_first(const int *in, int *out) {
    __shared__ int tile[64];
    if (threadIdx.x < 32) {
        __syncthreads();
        out[threadIdx.x] = tile[threadIdx.x + 32];
    } else {
        tile[threadIdx.x] = in[threadIdx.x];
    }
}

__device__ unsigned long long wide_counter;
__device__ unsigned narrow_counter;

// Variables of two widths share a buffer.
__global__ void two_widths(const int *in, int *out) {
    atomicAdd(&wide_counter, 1ull << 32);
    atomicAdd(&narrow_counter, 2);
    __syncthreads();
    out[threadIdx.x] = (wide_counter >> 32) + narrow_counter;
}

// HLSL has none of these for doubles.
__global__ void double_functions(const double *in, double *out) {
    const double x = in[threadIdx.x];
    out[3 * threadIdx.x] = floor(x);
    out[3 * threadIdx.x + 1] = ceil(x);
    out[3 * threadIdx.x + 2] = sqrt(fabs(x));
}
