// CUDA graphs and freed buffers, on a stand-in for the driver that enforces the rules of stream capture.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %kc -target=sm_35 -atomics=deterministic %S/Inputs/mocked.k
// DEFINE: %{driver} = %cc -shared -fPIC -pthread -Wl,-soname,libcuda.so.1 %S/Inputs/mock_cuda.c %S/Inputs/mock_capture.c -o libcuda.so.1
// DEFINE: %{verdict} = FileCheck %s --implicit-check-not=freed
// RUN: %{driver}
// RUN: %cc -I. -I%build/include %s mocked.kc.c libcuda.so.1 -L%build/lib -lkcrt -pthread -ldl -lm -o host
// RUN: env LD_LIBRARY_PATH=%t ./host | %{verdict}

// Where the driver does not tell when a graph has ended, its memory lasts until the context closes.
// RUN: env LD_LIBRARY_PATH=%t MOCK_NO_USER_OBJECTS=1 ./host lasting | %{verdict}
// RUN: %{driver} -DMOCK_RELEASE=102
// RUN: env LD_LIBRARY_PATH=%t ./host lasting | %{verdict}

// CHECK: left: 0 objects, 0 contexts
#include "../stub/Inputs/expect.h"
#include "Inputs/mock_cuda.h"
#include "mocked.kc.h"

// HUGE_BYTES is more than the runtime keeps of freed buffers.
enum { HUGE_BYTES = 40 << 20, SCATTER_FLAGS = 5 };

static kc_context *context;
static Stream *stream;
static bool learns_of_ends;
static const kc_launch one = {.grid = {1, 1, 1}, .block = {1, 1, 1}};

static Stream *new_stream(unsigned flags) {
    Stream *fresh = NULL;
    EXPECT(cuStreamCreate(&fresh, flags) == 0);
    fresh->is_callers = true;
    return fresh;
}

static kc_buffer allocated(uint64_t bytes) {
    kc_buffer buffer;
    DO(kc_alloc(context, bytes, &buffer));
    return buffer;
}

static kc_status scatter(kc_buffer sums, uint64_t bytes) {
    return mocked_scatter(context, one, (kc_buffer){sums.handle, 0, bytes}, (kc_buffer){0});
}

// As programs do, it keeps only the executable graph.
static Graph *end_capture(void) {
    Graph *graph = mock_end_capture(stream);
    EXPECT(graph && mock_thread_mode() == GLOBAL);
    Graph *executable = mock_instantiate(graph);
    mock_destroy_graph(graph);
    return executable;
}

static void replay(const Graph *graph) {
    mock_replay(graph, stream);
    DO(kc_wait(context));
}

// Everything that happens once in a context happens during the first capture.
static void capture_a_first_launch(unsigned mode) {
    mock_begin_capture(stream, mode);
    DO(kc_open_cuda(NULL, stream, &context));
    const kc_buffer sums = allocated(4096);
    DO(scatter(sums, 16));
    DO(scatter(sums, 64));
    DO(mocked_fill(context, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 1}, .shared_bytes = 65536}, sums, 1));
    const void *first_scratch = mock_last_fill;
    Graph *first = end_capture();
    replay(first);

    DO(scatter(sums, 16));
    const void *direct_scratch = mock_last_fill;
    mock_last_fill = NULL;
    DO(scatter(sums, 16));
    replay(first);
    EXPECT(!mock_last_fill); // the scratch of a sum is cleared only once
    mock_begin_capture(stream, mode);
    DO(scatter(sums, 16));
    Graph *second = end_capture();
    EXPECT(first_scratch != direct_scratch && mock_last_fill != direct_scratch && mock_last_fill != first_scratch);
    for (uint64_t bytes = 128; bytes <= sums.bytes; bytes *= 2) {
        DO(scatter(sums, bytes));
        replay(first);
        replay(second);
    }

    const int live = mock_live;
    mock_destroy_graph(first);
    replay(second);
    EXPECT(mock_live == live - (learns_of_ends ? 2 : 0));
    kc_close(context);
    mock_destroy_graph(second);
}

static void record_copies_and_refuse_to_wait(void) {
    const kc_buffer buffer = allocated(8);
    char text[8] = "before.";
    uint32_t offset;
    DO(kc_write(context, buffer, text, sizeof text));
    DO(mocked_set_offset(context, 1));
    mock_begin_capture(stream, GLOBAL);
    DO(kc_write(context, buffer, strcpy(text, "written"), sizeof text));
    DO(kc_zero(context, (kc_buffer){buffer.handle, 5, 3}));
    DO(mocked_set_offset(context, 2));
    REFUSED(kc_read(context, buffer, text, sizeof text), KC_ERROR_ARGUMENT, "during a capture");
    REFUSED(kc_wait(context), KC_ERROR_ARGUMENT, "during a capture");
    Graph *graph = end_capture();

    DO(kc_read(context, buffer, text, sizeof text));
    EXPECT(strcmp(text, "before.") == 0);
    replay(graph);
    DO(kc_read(context, buffer, text, sizeof text));
    DO(mocked_get_offset(context, &offset));
    EXPECT(strcmp(text, "writt") == 0 && offset == 2);
    mock_destroy_graph(graph);
}

