// Replaces whatever computes a rotate, a funnel shift or a byte permute by that operation. No value changes.
//
//     x >> 2 ^ y ^ x * 0x40000000        funnel_left(x, x, 30) ^ y
//
// This file picks the expressions that are worth a look; passes/rotates/funnel_match.c proves what they compute.
#include "ir/known_bits.h"
#include "passes/passes.h"
#include "passes/rotates/chains.h"
#include "passes/rotates/counts.h"
#include "passes/rotates/funnel_match.h"

// What is met on the way down from a value through operations that have one operand that matters.
enum { GOES_LEFT = 1, GOES_RIGHT = 2, VARIES = 4, JOINS = 8 };

static bool are_disjoint(const IrValue *one, const IrValue *other, unsigned width) {
    return !(ir_possible_ones(one) & ir_possible_ones(other) & low_mask(width));
}

static unsigned carrier(const IrValue *value) {
    return value->op == IR_SELECT ? 1 + ir_is_constant(value->operands[1]) : 0;
}

static unsigned survey(const IrValue *value) {
    unsigned found = 0;
    for (unsigned steps = 0; steps < 6; steps++, value = value->operands[carrier(value)])
        switch (value->op) {
        case IR_SHL:
        case IR_SHR_U:
        case IR_SHR_S:
            found |= (value->op == IR_SHL ? GOES_LEFT : GOES_RIGHT) | (ir_is_constant(value->operands[1]) ? 0 : VARIES);
            break;
        case IR_HIGH: found |= GOES_RIGHT; break;
        case IR_AND:
        case IR_SELECT:
        case IR_ZERO_EXTEND:
        case IR_SIGN_EXTEND:
        case IR_TRUNCATE: break;
        case IR_MUL: return found | (ir_is_constant(value->operands[1]) ? JOINS : 0);
        case IR_PACK: return found | JOINS;
        case IR_OR:
        case IR_XOR:
        case IR_ADD: return found | (are_disjoint(value->operands[0], value->operands[1], 64) ? JOINS : 0);
        default: return found;
        }
    return found;
}

typedef struct {
    const Target *target;
    IrValue pair, *operands[2]; // two terms of a chain, joined as if they stood side by side
    bool rotates_only;
} Recogniser;

// Counts that depend on several values, or that are not masked, are beyond trying every case, but have algebra.
static IrValue *join_by_counts(const Recogniser *recogniser, IrBuilder *b, const Chain *chain,
                               const OppositeShifts *shifts) {
    const unsigned width = shifts->width;
    const bool is_rotate = shifts->high == shifts->low;
    if (is_rotate && chain->op == IR_OR && ir_possible_ones(shifts->left) < width &&
        ir_possible_ones(shifts->right) < width && counts_cancel(shifts->left, shifts->right, width))
        return build_funnel(b, chain, shifts, false);

    const bool is_native = is_rotate ? recogniser->target->capabilities & (CAN_FUNNEL | CAN_ROTATE)
                                     : width == 32 && target_can(recogniser->target, CAN_FUNNEL);
    if (!is_native || (!is_rotate && recogniser->rotates_only) || shifts->left->type != IR_I32 ||
        shifts->right->type != IR_I32 || !counts_sum_to(shifts->left, shifts->right, width, NULL))
        return NULL;
    // With either count above the width both shifts give 0.
    IrValue *funnel = build_funnel(b, chain, shifts, !is_rotate);
    IrValue *fits = ir_immediate(b, IR_LE_U, shifts->left->op == IR_SUB ? shifts->right : shifts->left, width);
    return ir_select(b, fits, funnel, ir_constant(b, funnel->type, 0));
}

