// Reads each scalar of the argument block out of aligned 32-bit words, which is all that every device can pass.
//
//     parameter i16 at 6                 truncate(shr_u(parameter i32 at 4, 16))
#include "ir/bindings.h"
#include "passes/passes.h"

enum { WORD = 4 };

// The `size` bytes at `offset` in a parameter, four at most, at the bottom of a word.
static IrValue *read_bytes(IrBuilder *b, const uint32_t *starts, uint32_t index, uint32_t offset, uint32_t size) {
    const uint32_t skipped = (starts[index] + offset) % WORD;
    IrValue *word = ir_parameter(b, IR_I32, index, offset - skipped);
    if (skipped)
        word = ir_immediate(b, IR_SHR_U, word, UINT64_C(8) * skipped);
    if (skipped + size <= WORD)
        return word;
    IrValue *next = ir_parameter(b, IR_I32, index, offset - skipped + WORD);
    return ir_binary(b, IR_OR, word, ir_immediate(b, IR_SHL, next, UINT64_C(8) * (WORD - skipped)));
}

static IrValue *read_scalar(IrBuilder *b, const uint32_t *starts, const IrValue *leaf) {
    const uint32_t index = leaf->parameter.index, offset = leaf->parameter.offset, size = ir_size(leaf->type);
    IrValue *bits = read_bytes(b, starts, index, offset, size < WORD ? size : WORD);
    if (size > WORD)
        bits = ir_binary(b, IR_PACK, bits, read_bytes(b, starts, index, offset + WORD, WORD));
    bits = ir_resize(b, ir_integer_type(8 * size), bits);
    IrValue *scalar = leaf->type == IR_BOOL ? ir_immediate(b, IR_NE, bits, 0) : ir_reinterpret(b, leaf->type, bits);
    if (!ir_is_leaf(scalar))
        scalar->name = b->function->parameters.items[index].name;
    return scalar;
}

bool lower_parameters(Pass *pass) {
    const uint32_t *starts = ir_argument_offsets(pass->scratch, pass->kernel);
    SideTable scalars = SIDE_TABLE(pass->scratch, IrValue *);
    IrBuilder b = ir_builder_before(pass->kernel, pass->kernel->body.first);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *leaf = value->operands[i];
            if (leaf->op != IR_PARAMETER || leaf->type == IR_POINTER)
                continue;
            IrValue **scalar = &SIDE(&scalars, IrValue *, leaf);
            if (!*scalar)
                *scalar = read_scalar(&b, starts, leaf);
            changed |= *scalar != leaf;
            value->operands[i] = *scalar;
        }
    return changed;
}
