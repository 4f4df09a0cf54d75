// What a kernel looks like from the host: its parameters, their C types, and what a launch must provide.
// Stubs, reflection and `kc run` read this; passes add to it when the code they make needs something of the launch.
#ifndef KC_IR_INTERFACE_H
#define KC_IR_INTERFACE_H

#include "support/location.h"
#include "support/vector.h"

typedef enum {
    HOST_VOID, // only pointed at; also stands for an incomplete type
    HOST_BOOL,
    HOST_SIGNED,
    HOST_UNSIGNED,
    HOST_FLOAT,
    HOST_POINTER,
    HOST_ARRAY,
    HOST_STRUCT, // CUDA's vector types too
    HOST_UNION,
} HostKind;

typedef struct HostType HostType;

typedef struct {
    const char *name; // NULL for an anonymous struct or union
    const HostType *type;
    uint64_t offset;
    uint8_t bit_offset, bit_width; // a bit-field's place in the `type` at `offset`; the width is 0 for other fields
} HostField;

// An enum appears as its integer type. Each struct and union exists once in a module, and may point at itself.
struct HostType {
    HostKind kind;
    uint64_t size, alignment;
    const HostType *element; // of a pointer or an array
    uint64_t count;          // of an array
    bool points_at_const;
    const char *name; // a struct's or union's tag, else its first typedef, else NULL; may hold `::` and `<>`
    VECTOR(HostField) fields;
};

// The pointer at a byte offset in a parameter: the parameter itself, or a field of a struct. See ir/buffers.h.
typedef struct {
    uint32_t parameter, offset;
} BufferPlace;

// Zeroed device memory that the runtime provides for one launch: `bytes_per_cell` for each cell of the extent.
typedef enum { EXTENT_ONE, EXTENT_BUFFER, EXTENT_DYNAMIC_SHARED, EXTENT_GRID, EXTENT_WAVE } ScratchExtent;

typedef struct {
    // One cell, the whole cells in `buffer` or in dynamic shared memory, or a cell for each block of the grid. A
    // wave of a kernel in phases has WAVE_HEADER, `cell_size` for each block and `bytes_per_cell` for each thread.
    ScratchExtent extent;
    uint32_t cell_size;
    uint64_t bytes_per_cell;
    bool per_block;  // all that for each block of a dispatch, which leaves its part zeroed for the next dispatch
    bool is_unset;   // it need not be zeroed
    bool holds_sums; // it is a part of the ROLE_SUM_LAYOUT before it
} Scratch;

// For float sums on global memory. runtime/kc_stub.h says what these mean.
enum { SUM_IS_SPARSE = 1 << 19, SUM_TABLE_FIELD = 20, SUM_PART_FIELD = 26, SUM_FIELD_MASK = 63 };
enum { SUM_PAGE_CELLS = 256, SUM_HASHED_FOR_DIRECT = 4 };

typedef enum {
    TERM_NUMBER,
    TERM_ARGUMENT,
    TERM_BLOCK,
    TERM_GRID,
    TERM_CHECK,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_LESSER,
    TERM_ROUNDS
} TermOp;

typedef struct {
    TermOp op;
    uint32_t parameter, offset, size; // of an argument
    uint64_t number;
} TermStep;

typedef VECTOR(TermStep) TermFormula;

typedef struct {
    bool is_exact;
    uint32_t cell_size, word_size, words; // the last for each slot
    uint32_t parts;
    TermFormula terms; // the most that one thread adds; empty if there is no bound
    const char *fault; // that is reported if it has no room for a term, or NULL if that cannot be
} SumLayout;

typedef enum {
    ROLE_SOURCE,       // written by the user; these come first
    ROLE_FIRST_BLOCK,  // three u32: where this dispatch starts in the whole grid
    ROLE_GRID,         // three u32: the whole grid
    ROLE_SCRATCH,      // a pointer
    ROLE_BUFFER_BYTES, // a u64: the length of `buffer`
    ROLE_SHARED_BYTES, // a u32: the launch's dynamic shared size
    ROLE_DISPATCH,     // three u32: the size of this dispatch, where the target has no builtin for it
    ROLE_STRAY_FLAGS,  // a pointer to a flag for each of `guarded`; see passes/determinism/strays.h
    ROLE_PHASE,        // a u32 for each PhaseField; `scratch` has the bytes that decide the size of a wave
    ROLE_SUM_LAYOUT,   // a u32: how the launch lays out `sum`, whose parts are the next parameters
} ParameterRole;

// For kernels that run in phases. runtime/kc_stub.h says what these mean.
typedef enum { PHASE_FIRST_BLOCK, PHASE_BLOCKS, PHASE_THREADS, PHASE_ROUND, PHASE_STEP, PHASE_FIELD_COUNT } PhaseField;
enum { STEP_START, STEP_RESUME, STEP_CLAIM, STEP_SORT, STEP_APPLY = STEP_SORT + 9, STEP_COUNT = STEP_APPLY + 3 };
enum { WAVE_THREADS = 1 << 20, WAVE_HEADER = 32768, SETTLER_THREADS = 128, SORT_TILE = 1024 };

enum { STRAY_FLAG_BYTES = 4 };

typedef struct {
    const char *name; // never NULL: the front end makes one up for an unnamed parameter
    Location location;
    ParameterRole role;
    const HostType *type; // NULL in functions other than kernels
    bool is_restrict;
    BufferPlace buffer; // what ROLE_BUFFER_BYTES or EXTENT_BUFFER measures
    Scratch scratch;
    SumLayout sum;
    VECTOR(const char *) guarded; // the fault that each stray flag stands for, as a clause of a message
} IrParameter;

// Two buffers that must not overlap.
typedef struct {
    BufferPlace first, second;
} BufferPair;

typedef struct {
    uint32_t max_threads, min_blocks; // __launch_bounds__, or 0
    uint32_t best_threads;            // of a finisher, or 0 if that is `max_threads`
    uint64_t shared_bytes;            // of static shared memory; dynamic shared memory starts there
    bool one_block_at_a_time;         // blocks must run one after another, in ascending linear index
    bool dispatches_in_order;         // each is a run of consecutive blocks, and ends before the next starts
    VECTOR(BufferPair) apart;
    uint32_t most_stops;        // of a thread of a kernel in phases, or 0 if they have no bound
    bool claims, sorts, counts; // the steps that a settler has
} LaunchNeeds;

// The limit that kc's runtime is told, which is also the block that it gives a finisher.
static inline uint32_t threads_for_runtime(const LaunchNeeds *needs) {
    return needs->best_threads ? needs->best_threads : needs->max_threads;
}

// The types of the parameters that passes add.
const HostType *host_type_of_role(ParameterRole role);

#endif
