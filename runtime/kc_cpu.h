// How the runtime calls code that kc compiled for the CPU. Object files that users keep depend on this layout, so it
// changes only with KC_CPU_FORMAT.
//
// A kernel is a function that runs one thread until it has to wait, and is called again to go on from there. From
// format 2 it may also have functions that run a whole block, as gangs of threads in the lanes of vectors.
#ifndef KC_CPU_H
#define KC_CPU_H

#include <stdint.h>

enum { KC_CPU_FORMAT = 2, KC_CPU_ALIGNMENT = 256 };

// Gangs may read, and write back unchanged, this many bytes on each side of shared memory and of their frames.
enum { KC_CPU_MARGIN = 256 };

// On other processors than x86-64 there is only the first, which stands for their own vectors.
typedef enum { KC_CPU_SSE2, KC_CPU_AVX2, KC_CPU_AVX512 } kc_cpu_simd;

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

// What the gang keeps across barriers follows it in memory.
typedef struct {
    void *frame;       // for the local arrays of its threads
    uint32_t index[3]; // of its first thread; in a flat block, that thread's number and two zeros
    uint32_t resume;   // 0 at the start of a block
} kc_cpu_gang;

typedef struct {
    kc_cpu_failure cause;
    uint32_t thread; // its number in the block
} kc_cpu_gang_failure;

typedef struct {
    // Runs the gangs from `first` up to `end`. Gives KC_CPU_RETURNED or KC_CPU_FAILED.
    uint32_t (*run)(const kc_cpu_block *block, kc_cpu_gang *first, kc_cpu_gang *end, kc_cpu_gang_failure *failure);
    uint32_t simd;                    // the kc_cpu_simd that it needs
    uint32_t lanes;                   // threads in a gang
    uint32_t is_flat;                 // not 0 if a gang goes on into the block's next row; else each row starts one
    uint32_t least_row, row_multiple; // it serves a block whose x is at least the one and a multiple of the other
    uint32_t stops;                   // 0 if each gang ends before the next starts, so that they can share one frame
    uint32_t forks;                   // not 0 if it may add gangs at `end`, up to one for each lane in all
    uint64_t gang_bytes;              // from one gang to the next; the first is aligned to KC_CPU_ALIGNMENT
    uint64_t frame_bytes, frame_alignment;
    uint64_t shared_bytes; // before the dynamic part
} kc_cpu_gang_code;

// What an object file exports for each kernel.
typedef struct {
    uint32_t format;
    uint32_t stops; // 0 if every call ends the thread, so that threads can share one frame
    uint64_t frame_bytes, frame_alignment;
    uint32_t (*run)(const kc_cpu_block *block, kc_cpu_thread *thread); // gives a kc_cpu_stop

    // Format 1 ends here.
    uint64_t gang_code_count;
    const kc_cpu_gang_code *gang_codes; // of those that serve a launch, the last is the best
} kc_cpu_kernel;

#endif
