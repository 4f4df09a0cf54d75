#include "passes/rotates/funnel_match.h"

#include <string.h>

#include "ir/known_bits.h"
#include "passes/rotates/cone.h"

// The nodes that may still be the high and the low operand, as sets of their indexes.
typedef struct {
    uint64_t high, low;
    bool high_shows, low_shows; // each gave the root a bit that is not zero
} Candidates;

typedef struct {
    Cone cone;
    unsigned width, demanded;
    bool rotates_only;
} Matcher;

static Candidates all_candidates(const Matcher *matcher) {
    uint64_t nodes = 0;
    for (unsigned i = 1; i < matcher->cone.count; i++) {
        const IrValue *value = matcher->cone.nodes[i].value;
        nodes |= (uint64_t)(!ir_is_constant(value) && ir_width(value->type) >= matcher->width) << i;
    }
    return (Candidates){.high = nodes, .low = nodes};
}

static bool any_set(const BitSource *bits, unsigned from, unsigned to) {
    while (from < to && bits[from] == BIT_ZERO)
        from++;
    return from < to;
}

// Keeps those that fit if the root is high:low shifted left by `left`, which may be the whole width.
static bool narrow_candidates(const Matcher *matcher, Candidates *candidates, unsigned left) {
    const BitSource *root = matcher->cone.nodes[0].bits;
    const unsigned width = matcher->width;
    for (uint64_t rest = candidates->high | candidates->low; rest; rest &= rest - 1) {
        const unsigned index = trailing_zeros(rest);
        const BitSource *bits = matcher->cone.nodes[index].bits;
        if (memcmp(root + left, bits, (width - left) * sizeof *bits) != 0)
            candidates->high &= ~(UINT64_C(1) << index);
        if (memcmp(root, bits + width - left, left * sizeof *bits) != 0)
            candidates->low &= ~(UINT64_C(1) << index);
    }
    if (matcher->rotates_only)
        candidates->high = candidates->low &= candidates->high;
    if (!candidates->high || !candidates->low)
        return false;
    candidates->high_shows |= any_set(root, left, width);
    candidates->low_shows |= any_set(root, 0, left);
    return !any_set(root, width, matcher->demanded);
}

// The farthest node is the best: it leaves the most masks and conversions dead.
static IrValue *operand(IrBuilder *b, const Matcher *matcher, uint64_t nodes) {
    return ir_resize(b, ir_integer_type(matcher->width), matcher->cone.nodes[bit_length(nodes) - 1].value);
}

static IrValue *build(IrBuilder *b, const Matcher *matcher, const Candidates *candidates, IrOp op, IrValue *count) {
    if (!candidates->high_shows || !candidates->low_shows)
        return NULL;
    const uint64_t both = candidates->high & candidates->low;
    IrValue *high = operand(b, matcher, both ? both : candidates->high);
    IrValue *low = both ? high : operand(b, matcher, candidates->low);
    IrValue *funnel = ir_ternary(b, op, high, low, ir_resize(b, IR_I32, count));
    return ir_resize(b, matcher->cone.nodes[0].value->type, funnel);
}

static IrValue *match_constant(IrBuilder *b, Matcher *matcher) {
    cone_choose_variable(&matcher->cone, NULL, 0);
    cone_trace(&matcher->cone, 0);
    const Candidates all = all_candidates(matcher);
    for (unsigned left = 1; left < matcher->width; left++) {
        Candidates candidates = all;
        if (narrow_candidates(matcher, &candidates, left) && candidates.high_shows && candidates.low_shows)
            return build(b, matcher, &candidates, IR_FUNNEL_LEFT, ir_i32(b, left));
    }
    return NULL;
}

static uint64_t first_case(const IrValue *variable) {
    const uint64_t bound = signed_bound(variable);
    return bound ? (1 - bound) & low_mask(ir_width(variable->type)) : variable->known.ones;
}

// The first comes again after the last.
static uint64_t next_case(const IrValue *variable, unsigned bits, uint64_t tried) {
    if (signed_bound(variable))
        return tried + 1 == signed_bound(variable) ? first_case(variable)
                                                   : (tried + 1) & low_mask(ir_width(variable->type));
    const uint64_t unknown = ir_possible_ones(variable) & ~variable->known.ones & low_mask(bits);
    return (((tried & unknown) - unknown) & unknown) | variable->known.ones;
}

