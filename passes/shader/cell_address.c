// An offset is mostly an index times a size, and then the index is recovered without multiplying and dividing again.
#include "passes/shader/cell_address.h"

#include "ir/bindings.h"
#include "support/bits.h"

enum { DEEPEST_SUM = 6 };

// The low word of `x >> shift`, if the way that `x` is made shows that no bit is shifted out. Else NULL.
static IrValue *exact_quotient(IrBuilder *b, IrValue *x, unsigned shift, unsigned depth) {
    if (ir_is_constant(x))
        return trailing_zeros(x->bits) >= shift ? ir_i32(b, x->bits >> shift) : NULL;
    if (x->operand_count != 2)
        return NULL;
    IrValue *left = x->operands[0], *right = x->operands[1];
    if (x->op == IR_SHL && ir_is_constant(right) && right->bits >= shift && right->bits < 64)
        return ir_immediate(b, IR_SHL, ir_low_word(b, left), right->bits - shift);
    if (x->op == IR_MUL && ir_is_constant(right) && trailing_zeros(right->bits) >= shift)
        return ir_immediate(b, IR_MUL, ir_low_word(b, left), right->bits >> shift);
    if (!depth || (x->op != IR_ADD && x->op != IR_SUB))
        return NULL;
    left = exact_quotient(b, left, shift, depth - 1);
    right = left ? exact_quotient(b, right, shift, depth - 1) : NULL;
    return right ? ir_binary(b, x->op, left, right) : NULL;
}

// How far a root lies past its cell 0, in bytes. A pointer parameter is aligned for what it points at.
static IrValue *start_of(IrBuilder *b, const IrValue *root, uint32_t cell_size) {
    if (root->op != IR_PARAMETER)
        return ir_i32(b, 0);
    const HostType *type = b->function->parameters.items[root->parameter.index].type;
    const uint64_t alignment = type->kind == HOST_POINTER ? larger(type->element->alignment, 1) : 1;
    IrValue *address = ir_parameter(b, IR_I32, root->parameter.index, root->parameter.offset);
    const IrModule *module = b->function->module;
    IrValue *start = ir_immediate(b, IR_AND, address, (binding_alignment(module, cell_size) - 1) & ~(alignment - 1));
    if (module->binds_at_any_cell)
        return start;
    // Most launches have no offsets, and their pipeline then loses an add at each access.
    return ir_binary(b, IR_AND, start, ir_negate(b, ir_builtin(b, BUILTIN_HAS_OFFSETS, 0)));
}

CellAddress build_cell_address(IrBuilder *b, IrValue *root, IrValue *bytes, uint32_t extra, uint32_t alignment,
                               uint32_t cell_size) {
    const unsigned shift = trailing_zeros(cell_size);
    uint64_t constant = extra;
    if (bytes->op == IR_ADD && ir_is_constant(bytes->operands[1])) {
        constant += bytes->operands[1]->bits;
        bytes = bytes->operands[0];
    } else if (ir_is_constant(bytes)) {
        constant += bytes->bits;
        bytes = ir_i64(b, 0);
    }
    IrValue *start = start_of(b, root, cell_size), *index = exact_quotient(b, bytes, shift, DEEPEST_SUM), *within;
    const bool starts_cell = trailing_zeros(~start->known.zeros) >= shift;
    if (index && (starts_cell || (alignment >= cell_size && constant % cell_size == 0))) {
        index = ir_binary(b, IR_ADD, index, ir_immediate(b, IR_SHR_U, start, shift));
        index = ir_immediate(b, IR_ADD, index, constant >> shift);
        within = ir_i32(b, constant % cell_size);
    } else {
        IrValue *sum = ir_immediate(b, IR_ADD, ir_binary(b, IR_ADD, ir_low_word(b, bytes), start), constant);
        index = ir_immediate(b, IR_SHR_U, sum, shift);
        within = ir_immediate(b, IR_AND, sum, (cell_size - 1) & ~(alignment - 1));
    }
    IrValue *pointer = ir_build(b, IR_CELL, IR_POINTER, (IrValue *[]){root, index, ir_i32(b, cell_size)}, 3);
    pointer->space = root->space;
    return (CellAddress){pointer, ir_immediate(b, IR_SHL, within, 3)};
}
