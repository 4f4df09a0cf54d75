#include "passes/threads/threads.h"

#include "passes/analysis/fold.h"
#include "passes/threads/warp.h"

IrValue *linear_index(IrBuilder *b, IrBuiltin index, IrBuiltin size) {
    IrValue *flat = ir_builtin(b, index, 2);
    for (uint32_t axis = 2; axis--;)
        flat = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, flat, ir_builtin(b, size, axis)), ir_builtin(b, index, axis));
    return flat;
}

IrValue *linear_size(IrBuilder *b, IrBuiltin size) {
    IrValue *product = ir_builtin(b, size, 0);
    for (uint32_t axis = 1; axis < 3; axis++)
        product = ir_binary(b, IR_MUL, product, ir_builtin(b, size, axis));
    return product;
}

static IrValue *named(IrValue *value, const char *name) {
    value->name = name;
    return value;
}

IrValue *thread_index(IrBuilder *b) {
    return named(linear_index(b, BUILTIN_THREAD_INDEX, BUILTIN_BLOCK_SIZE), "thread");
}
IrValue *thread_count(IrBuilder *b) { return named(linear_size(b, BUILTIN_BLOCK_SIZE), "threads"); }

IrValue *build_ballot(IrBuilder *b, IrValue *condition) { return ir_ballot(b, ir_i32(b, UINT32_MAX), condition); }

IrValue *build_shuffle(IrBuilder *b, IrValue *integer, IrValue *lane) {
    return shuffle_integer(b, ir_i32(b, UINT32_MAX), integer, lane);
}

IrValue *own_lane(IrBuilder *b) { return ir_immediate(b, IR_AND, thread_index(b), WARP_SIZE - 1); }

IrValue *lanes_below(IrBuilder *b, IrValue *lane) {
    return ir_not(b, ir_binary(b, IR_SHL, ir_i32(b, UINT32_MAX), lane));
}

IrValue *highest_lane(IrBuilder *b, IrValue *lanes) {
    return ir_immediate(b, IR_AND, ir_not(b, ir_unary(b, IR_LEADING_ZEROS, lanes)), WARP_SIZE - 1);
}

IrValue *build_barrier_count(IrBuilder *b, IrValue *condition) {
    return ir_build(b, IR_BARRIER_COUNT, IR_I32, &condition, 1);
}

IrValue *build_shared_cells(IrBuilder *b, const char *name, IrType type, uint64_t count) {
    const uint64_t size = ir_size(type);
    return ir_address(b, ir_object_create(b->function->module, SPACE_SHARED, name, count * size, size));
}

IrVariable variable_with(IrBuilder *b, IrValue *value, const char *name) {
    const IrVariable variable = ir_variable(b, value->type, name);
    ir_set(b, variable, value);
    return variable;
}

CountedLoop begin_counted_loop(IrBuilder *b, IrValue *first, IrValue *end, IrValue *step) {
    CountedLoop loop = {.counter = variable_with(b, first, "index"), .step = step};
    loop.loop = ir_begin_loop(b);
    loop.index = ir_get(b, loop.counter);
    ir_break_if(b, ir_not(b, ir_binary(b, IR_LT_U, loop.index, end)), loop.loop);
    return loop;
}

void end_counted_loop(IrBuilder *b, const CountedLoop *loop) {
    ir_set(b, loop->counter, ir_binary(b, IR_ADD, loop->index, loop->step));
    ir_end(b, loop->loop);
}

IrValue *build_distance(IrBuilder *b, IrValue *pointer, IrValue *start) {
    if (pointer_base(pointer) != start)
        return ir_binary(b, IR_SUB, ir_reinterpret(b, IR_I64, pointer), ir_reinterpret(b, IR_I64, start));
    IrValue *bytes = ir_i64(b, 0);
    for (; pointer != start; pointer = pointer->operands[0])
        bytes = ir_binary(b, IR_ADD, bytes, pointer->operands[1]);
    return bytes;
}
