// How the runtime calls code that kc compiled for the CPU. Object files that users keep depend on this layout, so it
// changes only with KC_CPU_FORMAT.
//
// A kernel is a function that runs one thread until it has to wait, and is called again to go on from there.
#ifndef KC_CPU_H
#define KC_CPU_H

#include <stdint.h>

enum { KC_CPU_FORMAT = 1, KC_CPU_ALIGNMENT = 256 };

// Why a thread stopped.
typedef enum {
    KC_CPU_RETURNED,
    KC_CPU_YIELDED, // it can go on at any time
    KC_CPU_BARRIER, // `value` is 0 or 1; `result` is to be the sum over the block
    KC_CPU_BALLOT,  // these three wait for the lanes of `mask`; `result` is to be those whose `value` is not 0,
    KC_CPU_SHUFFLE, // the `value` of `lane`,
    KC_CPU_MATCH,   // or those whose `value` is this thread's
    KC_CPU_FAILED   // an assertion ends the launch; the frame starts with a kc_cpu_failure
} kc_cpu_stop;

typedef struct {
    const char *condition, *file;
    uint64_t line;
    const char *function;
} kc_cpu_failure;

typedef struct {
    const void *arguments; // the parameters in order, each at the next multiple of its alignment
    void *shared;          // static, then dynamic shared memory; aligned to KC_CPU_ALIGNMENT
    uint32_t size[3];
    uint32_t index[3], count[3]; // in this dispatch
} kc_cpu_block;

typedef struct {
    void *frame; // `frame_bytes` that last as long as the thread, aligned to `frame_alignment`
    uint32_t index[3];
    uint32_t resume; // 0 at the start; the kernel sets it when it stops
    uint64_t value;
    uint32_t mask, lane;
    uint32_t result;
} kc_cpu_thread;

// What an object file exports for each kernel.
typedef struct {
    uint32_t format;
    uint32_t stops; // 0 if every call ends the thread, so that threads can share one frame
    uint64_t frame_bytes, frame_alignment;
    uint32_t (*run)(const kc_cpu_block *block, kc_cpu_thread *thread); // gives a kc_cpu_stop
} kc_cpu_kernel;

#endif
