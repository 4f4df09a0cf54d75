// What each operation does to a stride.
#include "ir/known_bits.h"
#include "passes/gangs/shapes.h"

// Beyond it a stride is of no use, and below it nothing here overflows.
enum { LARGEST_STRIDE = 1 << 24 };

typedef struct {
    const IrValue *value;
    uint32_t lanes;
    Shape x, y; // of the first two operands
    Shape all;  // the worst fit among the operands, with stride 0
} Rule;

static const Shape no_shape = {.fit = FIT_NONE};

static Shape with_stride(const Rule *rule, uint64_t stride, uint64_t zeros) {
    Shape shape = rule->all;
    shape.stride = rule->value->type == IR_BOOL ? 0 : sign_extend(stride, ir_width(rule->value->type));
    shape.zeros = (unsigned)smaller(zeros, 64);
    return shape.stride > LARGEST_STRIDE || shape.stride < -LARGEST_STRIDE ? no_shape : shape;
}

// From lane 0 to the last.
static uint64_t span_of(const Rule *rule, Shape shape) {
    return (uint64_t)(shape.stride < 0 ? -shape.stride : shape.stride) * (rule->lanes - 1);
}

static Shape likely(const Rule *rule, Shape operand, int64_t stride, ShapeTest test) {
    if (span_of(rule, operand) > sign_bit(ir_width(rule->value->operands[0]->type)) / 2 ||
        (test == TEST_ENDS && operand.stride < 0))
        return no_shape;
    return (Shape){.fit = FIT_LIKELY, .stride = stride, .test = test};
}

// If the lanes differ only in their lowest bits, and nothing carries out of those, how many they are. Else 64.
static unsigned window_of(const Rule *rule, Shape shape) {
    const unsigned bits = bit_length(span_of(rule, shape));
    return shape.stride > 0 && bits <= shape.zeros && bits < ir_width(rule->value->operands[0]->type) ? bits : 64;
}

static Shape of_extension(const Rule *rule) {
    const bool is_word = rule->value->operands[0]->type == IR_I32;
    if (window_of(rule, rule->x) < 64)
        return with_stride(rule, (uint64_t)rule->x.stride, rule->x.zeros);
    Shape shape = likely(rule, rule->x, rule->x.stride, TEST_RANGE);
    shape.zeros = rule->x.zeros;
    shape.is_exact_in_words = is_word && rule->x.is_exact_in_words;
    return shape;
}

// As in `threadIdx.x < 32`, lanes agree if the bound does not lie inside their window.
static Shape of_order(const Rule *rule) {
    const IrOp op = rule->value->op;
    if ((rule->x.stride && rule->y.stride) || rule->value->operands[0]->type == IR_POINTER)
        return no_shape;
    const Shape moving = rule->x.stride ? rule->x : rule->y, fixed = rule->x.stride ? rule->y : rule->x;
    const IrValue *bound = rule->value->operands[rule->x.stride != 0];
    const bool starts_window = (op == IR_LT_S || op == IR_LT_U) == (rule->x.stride != 0);
    const unsigned zeros = starts_window ? fixed.zeros : trailing_zeros(~bound->known.ones);
    const unsigned window = window_of(rule, moving);
    return window < 64 && window <= zeros ? rule->all : likely(rule, moving, 0, TEST_ENDS);
}

static Shape of_masking(const Rule *rule, uint64_t mask) {
    const unsigned window = window_of(rule, rule->x);
    if (window < 64 && !(mask & low_mask(window)))
        return rule->all;
    if (window < 64 && !(~mask & low_mask(window)))
        return with_stride(rule, (uint64_t)rule->x.stride, rule->x.zeros);
    return is_power_of_two(mask + 1) && mask >= span_of(rule, rule->x)
               ? likely(rule, rule->x, rule->x.stride, TEST_ENDS)
               : no_shape;
}

// A shift to the right, a quotient or a remainder. `divisor` is 0 if it is no constant.
static Shape of_division(const Rule *rule, uint64_t divisor) {
    const IrOp op = rule->value->op;
    const int64_t stride = op == IR_REM_S || op == IR_REM_U ? rule->x.stride : 0;
    const bool rounds_down = (op != IR_DIV_S && op != IR_REM_S) || ir_is_non_negative(rule->value->operands[0]);
    if (divisor && rounds_down && window_of(rule, rule->x) <= trailing_zeros(divisor))
        return with_stride(rule, (uint64_t)stride, stride ? smaller(rule->x.zeros, trailing_zeros(divisor)) : 0);
    return divisor && divisor <= span_of(rule, rule->x) ? no_shape : likely(rule, rule->x, stride, TEST_ENDS);
}

// A clamp seldom applies, and the guards of a division put their usual case last.
static Shape of_select(const Rule *rule, Shape otherwise) {
    if (rule->y.stride == otherwise.stride)
        return with_stride(rule, (uint64_t)otherwise.stride, smaller(rule->y.zeros, otherwise.zeros));
    const bool expects_true = rule->x.fit == FIT_LIKELY && !otherwise.stride;
    return (Shape){.fit = FIT_LIKELY,
                   .stride = expects_true ? rule->y.stride : otherwise.stride,
                   .test = expects_true ? TEST_TRUE : TEST_FALSE};
}

