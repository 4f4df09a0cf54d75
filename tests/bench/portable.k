// Kernels that compile both as CUDA and as OpenCL C, for cpu.py. Each reads 2^22 floats from 0 up to 1 at `a`, and
// writes some of as many at `b`. `n` is 2048, which neither compiler is told.
#ifdef __OPENCL_VERSION__
#define KERNEL(name) __kernel void name(__global const float *a, __global float *b, int n)
#define GLOBAL __global
#define SHARED __local
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD(axis) (unsigned)get_local_id(axis)
#define BLOCK(axis) (unsigned)get_group_id(axis)
#define SIZE(axis) (unsigned)get_local_size(axis)
#define GRID(axis) (unsigned)get_num_groups(axis)
#define ID(axis) get_global_id(axis)
#define atomicAdd atomic_add
#define expf exp
#define logf log
#define sinf sin
#define sqrtf sqrt
#else
#define KERNEL(name) __global__ void name(const float *a, float *b, int n)
#define GLOBAL
#define SHARED __shared__
#define SYNC __syncthreads()
#define AXIS(of, axis) (axis == 0 ? of.x : axis == 1 ? of.y : of.z)
#define THREAD(axis) AXIS(threadIdx, axis)
#define BLOCK(axis) AXIS(blockIdx, axis)
#define SIZE(axis) AXIS(blockDim, axis)
#define GRID(axis) AXIS(gridDim, axis)
#define ID(axis) (BLOCK(axis) * SIZE(axis) + THREAD(axis))
#endif

KERNEL(saxpy) {
    int i = ID(0);
    b[i] += 2 * a[i];
}

KERNEL(mix32) {
    int i = ID(0);
    unsigned x = i, y = i * 7;
    for (int round = 0; round < 8; round++) {
#pragma unroll
        for (int step = 0; step < 8; step++) {
            x += y;
            y = (y << 13 | y >> 19) ^ x;
        }
    }
    b[i] = x & 1023;
}

KERNEL(matmul) {
    SHARED float p[16][16], q[16][16];
    int x = BLOCK(0) * 16 + THREAD(0), y = BLOCK(1) * 16 + THREAD(1);
    float sum = 0;
    for (int t = 0; t < 512; t += 16) {
        p[THREAD(1)][THREAD(0)] = a[y * 512 + t + THREAD(0)];
        q[THREAD(1)][THREAD(0)] = a[(t + THREAD(1)) * 512 + x];
        SYNC;
        for (int k = 0; k < 16; k++)
            sum += p[THREAD(1)][k] * q[k][THREAD(0)];
        SYNC;
    }
    b[y * 512 + x] = sum;
}

KERNEL(reduce) {
    SHARED float sums[256];
    sums[THREAD(0)] = a[ID(0)];
    SYNC;
    for (int half_way = 128; half_way; half_way /= 2) {
        if (THREAD(0) < half_way)
            sums[THREAD(0)] += sums[THREAD(0) + half_way];
        SYNC;
    }
    if (!THREAD(0))
        b[BLOCK(0)] = sums[0];
}

KERNEL(nbody) {
    int i = ID(0);
    float x = a[i], force = 0;
    for (int j = 0; j < 4096; j++) {
        float d = a[j] - x, r = d * d + 0.1f;
        force += d / (r * sqrtf(r));
    }
    b[i] = force;
}

KERNEL(odd_block) {
    int i = ID(0);
    if (i < n * n)
        b[i] = a[i] * a[i] + 1;
}