static IrValue *join_pair(void *data, IrBuilder *b, const Chain *chain, IrValue *one, IrValue *other) {
    Recogniser *recogniser = data;
    const unsigned first = survey(one), second = survey(other);
    const bool are_opposed = (first & GOES_LEFT && second & GOES_RIGHT) || (first & GOES_RIGHT && second & GOES_LEFT);
    if (!are_opposed || !(first & second & VARIES || are_disjoint(one, other, chain->demanded)))
        return NULL;
    recogniser->operands[0] = one;
    recogniser->operands[1] = other;
    recogniser->pair =
        (IrValue){.op = chain->op, .type = one->type, .operand_count = 2, .operands = recogniser->operands};
    recogniser->pair.known = ir_compute_known_bits(&recogniser->pair);
    IrValue *funnel = match_funnel(b, &recogniser->pair, chain->demanded, recogniser->rotates_only);
    OppositeShifts shifts;
    for (unsigned width = 64; !funnel && width >= 8; width /= 2)
        if (find_opposite_shifts(chain, one, other, width, &shifts))
            funnel = join_by_counts(recogniser, b, chain, &shifts);
    return funnel;
}

// Whether each term fills its own part of the word, as when it is put together byte by byte.
static bool is_assembled(const Chain *chain) {
    uint64_t filled = 0;
    for (unsigned i = 0; i < chain->count; i++) {
        if (chain->is_subtracted[i] || filled & ir_possible_ones(chain->terms[i]))
            return false;
        filled |= ir_possible_ones(chain->terms[i]);
    }
    return true;
}

static IrValue *match_whole_chain(const Recogniser *recogniser, IrBuilder *b, const Chain *chain) {
    if (!is_assembled(chain))
        return NULL;
    IrValue *better = match_funnel(b, chain->root, chain->demanded, true);
    const bool permutes = chain->root->type == IR_I32 && target_can(recogniser->target, CAN_PERMUTE);
    return better || !permutes ? better : match_permute(b, chain->root);
}

static bool recognise_chain(Recogniser *recogniser, IrBuilder *b, Chain *chain) {
    IrValue *whole = match_whole_chain(recogniser, b, chain);
    if (whole) {
        ir_replace(chain->root, whole);
        return true;
    }
    // Halves of one value pair off first, so that a funnel of two does not take one of them away.
    recogniser->rotates_only = true;
    bool joined = join_pairs(b->function, chain, join_pair, recogniser);
    recogniser->rotates_only = false;
    joined |= join_pairs(b->function, chain, join_pair, recogniser);
    if (joined)
        rebuild_chain(b->function, chain);
    return joined;
}

static bool holds_shifts(IrValue *value) {
    value = low_bits(value, 8);
    if (value->op == IR_OR || value->op == IR_XOR || value->op == IR_ADD)
        return survey(value->operands[0]) & survey(value->operands[1]) & VARIES;
    return (value->op == IR_FUNNEL_LEFT || value->op == IR_FUNNEL_RIGHT) && !ir_is_constant(value->operands[2]);
}

// A guarded rotate, a window on a doubled value, or a 64-bit rotate from its halves.
static IrValue *match_other(IrBuilder *b, IrValue *value, unsigned demanded) {
    const bool takes_window = value->op == IR_SHR_U || value->op == IR_SHR_S || value->op == IR_HIGH;
    if (takes_window && survey(value) & JOINS)
        return match_funnel(b, value, demanded, !(survey(value) & VARIES) && value->operands[0]->op != IR_PACK);
    if (value->op == IR_SELECT && (holds_shifts(value->operands[1]) || holds_shifts(value->operands[2])))
        return match_funnel(b, value, demanded, false);
    return value->op == IR_PACK ? match_funnel(b, value, demanded, true) : NULL;
}

bool recognise_rotates(Pass *pass) {
    Recogniser recogniser = {.target = pass->target};
    Chains chains = find_chains(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (!ir_is_integer(value->type) || !ir_op_has(value->op, TRAIT_PURE))
            continue;
        value->known = ir_compute_known_bits(value);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        Chain chain;
        if (chain_at(&chains, value, &chain)) {
            changed |= recognise_chain(&recogniser, &b, &chain);
            continue;
        }
        IrValue *better = match_other(&b, value, demanded_width(&chains, value));
        if (better)
            ir_replace(value, better);
        changed |= better != NULL;
    }
    return changed;
}
