#include "ir/ops.h"

// Short names for the table's last column.
enum {
    PURE = TRAIT_PURE,
    COMMUTES = TRAIT_COMMUTES,
    ASSOCIATES = TRAIT_ASSOCIATES,
    COSTLY = TRAIT_COSTLY,
    READS = TRAIT_READS,
    WRITES = TRAIT_WRITES,
    SYNCHRONISES = TRAIT_SYNCHRONISES,
    CONSTRUCT = TRAIT_CONSTRUCT,
    ENDS_BLOCK = TRAIT_ENDS_BLOCK,
};

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define OP(constant, name, shape, traits) {name, SHAPE_##shape, traits},
#include "ir/ops.def"
#undef OP
};

const char *ir_type_name(IrType type) {
    static const char *const names[] = {"void", "bool", "i8", "i16", "i32", "i64", "f32", "f64", "ptr"};
    return names[type];
}

const char *ir_space_name(IrSpace space) {
    static const char *const names[] = {"generic", "global", "shared", "constant", "parameter", "local"};
    return names[space];
}

const char *ir_scope_name(IrScope scope) {
    static const char *const names[] = {"device", "block", "system"};
    return names[scope];
}

const char *ir_atomic_name(IrAtomicOp op) {
    static const char *const names[ATOMIC_OP_COUNT] = {
        "add", "sub",      "min_s", "min_u",     "max_s",     "max_u", "and",  "or",
        "xor", "exchange", "cas",   "increment", "decrement", "fadd",  "fmin", "fmax",
    };
    return names[op];
}

const char *ir_builtin_name(IrBuiltin builtin) {
    static const char *const names[] = {"threadIdx",   "blockDim",     "blockIdx",  "gridDim",
                                        "dispatchIdx", "dispatchDim",  "lane",      "nativeWarps",
                                        "splitSums",   "nativeFloats", "hasOffsets"};
    return names[builtin];
}
