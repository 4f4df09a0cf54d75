// Takes a kernel out of SSA form in a way that reads like source. Three walks do it:
//
//  1. A value with one use, later in its own block, nests in that use, unless a load would pass a store.
//  2. Statements are numbered, and each value notes the statements that read it.
//  3. A value takes over the variable of the one that it comes from if that one is dead by then, which gives
//     `sum += x` in place of a new variable and a copy.
#include "codegen/hlsl/variables.h"

#include <string.h>

enum { LARGEST_EXPRESSION = 12 }; // operations

typedef struct {
    uint32_t use_count;
    bool is_nested, is_helper;
    uint32_t size;          // of its expression
    uint32_t load_epoch;    // of the loads in its expression, or 0 if there are none
    uint32_t start, end;    // its statement's number, and that of the last one inside it
    VECTOR(uint32_t) reads; // statements, rising
    IrValueList exits;      // the breaks to a construct
    Variable *variable;
    const IrValue *heir_of; // the value whose variable it took over
} Place;

struct Placement {
    Arena *arena;
    Place *places;
    uint32_t epoch; // rises at each instruction that may change memory
    uint32_t statement_count;
};

static Place *place_of(const Placement *placement, const IrValue *value) { return &placement->places[value->id]; }

bool is_nested(const Placement *placement, const IrValue *value) { return place_of(placement, value)->is_nested; }
bool is_used(const Placement *placement, const IrValue *value) { return place_of(placement, value)->use_count; }
bool is_helper_loop(const Placement *placement, const IrValue *value) { return place_of(placement, value)->is_helper; }

static bool is_expression(const IrValue *value) {
    return ir_op_has(value->op, TRAIT_PURE) || (value->op == IR_LOAD && !value->access.is_volatile);
}

bool is_statement(const Placement *placement, const IrValue *value) {
    if (value->op == IR_LOAD && !is_used(placement, value))
        return false;
    return !is_expression(value) || (is_used(placement, value) && !is_nested(placement, value));
}

const IrValue *next_statement(const Placement *placement, const IrValue *value) {
    while (!is_statement(placement, value))
        value = value->next;
    return value;
}

Variable *variable_of(const Placement *placement, const IrValue *value) {
    Variable *variable = place_of(placement, value)->variable;
    while (variable && variable->merged_into)
        variable = variable->merged_into;
    return variable;
}

bool is_defined_in(const Placement *placement, const IrValue *value, const IrValue *construct) {
    if (ir_is_leaf(value))
        return false;
    if (value->op == IR_CARRIED && value->merge.owner == construct)
        return true;
    const Place *outer = place_of(placement, construct);
    const uint32_t start = place_of(placement, value->block ? value : value->merge.owner)->start;
    return start > outer->start && start <= outer->end;
}

static bool is_float_arithmetic(const IrValue *value) {
    const IrShape shape = ir_ops[value->op].shape;
    return shape == SHAPE_FLOAT_1 || shape == SHAPE_FLOAT_2 || shape == SHAPE_FLOAT_3;
}

static bool may_nest(const Placement *placement, const IrValue *value, const IrValue *user) {
    const Place *place = place_of(placement, value);
    if (value->block != user->block || place->use_count != 1 || !is_expression(value))
        return false;
    if (place->load_epoch && place->load_epoch != placement->epoch)
        return false;
    if (user->op == IR_BREAK || user->op == IR_REPEAT || user->op == IR_LOOP)
        return true;
    // Only a variable can be `precise`, so each run of float arithmetic ends in one.
    if (is_float_arithmetic(value) && !is_float_arithmetic(user))
        return false;
    return !value->name || (user->op == IR_SELECT && user->name && strcmp(value->name, user->name) == 0);
}

