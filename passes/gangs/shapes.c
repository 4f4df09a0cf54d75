// Everything starts out with the best shape, and the walk is repeated until nothing gets worse.
#include "passes/gangs/shapes.h"

#include "ir/known_bits.h"

typedef struct {
    Shapes shapes;
    bool changed;
} Finder;

static const Shape no_shape = {.fit = FIT_NONE}, same_in_lanes = {.fit = FIT_EXACT, .is_exact_in_words = true};

Shape shape_of(Shapes *shapes, const IrValue *value) {
    if (value->op == IR_BUILTIN && value->builtin.which == BUILTIN_LANE)
        return (Shape){.fit = FIT_EXACT, .stride = 1, .zeros = 64, .is_exact_in_words = true};
    Shape shape = ir_is_leaf(value) ? same_in_lanes : SIDE(&shapes->shapes, Shape, value);
    if (shape.fit == FIT_UNSEEN) // a result that nothing breaks to
        shape = same_in_lanes;
    if (ir_is_integer(value->type))
        shape.zeros = (unsigned)larger(shape.zeros, trailing_zeros(ir_possible_ones(value)));
    return shape;
}

IrValue *split_around(Shapes *shapes, const IrValue *instruction, const IrValue *limit) {
    for (IrValue *around = ir_parent(instruction); around != limit; around = ir_parent(around))
        if (flow_of(shapes, around)->is_split)
            return around;
    return NULL;
}

bool may_miss_lanes(Shapes *shapes, const IrValue *instruction) {
    for (const IrValue *around = ir_parent(instruction); around; around = ir_parent(around))
        if (flow_of(shapes, around)->is_varying || has_parked_lanes(shapes, around, instruction))
            return true;
    return false;
}

static Shape either(Shape one, Shape other) {
    if (one.fit == FIT_NONE || other.fit == FIT_NONE || one.stride != other.stride)
        return no_shape;
    return (Shape){.fit = one.fit > other.fit ? one.fit : other.fit,
                   .stride = one.stride,
                   .zeros = (unsigned)smaller(one.zeros, other.zeros),
                   .is_exact_in_words = one.is_exact_in_words && other.is_exact_in_words};
}

static void merge(Finder *finder, const IrValue *from, const IrValueList *merges, bool is_split) {
    for (uint32_t i = 0; i < merges->count; i++) {
        Shape *shape = &SIDE(&finder->shapes.shapes, Shape, merges->items[i]);
        const Shape given = is_split ? no_shape : shape_of(&finder->shapes, from->operands[i]);
        const Shape joined = either(shape->fit == FIT_UNSEEN ? given : *shape, given);
        finder->changed |= joined.fit != shape->fit || joined.zeros != shape->zeros ||
                           joined.is_exact_in_words != shape->is_exact_in_words;
        *shape = joined;
    }
}

// Lanes that break in one round of a loop are missing all through the next.
static uint32_t first_position_missed(Shapes *shapes, const IrValue *jump) {
    uint32_t position = flow_of(shapes, jump)->position;
    for (const IrValue *around = jump; around != jump->target;) {
        around = ir_parent(around);
        if (around->op == IR_LOOP)
            position = flow_of(shapes, around)->position;
    }
    return position;
}

static void follow_break(Finder *finder, const IrValue *jump) {
    Flow *target = flow_of(&finder->shapes, jump->target);
    if (split_around(&finder->shapes, jump, jump->target)) {
        const uint32_t from = first_position_missed(&finder->shapes, jump);
        finder->changed |= !target->is_split;
        target->is_split = true;
        target->parks_from = target->parks_from ? (uint32_t)smaller(target->parks_from, from) : from;
    }
    merge(finder, jump, &jump->target->construct->results, target->is_split);
}

static bool gives_same_in_lanes(Shapes *shapes, const IrValue *value) {
    switch (value->op) {
    case IR_LOAD: return is_same_in_lanes(shapes, value->operands[0]);
    case IR_BARRIER_COUNT: return true;
    case IR_BALLOT: return ir_equals(value->operands[0], UINT32_MAX);
    case IR_SHUFFLE: return ir_equals(value->operands[0], UINT32_MAX) && is_same_in_lanes(shapes, value->operands[2]);
    default: return shapes->lanes == 1;
    }
}

static void follow(Finder *finder, const IrValue *value) {
    Shapes *shapes = &finder->shapes;
    if (value->op == IR_IF) {
        Flow *flow = flow_of(shapes, value);
        flow->is_varying |= !is_same_in_lanes(shapes, value->operands[0]);
        flow->is_split |= flow->is_varying;
    } else if (value->op == IR_LOOP || value->op == IR_REPEAT) {
        merge(finder, value, &(value->op == IR_LOOP ? value : value->target)->construct->carried, false);
    } else if (value->op == IR_BREAK) {
        follow_break(finder, value);
    } else if (ir_op_has(value->op, TRAIT_PURE)) {
        SIDE(&shapes->shapes, Shape, value) = shape_of_operation(shapes, value);
    } else {
        SIDE(&shapes->shapes, Shape, value) = gives_same_in_lanes(shapes, value) ? same_in_lanes : no_shape;
    }
}

Shapes find_shapes(Arena *arena, const IrFunction *form) {
    Finder finder = {.shapes = {form, form->gangs.lanes, SIDE_TABLE(arena, Shape), SIDE_TABLE(arena, Flow)}};
    uint32_t position = 0;
    IR_WALK (value, &form->body) {
        flow_of(&finder.shapes, value)->position = ++position;
        const IrValue *around = ir_parent(value);
        if (around && !value->next)
            flow_of(&finder.shapes, around)->ends[value->block != ir_block(around, 0)] = position;
    }
    do {
        finder.changed = false;
        IR_WALK (value, &form->body)
            follow(&finder, value);
    } while (finder.changed);
    return finder.shapes;
}
