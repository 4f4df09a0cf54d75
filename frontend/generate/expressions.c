// The IR of expressions. Operands go left to right, and an assignment's right side first.
#include "frontend/generate/generator.h"

typedef struct {
    const Expression *value;
    const Place *first;
} Repetition;

void locate(Generator *g, Location location) {
    if (!g->keeps_location && location.file)
        g->b.location = location;
}

// Doubles in the prelude, and those that a builtin prints, say nothing of what the user wants.
static void note_doubles(Generator *g, const Expression *expression, const Type *type) {
    if (type->kind != TYPE_DOUBLE || g->keeps_location || !g->routine->function || g->routine->function->is_builtin)
        return;
    if (!is_constant(expression) || expression->is_explicit)
        g->routine->asks_for_doubles = true;
    else if (!g->routine->double_literal.file)
        g->routine->double_literal = expression->location;
}

static Place variable_place(Generator *g, const Expression *expression) {
    Variable *variable = expression->variable;
    IrValue *address = table_find_pointer(&g->addresses, variable);
    if (variable->space != SPACE_LOCAL) {
        address = ir_address(&g->b, unit_object(g->unit, variable));
    } else if (!address) {
        // Either a switch jumps over the declaration, or this is a constant expression that cannot have the variable.
        const bool is_empty = variable->type->kind == TYPE_RECORD && !variable->type->record->used_bits;
        if (!is_empty && (!g->routine->function || variable->function != g->routine->function))
            g->missing = variable;
        address = place_new(g, variable->type, variable->name, variable->alignment).address;
        table_set_pointer(&g->addresses, variable, address);
    }
    Place place = place_at(address, expression->type);
    if (address->op == IR_ADDRESS && !variable->is_dynamic)
        place.alignment = address->object->alignment;
    return place;
}

static void name_value(IrValue *value, const Expression *target) {
    if (target->kind == EXPRESSION_VARIABLE && !value->name && !ir_is_leaf(value))
        value->name = target->variable->name;
}

static Place store_result(Generator *g, const Expression *expression, Place place, IrValue *value) {
    locate(g, expression->location);
    name_value(value, expression->operands[0]);
    note_doubles(g, expression, place.type);
    store_scalar(g, &place, value);
    place.value = place.bit_field ? NULL : value;
    return place;
}

static Place emit_assignment(Generator *g, const Expression *expression) {
    const Expression *target = expression->operands[0], *source = expression->operands[1];
    if (!type_is_aggregate(target->type)) {
        IrValue *value = emit_value(g, source);
        return store_result(g, expression, emit_place(g, target), value);
    }
    Place from;
    if (source->kind == EXPRESSION_LOAD) {
        from = emit_place(g, source->operands[0]);
        from.is_invariant = source->access.is_invariant;
    } else {
        from = place_new(g, source->type, NULL, 0);
        emit_into(g, source, &from);
    }
    const Held held = hold(g, &from);
    const Place to = emit_place(g, target);
    locate(g, expression->location);
    store_held(g, &to, &held);
    return to;
}

static Place emit_modification(Generator *g, const Expression *expression) {
    emit_effects(g, expression->operands[1]);
    Place place = emit_place(g, expression->operands[0]);
    locate(g, expression->location);
    IrValue *old = load_scalar(g, &place);
    table_set_pointer(&g->values, expression->variable, old);
    place = store_result(g, expression, place, emit_value(g, expression->operands[2]));
    if (expression->yields_old)
        place.value = old;
    return place;
}

// Runs `side` on one branch or the other.
static void emit_branches(Generator *g, const Expression *conditional,
                          void (*side)(Generator *, const Expression *, const Place *), const Place *destination) {
    IrValue *condition = emit_value(g, conditional->operands[0]);
    locate(g, conditional->location);
    IrValue *choice = ir_begin_if(&g->b, condition);
    side(g, conditional->operands[1], destination);
    ir_begin_else(&g->b, choice);
    side(g, conditional->operands[2], destination);
    ir_end(&g->b, choice);
}

static void store_address(Generator *g, const Expression *expression, const Place *destination) {
    store_scalar(g, destination, emit_place(g, expression).address);
}

static void discard(Generator *g, const Expression *expression, const Place *destination) {
    (void)destination;
    emit_effects(g, expression);
}

