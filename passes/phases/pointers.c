#include "passes/phases/pointers.h"

#include "passes/phases/spans.h"

static IrValue *start_of(IrBuilder *b, const Origins *origins, uint32_t index) {
    const Origin *origin = &origins->list.items[index];
    return origin->kind == ORIGIN_NULL ? ir_constant(b, IR_POINTER, 0) : origin_start(b, origin);
}

// A pointer belongs to the nearest start at or below it. One that is a little below its own start, as `p - 1` is, has
// no start near below it, and then the nearest above counts.
static IrValue *remoteness(IrBuilder *b, IrValue *distance) {
    IrValue *below = ir_binary(b, IR_SUB, ir_i64(b, (uint64_t)1 << 38), distance);
    return ir_select(b, ir_immediate(b, IR_LT_S, distance, 0), below, distance);
}

RelativePointer build_relative_pointer(IrBuilder *b, const Origins *origins, const OriginSet *set, IrValue *address) {
    RelativePointer best = {ir_i32(b, 0), address};
    for (uint32_t i = 0; i < set->count; i++) {
        IrValue *start = start_of(b, origins, set->items[i]);
        IrValue *distance = ir_binary(b, IR_SUB, address, ir_reinterpret(b, IR_I64, start));
        IrValue *is_better = ir_bool(b, true);
        if (i && origins->list.items[set->items[i - 1]].kind == ORIGIN_NULL)
            is_better = ir_immediate(b, IR_NE, address, 0);
        else if (i)
            is_better = ir_binary(b, IR_LT_U, remoteness(b, distance), remoteness(b, best.distance));
        best.which = ir_select(b, is_better, ir_i32(b, i), best.which);
        best.distance = ir_select(b, is_better, distance, best.distance);
    }
    return best;
}

IrValue *build_absolute_pointer(IrBuilder *b, const Origins *origins, const OriginSet *set, RelativePointer pointer) {
    IrValue *result = ir_constant(b, IR_POINTER, 0);
    for (uint32_t i = 0; i < set->count; i++) {
        IrValue *start = start_of(b, origins, set->items[i]);
        IrValue *own = ir_is_constant(start) ? start : ir_binary(b, IR_OFFSET, start, pointer.distance);
        result = i ? ir_select(b, ir_immediate(b, IR_EQ, pointer.which, i), own, result) : own;
    }
    return result;
}

IrValue *build_pointer_at(IrBuilder *b, const Origins *origins, const OriginSet *set, IrValue *address) {
    if (set_has_outside(origins, set))
        return ir_reinterpret(b, IR_POINTER, address);
    return build_absolute_pointer(b, origins, set, build_relative_pointer(b, origins, set, address));
}

bool set_has_outside(const Origins *origins, const OriginSet *set) {
    VECTOR_FOR_EACH (origin, set)
        if (origins->list.items[*origin].kind == ORIGIN_OUTSIDE)
            return true;
    return false;
}

bool set_has_moving(const Origins *origins, const OriginSet *set) {
    VECTOR_FOR_EACH (origin, set)
        if (origin_moves(origins, *origin))
            return true;
    return false;
}
