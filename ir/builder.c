#include "ir/builder.h"

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "support/bits.h"

IrBuilder ir_builder_at_end(IrFunction *function, IrBlock *block) {
    return (IrBuilder){.function = function, .block = block, .location = function->location};
}

IrBuilder ir_builder_before(IrFunction *function, IrValue *value) {
    return (IrBuilder){.function = function, .block = value->block, .before = value, .location = value->location};
}

bool ir_is_reachable(const IrBuilder *b) {
    const IrValue *previous = b->before ? b->before->previous : b->block->last;
    return !previous || !ir_op_has(previous->op, TRAIT_ENDS_BLOCK);
}

// A dropped instruction is not linked in, but remembers the cursor, which ir_end returns to.
static IrValue *place(IrBuilder *b, IrValue *value) {
    value->location = b->location;
    value->known = ir_compute_known_bits(value);
    if (ir_is_reachable(b)) {
        ir_insert(b->block, b->before, value);
    } else {
        value->block = b->block;
        value->next = b->before;
    }
    return value;
}

// `identity` tells the leaf from others of its operation and type. The caller fills in the details.
static IrValue *leaf(IrBuilder *b, IrOp op, IrType type, uint64_t identity) {
    const uint64_t key[] = {(uint64_t)op << 8 | type, identity};
    void **slot = table_slot(&b->function->leaves, key, sizeof key);
    if (!*slot)
        *slot = ir_value_create(b->function, op, type, 0);
    return *slot;
}

IrValue *ir_constant(IrBuilder *b, IrType type, uint64_t bits) {
    bits &= low_mask(ir_width(type));
    IrValue *value = leaf(b, IR_CONSTANT, type, bits);
    value->bits = bits;
    value->known = ir_compute_known_bits(value);
    return value;
}

IrValue *ir_float_constant(IrBuilder *b, IrType type, double number) {
    return ir_constant(b, type, ir_float_to_bits(type, number));
}

IrValue *ir_parameter(IrBuilder *b, IrType type, uint32_t index, uint32_t offset) {
    IrValue *value = leaf(b, IR_PARAMETER, type, (uint64_t)index << 32 | offset);
    value->parameter.index = index;
    value->parameter.offset = offset;
    return value;
}

IrValue *ir_address(IrBuilder *b, IrObject *object) {
    IrValue *value = leaf(b, IR_ADDRESS, IR_POINTER, object->id);
    value->object = object;
    value->space = object->space;
    return value;
}

IrValue *ir_builtin(IrBuilder *b, IrBuiltin which, uint32_t axis) {
    IrValue *value = leaf(b, IR_BUILTIN, IR_I32, (uint64_t)which << 2 | axis);
    value->builtin.which = which;
    value->builtin.axis = axis;
    value->known = ir_compute_known_bits(value);
    return value;
}

IrValue *ir_build(IrBuilder *b, IrOp op, IrType type, IrValue *const *operands, uint32_t count) {
    IrValue *value = ir_value_create(b->function, op, type, count);
    for (uint32_t i = 0; i < count; i++)
        value->operands[i] = operands[i];
    return place(b, value);
}

IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x) {
    return ir_build(b, op, op == IR_HIGH ? IR_I32 : x->type, &x, 1);
}

IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    const bool compares = ir_ops[op].shape == SHAPE_COMPARE || ir_ops[op].shape == SHAPE_FLOAT_COMPARE;
    return ir_build(b, op, compares ? IR_BOOL : op == IR_PACK ? IR_I64 : x->type, (IrValue *[]){x, y}, 2);
}

IrValue *ir_ternary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y, IrValue *z) {
    return ir_build(b, op, y->type, (IrValue *[]){x, y, z}, 3);
}

IrValue *ir_immediate(IrBuilder *b, IrOp op, IrValue *x, uint64_t y) {
    return ir_binary(b, op, x, ir_constant(b, ir_ops[op].shape == SHAPE_SHIFT ? IR_I32 : x->type, y));
}

IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    return ir_ternary(b, IR_SELECT, condition, if_true, if_false);
}

IrValue *ir_not(IrBuilder *b, IrValue *x) { return ir_immediate(b, IR_XOR, x, UINT64_MAX); }

IrValue *ir_negate(IrBuilder *b, IrValue *x) { return ir_binary(b, IR_SUB, ir_constant(b, x->type, 0), x); }

IrValue *ir_convert(IrBuilder *b, IrOp op, IrType type, IrValue *x) {
    return x->type == type ? x : ir_build(b, op, type, &x, 1);
}

IrValue *ir_resize(IrBuilder *b, IrType type, IrValue *x) {
    return ir_convert(b, ir_width(type) < ir_width(x->type) ? IR_TRUNCATE : IR_ZERO_EXTEND, type, x);
}

IrValue *ir_reinterpret(IrBuilder *b, IrType type, IrValue *x) {
    if (x->type == type)
        return x;
    return ir_convert(b, IR_BITCAST, type, ir_convert(b, IR_BITCAST, ir_integer_type(ir_width(type)), x));
}

IrValue *ir_offset(IrBuilder *b, IrValue *pointer, int64_t bytes) {
    return bytes ? ir_binary(b, IR_OFFSET, pointer, ir_i64(b, (uint64_t)bytes)) : pointer;
}

