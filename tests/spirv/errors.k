// RUN: not %kc -target=spirv -o - %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %kc -target=sm_30 -o %t.ptx %s

// CHECK: errors.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory work on PTX and the CPU
__global__ void loads(int **rows) { rows[0][threadIdx.x] = 1; }

// CHECK: errors.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
__global__ void stores(int **rows, int *row) { rows[0] = row; }

// CHECK: errors.k:[[#@LINE+1]]:{{[0-9]+}}: error: pointers stored in global memory
__global__ void sometimes_loads(int **rows, int *row) { *(threadIdx.x ? row : rows[0]) = 1; }

// CHECK: errors.k:[[#@LINE+1]]:{{[0-9]+}}: error: on 'spirv' a pointer must come from a pointer parameter or a variable
__global__ void invents(size_t address) { *(int *)address = 1; }

// CHECK: errors.k:[[#@LINE+1]]:{{[0-9]+}}: error: on 'spirv' a pointer must come from
__global__ void sometimes_invents(size_t address, int *row) { *(int *)(threadIdx.x ? address : (size_t)row) = 1; }

// A pointer that is only copied or tested is just its bits, and an integer may be added to a real one.
__global__ void copies(int **rows, size_t *steps, int *out) {
    rows[1] = rows[0];
    *(int *)((size_t)out + steps[0]) = rows[2] != nullptr;
}
