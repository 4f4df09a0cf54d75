// For -explain: says why opposite shifts of one value, which look like a rotate, were left as they are.
#include "ir/known_bits.h"
#include "passes/passes.h"
#include "passes/rotates/chains.h"
#include "passes/rotates/counts.h"

// The shift under a term's masks and conversions.
static const IrValue *shift_in(IrValue *term, bool *is_masked) {
    term = low_bits(term, 8);
    if (term->op == IR_AND && ir_is_constant(term->operands[1])) {
        *is_masked = true;
        term = term->operands[0];
    }
    return ir_ops[term->op].shape == SHAPE_SHIFT ? term : NULL;
}

static const IrValue *shifted_value(const IrValue *shift) {
    IrValue *value = low_bits(shift->operands[0], 8);
    const bool sets_bits = (value->op == IR_OR || value->op == IR_AND) && ir_is_constant(value->operands[1]);
    return sets_bits ? value->operands[0] : value;
}

// NULL if the two have too little in common with a rotate.
static const char *reason(Arena *arena, const Chain *chain, const IrValue *left, const IrValue *right, bool is_masked) {
    const IrValue *one = left->operands[1], *other = right->operands[1];
    const unsigned width = (unsigned)smaller(ir_width(left->type), ir_width(shifted_value(left)->type));
    const bool are_constant = ir_is_constant(one) && ir_is_constant(other);
    if (are_constant && one->bits + other->bits != width)
        return arena_format(arena, "the counts add up to %u, and the value has %u bits",
                            (unsigned)(one->bits + other->bits), width);
    const bool are_unlike = is_masked || left->operands[0] != right->operands[0];
    if (are_unlike && !counts_cancel(one, other, width))
        return NULL;
    if (right->op == IR_SHR_S)
        return "the right shift is signed, so it brings in copies of the sign bit";
    if (are_unlike)
        return "a mask changes bits on one side only";
    if (width < chain->demanded)
        return arena_format(arena, "the bits that move above bit %u are kept", width - 1);
    if (!counts_cancel(one, other, width))
        return arena_format(arena, "the counts are not sure to add up to %u", width);
    if (ir_possible_ones(one) >= width || ir_possible_ones(other) >= width)
        return arena_format(arena, "a count may be %u or more, and that shift then gives 0", width);
    return chain->op == IR_XOR ? "with a count of 0 it gives x ^ x, which is 0" : "with a count of 0 it gives x + x";
}

static IrValue *explain_pair(void *data, IrBuilder *b, const Chain *chain, IrValue *one, IrValue *other) {
    Pass *pass = data;
    bool is_masked = false;
    const IrValue *first = shift_in(one, &is_masked), *second = shift_in(other, &is_masked);
    if (!first || !second || (first->op == IR_SHL) == (second->op == IR_SHL) ||
        shifted_value(first) != shifted_value(second))
        return NULL;
    const bool is_left = first->op == IR_SHL;
    const char *why = reason(pass->scratch, chain, is_left ? first : second, is_left ? second : first, is_masked);
    if (why)
        report_remark(pass->diagnostics, b->location, "not a rotate: %s", why);
    return NULL;
}

bool explain_near_misses(Pass *pass) {
    enum { MOST_TERMS = 4 }; // more are a permutation of bits, whose pairs nobody takes for rotates
    if (!pass->diagnostics->explain)
        return false;
    Chains chains = find_chains(pass->scratch, pass->kernel);
    IR_WALK (value, &pass->kernel->body) {
        Chain chain;
        if (chain_at(&chains, value, &chain) && chain.count <= MOST_TERMS)
            join_pairs(pass->kernel, &chain, explain_pair, pass);
    }
    return false;
}
