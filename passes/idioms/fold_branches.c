// The fixed folding of constants that comes before the choice of forms. It only takes away what can never run or never
// matters: no access is merged with another or changes its place in the order, and the target is not asked.
//
//     if (0 == 0) { atomic add p, x } else { atomic exchange p, x }        atomic add p, x
#include "ir/evaluate.h"
#include "passes/idioms/idioms.h"
#include "passes/optimise/simplify.h"

enum { MOST_ROUNDS = 8, DEEPEST = 8 };

typedef struct {
    IrFunction *kernel;
    SideTable breaks; // of IrValueList: for each construct, those that are reached
    bool changed;
} Folder;

static bool is_object(const IrValue *pointer) { return pointer->op == IR_ADDRESS; }

// What `sum` adds to `start` or takes from it, or NULL. Whether the two differ depends on nothing else.
static IrValue *step_from(const IrValue *start, const IrValue *sum) {
    if (sum->op != IR_ADD && sum->op != IR_SUB && sum->op != IR_XOR)
        return NULL;
    if (sum->operands[0] == start)
        return sum->operands[1];
    return sum->op != IR_SUB && sum->operands[1] == start ? sum->operands[0] : NULL;
}

static IrValue *fold_comparison(IrBuilder *b, const IrValue *test) {
    const IrValue *x = test->operands[0], *y = test->operands[1];
    if (x == y)
        return ir_bool(b, test->op == IR_EQ || test->op == IR_LE_S || test->op == IR_LE_U);
    if ((test->op == IR_LT_U && ir_equals(y, 0)) || (test->op == IR_LE_U && ir_equals(x, 0)))
        return ir_bool(b, test->op == IR_LE_U);
    IrValue *step = step_from(x, y) ? step_from(x, y) : step_from(y, x);
    if (step && test->op <= IR_NE)
        return ir_immediate(b, test->op, step, 0);
    const bool tests_null = (is_object(x) && ir_equals(y, 0)) || (is_object(y) && ir_equals(x, 0));
    return tests_null && test->op <= IR_NE ? ir_bool(b, test->op == IR_NE) : NULL;
}

static IrValue *fold_pure(IrBuilder *b, IrValue *value) {
    if (value->op == IR_SELECT && ir_is_constant(value->operands[0]))
        return value->operands[value->operands[0]->bits ? 1 : 2];
    IrValue *constant = fold_constants(b, value);
    return constant || ir_ops[value->op].shape != SHAPE_COMPARE ? constant : fold_comparison(b, value);
}

static bool is_straight(const IrBlock *block) {
    IR_FOR_EACH (value, block)
        if (ir_is_construct(value))
            return false;
    return true;
}

static bool first_round_value(IrValue *value, const IrValue *loop, unsigned depth, uint64_t *bits) {
    value = ir_resolve(value);
    if (value->op == IR_CARRIED && value->merge.owner == loop)
        value = loop->operands[value->merge.index];
    if (ir_is_constant(value) || !depth) {
        *bits = value->bits;
        return ir_is_constant(value);
    }
    uint64_t operands[3] = {0};
    if (value->op == IR_RESULT) {
        const IrValue *branch = value->merge.owner;
        if (branch->op != IR_IF || !first_round_value(branch->operands[0], loop, depth - 1, operands))
            return false;
        const IrBlock *side = ir_block(branch, !operands[0]);
        return ir_falls_through(side) && is_straight(side) &&
               first_round_value(side->last->operands[value->merge.index], loop, depth - 1, bits);
    }
    if (!ir_op_has(value->op, TRAIT_PURE))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!first_round_value(value->operands[i], loop, depth - 1, &operands[i]))
            return false;
    return ir_evaluate(value->op, value->type, value->operands[0]->type, operands, bits);
}

// An if that is sure to leave the loop in its first round, or NULL.
static IrValue *first_round_exit(const IrValue *loop) {
    IR_FOR_EACH (value, ir_block(loop, 0)) {
        uint64_t truth;
        if (value->op == IR_IF && first_round_value(value->operands[0], loop, DEEPEST, &truth) &&
            is_straight(ir_block(value, !truth)) && !ir_falls_through(ir_block(value, !truth)))
            return value;
    }
    return NULL;
}

