// Constructors of typed expressions. They check nothing, pass errors on, and fold operations on constants.
#include "frontend/check/checker.h"

#include "frontend/generate/constants.h"
#include "ir/evaluate.h"
#include "support/bits.h"

// The generator recurses once for each level.
enum { HEIGHT_LIMIT = 1500 };

Expression *make(Checker *checker, ExpressionKind kind, const Type *type, Location location,
                 Expression *const *operands, uint32_t count) {
    Expression *expression = arena_allocate(checker->arena, 1, sizeof(Expression) + count * sizeof(Expression *));
    *expression = (Expression){.kind = kind,
                               .type = type,
                               .location = location,
                               .operands = (Expression **)(expression + 1),
                               .count = count,
                               .is_place = kind >= EXPRESSION_VARIABLE && kind <= EXPRESSION_MODIFY};
    checker->work++;
    for (uint32_t i = 0; i < count; i++) {
        if (is_error(operands[i]))
            return operands[i];
        expression->operands[i] = operands[i];
        expression->is_runtime |= operands[i]->is_runtime;
        expression->height = (uint16_t)larger(expression->height, operands[i]->height + 1U);
    }
    if (expression->height > HEIGHT_LIMIT)
        return fail(checker, location, "this expression nests deeper than the limit");
    return expression;
}

Expression *make_1(Checker *checker, ExpressionKind kind, const Type *type, Expression *operand) {
    return make(checker, kind, type, operand->location, &operand, 1);
}

Expression *make_copy(Checker *checker, const Expression *expression, const Type *type) {
    Expression *copy = ARENA_NEW(checker->arena, Expression);
    *copy = *expression;
    copy->type = is_error(expression) ? expression->type : type;
    copy->is_literal = false;
    return copy;
}

Expression *make_constant(Checker *checker, const Type *type, uint64_t bits, Location location) {
    Expression *constant = make(checker, EXPRESSION_CONSTANT, type->unqualified, location, NULL, 0);
    constant->bits = bits & low_mask(ir_width(type_ir(type)));
    return constant;
}

// A shift past the width may be half of a rotate, and a division by zero is no constant expression.
static bool may_fold(IrOp op, Expression *const *operands) {
    if (ir_ops[op].shape == SHAPE_SHIFT)
        return operands[1]->bits <= ir_width(type_ir(operands[0]->type));
    return op < IR_DIV_S || op > IR_REM_U || operands[1]->bits;
}

Expression *make_operation(Checker *checker, IrOp op, const Type *type, Location location, Expression *const *operands,
                           uint32_t count) {
    uint64_t bits[3] = {0}, result;
    uint32_t constants = 0;
    for (; constants < count && constants < 3 && is_constant(operands[constants]); constants++)
        bits[constants] = operands[constants]->bits;
    if (count && constants == count && may_fold(op, operands) &&
        ir_evaluate(op, type_ir(type), type_ir(operands[0]->type), bits, &result))
        return make_constant(checker, type, result, location);
    Expression *operation = make(checker, EXPRESSION_OPERATION, type, location, operands, count);
    operation->op = op;
    operation->is_runtime |= !ir_op_has(op, TRAIT_PURE);
    return operation;
}

Expression *make_binary(Checker *checker, IrOp op, const Type *type, Location location, Expression *left,
                        Expression *right) {
    return make_operation(checker, op, type, location, (Expression *[]){left, right}, 2);
}

Expression *make_sequence(Checker *checker, ExpressionList parts, Location location) {
    const Expression *last = VECTOR_LAST(&parts);
    if (parts.count == 1)
        return parts.items[0];
    Expression *sequence = make(checker, EXPRESSION_SEQUENCE, last->type, location, parts.items, parts.count);
    sequence->is_place = last->is_place && !is_error(sequence);
    sequence->is_expiring = last->is_expiring;
    return sequence;
}

Expression *make_then(Checker *checker, Expression *first, Expression *second) {
    return first ? make_sequence(checker, (ExpressionList){(Expression *[]){first, second}, 2, 2}, second->location)
                 : second;
}