IrValue *ir_element(IrBuilder *b, IrValue *pointer, IrValue *unsigned_index, uint64_t element_size) {
    return ir_binary(b, IR_OFFSET, pointer,
                     ir_immediate(b, IR_MUL, ir_resize(b, IR_I64, unsigned_index), element_size));
}

static IrValue *build_access(IrBuilder *b, IrOp op, IrType type, IrValue *const *operands, uint32_t count) {
    IrValue *value = ir_build(b, op, type, operands, count);
    value->access.alignment = ir_size(ir_access_type(value));
    return value;
}

IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer) { return build_access(b, IR_LOAD, type, &pointer, 1); }

IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value) {
    return build_access(b, IR_STORE, IR_VOID, (IrValue *[]){pointer, value}, 2);
}

IrValue *ir_atomic(IrBuilder *b, IrAtomicOp op, IrValue *pointer, IrValue *value) {
    IrValue *atomic = build_access(b, IR_ATOMIC, value->type, (IrValue *[]){pointer, value}, 2);
    atomic->access.atomic = op;
    return atomic;
}

IrValue *ir_compare_and_swap(IrBuilder *b, IrValue *pointer, IrValue *expected, IrValue *value) {
    IrValue *atomic = build_access(b, IR_ATOMIC, value->type, (IrValue *[]){pointer, expected, value}, 3);
    atomic->access.atomic = ATOMIC_CAS;
    return atomic;
}

IrValue *ir_barrier(IrBuilder *b) { return ir_build(b, IR_BARRIER, IR_VOID, NULL, 0); }

IrValue *ir_fence(IrBuilder *b, IrScope scope) {
    IrValue *fence = ir_build(b, IR_FENCE, IR_VOID, NULL, 0);
    fence->access.scope = scope;
    return fence;
}

IrValue *ir_call(IrBuilder *b, IrFunction *callee, IrValue *const *arguments, uint32_t count) {
    IrValue *call = ir_build(b, IR_CALL, callee->result_type, arguments, count);
    call->callee = callee;
    return call;
}

IrVariable ir_variable(IrBuilder *b, IrType type, const char *name) {
    IrObject *object = ir_object_create(b->function->module, SPACE_LOCAL, name, ir_size(type), ir_size(type));
    object->location = b->location;
    return (IrVariable){ir_address(b, object), type};
}

IrValue *ir_get(IrBuilder *b, IrVariable variable) {
    if (variable.type == IR_BOOL)
        return ir_immediate(b, IR_NE, ir_load(b, IR_I8, variable.address), 0);
    return ir_load(b, variable.type, variable.address);
}

void ir_set(IrBuilder *b, IrVariable variable, IrValue *value) {
    ir_store(b, variable.address, variable.type == IR_BOOL ? ir_resize(b, IR_I8, value) : value);
}

IrBuilder ir_builder_after_definition(IrFunction *function, const IrValue *value) {
    const IrValue *owner = value->block ? value : value->merge.owner;
    const IrBuilder after = {function, owner->block, owner->next, value->location};
    return value->op == IR_CARRIED ? ir_builder_before(function, ir_block(owner, 0)->first) : after;
}

IrVariable ir_copy_to_variable(IrFunction *function, IrValue *value) {
    IrBuilder b = ir_builder_after_definition(function, value);
    const IrVariable variable = ir_variable(&b, value->type, value->name ? value->name : "saved");
    ir_set(&b, variable, value);
    return variable;
}

static void enter(IrBuilder *b, IrBlock *block) {
    b->block = block;
    b->before = NULL;
}

static IrValue *begin(IrBuilder *b, IrOp op, IrValue *condition) {
    IrValue *construct = ir_build(b, op, IR_VOID, &condition, condition != NULL);
    enter(b, ir_block(construct, 0));
    return construct;
}

IrValue *ir_begin_if(IrBuilder *b, IrValue *condition) { return begin(b, IR_IF, condition); }
IrValue *ir_begin_loop(IrBuilder *b) { return begin(b, IR_LOOP, NULL); }
IrValue *ir_begin_scope(IrBuilder *b) { return begin(b, IR_SCOPE, NULL); }

static void close_block(IrBuilder *b, IrValue *construct, unsigned index) {
    enter(b, ir_block(construct, index));
    if (ir_is_reachable(b))
        ir_build(b, construct->op == IR_LOOP ? IR_REPEAT : IR_BREAK, IR_VOID, NULL, 0)->target = construct;
}

void ir_begin_else(IrBuilder *b, IrValue *construct) {
    close_block(b, construct, 0);
    enter(b, ir_block(construct, 1));
}

void ir_end(IrBuilder *b, IrValue *construct) {
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        close_block(b, construct, i);
    b->block = construct->block;
    b->before = construct->next;
}

IrValue *ir_break(IrBuilder *b, IrValue *target) {
    IrValue *jump = ir_build(b, IR_BREAK, IR_VOID, NULL, 0);
    jump->target = target;
    return jump;
}

void ir_break_if(IrBuilder *b, IrValue *condition, IrValue *target) {
    IrValue *test = ir_begin_if(b, condition);
    ir_break(b, target);
    ir_end(b, test);
}

IrValue *ir_return(IrBuilder *b, IrValue *value) { return ir_build(b, IR_RETURN, IR_VOID, &value, value != NULL); }
