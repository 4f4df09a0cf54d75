// Removes scopes and the breaks that leave several constructs at once.
//
// Where one path leads on from a construct, what follows moves onto that path:
//
//     scope { if (a) break; rest }                     if (a) {} else { rest }
//
// Elsewhere the construct catches the break, and a flag passes it on:
//
//     scope { loop { if (a) break scope; ... } rest }  left = loop { if (a) break true; ... }; if (left) {} else { rest
//     }
//
// Targets are settled from the inside out, and each has flags of its own, so that a divergent break to one does not
// make a uniform break to another look divergent.
#include "passes/passes.h"

// Each early exit nests the rest of its block one level deeper. Longer runs are halved, which keeps the depth
// logarithmic: shader compilers limit it.
enum { LONGEST_RUN = 8 };

typedef struct {
    IrFunction *function;
    Arena *scratch;
    Table breaks; // construct -> IrValueList; one that has gone elsewhere since is dropped by breaks_to
    bool changed;
} Lowering;

static void settle(Lowering *lowering, IrValue *target);

static IrValueList *list_of(Lowering *lowering, const IrValue *target) {
    IrValueList *list = table_find_pointer(&lowering->breaks, target);
    if (!list)
        table_set_pointer(&lowering->breaks, target, list = ARENA_NEW(lowering->scratch, IrValueList));
    return list;
}

// A copy, which stays as it is while breaks are redirected.
static IrValueList breaks_to(Lowering *lowering, const IrValue *target) {
    IrValueList current = {0};
    VECTOR_FOR_EACH (jump, list_of(lowering, target))
        if ((*jump)->target == target)
            VECTOR_PUSH(lowering->scratch, &current, *jump);
    return current;
}

static void aim(Lowering *lowering, IrValue *jump, IrValue *target) {
    jump->target = target;
    VECTOR_PUSH(lowering->scratch, list_of(lowering, target), jump);
    lowering->changed = true;
}

static void build_break(Lowering *lowering, IrBuilder *b, IrValue *target, IrValue *const *values, uint32_t count) {
    aim(lowering, ir_build(b, IR_BREAK, IR_VOID, values, count), target);
}

static void remove_break(IrValue *jump) {
    jump->target = NULL;
    ir_remove(jump);
}

static void remove_tail(IrValue *first) {
    IrBlock dead = {0};
    ir_move_tail(first, &dead, NULL);
    IR_WALK (value, &dead)
        if (value->op == IR_BREAK)
            value->target = NULL;
}

static IrValueList breaks_inside(Lowering *lowering, const IrValue *construct, const IrValue *target) {
    const IrValueList all = breaks_to(lowering, target);
    IrValueList inside = {0};
    VECTOR_FOR_EACH (jump, &all)
        if (ir_is_inside(*jump, construct))
            VECTOR_PUSH(lowering->scratch, &inside, *jump);
    return inside;
}

static IrValue *add_result_like(Lowering *lowering, IrValue *construct, const IrValue *model) {
    IrValue *result = ir_add_result(lowering->function, construct, model->type);
    result->name = model->name;
    return result;
}

static void append_operand(Lowering *lowering, IrValue *jump, IrValue *value) {
    ir_append_operands(lowering->function, jump, &value, 1);
}

// Replaces a construct's results by what its only break gives, and removes that break.
static void forward_results(IrValue *jump) {
    const IrValueList *results = &jump->target->construct->results;
    for (uint32_t i = 0; i < results->count; i++)
        ir_replace(results->items[i], ir_resolve(jump->operands[i]));
    remove_break(jump);
}

// `jump` leaves a construct that `next` alone follows: it goes straight to the target of `next`.
static void skip_to(Lowering *lowering, IrValue *jump, const IrValue *next) {
    IrValue **values = ARENA_ARRAY(lowering->scratch, IrValue *, next->operand_count);
    for (uint32_t i = 0; i < next->operand_count; i++) {
        IrValue *value = ir_resolve(next->operands[i]);
        const bool is_passed_on = value->op == IR_RESULT && value->merge.owner == jump->target;
        values[i] = is_passed_on ? jump->operands[value->merge.index] : value;
    }
    IrBuilder b = ir_builder_at_end(lowering->function, jump->block);
    b.location = jump->location;
    remove_break(jump);
    build_break(lowering, &b, next->target, values, next->operand_count);
}

// Leaves nothing after the construct in its block, and no break to it, if that can be done without copying code.
static bool absorb_rest(Lowering *lowering, IrValue *construct, const IrValue *target) {
    const IrValueList exits = breaks_to(lowering, construct);
    IrValue *next = construct->next;
    if (exits.count == 1 && construct->op == IR_IF) {
        IrBlock *path = exits.items[0]->block;
        forward_results(exits.items[0]);
        ir_move_tail(next, path, NULL);
        return true;
    }
    if (exits.count && !(next->op == IR_BREAK && next->target == target))
        return false;
    VECTOR_FOR_EACH (jump, &exits)
        skip_to(lowering, *jump, next);
    remove_tail(next);
    return true;
}

