// What a generated stub hands the runtime. Programs do not use this themselves, but users keep their stubs, so the
// layout and meaning of everything here change only with KC_STUB_FORMAT, and the runtime goes on taking older formats.
//
// A module is one source file. It has an image for each target, or two where later devices need other code, and an
// image has an entry for each kernel. Passes add parameters as their target needs, so nothing but the source's own
// parameters is the same in every image.
#ifndef KC_STUB_H
#define KC_STUB_H

#include "kc.h"
#include "kc_cpu.h"

#ifdef __cplusplus
extern "C" {
#endif

// Format 2 added the roles from KC_ROLE_STRAY_FLAGS, the extents from KC_EXTENT_WAVE, the flags of parameters from
// KC_PARAMETER_COHERENT_IN_OVERLAP and those of entries from KC_ENTRY_SUBGROUP_WARPS.
enum { KC_STUB_FORMAT = 2 };

typedef enum {
    KC_ROLE_VALUE,        // the source's parameters come first: one passed by value,
    KC_ROLE_BUFFER,       // or a pointer
    KC_ROLE_FIRST_BLOCK,  // three uint32_t: where this dispatch starts in the whole grid
    KC_ROLE_GRID,         // three uint32_t: the whole grid
    KC_ROLE_SCRATCH,      // a pointer to zeroed memory that the runtime provides
    KC_ROLE_BUFFER_BYTES, // a uint64_t: the length of the buffer or field `source`
    KC_ROLE_SHARED_BYTES, // a uint32_t: the launch's dynamic shared size
    KC_ROLE_DISPATCH,     // three uint32_t: the size of this dispatch
    // These two are no parameters of the code, and come after those.
    KC_ROLE_FIELD,   // the kc_pointer at `offset`, inside the struct parameter `source`
    KC_ROLE_STORAGE, // the image's storage, which is always bound

    KC_ROLE_STRAY_FLAGS, // a pointer to a uint32_t for each KC_ROLE_GUARDED in turn; null if there is none
    // No parameter of the code either. The kernel sets its flag on the fault that `name` describes.
    KC_ROLE_GUARDED,
    KC_ROLE_PHASE,      // a kc_phase; see below
    KC_ROLE_SUM_LAYOUT, // a uint32_t; see below
    KC_ROLE_TERMS       // no parameter of the code; see below
} kc_role;

// Scratch has `bytes_per_cell` for one cell, or for each whole `cell_size` of parameter `source` or dynamic shared
// memory. For a wave it has KC_WAVE_HEADER, `cell_size` for each block, and `bytes_per_cell` for each thread.
typedef enum { KC_EXTENT_ONE, KC_EXTENT_BUFFER, KC_EXTENT_SHARED, KC_EXTENT_GRID, KC_EXTENT_WAVE } kc_extent;

enum {
    KC_PARAMETER_READ_ONLY = 1 << 0,           // a pointer that is bound for reading alone
    KC_PARAMETER_PER_BLOCK = 1 << 1,           // scratch for each block of a dispatch, which leaves its part zeroed
    KC_PARAMETER_BOUND = 1 << 2,               // a pointer that goes to `binding`
    KC_PARAMETER_COHERENT_IN_OVERLAP = 1 << 3, // its SPIR-V is Coherent only in case a launch binds a buffer twice
    KC_PARAMETER_UNSET = 1 << 4,               // scratch that need not be zeroed
    KC_PARAMETER_SUMS = 1 << 5,                // scratch that is a part of a sum's
    KC_PARAMETER_BYTE_CELLS = 1 << 6           // its SPIR-V indexes it by bytes, and so reaches only 2 GiB
};

// A float sum on global memory has a KC_ROLE_SUM_LAYOUT, and then as many scratch parameters as that one's `source`:
// the parts of one piece of memory, which the finisher leaves zeroed. It holds slots of the layout's `cell_size`. The
// first part's extent is that of a slot for each cell. The finisher wants a block for each page of slots.
//
// The layout's value has a hint for speed, two fields of six bits, and ignores the bits below them. If the table field
// is N and not 0, there are 2^N hashed slots, each with a key of the layout's `alignment`, and a share of that many
// more for the first cells. If the part field is N and not 0, each part but the last has 2^N bytes; else the first has
// all.
enum { KC_SUM_IS_SPARSE = 1 << 19 }; // the launch has few terms, or no more than cells
enum { KC_SUM_TABLE_FIELD = 20, KC_SUM_PART_FIELD = 26, KC_SUM_PAGE_SLOTS = 256, KC_SUM_HASHED_FOR_DIRECT = 4 };

// The KC_ROLE_TERMS whose `binding` is the index of a layout are a formula, in postfix, for the most terms that one
// thread adds. Without any there must be no hashed slots. A step is in `extent`, and its number in `bytes_per_cell`.
typedef enum {
    KC_TERM_NUMBER,
    KC_TERM_ARGUMENT, // the `cell_size` bytes at `offset` in parameter `source`, unsigned
    KC_TERM_BLOCK,    // the size on that axis
    KC_TERM_GRID,
    KC_TERM_CHECK, // (x): x, but there is no bound unless it is below the number
    KC_TERM_ADD,
    KC_TERM_SUBTRACT, // there is no bound if it is negative
    KC_TERM_MULTIPLY,
    KC_TERM_DIVIDE, // there is no bound if it is by 0
    KC_TERM_LESSER,
    KC_TERM_ROUNDS // (first, limit, step): of a loop; there is no bound unless its counter stays below the number
} kc_term_step;

// Where buffers are bound, a binding starts at its buffer's offset rounded down to KC_BINDING_ALIGNMENT. The pointer's
// place among the arguments holds a stand-in address with the same remainder, which compares as a real one would.
enum { KC_BINDING_ALIGNMENT = 256 };

typedef struct {
    const char *name;
    uint32_t role, flags;
    uint32_t offset, size; // its place among the arguments; the size is 0 if it has none
    uint32_t binding;
    uint32_t alignment; // of what a buffer's pointer points at
    uint32_t source;
    uint32_t extent, cell_size;
    uint64_t bytes_per_cell;
} kc_parameter;

enum {
    KC_ENTRY_SPLITS = 1 << 0,          // the grid may take several dispatches
    KC_ENTRY_IN_ORDER = 1 << 1,        // each dispatch is a run of consecutive blocks, and ends before the next starts
    KC_ENTRY_ONE_BLOCK = 1 << 2,       // and has one block
    KC_ENTRY_ARGUMENT_BUFFER = 1 << 3, // on Vulkan, all arguments are in a uniform buffer at `argument_binding`
    KC_ENTRY_SUBGROUP_WARPS = 1 << 4,  // its SPIR-V can use subgroups as warps, and then numbers its threads by them
    KC_ENTRY_CLAIMS = 1 << 5,          // a settler has KC_STEP_CLAIM,
    KC_ENTRY_SORTS = 1 << 6,           // the steps from KC_STEP_SORT up to KC_STEP_COUNT,
    KC_ENTRY_COUNTS = 1 << 7,          // or KC_STEP_COUNT
    // A runtime may ignore this. The SPIR-V takes a workgroup of one row with its subgroups, and is spelled as
    // vulkan_coherence.c expects.
    KC_ENTRY_ADAPTS = 1 << 8,
    KC_ENTRY_ORDERS_OVERLAPS = 1 << 9 // and this: its barriers order buffers only in case a launch binds one twice
};

// A kernel with a KC_ROLE_PHASE runs in phases. Its grid is cut into waves of consecutive blocks, each of which ends
// before the next starts. In a round, each thread of the wave runs until it ends or stops with a request for memory.
// Then the kernel's `finisher`, which is called its settler, serves the requests, with a dispatch for each of its
// steps. The settler's own `finisher`, if it has one, ends the launch.
//
// The parameter's `source` is how many times a thread may stop, or 0 if that has no bound. The next parameter is
// scratch whose first word is the last round in which a thread stopped. The size of a wave decides the results, so it
// is the same on every device: the most blocks that keep within all three limits below, where a block keeps its dynamic
// shared memory, the parameter's `cell_size`, and its `bytes_per_cell` for each thread.
enum { KC_WAVE_THREADS = 1 << 20, KC_WAVE_BLOCKS = 1 << 14, KC_WAVE_KEPT_BYTES = 1 << 26 };
enum { KC_WAVE_HEADER = 32768, KC_SETTLER_THREADS = 128, KC_SORT_TILE = 1024 };

typedef enum {
    KC_STEP_START, // these two are the kernel's
    KC_STEP_RESUME,
    KC_STEP_CLAIM,
    KC_STEP_SORT,                     // three steps for each of three digits
    KC_STEP_APPLY = KC_STEP_SORT + 9, // three more
    KC_STEP_COUNT = KC_STEP_APPLY + 3
} kc_step;

typedef struct {
    uint32_t first_block, blocks; // of the wave; the first is a linear index, modulo 2^32
    uint32_t threads;             // in each of the kernel's blocks
    uint32_t round;               // from 1, through all waves
    uint32_t step;
} kc_phase;

enum { KC_FINISHER_THREADS = 128 }; // the block of a finisher that has no `max_threads`

typedef struct kc_entry kc_entry;
struct kc_entry {
    const char *name;   // in the source
    const char *symbol; // in the code
    uint32_t flags;
    uint32_t features;     // the KC_FEATURE bits that it needs
    uint32_t max_threads;  // __launch_bounds__, or 0
    uint32_t shared_bytes; // of static shared memory
    uint32_t argument_bytes;
    uint32_t push_offset, push_bytes; // the part of the arguments that is Vulkan's push constants
    uint32_t argument_binding;
    uint32_t parameter_count;
    const kc_parameter *parameters;
    uint32_t apart_count;
    const uint32_t (*apart)[2]; // pairs of buffers or fields that must not overlap
    const kc_entry *finisher;   // runs after the last dispatch, on the same arguments and scratch; or NULL

    const kc_cpu_kernel *cpu;
    const void *code; // if it has code of its own in place of the image's
    uint64_t code_bytes;
};

// Where the code has no memory of its own, the module's variables live in a buffer that lasts as long as the context.
typedef struct {
    uint64_t bytes;         // or 0
    uint64_t initial_bytes; // the rest starts as zeros
    const void *initial;
} kc_storage;

// A __device__ or __constant__ variable.
typedef struct {
    const char *name;
    uint64_t bytes;
    void *address;      // on the CPU
    const char *symbol; // on CUDA
    uint64_t offset;    // elsewhere, in the storage
} kc_variable;

typedef struct {
    const char *target; // as in -target=
    uint32_t api;
    uint32_t version;                     // the oldest device's: 35 for sm_35, 50 for cs_5_0, else 0
    uint32_t max_groups[3], max_block[3]; // the target's own limits, or 0 to leave one to the device
    const void *code;                     // PTX and HLSL have a zero byte after them; SPIR-V is aligned as words
    uint64_t code_bytes;
    const kc_entry *entries;
    const kc_variable *variables;
    kc_storage storage;
} kc_image;

// It must outlast every context that has used it.
struct kc_module {
    uint32_t format;
    const char *name;
    uint32_t kernel_count, variable_count; // the same in each image, and in the same order
    uint32_t image_count;
    const kc_image *images; // the best first, among those for one API
};

// `arguments` points at the value of each of the source's parameters, which for a pointer is a kc_buffer.
kc_status kc_stub_launch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                         const void *const *arguments);

// Checks a launch without running it, and gives the device memory that the runtime would provide.
kc_status kc_stub_scratch(kc_context *context, const kc_module *module, uint32_t kernel, const kc_launch *launch,
                          const void *const *arguments, uint64_t *bytes);

// The memory of a variable, or of `count` of its elements.
kc_status kc_stub_variable(kc_context *context, const kc_module *module, uint32_t variable, kc_buffer *buffer);
kc_status kc_stub_elements(kc_context *context, const kc_module *module, uint32_t variable, uint64_t element_bytes,
                           uint64_t first, uint64_t count, kc_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
