// A loop has a bound if it counts up, by a step that is the same for the whole launch, to a limit that has a bound.
//
//     for (i = id; i < n; i += gridDim.x * blockDim.x)        n / (gridDim.x * blockDim.x), rounded up
#include "passes/determinism/term_bound.h"

#include "passes/analysis/fold.h"
#include "support/bits.h"

enum { LONGEST_FORMULA = 1024, DEEPEST_VALUE = 8, DEEPEST_LOOP = 6 };

typedef struct {
    Arena *arena;
    TermFormula *formula;
} Writer;

static bool put(const Writer *writer, TermStep step) {
    VECTOR_PUSH(writer->arena, writer->formula, step);
    return writer->formula->count < LONGEST_FORMULA;
}

static bool put_number(const Writer *writer, uint64_t number) {
    return put(writer, (TermStep){TERM_NUMBER, .number = number});
}

static bool put_builtin(const Writer *writer, const IrValue *value, bool is_exact) {
    const IrBuiltin which = value->builtin.which;
    const bool is_size = which == BUILTIN_BLOCK_SIZE || which == BUILTIN_GRID_SIZE;
    const bool is_index = which == BUILTIN_THREAD_INDEX || which == BUILTIN_BLOCK_INDEX;
    const TermOp op = which == BUILTIN_BLOCK_SIZE || which == BUILTIN_THREAD_INDEX ? TERM_BLOCK : TERM_GRID;
    return (is_size || (is_index && !is_exact)) && put(writer, (TermStep){op, .number = value->builtin.axis});
}

static bool put_value(const Writer *writer, const IrValue *value, bool is_exact, unsigned depth);

// The formula's numbers do not wrap, so they are the kernel's only while they are below the sign bit.
static bool put_checked(const Writer *writer, const IrValue *value, bool is_exact, unsigned depth) {
    return put_value(writer, value, is_exact, depth) &&
           put(writer, (TermStep){TERM_CHECK, .number = sign_bit(ir_width(value->type))});
}

static bool put_by_constant(const Writer *writer, const IrValue *value, bool is_exact, unsigned depth) {
    const IrValue *x = value->operands[0];
    uint64_t y;
    if (!constant_value(value->operands[1], &y) || y >= sign_bit(ir_width(value->operands[1]->type)))
        return false;
    if (value->op == IR_SHL || value->op == IR_SHR_U || value->op == IR_SHR_S)
        y = y < ir_width(value->type) ? UINT64_C(1) << y : 0;
    if (value->op == IR_AND || value->op == IR_REM_U || value->op == IR_REM_S)
        return !is_exact && y && put_checked(writer, x, false, depth) && put_number(writer, y) &&
               put(writer, (TermStep){.op = TERM_LESSER});
    return y && put_checked(writer, x, is_exact, depth) && put_number(writer, y) &&
           put(writer, (TermStep){.op = value->op == IR_SHL ? TERM_MULTIPLY : TERM_DIVIDE});
}

// The value itself if `is_exact`, and else no less than it is in any thread.
static bool put_value(const Writer *writer, const IrValue *value, bool is_exact, unsigned depth) {
    uint64_t bits;
    if (!ir_is_integer(value->type) || !depth--)
        return false;
    if (constant_value(value, &bits))
        return put_number(writer, bits);
    switch (value->op) {
    case IR_BUILTIN: return put_builtin(writer, value, is_exact);
    case IR_PARAMETER:
        return put(writer,
                   (TermStep){TERM_ARGUMENT, value->parameter.index, value->parameter.offset, ir_size(value->type), 0});
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_TRUNCATE: return put_checked(writer, value->operands[0], is_exact, depth);
    case IR_ADD:
    case IR_MUL:
        return put_value(writer, value->operands[0], is_exact, depth) &&
               put_value(writer, value->operands[1], is_exact, depth) &&
               put(writer, (TermStep){.op = value->op == IR_ADD ? TERM_ADD : TERM_MULTIPLY});
    case IR_SUB: // a mere bound on the first operand would not show that the difference is never negative
        return put_checked(writer, value->operands[0], true, depth) &&
               put_checked(writer, value->operands[1], true, depth) && put(writer, (TermStep){.op = TERM_SUBTRACT});
    case IR_DIV_U:
    case IR_DIV_S:
        return put_checked(writer, value->operands[0], is_exact, depth) &&
               put_checked(writer, value->operands[1], true, depth) && put(writer, (TermStep){.op = TERM_DIVIDE});
    case IR_MIN_S:
    case IR_MIN_U:
        return put_checked(writer, value->operands[0], is_exact, depth) &&
               put_checked(writer, value->operands[1], is_exact, depth) && put(writer, (TermStep){.op = TERM_LESSER});
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S:
    case IR_AND:
    case IR_REM_U:
    case IR_REM_S: return put_by_constant(writer, value, is_exact, depth);
    default: return false;
    }
}

// A loop goes on only while `counter < limit`, or `<=`.
typedef struct {
    const IrValue *counter, *limit;
    bool is_inclusive;
} Test;

