// One stub cannot serve targets for which the source declares different things.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: not %kc -target=sm_30,sm_70 -DTYPES %s 2>&1 | FileCheck %s --check-prefix=TYPES
// RUN: not %kc -target=sm_30,sm_70 %s 2>&1 | FileCheck %s --check-prefix=KERNELS
// RUN: ls | count 0

struct Cell {
#if defined(TYPES) && __CUDA_ARCH__ >= 600
    double value;
#else
    float value;
#endif
};

// TYPES: disagreement.k:[[#@LINE+1]]:{{[0-9]+}}: error: 'clear' has different types for sm_70 and sm_30
__global__ void clear(Cell *cell) { cell->value = 0; }

#if __CUDA_ARCH__ >= 600
// KERNELS: disagreement.k:[[#@LINE+1]]:{{[0-9]+}}: error: 'newer' exists for sm_70 but not for sm_30
__global__ void newer() {}
#endif