// The construct stands last in its block, so its end is as good as the target's.
static void catch_plainly(Lowering *lowering, IrValue *construct, IrValue *target) {
    IrValueList *results = &construct->construct->results;
    *results = (IrValueList){0};
    VECTOR_FOR_EACH (result, &target->construct->results)
        add_result_like(lowering, construct, *result);
    const IrValueList leaving = breaks_inside(lowering, construct, target);
    VECTOR_FOR_EACH (jump, &leaving)
        aim(lowering, *jump, construct);
    IrBuilder b = ir_builder_at_end(lowering->function, construct->block);
    b.location = construct->location;
    build_break(lowering, &b, target, results->items, results->count);
}

// The operand that all these breaks share, if it is visible after the construct.
static IrValue *common_operand(const IrValueList *jumps, uint32_t index, const IrValue *construct) {
    IrValue *first = ir_resolve(jumps->items[0]->operands[index]);
    VECTOR_FOR_EACH (jump, jumps)
        if (ir_resolve((*jump)->operands[index]) != first)
            return NULL;
    return ir_is_inside(first, construct) ? NULL : first;
}

// The construct's results gain the target's and a flag. A path gives zero for those that it has no use for.
static void catch_with_flag(Lowering *lowering, IrValue *construct, IrValue *target) {
    const IrValueList staying = breaks_to(lowering, construct), leaving = breaks_inside(lowering, construct, target);
    const IrValueList *wanted = &target->construct->results, *results = &construct->construct->results;
    const uint32_t own_count = results->count;
    IrBuilder b = ir_builder_before(lowering->function, construct->next);
    b.location = leaving.items[0]->location;

    IrValue **passed = ARENA_ARRAY(lowering->scratch, IrValue *, wanted->count);
    VECTOR(uint32_t) caught = {0};
    for (uint32_t i = 0; i < wanted->count; i++) {
        passed[i] = common_operand(&leaving, i, construct);
        if (!passed[i]) {
            passed[i] = add_result_like(lowering, construct, wanted->items[i]);
            VECTOR_PUSH(lowering->scratch, &caught, i);
        }
    }
    IrValue *flag = ir_add_result(lowering->function, construct, IR_BOOL);
    flag->name = "leave";

    VECTOR_FOR_EACH (jump, &staying)
        for (uint32_t i = own_count; i < results->count; i++)
            append_operand(lowering, *jump, ir_constant(&b, results->items[i]->type, 0));
    VECTOR_FOR_EACH (jump, &leaving) {
        IrValue **values = ARENA_ARRAY(lowering->function->module->arena, IrValue *, results->count);
        for (uint32_t i = 0; i < own_count; i++)
            values[i] = ir_constant(&b, results->items[i]->type, 0);
        for (uint32_t i = 0; i < caught.count; i++)
            values[own_count + i] = (*jump)->operands[caught.items[i]];
        values[results->count - 1] = ir_bool(&b, true);
        (*jump)->operands = values;
        (*jump)->operand_count = results->count;
        aim(lowering, *jump, construct);
    }

    IrValue *test = ir_begin_if(&b, flag);
    build_break(lowering, &b, target, passed, wanted->count);
    ir_begin_else(&b, test);
    build_break(lowering, &b, test, NULL, 0);
}

static IrValue *choose(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    if (if_true == if_false)
        return if_true;
    if (if_true->type == IR_BOOL && ir_equals(if_true, true))
        return ir_equals(if_false, false) ? condition : ir_binary(b, IR_OR, condition, if_false);
    if (if_true->type == IR_BOOL && ir_equals(if_false, false))
        return ir_binary(b, IR_AND, condition, if_true);
    if (if_true->type == IR_BOOL && ir_equals(if_true, false) && ir_equals(if_false, true))
        return ir_not(b, condition);
    return ir_select(b, condition, if_true, if_false);
}

// An if that has caught breaks may do nothing but pick its results.
static void flatten_if_empty(Lowering *lowering, IrValue *test) {
    const IrValue *first = ir_block(test, 0)->first, *second = ir_block(test, 1)->first;
    if (first->op != IR_BREAK || first->target != test || second->op != IR_BREAK || second->target != test)
        return;
    IrBuilder b = ir_builder_before(lowering->function, test);
    for (uint32_t i = 0; i < first->operand_count; i++)
        ir_replace(
            test->construct->results.items[i],
            choose(&b, ir_resolve(test->operands[0]), ir_resolve(first->operands[i]), ir_resolve(second->operands[i])));
    ir_remove(test);
}

// Afterwards no break to the target lies inside the construct.
static void catch_breaks(Lowering *lowering, IrValue *construct, IrValue *target) {
    if (absorb_rest(lowering, construct, target))
        catch_plainly(lowering, construct, target);
    else
        catch_with_flag(lowering, construct, target);
    settle(lowering, construct);
    if (construct->op == IR_IF)
        flatten_if_empty(lowering, construct);
}

