// Simplify's rules for control flow: known conditions, merges that merge nothing, and small branches as selects.
#include "ir/known_bits.h"
#include "passes/optimise/simplify.h"

// How many instructions may run in vain, and how many selects may be added, to save a branch.
enum { SPECULATION_BUDGET = 10, SELECT_BUDGET = 6 };

// Costs are in quarters of an instruction.
enum { WHOLE = 4, MOST_COST = WHOLE * SPECULATION_BUDGET };

static void adopt(IrBlock *block) {
    IR_FOR_EACH (value, block)
        value->block = block;
}

static void swap_sides(IrValue *branch) {
    IrBlock *blocks = branch->construct->blocks;
    const IrBlock first = blocks[0];
    blocks[0] = blocks[1];
    blocks[1] = first;
    adopt(&blocks[0]);
    adopt(&blocks[1]);
}

bool fold_condition(IrValue *branch) {
    IrValue *opposite = negated_operand(branch->operands[0]);
    if (opposite) {
        branch->operands[0] = opposite;
        swap_sides(branch);
    }
    if (!ir_is_constant(branch->operands[0]))
        return opposite != NULL;
    if (!branch->operands[0]->bits)
        swap_sides(branch);
    branch->op = IR_SCOPE;
    branch->operand_count = 0;
    return true;
}

bool fold_carried(IrValue *loop) {
    const IrValue *repeat = ir_block(loop, 0)->last;
    bool changed = false;
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        IrValue *carried = loop->construct->carried.items[i], *first = loop->operands[i];
        const IrValue *next = repeat->op == IR_REPEAT ? ir_resolve(repeat->operands[i]) : carried;
        if (!carried->replacement && (next == carried || next == first)) {
            ir_replace(carried, first);
            changed = true;
        }
    }
    if (repeat->op == IR_REPEAT)
        return changed;
    loop->op = IR_SCOPE;
    loop->operand_count = loop->construct->carried.count = 0;
    return true;
}

// A result that every break gives the same outside value is that value. Others learn what bits their values share.
static bool fold_result(IrValue *result, const IrValueList *breaks) {
    IrValue *common = NULL;
    bool differs = false;
    KnownBits known = {UINT64_MAX, UINT64_MAX};
    VECTOR_FOR_EACH (jump, breaks) {
        IrValue *given = ir_resolve((*jump)->operands[result->merge.index]);
        differs |= common && given != common;
        common = given;
        known = known_bits_of_either(known, given->known);
    }
    if (!common || result->replacement)
        return false;
    result->known = known;
    if (differs || ir_is_inside(common, result->merge.owner))
        return false;
    ir_replace(result, common);
    return true;
}

// Moves all of a side but its last instruction ahead of the if, where it runs whether it is needed or not.
static void speculate(const IrBlock *side, IrValue *branch) {
    IR_FOR_EACH (value, side)
        if (value->next) {
            ir_remove(value);
            ir_insert(branch->block, branch, value);
        }
}

static void give_results(const IrValue *construct, const IrValue *jump) {
    for (uint32_t i = 0; i < jump->operand_count; i++)
        if (!construct->construct->results.items[i]->replacement)
            ir_replace(construct->construct->results.items[i], ir_resolve(jump->operands[i]));
}

// Variable shifts count for little, so that the branches of a rotate become one expression, which can be recognised.
static unsigned cost_of(const IrValue *value) {
    if (ir_ops[value->op].shape == SHAPE_SHIFT && !ir_is_constant(value->operands[1]))
        return 1;
    const bool is_mask = is_immediate(value, IR_REM_S) && is_power_of_two(value->operands[1]->bits);
    return is_mask || (ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY)) ? WHOLE : MOST_COST + 1;
}

// What it costs to run the instructions from `first` up to the block's last whether they are needed or not.
static unsigned speculation_cost(const IrValue *first) {
    unsigned cost = 0;
    for (const IrValue *value = first; value->next && cost <= MOST_COST; value = value->next)
        cost += cost_of(value);
    return cost;
}

static bool few_differ(const IrValue *one, const IrValue *other) {
    unsigned count = 0;
    for (uint32_t i = 0; i < one->operand_count; i++)
        count += ir_resolve(one->operands[i]) != ir_resolve(other->operands[i]);
    return count <= SELECT_BUDGET;
}

