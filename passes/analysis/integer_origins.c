// Follows addresses through integers. A result has the origins of its operands, and the question is whether it is
// sure to lie in one of them:
//
//     (uintptr_t)p + n, (uintptr_t)p & ~15         an address in p's origin, as p + n would be
//     (uintptr_t)p >> 32, (uintptr_t)p - q         a piece; pieces that are put together are taken for an address again
//     n + ((uintptr_t)p - q)                       mixed: `n` may be an address of any memory
#include "passes/analysis/fold.h"
#include "passes/analysis/origin_finder.h"
#include "support/bits.h"

enum { LOW_BITS = 16, ADDRESS_BITS = 48 };

// A byte may be part of a pointer that memcpy has copied.
static unsigned doubts_of_number(const IrValue *value) {
    uint64_t bits;
    if (constant_value(value, &bits))
        return bits ? MAY_BE_MIXED : MAY_BE_ZERO;
    if (value->type != IR_I64 && value->type != IR_I8)
        return MAY_BE_MIXED;
    return value->op == IR_LOAD ? FOREIGN_LOADED : FOREIGN_INTEGER;
}

Provenance provenance_as_is(OriginFinder *finder, const IrValue *value) {
    Provenance own = *provenance_in(finder, value);
    if (finder->finds_doubts && value->type != IR_POINTER && !names_memory(&own.set))
        own.doubts |= doubts_of_number(value);
    return own;
}

void add_provenance(OriginFinder *finder, Provenance *to, Provenance more) {
    include_origins(finder, &to->set, more.set);
    if (finder->finds_doubts && more.doubts & ~to->doubts) {
        to->doubts |= more.doubts;
        finder->changed = true;
    }
}

void flow_into_value(OriginFinder *finder, const IrValue *value, Provenance more) {
    Provenance *own = provenance_in(finder, value);
    if (value->type != IR_POINTER) {
        more.doubts |= ir_size(value->type) < ir_size(IR_POINTER) ? MAY_BE_PIECE : 0;
        add_provenance(finder, own, more);
        return;
    }
    // A pointer may only be carrying a piece, which a shared or local address has no room for. Null keeps it generic.
    if (more.doubts & MAY_BE_ZERO || (more.doubts & MAY_BE_PIECE && finder->view == VIEW_GENERAL))
        include_origins(finder, &own->set, finder->null);
    more.doubts &= FOREIGN | MAY_BE_MIXED;
    add_provenance(finder, own, more);
    if (own->doubts && finder->view != VIEW_BOUND)
        include_origins(finder, &own->set, finder->origins.anywhere);
}

// Too small to change which memory an address is in.
static bool is_small(const IrValue *value) {
    uint64_t bits;
    if (!constant_value(value, &bits))
        bits = ~value->known.zeros & low_mask(ir_width(value->type));
    return ir_is_integer(value->type) && !(bits >> LOW_BITS);
}

static bool is_sum(const IrValue *value) {
    return value->type == IR_I64 && (value->op == IR_ADD || value->op == IR_SUB);
}

// The low bits of one address, added to another, do not lead to the first one's memory.
static bool hands_on_origins(OriginFinder *finder, const IrValue *value, const IrValue *operand) {
    return has_origin(finder, operand) && !(is_sum(value) && is_small(operand));
}

static bool is_address(OriginFinder *finder, const IrValue *value) {
    return has_origin(finder, value) && !provenance_in(finder, value)->doubts;
}

static bool keeps_upper_bits(const IrValue *mask) {
    uint64_t ones;
    if (!constant_value(mask, &ones))
        ones = mask->known.ones;
    return !((~ones & low_mask(ADDRESS_BITS)) >> LOW_BITS);
}

static bool gives_address(OriginFinder *finder, const IrValue *value) {
    if (value->type != IR_I64 || value->operand_count != 2)
        return false;
    const IrValue *x = value->operands[0], *y = value->operands[1];
    switch (value->op) {
    case IR_ADD: return is_address(finder, x) || is_address(finder, y);
    case IR_SUB: return is_address(finder, x) && !is_address(finder, y);
    case IR_AND:
        return (is_address(finder, x) && keeps_upper_bits(y)) || (is_address(finder, y) && keeps_upper_bits(x));
    case IR_OR:
    case IR_XOR: return (is_address(finder, x) && is_small(y)) || (is_address(finder, y) && is_small(x));
    default: return false;
    }
}

// Whether an operand only says which bits of the others to take, or where to put them.
static bool only_steers(const IrValue *value, uint32_t operand) {
    if (ir_is_warp_operation(value->op))
        return operand != 1;
    if (ir_ops[value->op].shape == SHAPE_SHIFT || value->op == IR_DIV_U || value->op == IR_DIV_S)
        return operand == 1;
    return value->op == IR_AND || value->op == IR_MUL;
}

void follow_computation(OriginFinder *finder, const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (hands_on_origins(finder, value, value->operands[i]))
            include_origins(finder, &provenance_in(finder, value)->set, provenance_in(finder, value->operands[i])->set);
    if (!finder->finds_doubts || !has_origin(finder, value))
        return;
    unsigned doubts = MAY_BE_PIECE;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (hands_on_origins(finder, value, value->operands[i]))
            doubts |= provenance_in(finder, value->operands[i])->doubts;
        else if (!only_steers(value, i) && !is_small(value->operands[i]))
            doubts |= MAY_BE_MIXED;
    flow_into_value(finder, value, (Provenance){.doubts = gives_address(finder, value) ? doubts & FOREIGN : doubts});
}
