// Carries an address from round to round where it grows by a constant, rather than working it out from an index.
//
//     loop (i) { load a + 4 * i; repeat(i + 4) }          loop (p = a + 4 * i) { load p; repeat(p + 16) }
#include "passes/analysis/fold.h"
#include "passes/loops/counting.h"

// Each takes two registers.
enum { MOST_POINTERS = 8 };

static void carry(Counting *counting, IrValue *pointer) {
    IrFunction *kernel = counting->loop->pass->kernel;
    IrValue *loop = counting->loop->construct, *repeat = ir_block(loop, 0)->last;
    int64_t step;
    find_step(counting, pointer, &step);
    IrValue *first = value_in_first_round(counting, pointer), *carried = ir_add_carried(kernel, loop, IR_POINTER);
    IrBuilder b = ir_builder_before(kernel, repeat);
    IrValue *next = ir_offset(&b, carried, step);
    ir_append_operands(kernel, loop, &first, 1);
    ir_append_operands(kernel, repeat, &next, 1);
    ir_set_copy(&counting->first, carried, first); // a later pointer may be an offset from this one
    ir_replace(pointer, carried);
}

static bool is_listed(const IrValueList *list, const IrValue *value) {
    VECTOR_FOR_EACH (item, list)
        if (*item == value)
            return true;
    return false;
}

static bool step_in_loop(Loop *loop) {
    if (loop->has_inner_loop)
        return false;
    Arena *arena = arena_create_child(loop->pass->scratch);
    Counting counting;
    start_counting(&counting, loop, arena);
    IrValueList pointers = {0};
    VECTOR_FOR_EACH (access, &loop->accesses) {
        int64_t offset, step;
        IrValue *base = split_constant_offset((*access)->operands[0], &offset);
        if (pointers.count <= MOST_POINTERS && base->op == IR_OFFSET && is_worth_stepping(base) &&
            find_step(&counting, base, &step) && step && !is_listed(&pointers, base))
            VECTOR_PUSH(arena, &pointers, base);
    }
    const bool changes = pointers.count && pointers.count <= MOST_POINTERS;
    for (uint32_t i = 0; changes && i < pointers.count; i++)
        carry(&counting, pointers.items[i]);
    arena_destroy(arena);
    return changes;
}

bool step_pointers(Pass *pass) {
    return target_can(pass->target, CAN_POINT) && wants_unrolling(pass) &&
           for_each_loop(pass, step_in_loop, WITHOUT_ALIASES, NULL);
}