KERNEL(stencil) {
    int x = ID(0), y = ID(1), i = y * n + x;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    b[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

KERNEL(stencil_3d) {
    int w = n / 16, x = ID(0), y = ID(1), z = ID(2), i = (z * w + y) * w + x;
    if (x > 0 && y > 0 && z > 0 && x < w - 1 && y < w - 1 && z < w - 1)
        b[i] = a[i - 1] + a[i + 1] + a[i - w] + a[i + w] + a[i - w * w] + a[i + w * w] - 5 * a[i];
}

KERNEL(blur_bytes) {
    GLOBAL const unsigned char *in = (GLOBAL const unsigned char *)a;
    int i = ID(0), x = i % n, y = i / n, sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    ((GLOBAL unsigned char *)b)[i] = sum / 9;
}

KERNEL(grey) {
    GLOBAL const unsigned char *rgb = (GLOBAL const unsigned char *)a;
    int i = ID(0);
    ((GLOBAL unsigned char *)b)[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

KERNEL(particles) {
    int i = ID(0);
    float4 p = ((GLOBAL const float4 *)a)[i];
    p.x += p.w * p.y;
    p.y -= p.w * p.z;
    p.z *= 0.5f;
    ((GLOBAL float4 *)b)[i] = p;
}

KERNEL(transpose) {
    SHARED float tile[16][17];
    tile[THREAD(1)][THREAD(0)] = a[ID(1) * n + ID(0)];
    SYNC;
    b[(BLOCK(0) * 16 + THREAD(1)) * n + BLOCK(1) * 16 + THREAD(0)] = tile[THREAD(0)][THREAD(1)];
}

KERNEL(plain_matmul) {
    int w = n / 8, x = ID(0), y = ID(1);
    float sum = 0;
    for (int k = 0; k < w; k++)
        sum += a[y * w + k] * a[k * w + x];
    b[y * w + x] = sum;
}

KERNEL(row_sums) {
    int row = ID(0);
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[row * n + j] * a[j];
    b[row] = sum;
}

KERNEL(sparse_rows) {
    int row = ID(0), first = row * 16, end = first + (int)(a[row] * 16);
    float sum = 0;
    for (int j = first; j < end; j++)
        sum += a[j] * a[(int)(a[j + 1] * 65536)];
    b[row] = sum;
}

KERNEL(grid_stride) {
    float sum = 0;
    for (size_t i = ID(0); i < (size_t)n * n; i += SIZE(0) * GRID(0))
        sum += a[i] * a[i];
    b[ID(0)] = sum;
}

KERNEL(gather) {
    int i = ID(0);
    b[i] = a[(int)(a[i] * 65536)];
}

KERNEL(search) {
    float wanted = a[ID(0)];
    int low = 0, high = n * 8;
    while (low < high) {
        int middle = (low + high) / 2;
        if (a[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    b[ID(0)] = low;
}

KERNEL(mandelbrot) {
    float cx = ID(0) * (3.0f / 512) - 2, cy = ID(1) * (3.0f / 512) - 1.5f, x = 0, y = 0;
    int rounds = 0;
    for (; rounds < n / 16 && x * x + y * y < 4; rounds++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    b[ID(1) * 512 + ID(0)] = rounds;
}

KERNEL(collatz) {
    unsigned long x = ID(0) + 1;
    int steps = 0;
    for (; x != 1; steps++)
        x = x & 1 ? 3 * x + 1 : x / 2;
    b[ID(0)] = steps;
}

KERNEL(functions) {
    int i = ID(0);
    float x = a[i];
    b[i] = x < 0.5f ? expf(-x) * logf(x + 2) : sinf(10 * x) + 2;
}

KERNEL(doubles) {
    int i = ID(0);
    double x = a[i], sum = 1;
    for (int k = 12; k > 0; k--)
        sum = 1 + sum * x * (1.0 / k);
    b[i] = sum / sqrt(x + 1);
}

KERNEL(hash64) {
    unsigned long x = ID(0);
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ul + 1;
    b[ID(0)] = x % n;
}

KERNEL(local_sort) {
    int i = ID(0), count = n / 128;
    float own[16];
    for (int k = 0; k < count; k++) {
        float next = a[i + k];
        int hole = k;
        for (; hole > 0 && own[hole - 1] > next; hole--)
            own[hole] = own[hole - 1];
        own[hole] = next;
    }
    b[i] = own[count / 2];
}

KERNEL(scan) {
    SHARED float sums[256];
    int own = THREAD(0);
    sums[own] = a[ID(0)];
    for (int reach = 1; reach < SIZE(0); reach *= 2) {
        SYNC;
        float before = own >= reach ? sums[own - reach] : 0;
        SYNC;
        sums[own] += before;
    }
    b[ID(0)] = sums[own];
}

KERNEL(bitonic) {
    SHARED float keys[256];
    unsigned own = THREAD(0);
    keys[own] = a[ID(0)];
    SYNC;
    for (unsigned run = 2; run <= 256; run *= 2)
        for (unsigned step = run / 2; step; step /= 2) {
            unsigned other = own ^ step;
            if (other > own && (keys[own] > keys[other]) == !(own & run)) {
                float kept = keys[own];
                keys[own] = keys[other];
                keys[other] = kept;
            }
            SYNC;
        }
    b[ID(0)] = keys[own];
}

KERNEL(histogram) {
    SHARED int bins[256];
    bins[THREAD(0)] = 0;
    SYNC;
    for (int k = 0; k < 16; k++)
        atomicAdd(&bins[(int)(a[(BLOCK(0) * 16 + k) * 256 + THREAD(0)] * 255)], 1);
    SYNC;
    atomicAdd((GLOBAL int *)b + THREAD(0), bins[THREAD(0)]);
}

KERNEL(count_finds) {
    if (a[ID(0)] < 0.25f)
        atomicAdd((GLOBAL int *)b, 1);
}