// A graph holds the buffers that it was given, and those whose address it may know. It holds no others.
static void free_buffers_under_a_graph(void) {
    const kc_buffer passed = allocated(HUGE_BYTES), addressed = allocated(HUGE_BYTES), unused = allocated(HUGE_BYTES);
    kc_pointer pointer;
    DO(kc_address(context, addressed, &pointer));
    mock_begin_capture(stream, GLOBAL);
    DO(mocked_fill(context, one, passed, 1));
    const int frees = mock_frees;
    DO(kc_free(context, passed));
    DO(kc_free(context, unused));
    REFUSED(kc_zero(context, passed), KC_ERROR_ARGUMENT, "freed");
    REFUSED(kc_zero(context, unused), KC_ERROR_ARGUMENT, "freed");
    Graph *graph = end_capture();
    EXPECT(mock_frees == frees);
    DO(kc_free(context, addressed));
    replay(graph);
    EXPECT(mock_frees == frees + 1);
    mock_destroy_graph(graph);
    DO(kc_wait(context));
    EXPECT(mock_frees == frees + (learns_of_ends ? 3 : 1));
}

static void report_what_any_replay_found(void) {
    const kc_buffer sums = allocated(16);
    mock_begin_capture(stream, GLOBAL);
    mock_stray_parameter = SCATTER_FLAGS;
    DO(scatter(sums, sums.bytes));
    mock_stray_parameter = 0;
    Graph *strays = end_capture();
    mock_begin_capture(stream, GLOBAL);
    DO(scatter(sums, sums.bytes));
    Graph *stays = end_capture();
    DO(kc_wait(context));
    for (int round = 0; round < 2; round++) {
        mock_replay(strays, stream);
        mock_replay(stays, stream);
        REFUSED(kc_wait(context), KC_ERROR_DEVICE,
                "kernel 'scatter': an atomic add was misaligned or out of the bounds of 'sums'");
        replay(stays);
    }
    mock_replay(strays, stream);
    mock_destroy_graph(strays);
    mock_destroy_graph(stays);
    REFUSED(kc_wait(context), KC_ERROR_DEVICE, "'sums'");
}

// Such a program calls the runtime only during captures.
static void capture_again_and_again(void) {
    const kc_buffer sums = allocated(1 << 16);
    const int live = mock_live;
    for (int round = 0; round < 600 && learns_of_ends; round++) {
        mock_begin_capture(stream, GLOBAL);
        DO(scatter(sums, round < 300 ? 16 : sums.bytes));
        mock_destroy_graph(end_capture());
        EXPECT(mock_live < live + 100);
    }
}

static void survive_a_spoilt_capture(void) {
    const kc_buffer sums = allocated(16);
    void *address;
    mock_begin_capture(stream, GLOBAL);
    DO(scatter(sums, sums.bytes));
    EXPECT(cuMemAlloc_v2(&address, 16) != 0);
    EXPECT(scatter(sums, sums.bytes) == KC_ERROR_DEVICE && !mock_end_capture(stream));
    DO(scatter(sums, sums.bytes));
    DO(kc_wait(context));
}

static void *capture_elsewhere(void *other) {
    mock_begin_capture(other, GLOBAL);
    return NULL;
}

static void spare_the_capture_of_another_thread(void) {
    Stream *other = new_stream(NON_BLOCKING);
    pthread_t thread;
    EXPECT(!pthread_create(&thread, NULL, capture_elsewhere, other) && !pthread_join(thread, NULL));
    DO(kc_open(KC_CUDA, &context));
    const kc_buffer sums = allocated(HUGE_BYTES);
    DO(scatter(sums, 16));
    DO(kc_wait(context));
    DO(kc_free(context, sums));
    kc_close(context);
    Graph *graph = mock_end_capture(other);
    EXPECT(graph);
    mock_destroy_graph(graph);
    cuStreamDestroy_v2(other);
}

static void keep_off_the_default_stream(void) {
    DO(kc_open_cuda(NULL, NULL, &context));
    const kc_buffer sums = allocated(16);
    mock_begin_capture(stream, RELAXED);
    REFUSED(scatter(sums, sums.bytes), KC_ERROR_ARGUMENT, "default CUDA stream");
    REFUSED(kc_wait(context), KC_ERROR_ARGUMENT, "during a capture");
    mock_destroy_graph(end_capture());
    kc_close(context);
}

static void tell_freed_buffers_from_the_callers_own(void) {
    const kc_buffer small = allocated(256), huge = allocated(HUGE_BYTES);
    DO(kc_free(context, small));
    DO(kc_free(context, huge));
    EXPECT(allocated(256).handle != small.handle);
    REFUSED(mocked_fill(context, one, small, 1), KC_ERROR_ARGUMENT, "'out' has been freed");
    REFUSED(mocked_fill(context, one, huge, 1), KC_ERROR_ARGUMENT, "'out' has been freed");
    void *own;
    EXPECT(cuMemAlloc_v2(&own, HUGE_BYTES) == 0 && (uintptr_t)own == huge.handle);
    DO(mocked_fill(context, one, huge, 1));
    DO(kc_wait(context));
    cuMemFree_v2(own);
}

// The device has 128 MiB.
static void give_up_freed_memory_when_there_is_no_other(void) {
    DO(kc_free(context, allocated(30 << 20)));
    (void)allocated(120 << 20);
}

int main(int count, char **words) {
    (void)words;
    learns_of_ends = count == 1;
    cuCtxPushCurrent_v2(&count);
    stream = new_stream(0);
    for (unsigned mode = GLOBAL; mode <= RELAXED; mode++)
        capture_a_first_launch(mode);
    spare_the_capture_of_another_thread();
    keep_off_the_default_stream();

    void (*const tests[])(void) = {
        record_copies_and_refuse_to_wait,
        free_buffers_under_a_graph,
        report_what_any_replay_found,
        capture_again_and_again,
        survive_a_spoilt_capture,
        tell_freed_buffers_from_the_callers_own,
        give_up_freed_memory_when_there_is_no_other,
    };
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
        DO(kc_open_cuda(NULL, stream, &context));
        tests[i]();
        kc_close(context);
    }
    cuStreamDestroy_v2(stream);
    cuCtxPopCurrent_v2(&(void *){NULL});
    return 0;
}
