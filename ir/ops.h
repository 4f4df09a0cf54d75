// The IR's vocabulary: types, operations, and kinds of memory and of atomics.
#ifndef KC_IR_OPS_H
#define KC_IR_OPS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { IR_VOID, IR_BOOL, IR_I8, IR_I16, IR_I32, IR_I64, IR_F32, IR_F64, IR_POINTER } IrType;

typedef enum {
#define OP(constant, name, shape, traits) IR_##constant,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

typedef enum {
    SHAPE_LEAF,
    SHAPE_INTEGER_1, // that many operands, and a result, of one integer type
    SHAPE_INTEGER_2,
    SHAPE_LOGIC, // as INTEGER_2, or on bools
    SHAPE_SHIFT,
    SHAPE_FUNNEL,
    SHAPE_COMPARE, // two operands of one type give a bool
    SHAPE_FLOAT_COMPARE,
    SHAPE_FLOAT_1,
    SHAPE_FLOAT_2,
    SHAPE_FLOAT_3,
    SHAPE_CONVERT, // one operand, and a result of another type
    SHAPE_OTHER,
} IrShape;

typedef enum {
    TRAIT_PURE = 1 << 0, // depends on its operands alone, and may run anywhere
    TRAIT_COMMUTES = 1 << 1,
    TRAIT_ASSOCIATES = 1 << 2,
    TRAIT_COSTLY = 1 << 3, // worth a branch
    TRAIT_READS = 1 << 4,
    TRAIT_WRITES = 1 << 5,
    TRAIT_SYNCHRONISES = 1 << 6,
    TRAIT_CONSTRUCT = 1 << 7,
    TRAIT_ENDS_BLOCK = 1 << 8,
} IrTrait;

typedef struct {
    const char *name;
    IrShape shape;
    unsigned traits;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

// Whether the operation has any of these traits.
static inline bool ir_op_has(IrOp op, unsigned traits) { return ir_ops[op].traits & traits; }

static inline bool ir_is_barrier(IrOp op) { return op == IR_BARRIER || op == IR_BARRIER_COUNT; }
static inline bool ir_is_warp_operation(IrOp op) { return op >= IR_WARP_SYNC && op <= IR_ACTIVE_MASK; }
static inline bool ir_is_shuffle_pattern(IrOp op) { return op >= IR_SHUFFLE_INDEX && op <= IR_SHUFFLE_XOR; }
static inline bool ir_is_reduction(IrOp op) { return op >= IR_REDUCE_ADD && op <= IR_REDUCE_XOR; }

static inline bool ir_is_scattered(IrOp op) { return op == IR_GATHER || op == IR_SCATTER; }
static inline bool ir_is_lanes_access(IrOp op) { return op >= IR_LOAD_LANES && op <= IR_SCATTER; }

static inline bool ir_is_float_arithmetic(IrOp op) {
    return ir_ops[op].shape >= SHAPE_FLOAT_1 && ir_ops[op].shape <= SHAPE_FLOAT_3;
}
static inline bool ir_is_rough(IrOp op) { return op >= IR_ROUGH_EXP2 && op <= IR_ROUGH_DIVIDE; }
static inline bool ir_is_estimate(IrOp op) { return op >= IR_ESTIMATE_EXP2 && op <= IR_ESTIMATE_RSQRT; }
static inline bool ir_is_intrinsic(IrOp op) { return op >= IR_FADD_DIRECTED && op <= IR_HALVES_MAX_U; }

// The constant index of a ROLE_SUM_LAYOUT; whether to add at all; the i64 count of the buffer's cells, and the number
// of one; the bits of the term.
typedef enum { SUM_LAYOUT, SUM_IS_WANTED, SUM_CELLS, SUM_CELL, SUM_TERM, SUM_OPERAND_COUNT } SumOperand;

// GENERIC means that it is not known at compile time. A pointer into a PARAMETER never becomes a generic one.
typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_CONSTANT, SPACE_PARAMETER, SPACE_LOCAL } IrSpace;

// Which threads an atomic or a fence deals with.
typedef enum { SCOPE_DEVICE, SCOPE_BLOCK, SCOPE_SYSTEM } IrScope;

// All are relaxed and give the old value. Cells have 32 or 64 bits; those of CAS may have 16 until it is lowered.
typedef enum {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_MIN_S,
    ATOMIC_MIN_U,
    ATOMIC_MAX_S,
    ATOMIC_MAX_U,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE, // on integers, as CAS is: a float goes through bit casts
    ATOMIC_CAS,
    ATOMIC_INCREMENT, // old >= value ? 0 : old + 1
    ATOMIC_DECREMENT, // old == 0 || old > value ? value : old - 1
    ATOMIC_FADD,
    ATOMIC_FMIN,
    ATOMIC_FMAX,
    ATOMIC_OP_COUNT
} IrAtomicOp;

// Each is an i32 with three axes.
typedef enum {
    BUILTIN_THREAD_INDEX,
    BUILTIN_BLOCK_SIZE,
    BUILTIN_BLOCK_INDEX,    // in the whole grid; lower_grid replaces it
    BUILTIN_GRID_SIZE,      // likewise
    BUILTIN_DISPATCH_INDEX, // the hardware's own: the block's index in this dispatch
    BUILTIN_DISPATCH_SIZE,
    BUILTIN_LANE,          // in a gang form, the lane's number; BUILTIN_THREAD_INDEX is then that of lane 0
    BUILTIN_NATIVE_WARPS,  // 1 if the device's subgroups hold whole warps, else 0; 1 on the CPU
    BUILTIN_SPLIT_SUMS,    // 1, or 0 if each sum of the launch is all in its first part
    BUILTIN_NATIVE_FLOATS, // 1 if the device's floats are as ir/bindings.h says of CONSTANT_NATIVE_FLOATS, else 0
    BUILTIN_HAS_OFFSETS,   // 1, or 0 if each pointer of the launch is at the start of its binding
} IrBuiltin;

// Whether a builtin is one of the switches of a shader, which are 1 on the CPU.
static inline bool ir_is_switch(IrBuiltin builtin) { return builtin >= BUILTIN_NATIVE_WARPS; }

static inline bool ir_is_integer(IrType type) { return type >= IR_I8 && type <= IR_I64; }
static inline bool ir_is_narrow(IrType type) { return type == IR_I8 || type == IR_I16; }
static inline bool ir_is_float(IrType type) { return type == IR_F32 || type == IR_F64; }

static inline unsigned ir_width(IrType type) {
    static const uint8_t widths[] = {0, 1, 8, 16, 32, 64, 32, 64, 64};
    return widths[type];
}

static inline unsigned ir_size(IrType type) { return (ir_width(type) + 7) / 8; }

// `width` is 8, 16, 32 or 64.
static inline IrType ir_integer_type(unsigned width) {
    return width == 8 ? IR_I8 : width == 16 ? IR_I16 : width == 32 ? IR_I32 : IR_I64;
}

const char *ir_type_name(IrType type);
const char *ir_space_name(IrSpace space);
const char *ir_scope_name(IrScope scope);
const char *ir_atomic_name(IrAtomicOp op);
const char *ir_builtin_name(IrBuiltin builtin);

#endif
