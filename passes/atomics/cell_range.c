#include "passes/atomics/cell_range.h"

#include "ir/buffers.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

// The runtime refuses a buffer that is not aligned for its pointer's type.
static uint64_t alignment_of(const IrBuilder *b, const IrValue *start) {
    return start->op == IR_ADDRESS
               ? start->object->alignment
               : ir_buffer_alignment(b->function, (BufferPlace){start->parameter.index, start->parameter.offset});
}

CellRange build_cell_range(IrBuilder *b, IrValue *start, IrValue *bytes, IrType type) {
    CellRange range = {start, ir_i64(b, 0), NULL, ir_size(type)};
    if (alignment_of(b, start) < range.size) {
        range.skew = ir_immediate(b, IR_AND, ir_negate(b, ir_reinterpret(b, IR_I64, start)), range.size - 1);
        bytes = ir_binary(b, IR_SUB, bytes, ir_binary(b, IR_MIN_U, bytes, ir_resize(b, bytes->type, range.skew)));
    }
    range.count = ir_immediate(b, IR_DIV_U, bytes, range.size);
    return range;
}

IrValue *build_pointer_to_cell(IrBuilder *b, const CellRange *range, IrValue *index) {
    IrValue *first = ir_is_constant(range->skew) ? range->start : ir_binary(b, IR_OFFSET, range->start, range->skew);
    return ir_element(b, first, index, range->size);
}

// The index in a pointer that is plainly `start + index`, which then needs no round trip through bytes. Else NULL.
static IrValue *plain_index(const CellRange *range, const IrValue *pointer) {
    if (!ir_is_constant(range->skew) || pointer->op != IR_OFFSET || pointer->operands[0] != range->start)
        return NULL;
    const IrValue *bytes = pointer->operands[1];
    const bool is_scaled = (bytes->op == IR_MUL && ir_equals(bytes->operands[1], range->size)) ||
                           (bytes->op == IR_SHL && ir_equals(bytes->operands[1], trailing_zeros(range->size)));
    return is_scaled ? bytes->operands[0] : NULL;
}

// A count of 32 bits is below 2^31, so an index that was extended from 32 bits compares as it did before.
static IrValue *is_below(IrBuilder *b, IrValue *index, IrValue *count) {
    if (index->op == IR_SIGN_EXTEND && index->operands[0]->type == count->type)
        return ir_binary(b, IR_LT_U, index->operands[0], count);
    return ir_binary(b, IR_LT_U, index, ir_resize(b, IR_I64, count));
}

// A negative index is a very large one, so one comparison serves both ends.
FoundCell build_cell_search(IrBuilder *b, const CellRange *range, IrValue *pointer) {
    IrValue *index = plain_index(range, pointer), *is_aligned = ir_bool(b, true);
    if (!index) {
        IrValue *bytes = ir_binary(b, IR_SUB, build_distance(b, pointer, range->start), range->skew);
        is_aligned = ir_immediate(b, IR_EQ, ir_immediate(b, IR_AND, bytes, range->size - 1), 0);
        index = ir_immediate(b, IR_DIV_U, bytes, range->size);
    }
    return (FoundCell){ir_binary(b, IR_AND, is_aligned, is_below(b, index, range->count)),
                       ir_resize(b, range->count->type, index)};
}
