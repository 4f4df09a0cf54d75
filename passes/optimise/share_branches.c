// Of two ifs that only compute, and compute the same, the second takes the results of the first. So sinf(x) and
// cosf(x) reduce their angle once, though that has a branch for large angles.
//
//     a = if (c) { f(x) } else { y }          a = if (c) { f(x) } else { y }
//     b = if (c) { f(x) } else { y }          b = a
#include "passes/passes.h"

// Bounds on the work for each if.
enum { MOST_CANDIDATES = 4, MOST_INSTRUCTIONS = 1000 };

typedef struct {
    const IrValue *first, *second; // the ifs
    SideTable *twins;              // for a value of the second, that of the first
    unsigned budget;
} Comparison;

static bool reads_constant_table(const IrValue *value) {
    if (value->op != IR_LOAD || value->access.is_volatile)
        return false;
    const IrValue *pointer = value->operands[0];
    while (pointer->op == IR_OFFSET)
        pointer = pointer->operands[0];
    return pointer->op == IR_ADDRESS && pointer->object->is_immutable;
}

static const IrValue *twin_of(const Comparison *c, const IrValue *value) {
    return value == c->second || ir_is_inside(value, c->second) ? SIDE(c->twins, const IrValue *, value) : value;
}

static bool pair_merges(Comparison *c, const IrValueList *first, const IrValueList *second) {
    if (first->count != second->count)
        return false;
    for (uint32_t i = 0; i < first->count; i++)
        SIDE(c->twins, const IrValue *, second->items[i]) = first->items[i];
    return true;
}

static bool are_alike(Comparison *c, const IrValue *first, IrValue *second) {
    if (!c->budget || first->op != second->op || first->type != second->type ||
        first->operand_count != second->operand_count || first->no_wrap != second->no_wrap)
        return false;
    c->budget--;
    SIDE(c->twins, const IrValue *, second) = first;
    for (uint32_t i = 0; i < first->operand_count; i++)
        if (ir_resolve(first->operands[i]) != twin_of(c, ir_resolve(second->operands[i])))
            return false;
    if (first->op == IR_BREAK || first->op == IR_REPEAT)
        return first->target != second->target && first->target == twin_of(c, second->target); // neither leaves
    if (!ir_is_construct(first))
        return (ir_op_has(first->op, TRAIT_PURE) && first->op != IR_APPLY) ||
               (reads_constant_table(first) && reads_constant_table(second));
    if (!pair_merges(c, &first->construct->results, &second->construct->results) ||
        !pair_merges(c, &first->construct->carried, &second->construct->carried))
        return false;
    for (unsigned i = 0; i < ir_block_count(first); i++) {
        IrValue *other = ir_block(second, i)->first;
        for (const IrValue *value = ir_block(first, i)->first; value; value = value->next, other = other->next)
            if (!other || !are_alike(c, value, other))
                return false;
    }
    return true;
}

bool share_branches(Pass *pass) {
    SideTable twins = SIDE_TABLE(pass->scratch, const IrValue *), by_condition = SIDE_TABLE(pass->scratch, IrValueList);
    IrValueList shared = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_IF || !value->construct->results.count ||
            (shared.count && ir_is_inside(value, VECTOR_LAST(&shared))))
            continue;
        IrValueList *earlier = &SIDE(&by_condition, IrValueList, ir_resolve(value->operands[0]));
        const IrValue *twin = NULL;
        for (uint32_t i = earlier->count; !twin && i > 0 && earlier->count - i < MOST_CANDIDATES; i--) {
            const IrValue *candidate = earlier->items[i - 1];
            if (ir_follows(value, candidate) &&
                are_alike(&(Comparison){candidate, value, &twins, MOST_INSTRUCTIONS}, candidate, value))
                twin = candidate;
        }
        VECTOR_PUSH(pass->scratch, twin ? &shared : earlier, value);
        for (uint32_t i = 0; twin && i < twin->construct->results.count; i++)
            ir_replace(value->construct->results.items[i], twin->construct->results.items[i]);
    }
    VECTOR_FOR_EACH (branch, &shared)
        ir_remove(*branch);
    return shared.count;
}
