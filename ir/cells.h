// The form of the IR that the SPIR-V and HLSL back ends receive. It is still valid IR, so the CPU can run it.
//
// Memory is arrays of cells. The pointer of every load, store and atomic is `cell(root, i32 index, size)`, and no other
// instruction takes or gives a pointer. A root is a leaf: the address of an object, or a pointer parameter. All of a
// kernel's accesses to a root move whole cells of one type: i32; or i64 or f32 for the sake of native atomics on that
// type, and so only in shared and global memory; or i8 or i16, where the target has such `narrow_cells`. Where the
// target `has_views`, each access to a buffer has a type of cell of its own, which may also be f64.
//
// Cell 0 of a parameter is where its binding starts (see ir/bindings.h); the index has the rest of the pointer added
// already. An object's last cell may reach past its size, and so past its initial bytes: the rest is zeros. Every
// atomic is one that the target has. Where the target CAN_MOVE_VECTORS, two or four loads or stores in a row may be a
// run: words of a buffer or an array that follow each other from a multiple of the run's size. Their `access.run`
// counts down to 1.
//
// Values are bool, i32, f32 and f64, and i64 where the target CAN_INT64. Elsewhere an i64 is only the bits of a double
// or of a cell on their way to or from two words: it comes from `pack`, `zero_extend`, `bitcast`, an access or a
// constant, and goes to `truncate`, `high`, `bitcast` or an access. A kernel that only moves doubles has no f64.
// An i8 or i16 is likewise only a cell on its way to `zero_extend` or from `truncate`.
// Parameters are read as i32, at multiples of 4 in the argument block, so that `parameter.offset` may be negative
// (modulo 2^32) or run past the end. A root in SPACE_PARAMETER starts at such a multiple, and has cells of i32.
//
// Operations that differ between languages have been narrowed to what all agree on:
//
//     shl, shr_u, shr_s                  the count is an i32 below the width
//     popcount, leading_zeros, reverse   are on i32
//     mul_high_s, mul_high_u             are on i32
//     float_to_signed and _unsigned      the result is unused unless the operand is in range, or floats are native
//     funnel_left, funnel_right          are on i32, and only where the target CAN_CALL_FUNNEL
//     fdiv, fmin, fmax                   the result is unused unless floats are native: see BUILTIN_NATIVE_FLOATS
//     conversions to a float             likewise, where their rounding matters
//     sqrt, rem_s, other funnels, permute, match, barrier_count and yield are gone; `opaque` is a copy
//
// Barriers are in control flow that is uniform in the block, and breaks are as passes/shader/lower_breaks.c leaves
// them. Where the target CAN_SUBGROUP, ballot, shuffle and warp_sync remain, and run only if BUILTIN_NATIVE_WARPS is 1.
// They act on the active lanes of the thread's own warp, which may be one half of a subgroup of 64, and ignore their
// mask.
#ifndef KC_IR_CELLS_H
#define KC_IR_CELLS_H

#include "ir/ir.h"

// A root, and what a kernel does with it.
typedef struct {
    const IrValue *leaf;
    IrSpace space;
    IrType cell; // of its first access
    bool is_loaded, is_stored, has_atomics, is_volatile;
    unsigned types;       // `1 << type` for each of its accesses that is in no run
    unsigned run_lengths; // the lengths of its runs, ORed together, with 1 for an access on its own
    bool may_overlap;     // a launch may give another root the same memory
    // No cache may hide a write from a later access. The second holds only for a launch whose buffers do overlap.
    bool is_coherent, is_coherent_in_overlap;
} Root;

typedef struct {
    VECTOR(Root) list; // in order of first access
    uint32_t *places;  // by a leaf's id: one more than its place in the list
    // Whether barriers must order accesses to buffers, as well as to shared memory. The second holds for a launch whose
    // buffers overlap.
    bool barriers_order_buffers, barriers_order_overlaps;
} Roots;

Roots ir_roots(Arena *arena, const IrFunction *kernel);

static inline IrValue *ir_access_root(const IrValue *access) { return access->operands[0]->operands[0]; }
static inline const IrValue *ir_access_index(const IrValue *access) { return access->operands[0]->operands[1]; }

// Of the run that starts at an access: 1 if it is in none, and 0 if it is inside one.
static inline uint32_t ir_run_length(const IrValue *access) {
    const IrValue *previous = access->previous;
    if (previous && ir_is_access(previous) && previous->access.run > 1)
        return 0;
    return access->access.run ? access->access.run : 1;
}

// The place of an access's root in the list.
static inline uint32_t root_place(const Roots *roots, const IrValue *access) {
    return roots->places[ir_access_root(access)->id] - 1;
}

static inline bool root_is_written(const Root *root) { return root->is_stored || root->has_atomics; }

// How many cells hold a root that is an object of fixed size: 1 at least.
uint64_t root_cell_count(const Root *root);

// The word at `index` of an object's initial bytes.
uint32_t ir_initial_word(const IrObject *object, uint64_t index);

#endif
