#include "ir/ir.h"

#include <string.h>

const char ir_unnamed[] = "temporary";

IrModule *ir_module_create(Arena *arena) {
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    return module;
}

IrFunction *ir_function_create(IrModule *module, const char *name, Location location) {
    IrFunction *function = ARENA_NEW(module->arena, IrFunction);
    *function = (IrFunction){
        .module = module, .name = name, .entry = name, .location = location, .leaves = {.arena = module->arena}};
    VECTOR_PUSH(module->arena, &module->functions, function);
    return function;
}

IrObject *ir_object_create(IrModule *module, IrSpace space, const char *name, uint64_t size, uint64_t alignment) {
    IrObject *object = ARENA_NEW(module->arena, IrObject);
    *object =
        (IrObject){.name = name, .id = module->object_count++, .space = space, .size = size, .alignment = alignment};
    if (space != SPACE_LOCAL && space != SPACE_PARAMETER)
        VECTOR_PUSH(module->arena, &module->objects, object);
    return object;
}

uint32_t ir_add_hidden_parameter(IrFunction *kernel, const char *name, ParameterRole role) {
    const IrParameter parameter = {.name = name, .role = role, .type = host_type_of_role(role)};
    VECTOR_PUSH(kernel->module->arena, &kernel->parameters, parameter);
    return kernel->parameters.count - 1;
}

IrObjectList ir_used_objects(Arena *arena, const IrFunction *function) {
    IrObjectList objects = {0};
    bool *seen = ARENA_ARRAY(arena, bool, function->value_count);
    IR_WALK (value, &function->body)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (operand->op == IR_ADDRESS && !seen[operand->id])
                VECTOR_PUSH(arena, &objects, operand->object);
            seen[operand->id] = true;
        }
    return objects;
}

IrValue *ir_value_create(IrFunction *function, IrOp op, IrType type, uint32_t operand_count) {
    Arena *arena = function->module->arena;
    IrValue *value = arena_allocate(arena, 1, sizeof(IrValue) + operand_count * sizeof(IrValue *));
    value->op = op;
    value->type = type;
    value->id = function->value_count++;
    value->operand_count = operand_count;
    value->operands = (IrValue **)(value + 1);
    if (ir_is_construct(value)) {
        value->construct = ARENA_NEW(arena, IrConstruct);
        value->construct->blocks[0].owner = value->construct->blocks[1].owner = value;
    }
    return value;
}

void ir_append_operands(IrFunction *function, IrValue *value, IrValue *const *operands, uint32_t count) {
    if (!count)
        return;
    IrValue **all = ARENA_ARRAY(function->module->arena, IrValue *, (size_t)value->operand_count + count);
    memcpy((void *)all, (const void *)value->operands, value->operand_count * sizeof(IrValue *));
    memcpy((void *)(all + value->operand_count), (const void *)operands, count * sizeof(IrValue *));
    value->operands = all;
    value->operand_count += count;
}

static IrValue *add_merge(IrFunction *function, IrValue *owner, IrOp op, IrType type, IrValueList *list) {
    IrValue *merge = ir_value_create(function, op, type, 0);
    merge->location = owner->location;
    merge->merge.owner = owner;
    merge->merge.index = list->count;
    VECTOR_PUSH(function->module->arena, list, merge);
    return merge;
}

IrValue *ir_add_result(IrFunction *function, IrValue *construct, IrType type) {
    return add_merge(function, construct, IR_RESULT, type, &construct->construct->results);
}

IrValue *ir_add_carried(IrFunction *function, IrValue *loop, IrType type) {
    return add_merge(function, loop, IR_CARRIED, type, &loop->construct->carried);
}

void ir_insert(IrBlock *block, IrValue *before, IrValue *value) {
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
}

void ir_remove(IrValue *value) {
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
    value->block = NULL;
    value->no_wrap = false;
}

void ir_move(IrValue *value, IrBlock *block, IrValue *before) {
    const bool no_wrap = value->no_wrap;
    ir_remove(value);
    ir_insert(block, before, value);
    value->no_wrap = no_wrap;
}

void ir_move_tail(IrValue *first, IrBlock *block, IrValue *before) {
    for (IrValue *value = first, *next; value; value = next) {
        next = value->next;
        ir_move(value, block, before);
    }
}

void ir_replace(IrValue *old, IrValue *value) {
    if (old->block)
        ir_remove(old);
    old->replacement = value;
    if (!value->name && !ir_is_leaf(value))
        value->name = old->name;
}

IrValue *ir_resolve(IrValue *value) {
    IrValue *last = value;
    while (last->replacement)
        last = last->replacement;
    for (IrValue *next; value != last; value = next) {
        next = value->replacement;
        value->replacement = last;
    }
    return last;
}

void ir_update_operands(IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->replacement)
            value->operands[i] = ir_resolve(value->operands[i]);
}

void ir_update_function(IrFunction *function) {
    IR_WALK (value, &function->body)
        ir_update_operands(value);
}

bool ir_is_inside(const IrValue *value, const IrValue *construct) {
    if (ir_is_leaf(value))
        return false;
    if (value->op == IR_CARRIED && value->merge.owner == construct)
        return true;
    value = value->block ? value : value->merge.owner;
    for (const IrBlock *block = value->block; block && block != construct->block && block->owner;
         block = block->owner->block)
        if (block->owner == construct)
            return true;
    return false;
}

bool ir_follows(const IrValue *later, const IrValue *earlier) {
    while (later && later->block != earlier->block)
        later = ir_parent(later);
    return later;
}

IrValue *ir_innermost_loop(const IrValue *instruction) {
    IrValue *around = ir_parent(instruction);
    while (around && around->op != IR_LOOP)
        around = ir_parent(around);
    return around;
}

bool ir_has_effect(const IrValue *value) {
    return ir_op_has(value->op, TRAIT_WRITES | TRAIT_SYNCHRONISES) ||
           (value->op == IR_LOAD && value->access.is_volatile);
}

IrValue *ir_walk_next(const IrBlock *root, const IrValue *value) {
    for (unsigned i = 0; i < ir_block_count(value); i++)
        if (ir_block(value, i)->first)
            return ir_block(value, i)->first;
    while (!value->next) {
        const IrBlock *block = value->block;
        if (block == root)
            return NULL;
        value = block->owner;
        if (value->op == IR_IF && block == ir_block(value, 0) && ir_block(value, 1)->first)
            return ir_block(value, 1)->first;
    }
    return value->next;
}