static void nest_operands(Placement *placement, const IrValue *user) {
    Place *place = place_of(placement, user);
    place->size = ir_ops[user->op].shape != SHAPE_CONVERT;
    place->load_epoch = user->op == IR_LOAD ? placement->epoch : 0;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = written_operand(user, i);
        Place *inner = place_of(placement, operand);
        if (!may_nest(placement, operand, user) ||
            (is_expression(user) && place->size + inner->size > LARGEST_EXPRESSION))
            continue;
        inner->is_nested = true;
        place->size += inner->size + (ir_ops[operand->op].shape == SHAPE_CONVERT && !inner->size);
        if (inner->load_epoch)
            place->load_epoch = inner->load_epoch;
    }
}

static bool can_be_helper(const IrValue *loop) {
    if (!loop->name || loop->construct->results.count > 1)
        return false;
    bool has_atomic = false;
    IR_WALK (value, ir_block(loop, 0)) {
        if (value->op == IR_RETURN || value->op == IR_LOOP || ir_op_has(value->op, TRAIT_SYNCHRONISES))
            return false;
        const IrValue *root = ir_is_access(value) ? value->operands[0]->operands[0] : NULL;
        if (root && root->op == IR_ADDRESS && root->object->space == SPACE_LOCAL)
            return false;
        has_atomic |= value->op == IR_ATOMIC;
    }
    return has_atomic;
}

static void nest_expressions(Placement *placement, const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        for (uint32_t i = 0; value->op != IR_CELL && i < value->operand_count; i++)
            place_of(placement, written_operand(value, i))->use_count++;
    IR_WALK (value, &kernel->body) {
        if (value->op == IR_CELL)
            continue;
        nest_operands(placement, value);
        placement->epoch += !is_expression(value);
        place_of(placement, value)->is_helper = value->op == IR_LOOP && can_be_helper(value);
    }
}

static void note_reads(Placement *placement, const IrValue *user) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = written_operand(user, i);
        if (is_nested(placement, operand))
            note_reads(placement, operand);
        else if (!ir_is_leaf(operand))
            VECTOR_PUSH(placement->arena, &place_of(placement, operand)->reads, placement->statement_count);
    }
}

static void number_statements(Placement *placement, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        Place *place = place_of(placement, value);
        place->start = ++placement->statement_count;
        if (is_statement(placement, value))
            note_reads(placement, value);
        if (value->op == IR_BREAK)
            VECTOR_PUSH(placement->arena, &place_of(placement, value->target)->exits, value);
        for (unsigned i = 0; i < ir_block_count(value); i++)
            number_statements(placement, ir_block(value, i));
        place->end = placement->statement_count;
    }
}

// Whether a statement after `after`, up to `last`, reads the value.
static bool is_read_between(const Place *place, uint32_t after, uint32_t last) {
    uint32_t low = 0, high = place->reads.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (place->reads.items[middle] <= after)
            low = middle + 1;
        else
            high = middle;
    }
    return low < place->reads.count && place->reads.items[low] <= last;
}

static const IrBlock *defining_block(const IrValue *value) {
    if (value->op == IR_CARRIED)
        return ir_block(value->merge.owner, 0);
    return value->op == IR_RESULT ? value->merge.owner->block : value->block;
}

// Whether a path from statement number `after`, which is `statement` or lies in it, may go on to read the value.
static bool is_live(const Placement *placement, const IrValue *value, const IrValue *statement, uint32_t after) {
    for (const IrBlock *block = statement->block;; block = block->owner->block) {
        if (is_read_between(place_of(placement, value), after, place_of(placement, block->last)->end))
            return true;
        if (block == defining_block(value))
            return false;
        if (block->owner->op == IR_LOOP)
            return true;
        after = place_of(placement, block->owner)->end;
    }
}

static bool names_agree(const Variable *variable, const IrValue *value) {
    return !variable->source_name || !value->name || strcmp(variable->source_name, value->name) == 0;
}

static void give_variable(Placement *placement, const IrValue *value, Variable *variable, const IrValue *heir_of) {
    if (!variable)
        variable = ARENA_NEW(placement->arena, Variable);
    variable->type = value->type;
    if (!variable->source_name)
        variable->source_name = value->name;
    if (!value->block)
        variable->claimed_by = value->merge.owner;
    place_of(placement, value)->variable = variable;
    place_of(placement, value)->heir_of = heir_of;
}