Expression *make_conditional(Checker *checker, Location location, Expression *condition, Expression *yes,
                             Expression *no) {
    if (is_constant(condition) && !is_error(yes) && !is_error(no))
        return make_copy(checker, condition->bits ? yes : no, yes->type);
    Expression *choice =
        make(checker, EXPRESSION_CONDITIONAL, yes->type, location, (Expression *[]){condition, yes, no}, 3);
    choice->is_place = yes->is_place && !is_error(choice);
    return choice;
}

Expression *make_variable(Checker *checker, Variable *variable, Location location) {
    const bool is_reference = type_is_reference(variable->type);
    const Type *type = is_reference ? type_pointer(&checker->types, variable->type->element) : variable->type;
    Expression *place = make(checker, EXPRESSION_VARIABLE, type, location, NULL, 0);
    place->variable = variable;
    place->is_runtime = !variable->is_constant;
    variable->uses++;
    return is_reference ? make_dereference(checker, make_load(checker, place)) : place;
}

Expression *make_bound(Checker *checker, Variable *variable, Location location) {
    Expression *value = make(checker, EXPRESSION_BOUND, variable->type, location, NULL, 0);
    value->variable = variable;
    return value;
}

Expression *make_bind(Checker *checker, Expression *scalar) {
    Expression *binding = make_1(checker, EXPRESSION_BIND, basic_type(TYPE_VOID), scalar);
    binding->variable = variable_create(checker, NULL, scalar->location, scalar->type);
    return binding;
}

Expression *make_address(Checker *checker, Expression *place) {
    const Type *type = type_pointer(&checker->types, place->type);
    if (place->kind == EXPRESSION_DEREFERENCE)
        return make_copy(checker, place->operands[0], type);
    return make_1(checker, EXPRESSION_ADDRESS, type, place);
}

Expression *make_dereference(Checker *checker, Expression *pointer) {
    return is_error(pointer) ? pointer : make_1(checker, EXPRESSION_DEREFERENCE, pointer->type->element, pointer);
}

Expression *make_place(Checker *checker, Expression *expression) {
    if (expression->is_place)
        return expression;
    Expression *temporary = make_1(checker, EXPRESSION_TEMPORARY, expression->type, expression);
    temporary->is_expiring = true;
    return temporary;
}

Expression *make_member(Checker *checker, Expression *object, const Field *field, Location location) {
    Expression *place = make_place(checker, object);
    const bool is_reference = type_is_reference(field->type);
    const unsigned qualifiers = place->type->qualifiers & ~(field->is_mutable ? (unsigned)WORD_CONST : 0);
    const Type *type = is_reference ? type_pointer(&checker->types, field->type->element)
                                    : type_qualified(&checker->types, field->type, qualifiers);
    Expression *member = make(checker, EXPRESSION_MEMBER, type, location, &place, 1);
    member->field = field;
    member->is_expiring = place->is_expiring;
    return is_reference ? make_dereference(checker, make_load(checker, member)) : member;
}

Expression *make_element(Checker *checker, Expression *array, Expression *bytes) {
    Expression *place = make_place(checker, array);
    if (is_error(place))
        return place;
    Expression *element =
        make(checker, EXPRESSION_ELEMENT, place->type->element, bytes->location, (Expression *[]){place, bytes}, 2);
    element->is_expiring = place->is_expiring && type_is_aggregate(element->type);
    return element;
}

const Field *bit_field_of(const Expression *expression) {
    while (expression->is_place && (expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_MODIFY ||
                                    expression->kind == EXPRESSION_SEQUENCE))
        expression = expression->operands[expression->kind == EXPRESSION_SEQUENCE ? expression->count - 1 : 0];
    return expression->kind == EXPRESSION_MEMBER && expression->field->bit_width ? expression->field : NULL;
}

static Expression *load_variable(Checker *checker, Expression *place) {
    Variable *variable = place->variable;
    variable->loads++;
    if (!variable->is_constant || !type_is_scalar(place->type))
        return make_1(checker, EXPRESSION_LOAD, place->type->unqualified, place);
    const Relocation *relocation = variable->initial.relocations.items;
    if (relocation)
        return make_binary(
            checker, IR_OFFSET, place->type->unqualified, place->location,
            make_address(checker, make_variable(checker, relocation->target, place->location)),
            make_constant(checker, basic_type(TYPE_LONG), (uint64_t)relocation->addend, place->location));
    return make_constant(checker, place->type, constant_bits(&variable->initial, type_size(place->type)),
                         place->location);
}

