#include "passes/rotates/counts.h"

#include "passes/analysis/fold.h"
#include "support/bits.h"

enum { MOST_TERMS = 8, DEEPEST = 8 };

typedef struct {
    uint64_t modulus; // a power of two, or 0 for sums that must be exact
    const Sameness *same;
    uint64_t constant, factors[MOST_TERMS];
    const IrValue *values[MOST_TERMS];
    unsigned count;
    bool overflowed;
} Sum;

// The operand that an instruction equals modulo `modulus`, or NULL.
static IrValue *congruent_operand(const IrValue *value, uint64_t modulus) {
    const uint64_t mask = modulus - 1;
    switch (value->op) {
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return value->operands[0]->type == IR_BOOL ? NULL : value->operands[0];
    case IR_TRUNCATE: return value->operands[0];
    case IR_AND: return (value->operands[1]->known.ones & mask) == mask ? value->operands[0] : NULL;
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR:
    case IR_REM_S:
    case IR_REM_U: return (value->operands[1]->known.zeros & mask) == mask ? value->operands[0] : NULL;
    case IR_SELECT:
        for (unsigned i = 1; i <= 2; i++)
            if (value->operands[i]->op != IR_SELECT &&
                congruent_operand(value->operands[i], modulus) == value->operands[3 - i])
                return value->operands[3 - i];
        return NULL;
    default: return NULL;
    }
}

static void add_term(Sum *sum, const IrValue *value, uint64_t factor) {
    for (unsigned i = 0; i < sum->count; i++)
        if (sum->values[i] == value || (sum->same && sum->same->test(sum->same->data, sum->values[i], value))) {
            sum->factors[i] += factor;
            return;
        }
    sum->overflowed |= sum->count == MOST_TERMS;
    if (sum->overflowed)
        return;
    sum->values[sum->count] = value;
    sum->factors[sum->count++] = factor;
}

static const IrValue *looked_through(const Sum *sum, const IrValue *value) {
    if (sum->modulus)
        return congruent_operand(value, sum->modulus);
    const bool extends = value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND;
    return extends && value->operands[0]->type == IR_I32 ? value->operands[0] : NULL;
}

static void add(Sum *sum, const IrValue *value, uint64_t factor, unsigned depth);

static bool add_operands(Sum *sum, const IrValue *value, uint64_t factor, unsigned depth) {
    uint64_t bits;
    if (value->op == IR_ADD || value->op == IR_SUB) {
        add(sum, value->operands[0], factor, depth);
        add(sum, value->operands[1], value->op == IR_ADD ? factor : -factor, depth);
        return true;
    }
    const uint64_t mask = sum->modulus ? sum->modulus - 1 : UINT32_MAX;
    if (value->op == IR_XOR && constant_value(value->operands[1], &bits) && (bits & mask) == mask) {
        sum->constant -= factor;
        add(sum, value->operands[0], -factor, depth);
        return true;
    }
    if (value->op == IR_SHL && constant_value(value->operands[1], &bits) && bits < 8) {
        add(sum, value->operands[0], factor << bits, depth);
        return true;
    }
    for (unsigned i = 0; value->op == IR_MUL && i < 2; i++)
        if (constant_value(value->operands[i], &bits)) {
            add(sum, value->operands[!i], factor * bits, depth);
            return true;
        }
    return false;
}

static void add(Sum *sum, const IrValue *value, uint64_t factor, unsigned depth) {
    uint64_t bits;
    const IrValue *inner = depth ? looked_through(sum, value) : NULL;
    if (constant_value(value, &bits))
        sum->constant += factor * bits;
    else if (inner)
        add(sum, inner, factor, depth - 1);
    else if (!depth || (!sum->modulus && ir_width(value->type) < 32) || !add_operands(sum, value, factor, depth - 1))
        add_term(sum, value, factor);
}

// Exact sums are those of 32-bit counts, which is what the source's `int` arithmetic gives.
static bool is_zero(const Sum *sum) {
    uint64_t rest = sum->constant;
    for (unsigned i = 0; i < sum->count; i++)
        rest |= sum->factors[i];
    return !sum->overflowed && !(rest & (sum->modulus ? sum->modulus - 1 : UINT32_MAX));
}

bool counts_sum_to(const IrValue *one, const IrValue *other, unsigned width, const Sameness *same) {
    Sum sum = {.same = same, .constant = -(uint64_t)width};
    add(&sum, one, 1, DEEPEST);
    add(&sum, other, 1, DEEPEST);
    return is_zero(&sum);
}

bool counts_cancel(const IrValue *one, const IrValue *other, unsigned width) {
    Sum sum = {.modulus = width};
    add(&sum, one, 1, DEEPEST);
    add(&sum, other, 1, DEEPEST);
    return is_zero(&sum);
}

// It does if it is `tested - bits`, or the negative of that, times a small factor.
bool count_vanishes(const IrValue *count, unsigned width, const IrValue *tested, uint64_t bits) {
    static const int factors[] = {1, -1, 8, -8};
    for (size_t i = 0; ir_is_integer(tested->type) && i < COUNT_OF(factors); i++) {
        const uint64_t factor = (uint64_t)factors[i];
        Sum sum = {.modulus = width, .constant = -factor * bits};
        add(&sum, count, 1, DEEPEST);
        add(&sum, tested, factor, DEEPEST);
        if (is_zero(&sum))
            return true;
    }
    return false;
}

bool is_sliding_mask(const IrValue *value) {
    if ((value->op == IR_ADD || value->op == IR_XOR) && ir_is_constant(value->operands[1]))
        value = value->operands[0];
    return ir_ops[value->op].shape == SHAPE_SHIFT && ir_is_constant(value->operands[0]);
}

IrValue *count_modulo(IrValue *count, unsigned width) {
    IrValue *simplest = count;
    for (IrValue *value = count; (value = congruent_operand(value, width));)
        if (value->type == count->type)
            simplest = value;
    return simplest;
}