// A value that `statement` reads for the last time, and that the source knows by the same name.
static const IrValue *find_earlier_self(const Placement *placement, const IrValue *statement, const IrValue *user) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = written_operand(user, i);
        const IrValue *found = is_nested(placement, operand) ? find_earlier_self(placement, statement, operand) : NULL;
        const Variable *variable = variable_of(placement, operand);
        if (variable && variable->source_name && variable->type == statement->type &&
            names_agree(variable, statement) &&
            !is_live(placement, operand, statement, place_of(placement, statement)->end))
            found = operand;
        if (found)
            return found;
    }
    return NULL;
}

static void assign_value(Placement *placement, const IrValue *value) {
    const IrValue *earlier = value->name && is_expression(value) ? find_earlier_self(placement, value, value) : NULL;
    give_variable(placement, value, earlier ? variable_of(placement, earlier) : NULL, earlier);
}

static void assign_carried(Placement *placement, const IrValue *loop, const IrValue *carried) {
    const IrValue *first = loop->operands[carried->merge.index];
    Variable *variable = variable_of(placement, first);
    if (variable && variable->claimed_by != loop && names_agree(variable, carried) &&
        !is_helper_loop(placement, loop) && !is_live(placement, first, loop, place_of(placement, loop)->start))
        give_variable(placement, carried, variable, first);
    else
        give_variable(placement, carried, NULL, NULL);
}

// What held the value's variable when the construct began, or NULL if the variable is born inside it.
static const IrValue *holder_before(const Placement *placement, const IrValue *value, const IrValue *construct) {
    while (value && is_defined_in(placement, value, construct))
        value = place_of(placement, value)->heir_of;
    return value;
}

static Variable *free_variable(const Placement *placement, const IrValue *jump, const IrValue *result) {
    Variable *variable = variable_of(placement, jump->operands[result->merge.index]);
    return variable && variable->claimed_by != result->merge.owner && names_agree(variable, result) ? variable : NULL;
}

static void assign_result(Placement *placement, const IrValue *construct, const IrValue *result) {
    const Place *place = place_of(placement, construct);
    Variable *born_inside[2] = {NULL, NULL};
    VECTOR_FOR_EACH (jump, &place->exits) {
        Variable *variable = free_variable(placement, *jump, result);
        if (!variable)
            continue;
        const IrValue *holder = holder_before(placement, (*jump)->operands[result->merge.index], construct);
        if (!holder) {
            born_inside[construct->op == IR_IF && born_inside[0]] = variable;
        } else if (!place->is_helper && !is_live(placement, holder, construct, place->end)) {
            give_variable(placement, result, variable, holder);
            return;
        }
    }
    if (born_inside[1]) // the two arms of an if never run together
        born_inside[1]->merged_into = born_inside[0];
    give_variable(placement, result, born_inside[0], NULL);
}

static void assign_variables(Placement *placement, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        if (!ir_is_construct(value)) {
            if (value->type != IR_VOID && is_statement(placement, value))
                assign_value(placement, value);
            continue;
        }
        VECTOR_FOR_EACH (carried, &value->construct->carried)
            assign_carried(placement, value, *carried);
        for (unsigned i = 0; i < ir_block_count(value); i++)
            assign_variables(placement, ir_block(value, i));
        VECTOR_FOR_EACH (carried, &value->construct->carried)
            variable_of(placement, *carried)->claimed_by = NULL;
        VECTOR_FOR_EACH (result, &value->construct->results)
            assign_result(placement, value, *result);
    }
}

Placement *place_values(Arena *arena, const IrFunction *kernel) {
    Placement *placement = ARENA_NEW(arena, Placement);
    *placement = (Placement){.arena = arena, .places = ARENA_ARRAY(arena, Place, kernel->value_count), .epoch = 1};
    nest_expressions(placement, kernel);
    number_statements(placement, &kernel->body);
    assign_variables(placement, &kernel->body);
    return placement;
}
