#include "ir/clone.h"

#include <string.h>

IrValue *ir_copy_of(IrCloner *cloner, IrValue *value) {
    value = ir_resolve(value);
    IrValue **copy = &SIDE(&cloner->copies, IrValue *, value);
    if (!*copy && ir_is_leaf(value) && cloner->copy_leaf)
        *copy = cloner->copy_leaf(cloner, value);
    return *copy ? *copy : value;
}

IrValue *ir_copy_leaf(IrCloner *cloner, IrValue *leaf) {
    IrBuilder *b = cloner->b;
    if (leaf->op == IR_CONSTANT)
        return ir_constant(b, leaf->type, leaf->bits);
    if (leaf->op == IR_BUILTIN)
        return ir_builtin(b, leaf->builtin.which, leaf->builtin.axis);
    if (leaf->op == IR_ADDRESS)
        return ir_address(b, leaf->object);
    IrValue *copy = ir_parameter(b, leaf->type, leaf->parameter.index, leaf->parameter.offset);
    copy->space = leaf->space;
    return copy;
}

static void copy_merge(IrCloner *cloner, const IrValue *merge, IrValue *copy) {
    copy->name = merge->name;
    copy->space = merge->space;
    ir_set_copy(cloner, merge, copy);
}

static void clone_contents(IrCloner *cloner, const IrValue *construct, IrValue *copy) {
    IrBuilder *b = cloner->b;
    const IrBuilder after = *b;
    IrConstruct *contents = copy->construct;
    const IrBlock empty = {.owner = copy};
    *contents = *construct->construct;
    contents->blocks[0] = contents->blocks[1] = empty;
    contents->results = contents->carried = (IrValueList){0};
    VECTOR_FOR_EACH (carried, &construct->construct->carried)
        copy_merge(cloner, *carried, ir_add_carried(b->function, copy, (*carried)->type));
    VECTOR_FOR_EACH (result, &construct->construct->results)
        copy_merge(cloner, *result, ir_add_result(b->function, copy, (*result)->type));
    for (unsigned i = 0; i < ir_block_count(construct); i++) {
        *b = ir_builder_at_end(b->function, ir_block(copy, i));
        ir_clone_block(cloner, ir_block(construct, i));
    }
    *b = after;
}

IrValue *ir_clone(IrCloner *cloner, IrValue *value) {
    IrBuilder *b = cloner->b;
    IrValue *copy = ir_value_create(b->function, value->op, value->type, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        copy->operands[i] = ir_copy_of(cloner, value->operands[i]);
    copy->name = value->name;
    copy->location = b->location;
    copy->known = value->known;
    copy->space = value->space;
    copy->no_wrap = value->no_wrap;
    ir_insert(b->block, b->before, copy);
    ir_set_copy(cloner, value, copy);
    if (ir_is_construct(value)) {
        clone_contents(cloner, value, copy);
    } else if (value->op == IR_BREAK || value->op == IR_REPEAT) {
        copy->target = ir_copy_of(cloner, value->target);
    } else {
        // Whichever member of the union at the end of a value is in use.
        const size_t start = offsetof(IrValue, bits);
        memcpy((char *)copy + start, (const char *)value + start, sizeof(IrValue) - start);
    }
    return copy;
}

void ir_clone_block(IrCloner *cloner, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        cloner->b->location = cloner->location ? *cloner->location : value->location;
        if (!cloner->intercept || !cloner->intercept(cloner, value))
            ir_clone(cloner, value);
    }
}
