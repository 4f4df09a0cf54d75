// Targets, as rows of data. A pass asks what a target can do, never what it is called.
#ifndef KC_IR_TARGET_H
#define KC_IR_TARGET_H

#include <stddef.h>

#include "ir/ops.h"

enum { MAX_BLOCK_THREADS = 1024, WARP_SIZE = 32 };

// Which back end writes the code.
typedef enum { FAMILY_CPU, FAMILY_PTX, FAMILY_SPIRV, FAMILY_HLSL } TargetFamily;

typedef enum {
    CAN_ROTATE = 1 << 0,         // rotates at every width, and funnel shifts of 32 and 64 bits
    CAN_FUNNEL = 1 << 1,         // 32-bit funnel shifts, wrapped and clamped
    CAN_PERMUTE = 1 << 2,        // picks any four of eight bytes
    CAN_LOAD_INVARIANT = 1 << 3, // a faster load of memory that does not change
    CAN_CONTRACT = 1 << 4,       // a fused multiply-add is the faster way to multiply and add
    CAN_BALLOT = 1 << 5,         // ballot and warp_sync
    CAN_SHUFFLE = 1 << 6,
    CAN_MATCH = 1 << 7,
    CAN_WAIT_FOR_BLOCKS = 1 << 8,   // a block that has started keeps running while another one spins
    CAN_SHUFFLE_PATTERNS = 1 << 12, // shuffle_index, shuffle_up, shuffle_down and shuffle_xor
    CAN_REDUCE = 1 << 13,
    CAN_CONVERGE = 1 << 14,         // the lanes of a warp run together where they can, and active_mask tells which do
    CAN_PRINT = 1 << 15,            // print and fail
    CAN_CALL_FUNNEL = 1 << 9,       // the back end writes a 32-bit funnel shift as a call of a helper
    CAN_APPLY = 1 << 25,            // the back end writes a routine as a function, and `apply` as a call
    CAN_KEEP_SUBNORMALS = 1 << 10,  // float addition is IEEE 754's in full
    CAN_SERIALISE_BLOCKS = 1 << 11, // a block has one core, which does its atomics one at a time
    CAN_POINT = 1 << 16,       // pointers are addresses and every operation is as ir/ops.def says; else see ir/cells.h
    CAN_INT64 = 1 << 17,       // arithmetic on 64-bit integers
    CAN_SUBGROUP = 1 << 19,    // ballot, shuffle and warp_sync, but only on devices whose subgroups hold whole warps
    CAN_FUSE_FUNNEL = 1 << 20, // drivers make one instruction of a funnel shift to the right that is spelled as shifts
    CAN_ROUND_EXACTLY = 1 << 28, // the hardware's arithmetic and conversions are IEEE 754's, and fma rounds once
    CAN_APPROXIMATE = 1 << 29,   // rough_exp2 and its kin
    CAN_RECIPROCATE = 1 << 30,   // rough_divide is a multiply by rough_reciprocal, which the back end has too
    CAN_OVERLAP_LOADS = 1 << 21, // loads that are issued together wait for memory together
    CAN_MOVE_VECTORS = 1 << 26,  // two or four aligned words of a buffer in one access, where a pass has grouped them
    CAN_HOLD_INT64 = 1 << 27,    // the type without its arithmetic, for 64-bit cells and the bits of doubles
    CAN_WAIT_APART = 1 << 18,    // a barrier can count threads one by one, however they come to it or leave
    CAN_RETURN_EARLY = 1 << 22,  // a barrier does not wait for threads that have returned
} Capability;

// Sets of `1 << IrAtomicOp`, for cells of 32 and 64 bits.
typedef struct {
    uint32_t narrow, wide;
} AtomicSet;

typedef struct {
    bool is_set; // the target is Direct3D's
    uint32_t most_buffers, most_written_buffers;
    uint32_t usual_written_buffers; // what every device takes
    uint32_t deepest_nesting;       // of ifs and loops
    uint32_t most_registers;        // for a thread's values and the words of its arrays together, or 0 for no limit
    bool refuses_races;             // its compiler refuses a plain store of every thread to one cell
} Direct3dLimits;

typedef struct {
    const char *name;
    TargetFamily family;
    unsigned capabilities;
    unsigned sm;                                // 35 for sm_35, or 0
    unsigned ptx_version;                       // the oldest that knows the target, as 32 for 3.2
    unsigned shader_model;                      // 50 for cs_5_0, or 0
    unsigned cuda_arch;                         // the value of __CUDA_ARCH__
    AtomicSet shared_atomics, global_atomics;   // those that are one instruction
    AtomicSet slow_shared_atomics;              // those of them that the hardware runs as a loop
    bool has_system_atomics, has_system_fences; // they reach the host and other devices
    bool may_have_native_floats;                // it has BUILTIN_NATIVE_FLOATS
    bool has_views;                             // one buffer may be declared as arrays of several types at once
    unsigned narrow_cells;                      // the sizes below a word that a cell may have, ORed; see ir/cells.h
    bool has_intrinsics;  // directed rounding, dot products and the others that ir/ops.def lists with them
    bool has_divider;     // a division of any integers or floats is one instruction
    bool has_cache_hints; // a load or a store takes an IrHint, and may move a whole vector

    uint32_t sure_shared; // bytes of shared memory that every device has; passes add none beyond them
    uint32_t max_groups[3], max_block[3];
    uint32_t max_static_shared, max_constant, max_parameter_bytes, max_local; // bytes
    uint32_t max_module_constant; // bytes, for all kernels of a file together, or 0 for no limit
    uint32_t max_variable_buffer; // bytes of the buffer of variables (see ir/bindings.h), or 0 if there is none
    Direct3dLimits direct3d;
} Target;

// Fills `target` from a word of -target=, which must outlive it. False if there is no such target.
bool target_find(const char *name, Target *target);

// The table, oldest first in each family. NULL past its end.
const Target *target_at(size_t index);

// What may follow `spirv+`, but for `all` and `latest`. NULL past the last.
const char *target_feature_name(size_t index);

static inline bool target_can(const Target *target, Capability capability) { return target->capabilities & capability; }

static inline bool atomic_set_has(AtomicSet set, IrAtomicOp op, IrType type) {
    return ir_width(type) >= 32 && ((ir_width(type) == 64 ? set.wide : set.narrow) >> op & 1);
}

// An atomic on generic memory must be native in both spaces.
bool target_has_atomic(const Target *target, IrSpace space, IrAtomicOp op, IrType type);

#endif
