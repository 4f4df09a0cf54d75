// The lengths that the CUDA device finds for pointers in structs, with a stand-in for the driver.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -shared -fPIC -pthread %S/Inputs/mock_cuda.c %S/Inputs/mock_capture.c -o libcuda.so.1
// RUN: %kc -target=sm_35 -atomics=reproducible %root/tests/stub/Inputs/pooled.k
// RUN: %cc -I. -I%build/include %s pooled.kc.c -L%build/lib -lkcrt -lm libcuda.so.1 -o host
// RUN: env LD_LIBRARY_PATH=%t ./host | FileCheck %s
// CHECK: left: 0 objects, 0 contexts
#include "../stub/Inputs/expect.h"
#include "Inputs/mock_cuda.h"
#include "pooled.kc.h"

static kc_context *context;
static const kc_launch eight = {.grid = {1, 1, 1}, .block = {8, 1, 1}};

// The kernel's first hidden parameter.
static uint64_t length_of_bins(kc_pointer keys, kc_pointer bins) {
    DO(pooled_count(context, eight, (pooled_Terms){keys, 0}, (pooled_Bins){bins}, 1));
    return mock_first_wide;
}

static kc_status scatter(kc_pointer terms, kc_pointer sums) {
    return pooled_scatter(context, eight, (pooled_Terms){terms, terms}, (pooled_Sums){1, sums});
}

static void give_address(uint64_t handle, uint64_t offset, uint64_t bytes) {
    kc_pointer pointer;
    DO(kc_address(context, (kc_buffer){handle, offset, bytes}, &pointer));
    EXPECT(pointer == handle + offset);
}

static void in_a_pool(uint64_t pool) {
    EXPECT(length_of_bins(pool, pool + 1024) == 3072);
    EXPECT(length_of_bins(pool + 1280, pool + 1024) == 256);
    EXPECT(length_of_bins(pool, 0) == 0);
    DO(scatter(pool, pool + 1024));
    DO(scatter(pool + 2048, pool + 1024));
    REFUSED(scatter(pool + 1024, pool + 1024), KC_ERROR_ARGUMENT, "'sums.data'");
    DO(scatter(pool, pool + 4096));
    REFUSED(pooled_scatter_ones(context, eight, (pooled_Terms){pool, 0}, (pooled_Sums){1, pool + 4096}),
            KC_ERROR_ARGUMENT, "its sums need the length of 'sums.data'");

    // Parts that touch stay apart, and parts that overlap become one.
    give_address(pool, 1124, 100);
    give_address(pool, 1024, 100);
    give_address(pool, 2048, 0);
    EXPECT(length_of_bins(pool, pool + 1024) == 100 && length_of_bins(pool, pool + 1164) == 60);
    EXPECT(length_of_bins(pool, pool + 1224) == 4096 - 1224 && length_of_bins(pool, pool + 2048) == 0);
    give_address(pool, 1024, 8);
    EXPECT(length_of_bins(pool, pool + 1024) == 100);
    give_address(pool, 1120, 8);
    EXPECT(length_of_bins(pool, pool + 1024) == 200);
    for (uint64_t i = 100; i-- > 0;)
        give_address(pool, 3000 + 8 * i, 4);
    EXPECT(length_of_bins(pool, pool + 3400) == 4 && length_of_bins(pool, pool + 1028) == 196);
}

static void in_own_memory(void) {
    kc_buffer own;
    DO(kc_alloc(context, 100, &own));
    EXPECT(length_of_bins(0, own.handle + 16) == 96); // allocations are rounded up to 16 bytes
    give_address(own.handle, 0, own.bytes);
    EXPECT(length_of_bins(0, own.handle + 16) == 84);
    DO(kc_free(context, own));
    EXPECT(length_of_bins(0, own.handle + 16) != 84);
}

int main(void) {
    Stream stream = {.is_callers = true};
    void *pool, *popped;
    DO(kc_open_cuda(&stream, &stream, &context));
    EXPECT(cuCtxPushCurrent_v2(&stream) == 0 && cuMemAlloc_v2(&pool, 4096) == 0);
    in_a_pool((uintptr_t)pool);
    in_own_memory();
    kc_close(context);
    return cuMemFree_v2(pool) || cuCtxPopCurrent_v2(&popped);
}
