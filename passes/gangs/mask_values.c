// Computes a value with a shape once, for lane 0, and any other as a vector. A value with a likely shape gets both,
// and a test of whether the shape holds. What nothing uses is removed afterwards.
//
//     j = sign_extend i              j0 = sign_extend i0; j = sign_extend (i0 + lane); holds = i0 <= INT_MAX - 15
#include "passes/gangs/masker.h"
#include "support/bits.h"

IrValue *first_of(Masker *m, IrValue *value) {
    if (value->op == IR_BUILTIN && value->builtin.which == BUILTIN_LANE)
        return ir_i32(&m->b, 0);
    return ir_is_leaf(value) ? value : copies_of(m, value)->first;
}

IrValue *vector_of(Masker *m, IrValue *value) {
    const Shape shape = shape_of(&m->shapes, value);
    return shape.fit == FIT_EXACT ? build_steps(&m->b, first_of(m, value), shape.stride) : copies_of(m, value)->vector;
}

IrValue *holds_of(Masker *m, IrValue *value) {
    return shape_of(&m->shapes, value).fit == FIT_LIKELY ? copies_of(m, value)->holds : ir_bool(&m->b, true);
}

void set_copy(Masker *m, const IrValue *value, IrValue *copy) { *copies_of(m, value) = (Copies){copy, copy, NULL}; }

static bool is_signed(IrOp op) {
    return op == IR_SIGN_EXTEND || op == IR_LT_S || op == IR_LE_S || op == IR_MIN_S || op == IR_MAX_S ||
           op == IR_DIV_S || op == IR_REM_S || op == IR_SHR_S;
}

static IrValue *stays_in_range(IrBuilder *b, IrValue *first, int64_t span, bool has_sign) {
    const uint64_t lowest = has_sign ? sign_bit(ir_width(first->type)) : 0;
    IrValue *bound = ir_constant(b, first->type, (span > 0 ? lowest - 1 : lowest) - (uint64_t)span);
    return ir_binary(b, has_sign ? IR_LE_S : IR_LE_U, span > 0 ? first : bound, span > 0 ? bound : first);
}

// These operations are monotonic, or are so between the places where a remainder starts again.
static IrValue *test_stride(Masker *m, IrValue *value, IrValue **firsts) {
    IrBuilder *b = &m->b;
    const Shape shape = shape_of(&m->shapes, value);
    const unsigned moving = !shape_of(&m->shapes, value->operands[0]).stride;
    const int64_t steps = lane_count(b) - 1, span = shape_of(&m->shapes, value->operands[moving]).stride * steps;
    IrValue *in_range = stays_in_range(b, firsts[moving], span, is_signed(value->op));
    if (shape.test == TEST_RANGE)
        return in_range;
    firsts[moving] = ir_immediate(b, IR_ADD, firsts[moving], (uint64_t)span);
    IrValue *expected = first_of(m, value);
    if (shape.stride)
        expected = ir_immediate(b, IR_ADD, expected, (uint64_t)(shape.stride * steps));
    return build_both(b, in_range, ir_binary(b, IR_EQ, build_copy(b, value, firsts), expected));
}

static IrValue *test_shape(Masker *m, IrValue *value, IrValue **firsts) {
    IrBuilder *b = &m->b;
    const ShapeTest test = shape_of(&m->shapes, value).test;
    IrValue *holds = test == TEST_NOTHING ? ir_bool(b, true)
                     : test == TEST_TRUE  ? firsts[0]
                     : test == TEST_FALSE ? ir_not(b, firsts[0])
                                          : test_stride(m, value, firsts);
    for (uint32_t i = 0; i < value->operand_count; i++)
        holds = build_both(b, holds, holds_of(m, value->operands[i]));
    return holds;
}

static bool divides_integers(const IrValue *value) { return value->op >= IR_DIV_S && value->op <= IR_REM_U; }

static IrValue *build_vector(Masker *m, IrValue *value) {
    IrValue *operands[3];
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = vector_of(m, value->operands[i]);
    if (divides_integers(value) && !is_same_in_lanes(&m->shapes, value->operands[1]))
        operands[1] = build_blend(&m->b, m->mask, operands[1], ir_constant(&m->b, value->type, 1));
    return build_copy(&m->b, value, operands);
}

// A division of vectors is slow enough to be worth a branch.
static IrValue *build_vector_unless_shaped(Masker *m, IrValue *value) {
    IrBuilder *b = &m->b;
    const IrVariable vector = ir_variable(b, value->type, value->name);
    IrValue *is_shaped = ir_begin_if(b, holds_of(m, value));
    ir_set(b, vector, build_steps(b, first_of(m, value), shape_of(&m->shapes, value).stride));
    ir_begin_else(b, is_shaped);
    ir_set(b, vector, build_vector(m, value));
    ir_end(b, is_shaped);
    return ir_get(b, vector);
}

void mask_operation(Masker *m, IrValue *value) {
    const Fit fit = shape_of(&m->shapes, value).fit;
    Copies *copies = copies_of(m, value);
    if (fit != FIT_NONE) {
        IrValue *firsts[3] = {0};
        for (uint32_t i = 0; i < value->operand_count; i++)
            firsts[i] = first_of(m, value->operands[i]);
        copies->first = build_copy(&m->b, value, firsts);
        copies->holds = fit == FIT_LIKELY ? test_shape(m, value, firsts) : NULL;
    }
    if (fit == FIT_LIKELY && divides_integers(value) && !ir_is_constant(value->operands[1]))
        copies->vector = build_vector_unless_shaped(m, value);
    else if (fit != FIT_EXACT)
        copies->vector = build_vector(m, value);
}