static bool leaves(const IrValue *branch, unsigned side) {
    const IrValue *first = ir_block(branch, side)->first;
    return first->op == IR_BREAK && first->target != branch;
}

// The `a` of `a && b`, or NULL.
static const IrValue *first_conjunct(const IrValue *condition) {
    if (condition->op != IR_RESULT || condition->merge.owner->op != IR_IF)
        return NULL;
    const IrValue *branch = condition->merge.owner;
    IR_WALK (value, ir_block(branch, 1))
        if (value->op == IR_BREAK && value->target == branch && !ir_equals(value->operands[condition->merge.index], 0))
            return NULL;
    return branch->operands[0];
}

// Given that a condition is `*is_true`, finds the simplest one that is then known too, and updates `*is_true` for it.
static const IrValue *plain_condition(const IrValue *condition, bool *is_true) {
    for (;;) {
        IrValue *const *operands = condition->operands;
        if (condition->op == IR_XOR && ir_equals(operands[1], 1)) {
            *is_true = !*is_true;
            condition = operands[0];
        } else if (condition->op == IR_NE && ir_equals(operands[1], 0) && operands[0]->op == IR_ZERO_EXTEND &&
                   operands[0]->operands[0]->type == IR_BOOL) {
            condition = operands[0]->operands[0];
        } else if (*is_true && first_conjunct(condition)) {
            condition = first_conjunct(condition);
        } else {
            return condition;
        }
    }
}

static bool read_test(const IrValue *branch, Test *test) {
    if (branch->op != IR_IF || leaves(branch, 0) == leaves(branch, 1))
        return false;
    bool stays_if = leaves(branch, 1);
    const IrValue *condition = plain_condition(branch->operands[0], &stays_if);
    const bool is_strict = condition->op == IR_LT_S || condition->op == IR_LT_U;
    if (!is_strict && condition->op != IR_LE_S && condition->op != IR_LE_U)
        return false;
    *test = (Test){condition->operands[!stays_if], condition->operands[stays_if], is_strict != stays_if};
    return true;
}

// What is added to `base`, or NULL.
static const IrValue *addend_of(const IrValue *sum, const IrValue *base) {
    if (sum->op != IR_ADD || (sum->operands[0] != base && sum->operands[1] != base))
        return NULL;
    return sum->operands[sum->operands[0] == base];
}

// The counter may have been widened for the comparison.
static bool put_rounds(const Writer *writer, const IrValue *loop, const Test *test) {
    const IrValue *counter = test->counter, *repeat = ir_block(loop, 0)->last;
    if (counter->op == IR_ZERO_EXTEND || counter->op == IR_SIGN_EXTEND)
        counter = counter->operands[0];
    if (counter->op != IR_CARRIED || counter->merge.owner != loop || repeat->op != IR_REPEAT)
        return false;
    const IrValue *first = loop->operands[counter->merge.index];
    const IrValue *step = addend_of(repeat->operands[counter->merge.index], counter);
    const IrValue *length = addend_of(test->limit, first);
    if (step && length && ir_equals(step, 1) && !test->is_inclusive)
        return put_checked(writer, length, false, DEEPEST_VALUE);
    return step && put_value(writer, first, false, DEEPEST_VALUE) &&
           put_value(writer, test->limit, false, DEEPEST_VALUE) && put_number(writer, test->is_inclusive) &&
           put(writer, (TermStep){.op = TERM_ADD}) && put_value(writer, step, true, DEEPEST_VALUE) &&
           put(writer, (TermStep){TERM_ROUNDS, .number = sign_bit(ir_width(counter->type))});
}

// `inner` is the instruction of the loop's body that holds the site.
static bool put_loop(const Writer *writer, const IrValue *loop, const IrValue *inner) {
    const uint32_t start = writer->formula->count;
    bool runs_before_test = false;
    IR_FOR_EACH (value, ir_block(loop, 0)) {
        Test test;
        runs_before_test |= value == inner;
        if (read_test(value, &test) && put_rounds(writer, loop, &test))
            return !runs_before_test || (put_number(writer, 1) && put(writer, (TermStep){.op = TERM_ADD}));
        writer->formula->count = start;
    }
    return false;
}

bool add_term_bound(Arena *arena, TermFormula *formula, const IrValue *site) {
    const Writer writer = {arena, formula};
    if (!formula->count)
        put_number(&writer, 0);
    if (!ir_is_in_loop(site)) {
        formula->items[0].number++;
        return true;
    }
    unsigned loops = 0;
    for (; ir_parent(site); site = ir_parent(site))
        if (ir_parent(site)->op == IR_LOOP && (++loops > DEEPEST_LOOP || !put_loop(&writer, ir_parent(site), site) ||
                                               (loops > 1 && !put(&writer, (TermStep){.op = TERM_MULTIPLY}))))
            return false;
    return put(&writer, (TermStep){.op = TERM_ADD});
}
