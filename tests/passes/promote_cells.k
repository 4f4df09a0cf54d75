// Which cells of memory are kept in registers during a loop, and when they are stored.
// RUN: %kc -target=sm_90 -explain -dump-ir=promote-cells %s -o %t.ptx 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %kc -target=spirv -dump-ir=promote-cells %s -o %t.spv | FileCheck %s

// The two indexes differ by one even if they wrap.
// CHECK-LABEL: kernel neighbours(
// CHECK-COUNT-2: load.global
// CHECK: loop ^
// CHECK-NOT: .global
// CHECK: repeat
// CHECK-COUNT-2: store.global
__global__ void neighbours(float *heat, int t, int n) {
    for (int k = 0; k < n; k++) {
        // REMARK: :[[#@LINE+1]]:{{.*}} this cell is kept in a register during the loop, and stored after it
        heat[t] += k;
        heat[t + 1] *= k;
    }
}

// CHECK-LABEL: kernel may_be_read(
// CHECK: load.global f32 $sum
// CHECK: loop ^
// CHECK-NOT: load.global f32 $sum
// CHECK: store.global f32 $sum
// CHECK: repeat
__global__ void may_be_read(float *sum, const float *terms, int n) {
    for (int k = 0; k < n; k++)
        // REMARK: :[[#@LINE+1]]:{{.*}} but is still stored in each round
        *sum += terms[k];
}

// CHECK-LABEL: kernel may_be_written(
// CHECK: loop ^
// CHECK: load.global i32 $sum
// CHECK: store.global i32 $sum
// CHECK: repeat
__global__ void may_be_written(int *sum, short *others, int n) {
    for (int k = 0; k < n; k++)
        others[k] = *sum += k;
}

// A thread that finds nothing neither loads nor stores.
// CHECK-LABEL: kernel conditional(
// CHECK-NOT: $count{{$}}
// CHECK: [[DIRTY:%is_dirty[.0-9]+]] = loop ^
// CHECK-NOT: store
// CHECK: repeat
// CHECK: if ^{{[0-9]+}} [[DIRTY]]
// CHECK-NEXT: store.global i32 $count
__global__ void conditional(int *__restrict__ count, const int *keys, int n) {
    for (int k = 0; k < n; k++)
        if (keys[k] == threadIdx.x)
            ++*count;
}

// CHECK-LABEL: kernel early_return(
// CHECK: loop ^
// CHECK: store.global i32 $sum
// CHECK-NEXT: return
// CHECK: repeat
// CHECK: store.global i32 $sum
__global__ void early_return(int *__restrict__ sum, const int *terms, int *out, int n) {
    for (int k = 0; k < n; k++)
        if ((*sum += terms[k]) > 100)
            return;
    *out = 1;
}

// CHECK-LABEL: kernel warp_sync(
// CHECK: loop ^
// CHECK: load.global
// CHECK: store.global
// CHECK: repeat
__global__ void warp_sync(int *__restrict__ cells, int n) {
    for (int k = 0; k < n; k++) {
        cells[threadIdx.x] += k;
        __syncwarp();
    }
}