static Shape of_logic(const Rule *rule) {
    const IrValue *x = rule->value->operands[0], *y = rule->value->operands[1];
    const uint64_t zeros = smaller(rule->x.zeros, rule->y.zeros);
    if (rule->value->op == IR_XOR && ir_equals(y, low_mask(ir_width(y->type))))
        return with_stride(rule, -(uint64_t)rule->x.stride, 0);
    if (!(ir_possible_ones(x) & ir_possible_ones(y)))
        return with_stride(rule, (uint64_t)(rule->x.stride + rule->y.stride), zeros);
    const unsigned window = window_of(rule, rule->x);
    return !rule->y.stride && window < 64 && window <= rule->y.zeros
               ? with_stride(rule, (uint64_t)rule->x.stride, zeros)
               : no_shape;
}

// For operations whose second operand has stride 0.
static Shape of_one_stride(const Rule *rule) {
    const IrValue *y = rule->value->operands[1];
    const uint64_t stride = (uint64_t)rule->x.stride, constant = ir_is_constant(y) ? y->bits : 0;
    const bool is_count = ir_is_constant(y) && constant < ir_width(rule->value->type);
    switch (rule->value->op) {
    case IR_MUL: return constant ? with_stride(rule, stride * constant, rule->x.zeros + rule->y.zeros) : no_shape;
    case IR_SHL: return is_count ? with_stride(rule, stride << constant, rule->x.zeros + constant) : no_shape;
    case IR_AND: return constant ? of_masking(rule, constant) : no_shape;
    case IR_SHR_S:
    case IR_SHR_U: return is_count ? of_division(rule, UINT64_C(1) << constant) : no_shape;
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return of_division(rule, constant);
    default: return no_shape;
    }
}

static Shape of_strides(const Rule *rule) {
    const uint64_t x = (uint64_t)rule->x.stride, y = (uint64_t)rule->y.stride;
    const uint64_t zeros = smaller(rule->x.zeros, rule->y.zeros);
    switch (rule->value->op) {
    case IR_ADD:
    case IR_OFFSET: return with_stride(rule, x + y, zeros);
    case IR_SUB: return with_stride(rule, x - y, zeros);
    case IR_OR:
    case IR_XOR: return of_logic(rule);
    case IR_TRUNCATE:
    case IR_BITCAST: return with_stride(rule, x, rule->x.zeros);
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return of_extension(rule);
    case IR_LT_S:
    case IR_LT_U:
    case IR_LE_S:
    case IR_LE_U: return of_order(rule);
    case IR_MIN_S:
    case IR_MIN_U:
    case IR_MAX_S:
    case IR_MAX_U: return x && y ? no_shape : likely(rule, x ? rule->x : rule->y, (int64_t)(x + y), TEST_ENDS);
    default: return rule->value->operand_count == 2 && !y ? of_one_stride(rule) : no_shape;
    }
}

static Shape of_no_strides(const Rule *rule) {
    Shape shape = rule->all;
    const IrOp op = rule->value->op;
    shape.is_exact_in_words = shape.fit == FIT_EXACT;
    if (op == IR_ADD || op == IR_SUB)
        shape.zeros = (unsigned)smaller(rule->x.zeros, rule->y.zeros);
    else if (op == IR_ZERO_EXTEND || op == IR_SIGN_EXTEND)
        shape.zeros = rule->x.zeros;
    return shape;
}

// Lane 0 need not be one of those that run the instruction, so its divisor might be 0.
static bool may_trap_in_lane_0(const Rule *rule) {
    return ir_op_has(rule->value->op, TRAIT_COSTLY) && rule->value->operand_count == 2 &&
           (rule->y.fit != FIT_EXACT || rule->y.stride);
}

Shape shape_of_operation(Shapes *shapes, const IrValue *value) {
    Rule rule = {value, shapes->lanes, .all = {.fit = FIT_EXACT, .is_exact_in_words = true}};
    Shape operands[3] = {0};
    bool has_stride = false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        operands[i] = shape_of(shapes, value->operands[i]);
        rule.all.fit = operands[i].fit > rule.all.fit ? operands[i].fit : rule.all.fit;
        rule.all.is_exact_in_words &= operands[i].is_exact_in_words;
        has_stride |= operands[i].stride != 0;
    }
    rule.x = operands[0];
    rule.y = operands[1];
    if (rule.all.fit == FIT_NONE || may_trap_in_lane_0(&rule) ||
        (ir_is_float(value->type) && (has_stride || rule.all.fit != FIT_EXACT)))
        return no_shape;
    if (!has_stride)
        return of_no_strides(&rule);
    Shape shape = value->op == IR_SELECT ? of_select(&rule, operands[2]) : of_strides(&rule);
    // The low word of these depends on more than the low words of their operands.
    const bool looks_up =
        value->type == IR_BOOL || ir_op_has(value->op, TRAIT_COSTLY) || value->op == IR_SHR_S || value->op == IR_SHR_U;
    shape.is_exact_in_words &= shape.fit == FIT_EXACT || !looks_up;
    if (shape.fit == FIT_LIKELY && shape.is_exact_in_words && ir_width(value->type) <= 32)
        shape.fit = FIT_EXACT;
    return shape.fit == FIT_NONE ? no_shape : shape;
}
