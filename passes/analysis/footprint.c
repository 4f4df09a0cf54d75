// An address is read as a sum of constants, indices times their strides, and the counters of loops over bytes.
#include "passes/analysis/footprint.h"

#include "passes/analysis/fold.h"
#include "support/bits.h"

enum { DEEPEST_SUM = 6 };

// The N of a loop that is left before it does anything unless `counter < N`, or 0.
static uint64_t counter_bound(const IrValue *counter) {
    if (counter->op != IR_CARRIED)
        return 0;
    const IrValue *loop = counter->merge.owner, *branch = ir_block(loop, 0)->first;
    while (ir_op_has(branch->op, TRAIT_PURE))
        branch = branch->next;
    if (branch->op != IR_IF)
        return 0;
    const IrValue *test = branch->operands[0];
    const bool is_negated = test->op == IR_XOR && ir_equals(test->operands[1], 1);
    test = is_negated ? test->operands[0] : test;
    const IrValue *otherwise = ir_block(branch, !is_negated)->first;
    uint64_t bound;
    if (test->op != IR_LT_U || test->operands[0] != counter || !constant_value(test->operands[1], &bound))
        return 0;
    return otherwise->op == IR_BREAK && otherwise->target == loop && bound <= UINT32_MAX ? bound : 0;
}

static uint64_t stride_of(const IrValue *term) {
    if ((term->op != IR_MUL && term->op != IR_SHL) || !ir_is_constant(term->operands[1]))
        return 1;
    const uint64_t amount = term->operands[1]->bits, stride = term->op == IR_MUL ? amount : shift_left(1, amount);
    return stride <= UINT32_MAX ? stride : 1;
}

// `array_bytes` is the size of the array that the term indexes, or 0.
static void add_term(Footprint *footprint, const IrValue *term, uint64_t array_bytes, unsigned depth) {
    uint64_t bytes;
    if (constant_value(term, &bytes)) {
        footprint->start += bytes;
    } else if (term->op == IR_ADD && depth && !array_bytes) {
        add_term(footprint, term->operands[0], 0, depth - 1);
        add_term(footprint, term->operands[1], 0, depth - 1);
    } else if (counter_bound(term)) {
        footprint->size += counter_bound(term) - 1;
    } else {
        const uint64_t stride = stride_of(term);
        footprint->period = common_divisor(footprint->period, stride);
        const bool is_bounded = array_bytes > stride && footprint->span != FOOTPRINT_UNBOUNDED;
        footprint->span = is_bounded ? footprint->span + array_bytes - stride : FOOTPRINT_UNBOUNDED;
    }
}

// A pointer to the end of an array may be stepped back from, so an index is in bounds only if no such step follows it.
static Footprint footprint_from_base(const IrValue *access) {
    Footprint footprint = {.size = ir_size(ir_access_type(access))};
    const IrValue *pointer = access->operands[0];
    for (; pointer->op == IR_OFFSET; pointer = pointer->operands[0])
        add_term(&footprint, pointer->operands[1], (int64_t)footprint.start < 0 ? 0 : pointer->array_bytes,
                 DEEPEST_SUM);
    return footprint;
}

Footprint footprint_of(const IrValue *access) {
    return pointer_base(access->operands[0])->op == IR_ADDRESS ? footprint_from_base(access) : footprint_of_whole();
}

Footprint footprint_in_buffer(const IrValue *access) {
    return ir_is_leaf(pointer_base(access->operands[0])) ? footprint_from_base(access) : footprint_of_whole();
}

// Whether `b` may start inside `a`. A start may be negative.
static bool starts_inside(Footprint a, Footprint b) {
    const int64_t period = (int64_t)common_divisor(a.period, b.period), distance = (int64_t)(b.start - a.start);
    return (uint64_t)(period ? (distance % period + period) % period : distance) < a.size;
}

static bool ends_before(Footprint a, Footprint b) { return (int64_t)(b.start - a.start) >= (int64_t)(a.span + a.size); }

bool footprints_overlap(Footprint a, Footprint b) {
    if (a.span != FOOTPRINT_UNBOUNDED && b.span != FOOTPRINT_UNBOUNDED && (ends_before(a, b) || ends_before(b, a)))
        return false;
    return starts_inside(a, b) || starts_inside(b, a);
}

static bool is_same_value(const IrValue *x, const IrValue *y, unsigned depth) {
    if (x == y)
        return true;
    bool is_same = depth && x->op == y->op && x->type == y->type && x->op != IR_APPLY && ir_op_has(x->op, TRAIT_PURE);
    for (uint32_t i = 0; is_same && i < x->operand_count; i++)
        is_same = is_same_value(x->operands[i], y->operands[i], depth - 1);
    return is_same;
}

bool move_in_step(const IrValue *access, const IrValue *other) {
    int64_t ignored;
    const IrValue *x = split_constant_offset(access->operands[0], &ignored);
    const IrValue *y = split_constant_offset(other->operands[0], &ignored);
    if (x->op != IR_OFFSET)
        return false;
    while (x->op == IR_OFFSET && y->op == IR_OFFSET && is_same_value(x->operands[1], y->operands[1], DEEPEST_SUM)) {
        x = split_constant_offset(x->operands[0], &ignored);
        y = split_constant_offset(y->operands[0], &ignored);
    }
    return x->op == IR_ADDRESS && y->op == IR_ADDRESS;
}
