// The language's one exception to the meaning of shifts: `x << n | x >> (W - n)` takes n modulo the width W.
//
// This changes values, so it runs before anything is optimised: whether it applies must depend on the source alone.
#include "ir/known_bits.h"
#include "passes/analysis/liveness.h"
#include "passes/passes.h"
#include "passes/rotates/chains.h"
#include "passes/rotates/counts.h"

typedef struct {
    SideTable breaks;
    SideTable ages; // of uint32_t: for each load, how many effects and loops come before it
    unsigned budget;
} Settler;

static bool same_shape(Settler *settler, const IrValue *one, const IrValue *other);

// Whether an if has no way out but the ends of its two blocks, as that of `c ? a : b`.
static bool is_choice(Settler *settler, const IrValue *branch) {
    const IrValueList *breaks = &SIDE(&settler->breaks, IrValueList, branch);
    return branch->op == IR_IF && breaks->count == 2 && breaks->items[0] == ir_block(branch, 0)->last &&
           breaks->items[1] == ir_block(branch, 1)->last;
}

static bool same_choice(Settler *settler, const IrValue *one, const IrValue *other) {
    const IrValue *first = one->merge.owner, *second = other->merge.owner;
    bool is_same = is_choice(settler, first) && is_choice(settler, second) &&
                   same_shape(settler, first->operands[0], second->operands[0]);
    for (unsigned side = 0; is_same && side < 2; side++)
        is_same = same_shape(settler, ir_block(first, side)->last->operands[one->merge.index],
                             ir_block(second, side)->last->operands[other->merge.index]);
    return is_same;
}

// A macro spells its argument out twice, so equal values are found by their shape.
static bool same_shape(Settler *settler, const IrValue *one, const IrValue *other) {
    if (one == other)
        return true;
    if (!settler->budget || one->op != other->op || one->type != other->type)
        return false;
    settler->budget--;
    if (one->op == IR_RESULT)
        return same_choice(settler, one, other);
    const bool is_same_load = one->op == IR_LOAD && !one->access.is_volatile && !other->access.is_volatile &&
                              SIDE(&settler->ages, uint32_t, one) == SIDE(&settler->ages, uint32_t, other);
    if (!is_same_load && !ir_op_has(one->op, TRAIT_PURE))
        return false;
    for (uint32_t i = 0; i < one->operand_count; i++)
        if (!same_shape(settler, one->operands[i], other->operands[i]))
            return false;
    return true;
}

static bool is_same(void *data, const IrValue *one, const IrValue *other) {
    Settler *settler = data;
    settler->budget = 4096;
    return same_shape(settler, one, other);
}

static IrValue *settle_pair(void *data, IrBuilder *b, const Chain *chain, IrValue *one, IrValue *other) {
    const Sameness same = {is_same, data};
    OppositeShifts shifts;
    for (unsigned width = 64; width >= 8; width /= 2)
        if (find_opposite_shifts(chain, one, other, width, &shifts) && is_same(data, shifts.high, shifts.low) &&
            counts_sum_to(shifts.left, shifts.right, width, &same)) {
            shifts.low = shifts.high;
            return build_funnel(b, chain, &shifts, false);
        }
    return NULL;
}

bool settle_rotates(Pass *pass) {
    Settler settler = {.breaks = find_breaks(pass->scratch, pass->kernel), .ages = SIDE_TABLE(pass->scratch, uint32_t)};
    Chains chains = find_chains(pass->scratch, pass->kernel);
    uint32_t age = 0;
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        value->known = ir_compute_known_bits(value);
        age += ir_has_effect(value) || value->op == IR_LOOP;
        if (value->op == IR_LOAD)
            SIDE(&settler.ages, uint32_t, value) = age;
        Chain chain;
        if (value->op == IR_OR && chain_at(&chains, value, &chain) &&
            join_pairs(pass->kernel, &chain, settle_pair, &settler)) {
            rebuild_chain(pass->kernel, &chain);
            changed = true;
        }
    }
    return changed;
}
