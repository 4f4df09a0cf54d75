// An address is read as a sum of constants, indices times their strides, and the counters of loops over bytes.
#include "passes/shader/footprint.h"

#include "support/bits.h"

enum { DEEPEST_SUM = 6 };

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

// The N of a loop that opens with `if (counter < N) ... else break`, or 0.
static uint64_t counter_bound(const IrValue *counter) {
    if (counter->op != IR_CARRIED)
        return 0;
    const IrValue *loop = counter->merge.owner, *test = ir_block(loop, 0)->first, *branch = test->next;
    if (test->op != IR_LT_U || test->operands[0] != counter || !ir_is_constant(test->operands[1]) ||
        branch->op != IR_IF || branch->operands[0] != test)
        return 0;
    const IrValue *otherwise = ir_block(branch, 1)->first;
    const uint64_t bound = test->operands[1]->bits;
    return otherwise->op == IR_BREAK && otherwise->target == loop && bound <= UINT32_MAX ? bound : 0;
}

static uint64_t stride_of(const IrValue *term) {
    if ((term->op != IR_MUL && term->op != IR_SHL) || !ir_is_constant(term->operands[1]))
        return 1;
    const uint64_t amount = term->operands[1]->bits, stride = term->op == IR_MUL ? amount : shift_left(1, amount);
    return stride <= UINT32_MAX ? stride : 1;
}

static void add_term(Footprint *footprint, const IrValue *term, unsigned depth) {
    if (ir_is_constant(term)) {
        footprint->start += term->bits;
    } else if (term->op == IR_ADD && depth) {
        add_term(footprint, term->operands[0], depth - 1);
        add_term(footprint, term->operands[1], depth - 1);
    } else if (counter_bound(term)) {
        footprint->size += counter_bound(term) - 1;
    } else {
        footprint->period = common_divisor(footprint->period, stride_of(term));
    }
}

Footprint footprint_of(const IrValue *access) {
    Footprint footprint = {.size = ir_size(ir_access_type(access))};
    const IrValue *pointer = access->operands[0];
    for (; pointer->op == IR_OFFSET; pointer = pointer->operands[0])
        add_term(&footprint, pointer->operands[1], DEEPEST_SUM);
    if (pointer->op != IR_ADDRESS)
        footprint.period = 1;
    return footprint;
}

// Whether `b` may start inside `a`. A start may be negative.
static bool starts_inside(Footprint a, Footprint b) {
    const int64_t period = (int64_t)common_divisor(a.period, b.period), distance = (int64_t)(b.start - a.start);
    return (uint64_t)(period ? (distance % period + period) % period : distance) < a.size;
}

bool footprints_overlap(Footprint a, Footprint b) { return starts_inside(a, b) || starts_inside(b, a); }
