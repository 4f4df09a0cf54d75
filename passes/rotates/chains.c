#include "passes/rotates/chains.h"

#include "ir/known_bits.h"
#include "passes/analysis/fold.h"

typedef struct {
    uint32_t uses, terms;
    uint8_t demanded;
    bool is_inner; // its one user goes on with the same operation
} Link;

static Link *link_of(Chains *chains, const IrValue *value) { return &SIDE(&chains->links, Link, value); }

static IrOp chain_op(const IrValue *value) { return value->op == IR_SUB ? IR_ADD : value->op; }

static bool joins(const IrValue *value) {
    return ir_is_integer(value->type) && (value->op == IR_OR || value->op == IR_XOR || chain_op(value) == IR_ADD);
}

static unsigned demand_on(const IrValue *user, unsigned demanded, uint32_t operand) {
    uint64_t mask;
    switch (user->op) {
    case IR_AND:
        return constant_value(user->operands[!operand], &mask) ? (unsigned)smaller(demanded, bit_length(mask))
                                                               : demanded;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_OR:
    case IR_XOR:
    case IR_TRUNCATE:
    case IR_ZERO_EXTEND: return demanded;
    case IR_SHL: return operand == 0 ? demanded : 64;
    case IR_SELECT: return operand ? demanded : 64;
    default: return 64;
    }
}

Chains find_chains(Arena *arena, const IrFunction *function) {
    Chains chains = {SIDE_TABLE(arena, Link)};
    IrValueList all = {0};
    IR_WALK (value, &function->body)
        VECTOR_PUSH(arena, &all, value);
    for (uint32_t index = all.count; index--;) {
        const IrValue *user = all.items[index];
        for (uint32_t i = 0; i < user->operand_count; i++) {
            Link *link = link_of(&chains, user->operands[i]);
            link->uses++;
            link->demanded = (uint8_t)larger(link->demanded, demand_on(user, demanded_width(&chains, user), i));
        }
    }
    VECTOR_FOR_EACH (user, &all)
        for (uint32_t i = 0; joins(*user) && i < 2; i++) {
            Link *link = link_of(&chains, (*user)->operands[i]), *own = link_of(&chains, *user);
            link->is_inner = chain_op((*user)->operands[i]) == chain_op(*user) && link->uses == 1 &&
                             own->terms + link->terms < MOST_TERMS_IN_CHAIN;
            own->terms += link->is_inner ? link->terms : 1;
        }
    return chains;
}

// A value that was made after the chains were found counts as wanted whole.
unsigned demanded_width(Chains *chains, const IrValue *value) {
    const Link *link = link_of(chains, value);
    return link->uses ? (unsigned)smaller(link->demanded, ir_width(value->type)) : ir_width(value->type);
}

static void add_terms(Chains *chains, const IrValue *value, bool is_subtracted, Chain *chain) {
    for (unsigned i = 0; i < 2; i++) {
        IrValue *operand = value->operands[i];
        is_subtracted ^= i && value->op == IR_SUB;
        if (link_of(chains, operand)->is_inner && chain_op(operand) == chain->op &&
            chain->count + link_of(chains, operand)->terms < MOST_TERMS_IN_CHAIN) {
            add_terms(chains, operand, is_subtracted, chain);
        } else {
            chain->is_subtracted[chain->count] = is_subtracted;
            chain->terms[chain->count++] = operand;
        }
    }
}

bool chain_at(Chains *chains, IrValue *root, Chain *chain) {
    if (!joins(root) || link_of(chains, root)->is_inner)
        return false;
    chain->root = root;
    chain->op = chain_op(root);
    chain->demanded = demanded_width(chains, root);
    chain->count = 0;
    add_terms(chains, root, false, chain);
    return true;
}

bool join_pairs(IrFunction *function, Chain *chain, PairJoiner *join, void *data) {
    IrBuilder b = ir_builder_before(function, chain->root);
    const unsigned count = chain->count;
    for (unsigned i = 0; i < chain->count; i++)
        for (unsigned j = i + 1; j < chain->count; j++) {
            if (chain->is_subtracted[i] != chain->is_subtracted[j])
                continue;
            // Among other terms, the root may stand far from this pair.
            b.location = count > 2 && !ir_is_leaf(chain->terms[i]) ? chain->terms[i]->location : chain->root->location;
            IrValue *joined = join(data, &b, chain, chain->terms[i], chain->terms[j]);
            if (!joined)
                continue;
            chain->terms[i] = joined;
            for (chain->count--; j < chain->count; j++) {
                chain->terms[j] = chain->terms[j + 1];
                chain->is_subtracted[j] = chain->is_subtracted[j + 1];
            }
        }
    return chain->count < count;
}

void rebuild_chain(IrFunction *function, const Chain *chain) {
    IrBuilder b = ir_builder_before(function, chain->root);
    IrValue *whole = chain->terms[0];
    for (unsigned i = 1; i < chain->count; i++)
        whole = ir_binary(&b, chain->is_subtracted[i] ? IR_SUB : chain->op, whole, chain->terms[i]);
    ir_replace(chain->root, whole);
}

IrValue *low_bits(IrValue *value, unsigned width) {
    for (uint64_t mask;;) {
        const bool resizes = value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND || value->op == IR_TRUNCATE;
        if (resizes && ir_width(value->operands[0]->type) >= width)
            value = value->operands[0];
        else if (value->op == IR_AND && constant_value(value->operands[1], &mask) && !(~mask & low_mask(width)))
            value = value->operands[0];
        else
            return value;
    }
}

bool find_opposite_shifts(const Chain *chain, IrValue *one, IrValue *other, unsigned width, OppositeShifts *shifts) {
    const uint64_t possible = (ir_possible_ones(one) | ir_possible_ones(other)) & low_mask(chain->demanded);
    if (width > ir_width(one->type) || shift_right(possible, width))
        return false;
    one = low_bits(one, width);
    other = low_bits(other, width);
    const IrValue *left = one->op == IR_SHL ? one : other, *right = one->op == IR_SHL ? other : one;
    if (left->op != IR_SHL || (right->op != IR_SHR_U && right->op != IR_SHR_S))
        return false;
    IrValue *low = right->operands[0];
    if ((right->op == IR_SHR_S && !ir_is_non_negative(low)) || shift_right(ir_possible_ones(low), width))
        return false;
    *shifts = (OppositeShifts){low_bits(left->operands[0], width), low_bits(low, width), left->operands[1],
                               right->operands[1], width};
    return true;
}

IrValue *build_funnel(IrBuilder *b, const Chain *chain, const OppositeShifts *shifts, bool clamps) {
    static const IrOp ops[2][2] = {{IR_FUNNEL_LEFT, IR_FUNNEL_RIGHT}, {IR_FUNNEL_LEFT_CLAMP, IR_FUNNEL_RIGHT_CLAMP}};
    const IrType type = ir_integer_type(shifts->width);
    const bool goes_right = low_bits(shifts->left, 5)->op == IR_SUB;
    IrValue *high = ir_resize(b, type, shifts->high);
    IrValue *low = shifts->low == shifts->high ? high : ir_resize(b, type, shifts->low);
    IrValue *count = ir_resize(b, IR_I32, goes_right ? shifts->right : shifts->left);
    return ir_resize(b, chain->root->type, ir_ternary(b, ops[clamps][goes_right], high, low, count));
}