// Makes `kept` hand on its own values where `condition` is `when`, and those of `other` where it is not.
static void select_operands(IrBuilder *b, IrValue *condition, bool when, IrValue *kept, const IrValue *other) {
    for (uint32_t i = 0; i < kept->operand_count; i++) {
        IrValue *own = ir_resolve(kept->operands[i]), *theirs = ir_resolve(other->operands[i]);
        if (own != theirs)
            kept->operands[i] = when ? ir_select(b, condition, own, theirs) : ir_select(b, condition, theirs, own);
    }
}

static bool convert_to_selects(IrFunction *kernel, IrValue *branch, IrValue **resume) {
    const IrBlock *then = ir_block(branch, 0), *otherwise = ir_block(branch, 1);
    if (!ir_falls_through(then) || !ir_falls_through(otherwise) || !few_differ(then->last, otherwise->last) ||
        speculation_cost(then->first) + speculation_cost(otherwise->first) > MOST_COST)
        return false;
    speculate(then, branch);
    speculate(otherwise, branch);
    IrBuilder b = ir_builder_before(kernel, branch->next);
    b.location = branch->location;
    select_operands(&b, branch->operands[0], true, then->last, otherwise->last);
    give_results(branch, then->last);
    *resume = branch->next;
    ir_remove(branch);
    return true;
}

// The only way out of an if or scope is the end of one block, so that block's work can follow the construct.
static bool hoist_only_exit(IrValue *construct, IrValue *jump) {
    const IrBlock *block = jump->block;
    if (construct->op == IR_LOOP || block->owner != construct)
        return false;
    if (construct->op == IR_IF && block->first == jump && !jump->operand_count)
        return false;
    for (IrValue *after = construct->next; block->first != jump;)
        ir_move(block->first, construct->block, after);
    give_results(construct, jump);
    jump->operand_count = construct->construct->results.count = 0;
    if (construct->op == IR_SCOPE)
        ir_remove(construct);
    return true;
}

// Nothing leaves the construct for the code after it.
static bool drop_what_follows(IrFunction *kernel, IrValue *construct, IrValue **resume) {
    IrBlock *block = construct->block;
    if (construct->op != IR_SCOPE && construct->next->op == IR_UNREACHABLE)
        return false;
    while (construct->next)
        ir_remove(construct->next);
    *resume = NULL;
    if (construct->op == IR_SCOPE) {
        ir_move_tail(ir_block(construct, 0)->first, block, NULL);
        ir_remove(construct);
    } else {
        IrBuilder b = ir_builder_at_end(kernel, block);
        ir_build(&b, IR_UNREACHABLE, IR_VOID, NULL, 0);
    }
    return true;
}

bool fold_construct(IrFunction *kernel, IrValue *construct, const IrValueList *breaks, IrValue **resume) {
    IrValueList present = {.items = breaks->items};
    VECTOR_FOR_EACH (jump, breaks)
        if ((*jump)->block)
            present.items[present.count++] = *jump;
    if (!present.count)
        return drop_what_follows(kernel, construct, resume);
    if (present.count == 1 && hoist_only_exit(construct, present.items[0]))
        return true;
    bool changed = false;
    VECTOR_FOR_EACH (result, &construct->construct->results)
        changed |= fold_result(*result, &present);
    return (construct->op == IR_IF && convert_to_selects(kernel, construct, resume)) || changed;
}

//     if (c) { a = ...; break outer(a) }          a = ...; b = ...
//     b = ...; break outer(b)                     break outer(select(c, a, b))
IrValue *merge_breaks(IrFunction *kernel, IrValue *last, IrValue **resume) {
    IrValue *branch = last->previous;
    for (unsigned steps = 0; branch && branch->op != IR_IF; branch = branch->previous)
        if (++steps > SPECULATION_BUDGET)
            return NULL;
    if (!branch || branch->construct->results.count)
        return NULL;
    const bool stays_if_true = ir_falls_through(ir_block(branch, 0));
    const IrBlock *staying = ir_block(branch, !stays_if_true), *leaving = ir_block(branch, stays_if_true);
    IrValue *early = leaving->last;
    if (!ir_falls_through(staying) || staying->first != staying->last || early->op != IR_BREAK ||
        early->target != last->target || !few_differ(early, last) ||
        speculation_cost(leaving->first) + speculation_cost(branch->next) > MOST_COST)
        return NULL;
    speculate(leaving, branch);
    ir_remove(early);
    ir_remove(branch);
    const IrValue *previous = last->previous;
    IrBuilder b = ir_builder_before(kernel, last);
    select_operands(&b, branch->operands[0], stays_if_true, last, early);
    *resume = previous ? previous->next : last->block->first;
    return branch;
}