static const Expression *emit_all_but_last(Generator *g, const Expression *sequence) {
    for (uint32_t i = 0; i + 1 < sequence->count; i++)
        emit_effects(g, sequence->operands[i]);
    return sequence->operands[sequence->count - 1];
}

static Place emit_subobject(Generator *g, const Expression *expression) {
    const Place whole = emit_place(g, expression->operands[0]);
    IrValue *bytes = expression->kind == EXPRESSION_ELEMENT ? emit_value(g, expression->operands[1]) : NULL;
    locate(g, expression->location);
    Place place = bytes ? place_element(g, &whole, expression->type, bytes, type_size(expression->type))
                        : place_field(g, &whole, expression->field);
    place.type = expression->type;
    return place;
}

static Place emit_chosen_place(Generator *g, const Expression *expression) {
    const Place pointer = place_new(g, basic_type(TYPE_NULLPTR), NULL, 0);
    emit_branches(g, expression, store_address, &pointer);
    return place_at(load_scalar(g, &pointer), expression->type);
}

static Place emit_temporary(Generator *g, const Expression *value) {
    const Place place = place_new(g, value->type, NULL, 0);
    emit_into(g, value, &place);
    return place;
}

static Place emit_dereference(Generator *g, const Expression *expression) {
    Place place = place_at(emit_value(g, expression->operands[0]), expression->type);
    place.hint = expression->access.hint;
    place.is_volatile |= expression->access.is_volatile;
    return place;
}

Place emit_place(Generator *g, const Expression *expression) {
    switch (expression->kind) {
    case EXPRESSION_VARIABLE: return variable_place(g, expression);
    case EXPRESSION_MEMBER:
    case EXPRESSION_ELEMENT: return emit_subobject(g, expression);
    case EXPRESSION_DEREFERENCE: return emit_dereference(g, expression);
    case EXPRESSION_ASSIGN: return emit_assignment(g, expression);
    case EXPRESSION_MODIFY: return emit_modification(g, expression);
    case EXPRESSION_CONDITIONAL: return emit_chosen_place(g, expression);
    case EXPRESSION_SEQUENCE: return emit_place(g, emit_all_but_last(g, expression));
    default: return emit_temporary(g, expression->operands[0]);
    }
}

// The expression that is all of a builtin's body, if its parameters need no memory. Such a call is expanded on the
// spot, which spares the passes work and gives its instructions the user's location.
static const Expression *sole_expression(Generator *g, Function *function) {
    if (!function->is_builtin || function->self)
        return NULL;
    check_body(g->unit->checker, function);
    if (function->progress != PROGRESS_DONE || function->report || function->body->list.count != 1)
        return NULL;
    VECTOR_FOR_EACH (variable, &function->variables)
        if (type_is_aggregate((*variable)->type) || (*variable)->uses != (*variable)->loads)
            return NULL;
    const Statement *only = function->body->list.items[0];
    const bool gives_result =
        only->kind == STATEMENT_RETURN || (only->kind == STATEMENT_EXPRESSION && function->result->kind == TYPE_VOID);
    return gives_result ? only->expression : NULL;
}

static IrValue *expand_builtin(Generator *g, const Function *function, const Expression *body,
                               IrValue *const *arguments, const Place *destination) {
    const bool kept_location = g->keeps_location;
    IrValue *result = NULL;
    for (uint32_t i = 0; i < function->variables.count; i++)
        table_set_pointer(&g->values, function->variables.items[i], arguments[i]);
    g->keeps_location = true;
    if (destination)
        emit_into(g, body, destination);
    else if (function->result->kind == TYPE_VOID)
        emit_effects(g, body);
    else
        result = emit_value(g, body);
    g->keeps_location = kept_location;
    return result;
}

static IrValue *call_function(Generator *g, Function *function, IrValue *const *arguments, uint32_t count) {
    Routine *callee = unit_routine(g->unit, function);
    VECTOR_PUSH(g->unit->module->arena, &g->routine->callees, callee);
    return ir_call(&g->b, callee->ir, arguments, count);
}

