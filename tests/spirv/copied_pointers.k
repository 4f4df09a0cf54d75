// A pointer that memcpy brings from global memory is refused even where it lands among real ones.
// RUN: not %kc -target=spirv -o - %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %kc -target=hlsl -o - %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %kc -target=sm_30 -o %t.ptx %s
// RUN: %kc run -target=spirv -emulate -kernel=beside_integers %s sizes=2,1,0 name=7,8,9 row=zeros:4 n=3 \
// RUN:   | FileCheck %s --check-prefix=VALUES

struct Span {
    size_t size;
    char name[200];
    int *start;
};

__global__ void one_element(int **rows, int *row, int n) {
    int *table[4] = {row, row, row, row};
    memcpy(&table[1], rows, sizeof *rows);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
    *table[n] = 1;
}

__global__ void any_length(int **rows, int *row, int n) {
    int *table[4] = {row, row, row, row};
    memcpy(table, rows, n);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
    *table[1] = 1;
}

__global__ void into_shared(int **rows, int *row, int n) {
    __shared__ int *table[2];
    table[0] = row;
    memcpy(&table[1], rows, sizeof *rows);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
    *table[n] = 1;
}

__global__ void whole_struct(const Span *all, int *row, int n) {
    Span spans[2];
    spans[0].start = row;
    memcpy(&spans[1], all, sizeof *all);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
    *spans[n].start = 1;
}

__global__ void copied_twice(int **rows, int *row, int n) {
    int *first[2] = {row, row}, *second[2] = {row, row};
    memcpy(&first[n & 1], rows, sizeof *rows);
    memcpy(second, first, sizeof first);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
    *second[n] = 1;
}

// The array ends up in registers.
__global__ void constant_indices(int **rows, int *row, int n) {
    int *table[2] = {row, row};
    if (n)
        memcpy(&table[1], rows, sizeof *rows);
    // CHECK: copied_pointers.k:[[#@LINE+1]]:{{[0-9]+}}: error: {{.*}} global memory
    *table[1] = 1;
}

// VALUES: row[4] = 9 8 7 0
__global__ void beside_integers(const size_t *sizes, const char *name, int *row, int n) {
    Span spans[4];
    for (int i = 0; i < n; i++) {
        spans[i].start = row;
        memcpy(&spans[i].size, &sizes[i], sizeof *sizes);
        for (int j = 0; j < n; j++)
            spans[i].name[j] = name[j];
    }
    for (int i = 0; i < n; i++)
        spans[i].start[spans[i].size] = spans[i].name[i];
}

__global__ void beside_a_long_copy(const char *name, int *row, int n) {
    Span spans[2];
    spans[0].start = spans[1].start = row;
    memcpy(spans[n].name, name, sizeof spans[n].name);
    *spans[n / 2].start = spans[0].name[n];
}

__global__ void real_pointers_copied(int *a, int *b, int n) {
    int *first[2] = {a, b}, *second[2] = {b, b};
    memcpy(second, first, n);
    *second[n & 1] = 1;
}
