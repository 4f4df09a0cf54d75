#include "passes/analysis/fold.h"

#include "ir/evaluate.h"

typedef struct {
    const IrValue *assumed;
    uint64_t bits;
    unsigned budget;
} Folder;

static bool evaluate(Folder *folder, const IrValue *value, uint64_t *bits) {
    if (ir_is_constant(value) || value == folder->assumed) {
        *bits = value == folder->assumed ? folder->bits : value->bits;
        return true;
    }
    if (!folder->budget || !ir_op_has(value->op, TRAIT_PURE))
        return false;
    folder->budget--;
    uint64_t operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!evaluate(folder, value->operands[i], &operands[i]))
            return false;
    if (ir_ops[value->op].shape == SHAPE_SHIFT && operands[1] >= ir_width(value->type))
        return false;
    return ir_evaluate(value->op, value->type, value->operands[0]->type, operands, bits);
}

bool constant_value_if(const IrValue *value, const IrValue *assumed, uint64_t assumed_bits, uint64_t *bits) {
    return evaluate(&(Folder){assumed, assumed_bits, 24}, value, bits);
}

bool constant_value(const IrValue *value, uint64_t *bits) { return constant_value_if(value, NULL, 0, bits); }

static bool is_invariant(const IrValue *value, const IrValue *loop, unsigned depth) {
    if (!ir_is_inside(value, loop))
        return true;
    bool holds = depth && ir_op_has(value->op, TRAIT_PURE);
    for (uint32_t i = 0; holds && i < value->operand_count; i++)
        holds = is_invariant(value->operands[i], loop, depth - 1);
    return holds;
}

bool is_loop_invariant(const IrValue *value, const IrValue *loop) { return is_invariant(value, loop, 8); }

static bool is_same_to_depth(const IrValue *value, unsigned depth) {
    if (ir_is_leaf(value))
        return value->op != IR_BUILTIN || value->builtin.which != BUILTIN_THREAD_INDEX;
    bool is_same = depth && ir_op_has(value->op, TRAIT_PURE);
    for (uint32_t i = 0; is_same && i < value->operand_count; i++)
        is_same = is_same_to_depth(value->operands[i], depth - 1);
    return is_same;
}

bool is_always_same(const IrValue *value) { return is_same_to_depth(value, 10); }

IrValue *pointer_base(IrValue *pointer) {
    while (pointer->op == IR_OFFSET)
        pointer = pointer->operands[0];
    return pointer;
}

IrValue *split_constant_offset(IrValue *pointer, int64_t *offset) {
    uint64_t sum = 0;
    for (uint64_t bytes; pointer->op == IR_OFFSET && constant_value(pointer->operands[1], &bytes); sum += bytes)
        pointer = pointer->operands[0];
    *offset = (int64_t)sum;
    return pointer;
}