// `destination` is where a class goes, and is passed first.
static IrValue *emit_call(Generator *g, const Expression *call, const Place *destination) {
    Function *function = call->function;
    IrValue **arguments = ARENA_ARRAY(g->unit->module->arena, IrValue *, call->count + 1) + 1;
    for (uint32_t i = 0; i < call->count; i++) {
        const uint32_t index = call->is_swapped ? call->count - 1 - i : i;
        arguments[index] = emit_value(g, call->operands[index]);
    }
    locate(g, call->location);
    const Expression *body = sole_expression(g, function);
    if (body)
        return expand_builtin(g, function, body, arguments, destination);
    if (!destination)
        return call_function(g, function, arguments, call->count);
    // The callee takes its pointer to be aligned.
    const bool is_aligned = destination->alignment >= type_alignment(call->type);
    const Place result = is_aligned ? *destination : place_new(g, call->type, NULL, 0);
    arguments[-1] = result.address;
    call_function(g, function, arguments - 1, call->count + 1);
    if (!is_aligned)
        copy_place(g, destination, &result);
    return NULL;
}

// The prelude counts on wrapping whatever the options are. A cast to a type of the same size only changes the type of
// an operation, so it is the operands that tell `(int)(u + v)` from a signed sum.
static bool never_overflows(const Generator *g, const Expression *operation) {
    const SourceFile *file = operation->location.file;
    return g->unit->checker->options->never_overflows && file && !file->is_builtin &&
           (operation->op == IR_ADD || operation->op == IR_SUB || operation->op == IR_MUL) &&
           type_is_signed(operation->type) && type_ir(operation->type) >= IR_I32 &&
           type_is_signed(operation->operands[0]->type) && type_is_signed(operation->operands[1]->type);
}

static IrValue *emit_operation(Generator *g, const Expression *expression) {
    IrValue *few[3],
        **operands = expression->count <= 3 ? few : ARENA_ARRAY(g->unit->module->arena, IrValue *, expression->count);
    for (uint32_t i = 0; i < expression->count; i++)
        operands[expression->is_swapped ? 1 - i : i] = emit_value(g, expression->operands[i]);
    locate(g, expression->location);
    if (expression->is_explicit)
        note_doubles(g, expression, expression->type);
    IrValue *value = ir_build(&g->b, expression->op, type_ir(expression->type), operands, expression->count);
    if (ir_is_access(value) || expression->op == IR_FENCE)
        value->access = expression->access;
    value->no_wrap = never_overflows(g, expression);
    return value;
}

static IrValue *emit_load(Generator *g, const Expression *load) {
    const Expression *source = load->operands[0];
    IrValue *bound = source->kind == EXPRESSION_VARIABLE && g->keeps_location
                         ? table_find_pointer(&g->values, source->variable)
                         : NULL;
    if (bound)
        return bound;
    Place place = emit_place(g, source);
    if (place.value)
        return place.value;
    place.is_invariant = load->access.is_invariant;
    locate(g, source->location);
    note_doubles(g, load, load->type);
    return load_scalar(g, &place);
}

static IrValue *emit_choice(Generator *g, const Expression *expression) {
    const Place result = place_new(g, expression->type, NULL, 0);
    emit_branches(g, expression, emit_into, &result);
    return load_scalar(g, &result);
}

static IrValue *bound_value(Generator *g, const Expression *expression) {
    IrValue *value = table_find_pointer(&g->values, expression->variable);
    if (!value)
        g->missing = expression->variable;
    return value ? value : ir_constant(&g->b, type_ir(expression->type), 0);
}

IrValue *emit_value(Generator *g, const Expression *expression) {
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        note_doubles(g, expression, expression->type);
        return ir_constant(&g->b, type_ir(expression->type), expression->bits);
    case EXPRESSION_BUILTIN: return ir_builtin(&g->b, (IrBuiltin)(expression->bits / 3), expression->bits % 3);
    case EXPRESSION_BOUND: return bound_value(g, expression);
    case EXPRESSION_LOAD: return emit_load(g, expression);
    case EXPRESSION_ADDRESS: return emit_place(g, expression->operands[0]).address;
    case EXPRESSION_OPERATION: return emit_operation(g, expression);
    case EXPRESSION_CALL: return emit_call(g, expression, NULL);
    case EXPRESSION_CONDITIONAL: return emit_choice(g, expression);
    case EXPRESSION_SEQUENCE: return emit_value(g, emit_all_but_last(g, expression));
    default:
        fail(g->unit->checker, expression->location, "internal error: this expression has no value");
        return ir_i32(&g->b, 0);
    }
}