// The value as code after the scope can see it. A pointer is computed again, because shaders have no variable for one.
static IrValue *export_value(Lowering *lowering, Table *exported, IrValue *scope, IrValue *user, IrValue *value) {
    value = ir_resolve(value);
    if (!ir_is_inside(value, scope))
        return value;
    if (value->type == IR_POINTER && ir_op_has(value->op, TRAIT_PURE)) {
        IrValue *copy = ir_value_create(lowering->function, value->op, value->type, value->operand_count);
        copy->space = value->space;
        copy->location = value->location;
        for (uint32_t i = 0; i < value->operand_count; i++)
            copy->operands[i] = export_value(lowering, exported, scope, user, value->operands[i]);
        ir_insert(user->block, user, copy);
        return copy;
    }
    IrValue *result = table_find_pointer(exported, value);
    if (!result) {
        table_set_pointer(exported, value, result = add_result_like(lowering, scope, value));
        append_operand(lowering, ir_block(scope, 0)->last, value);
    }
    return result;
}

static IrValue *wrap_in_scope(Lowering *lowering, IrValue *first, const IrValue *last) {
    IrBuilder b = ir_builder_before(lowering->function, first);
    IrBlock *block = first->block;
    IrValue *scope = ir_begin_scope(&b), *rest = last->next;
    while (scope->next != rest) {
        IrValue *value = scope->next;
        ir_remove(value);
        ir_insert(b.block, NULL, value);
    }
    build_break(lowering, &b, scope, NULL, 0);

    Table exported = {.arena = lowering->scratch};
    for (IrValue *user = rest; user; user = ir_walk_next(block, user))
        for (uint32_t i = 0; i < user->operand_count; i++)
            user->operands[i] = export_value(lowering, &exported, scope, user, user->operands[i]);
    return scope;
}

// The constructs of a block that hold a break to the block's owner, in order.
static IrValueList find_early_exits(Lowering *lowering, const IrBlock *block) {
    const IrValueList jumps = breaks_to(lowering, block->owner);
    Table holders = {.arena = lowering->scratch};
    VECTOR_FOR_EACH (jump, &jumps) {
        IrValue *holder = *jump;
        while (ir_parent(holder) != block->owner)
            holder = ir_parent(holder);
        if (holder != *jump && holder->block == block)
            table_set_pointer(&holders, holder, holder);
    }
    IrValueList exits = {0};
    for (IrValue *value = block->first; exits.count < holders.count; value = value->next)
        if (ir_is_construct(value) && table_find_pointer(&holders, value))
            VECTOR_PUSH(lowering->scratch, &exits, value);
    return exits;
}

static void settle_block(Lowering *lowering, const IrBlock *block) {
    for (IrValueList exits; (exits = find_early_exits(lowering, block)).count;) {
        IrValue *first = exits.items[0];
        if (exits.count > LONGEST_RUN)
            first = wrap_in_scope(lowering, first, exits.items[exits.count / 2 - 1]);
        catch_breaks(lowering, first, block->owner);
    }
}

static void settle_loop(Lowering *lowering, IrValue *loop) {
    const IrValueList jumps = breaks_to(lowering, loop);
    VECTOR_FOR_EACH (jump, &jumps) {
        if ((*jump)->target != loop)
            continue;
        IrValue *outermost = NULL;
        for (IrValue *around = ir_parent(*jump); around != loop; around = ir_parent(around))
            if (around->op == IR_LOOP)
                outermost = around;
        if (outermost)
            catch_breaks(lowering, outermost, loop);
    }
}

static void dissolve_scope(Lowering *lowering, IrValue *scope) {
    IrBlock *body = ir_block(scope, 0);
    if (body->last->op == IR_BREAK && body->last->target == scope)
        forward_results(body->last);
    else
        remove_tail(scope->next);
    ir_move_tail(body->first, scope->block, scope);
    ir_remove(scope);
    lowering->changed = true;
}

// Brings the breaks to one construct into the final form. The constructs inside it have that form already.
static void settle(Lowering *lowering, IrValue *target) {
    if (target->op == IR_LOOP) {
        settle_loop(lowering, target);
        return;
    }
    for (unsigned i = 0; i < ir_block_count(target); i++)
        settle_block(lowering, ir_block(target, i));
    if (target->op == IR_SCOPE)
        dissolve_scope(lowering, target);
}

// Backwards, since settling a scope may remove what follows it.
static void settle_all(Lowering *lowering, const IrBlock *block) {
    for (IrValue *value = block->last, *previous; value; value = previous) {
        previous = value->previous;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            settle_all(lowering, ir_block(value, i));
        if (ir_is_construct(value))
            settle(lowering, value);
    }
}

bool lower_breaks(Pass *pass) {
    IrFunction *function = pass->kernel;
    Arena *scratch = pass->scratch;
    Lowering lowering = {.function = function, .scratch = scratch, .breaks = {.arena = scratch}};
    IR_WALK (value, &function->body)
        if (value->op == IR_BREAK)
            VECTOR_PUSH(scratch, list_of(&lowering, value->target), value);
    settle_all(&lowering, &function->body);
    ir_update_function(function);
    return lowering.changed;
}
