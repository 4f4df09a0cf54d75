// Pointers that no shader language has. Each kernel is also C, and each thread keeps to its own part of memory.
#include <stdint.h>

#define ROW(buffer) ((buffer) + 16 * threadIdx.x)

__global__ void table_of_pointers(int *a, int *b, int *out) {
    int own[16];
    for (int i = 0; i < 16; i++)
        own[i] = 100 * i;
    int *rows[4] = {ROW(a), own + 3, ROW(b) + 1, 0};
    for (int i = 0; i < 8; i++) {
        int *row = rows[(ROW(a)[i + 8] + threadIdx.x) & 3];
        if (row)
            row[i % 7] += i;
        ROW(out)[i] = row ? row[(i + 1) % 7] : -1;
    }
}

// The pointer is outside its array between accesses.
__global__ void walk_backwards(int *a, int *b, int *out) {
    int first[5] = {1, 2, 3, 4, 5}, second[5] = {6, 7, 8, 9, 10};
    int *start = threadIdx.x % 3 == 0 ? ROW(a) : threadIdx.x % 3 == 1 ? first : second;
    int *before = start - 1, *p = start + (ROW(b)[0] & 3) + 1, sum = 0;
    for (; p > before; p--)
        sum = 3 * sum + *p;
    ROW(out)[0] = sum;
    ROW(out)[1] = (int)(p - start);
    ROW(out)[2] = p[2];
    ROW(out)[3] = (start == first) + 2 * (start == ROW(a)) + 4 * (start != ROW(b));
}

__global__ void through_integers(int *a, int *b, int *out) {
    uintptr_t address = (uintptr_t)(threadIdx.x & 1 ? ROW(a) : ROW(b)) + 1 + threadIdx.x % 20;
    int *aligned = (int *)((address + 15) & ~(uintptr_t)15);
    ROW(out)[0] = *aligned;
    ROW(out)[1] = (int)(address % 16);
    ROW(out)[2] = *(int *)(address / 4 * 4);
    uintptr_t both = (uintptr_t)ROW(a) ^ (uintptr_t)ROW(b);
    ((int *)(both ^ (uintptr_t)ROW(a)))[15] = 77;
}

typedef struct {
    const int *data;
    short count;
} Span;

__global__ void spans_in_shared_memory(int *a, int *b, int *out) {
    __shared__ Span spans[64][2];
    Span *own = spans[threadIdx.x];
    own[0].data = ROW(a), own[0].count = 3;
    own[1].data = ROW(b) + 2, own[1].count = 5;
    Span picked = own[ROW(a)[15] & 1];
    for (int i = 0; i < picked.count; i++)
        ROW(out)[i] = picked.data[i];
}

typedef struct __attribute__((packed)) {
    uint8_t kind;
    uint32_t word;
    uint64_t wide;
    int16_t half;
} Record;

// Records of 15 bytes start at every offset in a word, and share words with those of other threads.
__global__ void packed_records(int *a, int *b, int *out) {
    const Record *from = (const Record *)a + threadIdx.x;
    Record *to = (Record *)out + threadIdx.x;
    to->word = from->word + from->kind;
    to->wide = from->wide * 3 + from->half;
    to->half = (int16_t)b[threadIdx.x];
}