static void emit_repeated(Generator *g, IrValue *bytes, uint64_t step, const void *data) {
    const Repetition *repetition = data;
    const Place element = place_element(g, repetition->first, repetition->value->type, bytes, step);
    if (spend(g->unit->checker, g->b.location, 1))
        emit_into(g, repetition->value, &element);
}

static void emit_list(Generator *g, const Expression *list, const Place *destination) {
    if (list->variable)
        table_set_pointer(&g->values, list->variable, destination->address);
    for (uint32_t i = 0; i < list->count; i++) {
        const Expression *part = list->operands[i], *value = part->operands[0];
        if (value->kind == EXPRESSION_UNSET)
            continue;
        const Place place = part->field ? place_field(g, destination, part->field)
                                        : place_part(g, destination, value->type, part->bits);
        if (part->field)
            emit_into(g, value, &place);
        else
            for_each_element(g, value->type, part->repeat, emit_repeated, &(Repetition){value, &place});
    }
}

static void emit_copy(Generator *g, const Expression *load, const Place *destination) {
    Place source = emit_place(g, load->operands[0]);
    source.is_invariant = load->access.is_invariant;
    locate(g, load->location);
    copy_place(g, destination, &source);
}

// The destination is a new object, which the expression cannot otherwise name.
void emit_into(Generator *g, const Expression *expression, const Place *destination) {
    if (expression->kind == EXPRESSION_UNSET)
        return;
    if (!type_is_aggregate(expression->type)) {
        store_scalar(g, destination, emit_value(g, expression));
        return;
    }
    switch (expression->kind) {
    case EXPRESSION_ZERO: zero_place(g, destination); break;
    case EXPRESSION_LIST: emit_list(g, expression, destination); break;
    case EXPRESSION_LOAD: emit_copy(g, expression, destination); break;
    case EXPRESSION_CONDITIONAL: emit_branches(g, expression, emit_into, destination); break;
    case EXPRESSION_SEQUENCE: emit_into(g, emit_all_but_last(g, expression), destination); break;
    default: emit_call(g, expression, destination); break;
    }
}

static void emit_declaration(Generator *g, const Expression *declaration) {
    const Variable *variable = declaration->variable;
    const Expression *value = declaration->operands[0];
    locate(g, variable->location);
    const Place place = place_new(g, variable->type, variable->name, variable->alignment);
    table_set_pointer(&g->addresses, variable, place.address);
    note_doubles(g, declaration, type_innermost(variable->type));
    if (type_is_aggregate(value->type) || value->kind == EXPRESSION_UNSET) {
        emit_into(g, value, &place);
        return;
    }
    IrValue *scalar = emit_value(g, value);
    name_value(scalar, &(Expression){EXPRESSION_VARIABLE, .variable = declaration->variable});
    locate(g, variable->location);
    store_scalar(g, &place, scalar);
}

static void emit_initialization(Generator *g, const Expression *expression) {
    const Place place = emit_place(g, expression->operands[0]);
    emit_into(g, expression->operands[1], &place);
}

static void emit_unused_place(Generator *g, const Expression *expression) {
    const Place place = emit_place(g, expression);
    const bool is_read = expression->kind != EXPRESSION_ASSIGN && expression->kind != EXPRESSION_MODIFY &&
                         expression->kind != EXPRESSION_TEMPORARY;
    if (is_read && place.is_volatile && type_is_scalar(place.type))
        load_scalar(g, &place);
}

void emit_effects(Generator *g, const Expression *expression) {
    switch (expression->kind) {
    case EXPRESSION_UNSET: return;
    case EXPRESSION_DECLARE: emit_declaration(g, expression); return;
    case EXPRESSION_INITIALIZE: emit_initialization(g, expression); return;
    case EXPRESSION_BIND:
        table_set_pointer(&g->values, expression->variable, emit_value(g, expression->operands[0]));
        return;
    case EXPRESSION_STATEMENT: emit_statement(g, expression->statement); return;
    case EXPRESSION_CONDITIONAL: emit_branches(g, expression, discard, NULL); return;
    case EXPRESSION_SEQUENCE: emit_effects(g, emit_all_but_last(g, expression)); return;
    default: break;
    }
    if (expression->is_place)
        emit_unused_place(g, expression);
    else if (type_is_aggregate(expression->type))
        emit_temporary(g, expression);
    else
        emit_value(g, expression);
}
