// A byte of zeros goes into a buffer from which floats are read.
// RUN: %kc -target=spirv+latest -S %s -o - | FileCheck %s
// CHECK: OpCapability StorageBuffer8BitAccess
__global__ void clear_byte(float *x, int i) {
    ((unsigned char *)x)[i] = 0;
    x[0] = x[1] * x[2];
}
