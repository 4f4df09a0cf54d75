// What the two files of the stand-in driver share, and what a test may call.
#ifndef KC_TESTS_RUNTIME_MOCK_CUDA_H
#define KC_TESTS_RUNTIME_MOCK_CUDA_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The CUDA release whose functions it exports.
#ifndef MOCK_RELEASE
#define MOCK_RELEASE 130
#endif

enum { GLOBAL, THREAD_LOCAL, RELAXED }; // capture modes
enum { NON_BLOCKING = 1 };              // a stream's flag
enum { MOST_POINTERS = 8 };

typedef struct Graph Graph;

// NULL is the default stream.
typedef struct Stream {
    unsigned flags;
    bool is_callers, is_busy;

    Graph *graph; // while it is captured, with these:
    struct Stream *next_captured;
    bool is_invalidated;
    unsigned mode;
    pthread_t thread;
} Stream;

// A kernel, a copy or a fill.
typedef struct {
    void *to; // of a copy or fill; or a word that the kernel sets
    const void *from;
    size_t bytes;
    uint64_t allocations[MOST_POINTERS]; // the serial numbers of those that it touches, or 0
} Work;

// mock_cuda.c

extern int mock_live;              // objects that have not been given back
extern int mock_frees;             // so far
extern const void *mock_last_fill; // where
extern uint64_t mock_first_wide;   // the first 64-bit parameter of the latest launch
extern int mock_stray_parameter;   // if not 0, kernels that are launched now set the word that this one points at
void mock_run(const Work *work);   // ends the program if its memory has been freed
int cuStreamCreate(Stream **stream, unsigned flags);
int cuStreamDestroy_v2(Stream *stream);
int cuCtxPushCurrent_v2(void *context);
int cuCtxPopCurrent_v2(void **context);
int cuMemAlloc_v2(void **address, size_t bytes);
int cuMemFree_v2(void *address);

// mock_capture.c. These give a CUDA result, and invalidate the captures that the call conflicts with.

int mock_check_unsafe_call(void);
int mock_check_wait(Stream *stream);
int mock_enqueue(Stream *stream, const Work *work);

void mock_begin_capture(Stream *stream, unsigned mode);
Graph *mock_end_capture(Stream *stream); // NULL if it was invalidated
Graph *mock_instantiate(Graph *graph);
void mock_replay(const Graph *graph, Stream *stream);
void mock_destroy_graph(Graph *graph);
unsigned mock_thread_mode(void);

#endif