// Tries every value of the variable's low bits, which decide all the counts that are followed.
static IrValue *match_variable(IrBuilder *b, Matcher *matcher, IrValue *count, const IrValue *variable, unsigned bits) {
    if (!is_decided_by(count, variable, bits))
        return NULL;
    cone_choose_variable(&matcher->cone, variable, bits);
    Candidates left = all_candidates(matcher), right = left;
    bool goes_left = true, goes_right = true;
    const uint64_t first = first_case(variable);
    uint64_t tried = first;
    do {
        cone_trace(&matcher->cone, tried);
        const unsigned amount = (unsigned)(cone_evaluate(&matcher->cone, count) % matcher->width);
        goes_left = goes_left && narrow_candidates(matcher, &left, amount);
        goes_right = goes_right && narrow_candidates(matcher, &right, matcher->width - amount);
        tried = next_case(variable, bits, tried);
    } while (tried != first && (goes_left || goes_right));
    IrValue *funnel = goes_left ? build(b, matcher, &left, IR_FUNNEL_LEFT, count) : NULL;
    return !funnel && goes_right ? build(b, matcher, &right, IR_FUNNEL_RIGHT, count) : funnel;
}

// The only operand that is not constant, or NULL. A select, as in `n < 0 ? n + 32 : n`, is followed along one side.
static const IrValue *varying_operand(const IrValue *value) {
    if (value->op == IR_SELECT)
        return value->operands[ir_is_constant(value->operands[2]) ? 1 : 2];
    if (!ir_op_has(value->op, TRAIT_PURE) || value->operand_count > 2)
        return NULL;
    const IrValue *first = value->operands[0], *last = value->operands[value->operand_count - 1];
    const IrValue *varying = ir_is_constant(first) ? last : first == last || ir_is_constant(last) ? first : NULL;
    return varying && ir_is_integer(varying->type) ? varying : NULL;
}

static IrValue *match_count(IrBuilder *b, Matcher *matcher, IrValue *count) {
    const IrValue *variable = count;
    IrValue *funnel = NULL;
    for (unsigned steps = 0; !funnel && variable && steps < 5; steps++, variable = varying_operand(variable))
        if (!(funnel = match_variable(b, matcher, count, variable, trailing_zeros(matcher->width))))
            funnel = match_variable(b, matcher, count, variable, 8);
    return funnel;
}

static IrValue *match_at_width(IrBuilder *b, Matcher *matcher) {
    enum { MOST_COUNTS = 3 };
    IrValue *funnel = match_constant(b, matcher);
    for (unsigned i = 0, counts = 0; !funnel && i < matcher->cone.count && counts < MOST_COUNTS; i++) {
        const ConeNode *node = &matcher->cone.nodes[i];
        if (node->is_steered && node->value->op != IR_SELECT && node->value->op != IR_AND) {
            funnel = match_count(b, matcher, cone_steering(node->value));
            counts++;
        }
    }
    return funnel;
}

IrValue *match_funnel(IrBuilder *b, IrValue *root, unsigned demanded, bool rotates_only) {
    Matcher matcher;
    matcher.demanded = demanded;
    matcher.rotates_only = rotates_only;
    cone_gather(&matcher.cone, root);
    const unsigned needed = bit_length(ir_possible_ones(root) & low_mask(demanded));
    IrValue *funnel = NULL;
    // A sum's known bits leave room for a carry that may never come.
    for (matcher.width = 8; !funnel && matcher.width <= ir_width(root->type); matcher.width *= 2)
        if (matcher.width + (root->op == IR_ADD) >= needed)
            funnel = match_at_width(b, &matcher);
    return funnel;
}

// The selector that makes the root of this node's bytes, or UINT32_MAX.
static uint32_t find_selector(const BitSource *root, const BitSource *bits) {
    uint32_t selector = 0;
    for (size_t byte = 0; byte < 4; byte++) {
        size_t from = 0;
        while (from < 4 && memcmp(root + 8 * byte, bits + 8 * from, 8 * sizeof *bits) != 0)
            from++;
        if (from == 4 || !any_set(root + 8 * byte, 0, 8))
            return UINT32_MAX;
        selector |= (uint32_t)from << 4 * byte;
    }
    return selector;
}

IrValue *match_permute(IrBuilder *b, IrValue *root) {
    Cone cone;
    cone_gather(&cone, root);
    cone_trace(&cone, 0);
    for (unsigned i = cone.count - 1; root->type == IR_I32 && i > 0; i--) {
        IrValue *source = cone.nodes[i].value;
        const uint32_t selector = find_selector(cone.nodes[0].bits, cone.nodes[i].bits);
        if (source->type == IR_I32 && selector != UINT32_MAX)
            return ir_ternary(b, IR_PERMUTE, source, ir_i32(b, 0), ir_i32(b, selector));
    }
    return NULL;
}
