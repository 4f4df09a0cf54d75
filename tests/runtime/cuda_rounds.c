// A kernel that runs in rounds goes into a CUDA graph only if their number has a bound. The stand-in driver runs no
// code, so tests/stub/own_vulkan.c checks what such a recording computes.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %kc -target=sm_35 -atomics=reproducible %S/../stub/Inputs/rounds.k
// RUN: %cc -shared -fPIC -pthread -Wl,-soname,libcuda.so.1 %S/Inputs/mock_cuda.c %S/Inputs/mock_capture.c -o libcuda.so.1
// RUN: %cc -I. -I%build/include %s rounds.kc.c libcuda.so.1 -L%build/lib -lkcrt -pthread -ldl -lm -o host
// RUN: env LD_LIBRARY_PATH=%t ./host | FileCheck %s --implicit-check-not='launch unbounded' --implicit-check-not='launch bounded 3x'

// The kernel starts, and resumes after each of its three stops.
// CHECK: launch bounded 3x1x1
// CHECK: launch bounded_kc_settle
// CHECK: launch bounded 3x1x1
// CHECK: launch bounded_kc_settle
// CHECK: launch bounded 3x1x1
// CHECK: launch bounded_kc_settle
// CHECK: launch bounded 3x1x1
// CHECK: left: 0 objects, 0 contexts
#include "../stub/Inputs/expect.h"
#include "Inputs/mock_cuda.h"
#include "rounds.kc.h"

static kc_context *context;

int main(void) {
    const kc_launch launch = {.grid = {3, 1, 1}, .block = {20, 1, 1}};
    Stream *stream = NULL;
    kc_buffer cells;
    cuCtxPushCurrent_v2(&stream);
    EXPECT(cuStreamCreate(&stream, 0) == 0);
    stream->is_callers = true;
    DO(kc_open_cuda(NULL, stream, &context));
    DO(kc_alloc(context, 1024, &cells));

    mock_begin_capture(stream, GLOBAL);
    REFUSED(rounds_unbounded(context, launch, cells, 9), KC_ERROR_ARGUMENT,
            "kernel 'unbounded' cannot go into a graph or a recording");
    DO(rounds_bounded(context, launch, cells));
    Graph *graph = mock_end_capture(stream);
    EXPECT(graph && mock_last_fill); // each replay must clear what the last one left of its rounds

    for (int i = 0; i < 2; i++) {
        mock_replay(graph, stream);
        DO(kc_wait(context));
    }
    mock_destroy_graph(graph);
    kc_close(context);
    cuStreamDestroy_v2(stream);
    cuCtxPopCurrent_v2(&(void *){NULL});
    return 0;
}