// The load goes to the innermost place, so that `c ? a : b` chooses between values and not between addresses.
Expression *make_load(Checker *checker, Expression *place) {
    if (!place->is_place)
        return place;
    if (place->kind == EXPRESSION_VARIABLE)
        return load_variable(checker, place);
    if (place->kind == EXPRESSION_TEMPORARY)
        return make_copy(checker, place->operands[0], place->type->unqualified);
    if (place->kind == EXPRESSION_CONDITIONAL)
        return make_conditional(checker, place->location, place->operands[0], make_load(checker, place->operands[1]),
                                make_load(checker, place->operands[2]));
    if (place->kind == EXPRESSION_SEQUENCE) {
        Expression *sequence = make(checker, EXPRESSION_SEQUENCE, place->type->unqualified, place->location,
                                    place->operands, place->count);
        sequence->operands[place->count - 1] = make_load(checker, place->operands[place->count - 1]);
        return sequence;
    }
    return make_1(checker, EXPRESSION_LOAD, place->type->unqualified, place);
}

Expression *make_value(Checker *checker, Expression *expression) {
    if (expression->type->kind == TYPE_ARRAY)
        return make_copy(checker, make_address(checker, make_place(checker, expression)),
                         type_pointer(&checker->types, expression->type->element));
    return type_is_scalar(expression->type) ? make_load(checker, expression) : expression;
}

static Expression *apply(Checker *checker, IrOp op, const Type *type, Expression *value) {
    return make_operation(checker, op, type, value->location, &value, 1);
}

static Expression *float_to_integer(Checker *checker, Expression *value, const Type *type) {
    const bool is_signed = type_is_signed(type);
    const IrOp op = is_signed ? IR_FLOAT_TO_SIGNED : IR_FLOAT_TO_UNSIGNED;
    const unsigned width = ir_width(type_ir(type));
    if (width >= 32)
        return apply(checker, op, type, value);
    const Type *word = basic_type(is_signed ? TYPE_INT : TYPE_UNSIGNED);
    const uint64_t highest = low_mask(width - is_signed);
    const Location location = value->location;
    value = make_binary(checker, is_signed ? IR_MIN_S : IR_MIN_U, word, location, apply(checker, op, word, value),
                        make_constant(checker, word, highest, location));
    if (is_signed)
        value = make_binary(checker, IR_MAX_S, word, location, value, make_constant(checker, word, ~highest, location));
    return apply(checker, IR_TRUNCATE, type, value);
}

Expression *make_scalar_cast(Checker *checker, Expression *value, const Type *type) {
    type = type->unqualified;
    const IrType from = type_ir(value->type), to = type_ir(type);
    if (value->type == type || is_error(value))
        return value;
    if (from == to)
        return make_copy(checker, value, type);
    if (to == IR_BOOL)
        return make_binary(checker, ir_is_float(from) ? IR_FNE : IR_NE, type, value->location, value,
                           make_constant(checker, value->type, 0, value->location));
    if (from == IR_POINTER)
        return make_scalar_cast(checker, apply(checker, IR_BITCAST, basic_type(TYPE_UNSIGNED_LONG), value), type);
    if (to == IR_POINTER)
        return apply(checker, IR_BITCAST, type, make_scalar_cast(checker, value, basic_type(TYPE_LONG)));
    if (ir_is_float(from))
        return ir_is_float(to) ? apply(checker, IR_FLOAT_TO_FLOAT, type, value)
                               : float_to_integer(checker, value, type);
    if (!ir_is_float(to))
        return apply(checker,
                     to < from                     ? IR_TRUNCATE
                     : type_is_signed(value->type) ? IR_SIGN_EXTEND
                                                   : IR_ZERO_EXTEND,
                     type, value);
    if (from < IR_I32)
        value = make_scalar_cast(checker, value, basic_type(TYPE_INT));
    return apply(checker, type_is_signed(value->type) ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT, type, value);
}