// Nothing leaves `last` for what follows it. A scope then needs no brackets.
static void end_block_after(Folder *folder, IrValue *last) {
    while (last->next)
        ir_remove(last->next);
    IrBuilder b = ir_builder_at_end(folder->kernel, last->block);
    if (last->op == IR_SCOPE) {
        ir_move_tail(ir_block(last, 0)->first, last->block, NULL);
        ir_remove(last);
    } else {
        ir_build(&b, IR_UNREACHABLE, IR_VOID, NULL, 0);
    }
    folder->changed = true;
}

static void unwrap(IrValue *scope) {
    const IrBlock *body = ir_block(scope, 0);
    IrValue *jump = body->last;
    ir_move_tail(body->first, scope->block, scope);
    ir_remove(jump);
    for (uint32_t i = 0; i < jump->operand_count; i++)
        if (!scope->construct->results.items[i]->replacement)
            ir_replace(scope->construct->results.items[i], ir_resolve(jump->operands[i]));
    ir_remove(scope);
}

static void fold_result(Folder *folder, IrValue *result, const IrValueList *breaks) {
    IrValue *common = ir_resolve(breaks->items[0]->operands[result->merge.index]);
    VECTOR_FOR_EACH (jump, breaks)
        if (ir_resolve((*jump)->operands[result->merge.index]) != common)
            return;
    if (result->replacement || ir_is_inside(common, result->merge.owner))
        return;
    ir_replace(result, common);
    folder->changed = true;
}

static void fold_block(Folder *folder, const IrBlock *block);

// Returns whether what follows it is reached.
static bool fold_inside(Folder *folder, IrValue *construct) {
    const IrBlock *body = ir_block(construct, 0);
    if (construct->op == IR_IF && ir_is_constant(construct->operands[0]))
        folder->changed |= fold_condition(construct);
    if (construct->op == IR_LOOP && first_round_exit(construct))
        end_block_after(folder, first_round_exit(construct));
    if (construct->op == IR_LOOP)
        folder->changed |= fold_carried(construct);
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        fold_block(folder, ir_block(construct, i));
    const IrValueList *breaks = &SIDE(&folder->breaks, IrValueList, construct);
    if (!breaks->count)
        return false;
    if (construct->op == IR_SCOPE && breaks->count == 1 && breaks->items[0] == body->last) {
        unwrap(construct);
        folder->changed = true;
    } else {
        VECTOR_FOR_EACH (result, &construct->construct->results)
            fold_result(folder, *result, breaks);
    }
    return true;
}

static void fold_instruction(Folder *folder, IrValue *value) {
    IrBuilder b = ir_builder_before(folder->kernel, value);
    IrValue *better = NULL;
    if (value->op == IR_BREAK)
        VECTOR_PUSH(folder->breaks.arena, &SIDE(&folder->breaks, IrValueList, value->target), value);
    else if (ir_op_has(value->op, TRAIT_PURE))
        better = fold_pure(&b, value);
    else if (value->op == IR_LOAD && !value->access.is_volatile && !value->access.hint)
        better = fold_load(&b, value);
    if (better)
        ir_replace(value, better);
    folder->changed |= better != NULL;
}

static void fold_block(Folder *folder, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        ir_update_operands(value);
        if (!ir_is_construct(value)) {
            fold_instruction(folder, value);
        } else if (!fold_inside(folder, value)) {
            if (value->op == IR_SCOPE || value->next->op != IR_UNREACHABLE)
                end_block_after(folder, value);
            return;
        }
    }
}

// Only some targets keep the parts of a vector in a run, which is never dead. So that all targets drop the same code,
// every load with a hint counts as one for the moment.
static bool remove_dead_code_alike(Pass *pass) {
    IrValueList lone = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_LOAD && value->access.hint && !value->access.run) {
            VECTOR_PUSH(pass->scratch, &lone, value);
            value->access.run = 1;
        }
    const bool changed = remove_dead_code(pass);
    VECTOR_FOR_EACH (load, &lone)
        (*load)->access.run = 0;
    return changed;
}

void fold_branches(const Pass *pass) {
    bool changed = true;
    for (unsigned round = 0; changed && round < MOST_ROUNDS; round++) {
        Pass own = *pass;
        own.scratch = arena_create_child(pass->scratch);
        Folder folder = {pass->kernel, SIDE_TABLE(own.scratch, IrValueList), false};
        ir_update_function(pass->kernel);
        fold_block(&folder, &pass->kernel->body);
        ir_update_function(pass->kernel);
        changed = free_variables(&own) || folder.changed;
        changed |= promote_variables(&own);
        ir_update_function(pass->kernel);
        changed |= remove_dead_code_alike(&own);
        arena_destroy(own.scratch);
    }
}
