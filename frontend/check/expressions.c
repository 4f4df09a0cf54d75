// Checks an expression of the syntax tree, and gives the typed one.
#include "frontend/check/checker.h"

#include "frontend/generate/constants.h"
#include "support/bits.h"

// In a chain of operators, what has been built so far goes into a variable whenever it grows this tall.
enum { CHAIN_HEIGHT = 48, ARROW_LIMIT = 16 };

static Expression *evaluate_scalar(Checker *checker, Expression *scalar, const char *what) {
    Constant constant = {0};
    if (!evaluate_constant(checker, scalar, what, &constant))
        return NULL;
    if (!constant.relocations.count)
        return make_constant(checker, scalar->type, constant_bits(&constant, type_size(scalar->type)),
                             scalar->location);
    return what ? fail(checker, scalar->location, "%s cannot be an address", what) : NULL;
}

Expression *try_constant(Checker *checker, Expression *scalar) {
    Expression *constant = scalar->is_runtime || is_constant(scalar) ? NULL : evaluate_scalar(checker, scalar, NULL);
    return constant ? constant : scalar;
}

Expression *require_constant(Checker *checker, Expression *scalar, const char *what) {
    scalar = make_value(checker, convert_class_to_scalar(checker, scalar));
    if (is_error(scalar) || is_constant(scalar))
        return scalar;
    if (!type_is_scalar(scalar->type))
        return fail(checker, scalar->location, "%s must be a number, not '%s'", what, spelled(checker, scalar->type));
    Expression *constant = evaluate_scalar(checker, scalar, what);
    return constant ? constant : error_expression(checker, scalar->location);
}

bool check_integer_constant(Checker *checker, const Syntax *syntax, const char *what, int64_t *value) {
    Expression *constant = require_constant(checker, check_expression(checker, syntax), what);
    if (!is_error(constant) && !type_is_integral(constant->type))
        constant = fail(checker, constant->location, "%s must be an integer, not '%s'", what,
                        spelled(checker, constant->type));
    if (is_error(constant))
        return false;
    *value = (int64_t)make_scalar_cast(checker, constant, basic_type(TYPE_LONG))->bits;
    return true;
}

Expression *check_this(Checker *checker, Location location) {
    Variable *self = checker->context.self;
    const Function *function = checker->context.function;
    if (!self)
        return fail(checker, location, "'this' exists only in methods that are not static");
    self->uses++;
    if (function && function->closure && self->function != function && !checker->context.is_unevaluated)
        return make_load(checker, capture_variable(checker, self, location));
    return make_bound(checker, self, location);
}

static Expression *refer_to_field(Checker *checker, const Entity *entity, Location location, Expression *object) {
    const Field *field = entity->field;
    if (entity->holder)
        object = refer_to_variable(checker, entity->holder, location);
    else if (!object && checker->context.is_unevaluated &&
             (!checker->context.self ||
              base_distance(checker, checker->context.self->type->element, field->owner->type) < 0))
        object = make_dereference(
            checker, make_constant(checker, type_pointer(&checker->types, field->owner->type), 0, location));
    else if (!object && !checker->context.self)
        return fail(checker, location, "the field '%s' needs an object", field->name->text);
    else if (!object)
        object = make_dereference(checker, check_this(checker, location));
    // A component of threadIdx and its kin needs no copy of the whole.
    if (object->kind == EXPRESSION_LIST && object->is_literal)
        return make_copy(checker, object->operands[field->offset / 4]->operands[0], field->type);
    return make_member(checker, to_subobject(checker, make_place(checker, object), field->owner), field, location);
}

Expression *refer_to_entity(Checker *checker, const Entity *entity, NamePart *part, Expression *object) {
    const Location location = part->lexeme->location;
    if (entity->is_overload)
        return fail(checker, location,
                    "'%s' is a function, which can only be called: function pointers are not supported",
                    entity->name->text);
    if (replay_failure(checker, entity->failure, location))
        return error_expression(checker, location);
    switch (entity->kind) {
    case ENTITY_VARIABLE: return refer_to_variable(checker, entity->variable, location);
    case ENTITY_FIELD: return refer_to_field(checker, entity, location, object);
    case ENTITY_VALUE:
        if (entity->type->is_dependent)
            return fail(checker, location, "this depends on a template's parameters");
        return make_constant(checker, entity->type->element, entity->type->count, location);
    case ENTITY_TEMPLATE:
        if (entity->template->kind == TEMPLATE_OF_VARIABLE && part->arguments.begin) {
            Variable *variable = instantiate_variable(checker, entity->template, part);
            return variable ? refer_to_variable(checker, variable, location) : error_expression(checker, location);
        }
        break;
    default: break;
    }
    return fail(checker, location, "'%s' is not a value", entity->name->text);
}

// In `Base::member`, the qualifier picks the part of the object, which may hold the member's class more than once.
Expression *qualified_object(Checker *checker, Name *name, Expression *object) {
    Scope *scope;
    const bool names_base = name_is_qualified(name) && !is_error(object) && resolve_qualifier(checker, name, &scope) &&
                            scope->record && base_distance(checker, object->type, scope->record->type) > 0;
    return names_base ? to_subobject(checker, make_place(checker, object), scope->record) : object;
}

static Expression *check_name(Checker *checker, Name *name) {
    EntityList found;
    if (!resolve_name(checker, name, WANT_ANY, &found))
        return error_expression(checker, name_location(name));
    if (found.count && found.items[0]->kind == ENTITY_FIELD && name_is_qualified(name) && checker->context.self &&
        !checker->context.is_unevaluated)
        return refer_to_entity(
            checker, found.items[0], name_last(name),
            qualified_object(checker, name, make_dereference(checker, check_this(checker, name_location(name)))));
    if (found.count)
        return refer_to_entity(checker, found.items[0], name_last(name), NULL);
    if (names_builtin_variable(name_last(name)->lexeme))
        return check_builtin_variable(checker, name_last(name)->lexeme);
    report_unknown(checker, name, "name");
    return error_expression(checker, name_location(name));
}

static Expression *follow_arrow(Checker *checker, const Lexeme *at, Expression *object) {
    for (unsigned i = 0; i < ARROW_LIMIT && object->type->kind == TYPE_RECORD; i++) {
        Expression *next = call_operator(checker, "->", at, &object, 1);
        if (!next)
            break;
        object = next;
    }
    object = make_value(checker, object);
    if (is_error(object) || object->type->kind == TYPE_POINTER)
        return make_dereference(checker, object);
    return fail(checker, at->location, "'->' needs a pointer, and this is '%s'%s", spelled(checker, object->type),
                object->type->kind == TYPE_RECORD ? "; use '.'" : "");
}

static EntityList lookup_member(Checker *checker, Expression **object, Name *name) {
    Record *record = (*object)->type->record;
    const NamePart *last = name_last(name);
    Scope *outer = checker->context.scope, *scope = NULL;
    EntityList found = {0};
    if (last->kind == PART_CONVERSION) {
        const Type *type = check_type_span(checker, last->arguments);
        VECTOR_FOR_EACH (entity, &record->conversions)
            if ((*entity)->kind == ENTITY_FUNCTION && (*entity)->function->result == type)
                VECTOR_PUSH(checker->arena, &found, *entity);
    } else {
        const Lexeme *first = name->parts.items[0].lexeme;
        if (name_is_qualified(name) &&
            lookup_in(checker, record->scope, first->symbol, first->position, WANT_TYPE).count)
            checker->context.scope = record->scope;
        const bool is_resolved = resolve_qualifier(checker, name, &scope);
        if (is_resolved)
            *object = qualified_object(checker, name, *object);
        checker->context.scope = outer;
        if (!is_resolved)
            return found;
        found =
            lookup_in(checker, scope ? scope : record->scope, last->lexeme->symbol, last->lexeme->position, WANT_ANY);
    }
    if (!found.count)
        report_unknown_member(checker, record->scope, last->lexeme);
    return found;
}

// The object of `a.b` or `a->b`, and what `b` names in it.
Expression *check_object(Checker *checker, const Syntax *member, EntityList *found) {
    const Location location = member->lexeme->location;
    Expression *object = check_expression(checker, member->operands[0]);
    if (member->operation == TOKEN_ARROW && !is_error(object))
        object = follow_arrow(checker, member->lexeme, object);
    const Type *type = object->type;
    if (is_error(object))
        return object;
    if (type->kind != TYPE_RECORD)
        return fail(checker, location, "'%s' is not a struct, so it has no member '%s'%s", spelled(checker, type),
                    name_last(member->name)->lexeme->symbol->text,
                    type->kind == TYPE_POINTER && type->element->kind == TYPE_RECORD && member->operation == '.'
                        ? "; use '->'"
                        : "");
    if (!require_complete(checker, type, location))
        return error_expression(checker, location);
    *found = lookup_member(checker, &object, member->name);
    return found->count ? object : error_expression(checker, location);
}

static Expression *check_member(Checker *checker, const Syntax *syntax) {
    EntityList found;
    Expression *object = check_object(checker, syntax, &found);
    if (is_error(object))
        return object;
    Expression *member = refer_to_entity(checker, found.items[0], name_last(syntax->name), object);
    // The object of a static member is evaluated for its effects, which a plain name does not have.
    return found.items[0]->kind == ENTITY_FIELD || syntax->operands[0]->kind == SYNTAX_NAME ||
                   syntax->operands[0]->kind == SYNTAX_LITERAL
               ? member
               : make_then(checker, object, member);
}

Expression *check_unevaluated(Checker *checker, const Syntax *syntax) {
    const bool was_unevaluated = checker->context.is_unevaluated;
    checker->context.is_unevaluated = true;
    Expression *expression = check_expression(checker, syntax);
    checker->context.is_unevaluated = was_unevaluated;
    return expression;
}

const Type *check_decltype(Checker *checker, Span span) {
    Parsed parsed;
    if (span.end - span.begin == 1 && span.begin->value == WORD_AUTO && span.begin->kind == TOKEN_BASIC)
        return fail(checker, span.begin->location, "decltype(auto) is not supported; use auto or auto &")->type;
    if (!parse_span(checker, GOAL_ARGUMENTS, span, &parsed))
        return basic_type(TYPE_ERROR);
    const Syntax *syntax = VECTOR_LAST(&parsed.expression->list);
    if (syntax->kind == SYNTAX_TYPE)
        return check_type_name(checker, syntax->type);
    if (parsed.expression->list.count > 1) {
        if (!parse_span(checker, GOAL_EXPRESSION, span, &parsed))
            return basic_type(TYPE_ERROR);
        syntax = parsed.expression;
    }
    const Expression *expression = check_unevaluated(checker, syntax);
    const bool names_entity = syntax->kind == SYNTAX_NAME || syntax->kind == SYNTAX_MEMBER;
    if (!expression->is_place || !lexeme_is(span.begin - 2, "decltype"))
        return expression->type;
    const Expression *pointer = expression->kind == EXPRESSION_DEREFERENCE ? expression->operands[0] : NULL;
    const Expression *reference = pointer && pointer->kind == EXPRESSION_LOAD ? pointer->operands[0] : NULL;
    if (names_entity &&
        (!pointer || (reference && reference->kind == EXPRESSION_VARIABLE && reference->variable->is_binding)))
        return expression->kind == EXPRESSION_MEMBER ? expression->field->type : expression->type;
    return type_reference(&checker->types, expression->type,
                          expression->is_expiring ? TYPE_RVALUE_REFERENCE : TYPE_REFERENCE);
}

// What an attribute asks of a typedef or a variable, or 0.
static uint64_t declared_alignment(Checker *checker, const Syntax *measure, const Expression *operand) {
    if (operand)
        return operand->kind == EXPRESSION_VARIABLE ? operand->variable->alignment : 0;
    uint64_t alignment = 0;
    if (measure->type->specifiers->name && !measure->type->declarators.items[0]->derivations.count)
        type_from_name(checker, measure->type->specifiers->name, &alignment);
    return alignment;
}

static Expression *check_measure(Checker *checker, const Syntax *syntax) {
    const Location location = syntax->lexeme->location;
    const Expression *operand = syntax->type ? NULL : check_unevaluated(checker, syntax->operands[0]);
    const Type *type = type_referred(operand ? operand->type : check_type_name(checker, syntax->type));
    if (!require_complete(checker, type, location))
        return error_expression(checker, location);
    return make_constant(checker, basic_type(TYPE_UNSIGNED_LONG),
                         syntax->operation == TOKEN_SIZEOF
                             ? type_size(type)
                             : larger(type_alignment(type), declared_alignment(checker, syntax, operand)),
                         location);
}

// The place that a path such as `a.b[2]` names in `object`.
static Expression *follow_path(Checker *checker, const Syntax *path, Expression *object) {
    const Location location = path->lexeme->location;
    if (path->kind != SYNTAX_NAME && path->kind != SYNTAX_MEMBER && path->kind != SYNTAX_INDEX)
        return fail(checker, location, "offsetof takes the name of a field");
    if (path->kind != SYNTAX_NAME) {
        if (!descend(checker, location, 1))
            return error_expression(checker, location);
        object = follow_path(checker, path->operands[0], object);
        ascend(checker, 1);
    }
    if (path->kind == SYNTAX_INDEX)
        return check_index(checker, path->lexeme, object, check_expression(checker, path->operands[1]));
    if (!require_complete(checker, object->type, location))
        return error_expression(checker, location);
    if (object->type->kind != TYPE_RECORD)
        return fail(checker, location, "offsetof takes a struct, not '%s'", spelled(checker, object->type));
    const EntityList found = lookup_member(checker, &object, path->name);
    return found.count ? refer_to_entity(checker, found.items[0], name_last(path->name), object)
                       : error_expression(checker, location);
}

static Expression *check_offsetof(Checker *checker, const Syntax *syntax) {
    const Type *pointer = type_pointer(&checker->types, type_referred(check_type_name(checker, syntax->type)));
    Expression *place =
        follow_path(checker, syntax->operands[0],
                    make_dereference(checker, make_constant(checker, pointer, 0, syntax->lexeme->location)));
    if (!place->is_place)
        return is_error(place) ? place : fail(checker, place->location, "offsetof takes the name of a field");
    return try_constant(checker,
                        make_scalar_cast(checker, make_address(checker, place), basic_type(TYPE_UNSIGNED_LONG)));
}

// That of `[i] =` is a `[` whose value is the index.
static const Lexeme *check_designator(Checker *checker, const Syntax *item) {
    int64_t index = 0;
    if (!item->operands[1])
        return item->lexeme;
    if (check_integer_constant(checker, item->operands[1], "the index of a designator", &index) &&
        (uint64_t)index > UINT32_MAX)
        fail(checker, item->lexeme->location, "the index of a designator must be from 0 to the limit of 2^32 - 1");
    Lexeme *designator = ARENA_NEW(checker->arena, Lexeme);
    *designator = *item->lexeme;
    designator->value = (uint64_t)index > UINT32_MAX ? 0 : (unsigned)index;
    return designator;
}

static Expression *check_list(Checker *checker, const Syntax *syntax) {
    SyntaxList written = {0};
    if (syntax->kind == SYNTAX_ARGUMENTS) {
        written = syntax->list;
    } else if (syntax->lexeme->value > 1) {
        Parsed parsed;
        if (!parse_span(checker, GOAL_INITIALIZERS, lexeme_inside(syntax->lexeme), &parsed))
            return error_expression(checker, syntax->lexeme->location);
        written = parsed.expression->list;
    }
    Expression **items = ARENA_ARRAY(checker->arena, Expression *, written.count + 1);
    for (uint32_t i = 0; i < written.count; i++) {
        const Syntax *item = written.items[i];
        items[i] = check_expression(checker, item->kind == SYNTAX_DESIGNATED ? item->operands[0] : item);
        items[i]->designator = item->kind == SYNTAX_DESIGNATED ? check_designator(checker, item) : NULL;
    }
    return make(checker,
                syntax->kind == SYNTAX_BRACES && syntax->operation != '(' ? EXPRESSION_BRACES : EXPRESSION_ARGUMENTS,
                basic_type(TYPE_LIST), syntax->lexeme->location, items, written.count);
}

static Expression *check_construct(Checker *checker, const Syntax *syntax) {
    const Location location = syntax->lexeme->location;
    const Type *type = check_type_name(checker, syntax->type);
    Expression *list = check_expression(checker, syntax->operands[0]);
    if (is_error(list) || type_is_error(type))
        return error_expression(checker, location);
    if (list->kind == EXPRESSION_ARGUMENTS && list->count == 1 && list->operands[0]->type->kind != TYPE_LIST)
        return check_cast(checker, CAST_C, type, list->operands[0], location);
    if (type->kind == TYPE_VOID && !list->count)
        return make(checker, EXPRESSION_UNSET, type->unqualified, location, NULL, 0);
    list->location = location;
    Expression *value = initialize(checker, type, list, true);
    return type_is_reference(type) ? make_dereference(checker, value) : value;
}

// Moves `expression` into a variable, by an effect that is added to `steps`.
static Expression *spill(Checker *checker, Expression *expression, ExpressionList *steps) {
    const Location location = expression->location;
    if (expression->is_place && type_is_aggregate(expression->type)) {
        Expression *place = make_dereference(checker, spill(checker, make_address(checker, expression), steps));
        place->is_expiring = expression->is_expiring;
        return place;
    }
    if (type_is_aggregate(expression->type))
        return spill(checker, make_place(checker, expression), steps);
    if (!type_is_scalar(expression->type))
        return expression;
    Expression *binding = make_bind(checker, make_load(checker, expression));
    VECTOR_PUSH(checker->arena, steps, binding);
    return make_bound(checker, binding->variable, location);
}

// a + b + c + ... is as deep as it is long, so its left side is walked by a loop.
static Expression *check_chain(Checker *checker, const Syntax *syntax) {
    uint32_t length = 0;
    for (const Syntax *link = syntax; link->kind == SYNTAX_BINARY; link = link->operands[0])
        length++;
    const Syntax **links = ARENA_ARRAY(checker->arena, const Syntax *, length);
    for (uint32_t i = length; i; syntax = syntax->operands[0])
        links[--i] = syntax;
    ExpressionList steps = {0};
    Expression *left = check_expression(checker, syntax);
    for (uint32_t i = 0; i < length; i++) {
        const Syntax *link = links[i];
        Expression *right = check_expression(checker, link->operands[1]);
        if (link->operation == ',' && !left->type->record && !right->type->record) {
            VECTOR_PUSH(checker->arena, &steps, left);
            left = right;
            continue;
        }
        left = check_binary(checker, link->operation, link->lexeme,
                            i && left->height > CHAIN_HEIGHT ? spill(checker, left, &steps) : left, right);
    }
    VECTOR_PUSH(checker->arena, &steps, left);
    return make_sequence(checker, steps, left->location);
}

// GNU's ({ ...; value; })
static Expression *check_statement_expression(Checker *checker, const Lexeme *opener) {
    Scope *outer = checker->context.scope;
    if (!checker->context.function)
        return fail(checker, opener->location, "a statement expression must be inside a function");
    checker->context.scope = scope_create(checker, SCOPE_OF_BLOCK, outer);
    Statement *block = check_block(checker, opener);
    if (first_label(block))
        fail(checker, opener->location, "a switch cannot jump into a statement expression");
    checker->context.scope = outer;
    Expression *statements = make(checker, EXPRESSION_STATEMENT, basic_type(TYPE_VOID), opener->location, NULL, 0);
    statements->statement = block;
    statements->is_runtime = true;
    if (!block->list.count || VECTOR_LAST(&block->list)->kind != STATEMENT_EXPRESSION)
        return statements;
    Expression *last = block->list.items[--block->list.count]->expression;
    return make_then(checker, statements, copy_object(checker, make_value(checker, last)));
}

// GNU's a ?: b
static Expression *check_else(Checker *checker, Location location, Expression *first, Expression *second) {
    first = make_value(checker, convert_class_to_scalar(checker, first));
    if (is_error(first) || is_constant(first))
        return check_conditional(checker, location, first, first, second);
    if (!type_is_scalar(first->type))
        return fail(checker, location, "the left side of '?:' must be a number or a pointer, not '%s'",
                    spelled(checker, first->type));
    Expression *binding = make_bind(checker, first), *bound = make_bound(checker, binding->variable, location);
    return make_then(checker, binding, check_conditional(checker, location, bound, bound, second));
}

static Expression *check_operands_first(Checker *checker, const Syntax *syntax) {
    const Lexeme *at = syntax->lexeme;
    const Type *type = syntax->type ? check_type_name(checker, syntax->type) : NULL;
    Expression *operands[3] = {0};
    for (unsigned i = 0; i < 3 && syntax->operands[i]; i++)
        operands[i] = check_expression(checker, syntax->operands[i]);
    switch (syntax->kind) {
    case SYNTAX_ASSIGN: return check_assignment(checker, syntax->operation, at, operands[0], operands[1]);
    case SYNTAX_CONDITIONAL: return check_conditional(checker, at->location, operands[0], operands[1], operands[2]);
    case SYNTAX_ELSE: return check_else(checker, at->location, operands[0], operands[1]);
    case SYNTAX_INDEX: return check_index(checker, at, operands[0], operands[1]);
    case SYNTAX_CAST: return check_cast(checker, (CastKind)syntax->operation, type, operands[0], at->location);
    default: return check_unary(checker, syntax, operands[0]);
    }
}

static Expression *check_any(Checker *checker, const Syntax *syntax) {
    const Lexeme *at = syntax->lexeme;
    switch (syntax->kind) {
    case SYNTAX_NAME: return check_name(checker, syntax->name);
    case SYNTAX_LITERAL: return at->kind == TOKEN_THIS ? check_this(checker, at->location) : check_literal(checker, at);
    case SYNTAX_BINARY: return check_chain(checker, syntax);
    case SYNTAX_MEMBER: return check_member(checker, syntax);
    case SYNTAX_CALL: return check_call(checker, syntax);
    case SYNTAX_CONSTRUCT: return check_construct(checker, syntax);
    case SYNTAX_MEASURE: return check_measure(checker, syntax);
    case SYNTAX_OFFSETOF: return check_offsetof(checker, syntax);
    case SYNTAX_ARGUMENTS:
    case SYNTAX_BRACES: return check_list(checker, syntax);
    case SYNTAX_BLOCK: return check_statement_expression(checker, at);
    case SYNTAX_LAMBDA: return check_lambda(checker, at);
    default: return check_operands_first(checker, syntax);
    }
}

Expression *check_expression(Checker *checker, const Syntax *syntax) {
    while (syntax->kind == SYNTAX_PARENTHESES)
        syntax = syntax->operands[0];
    if (!descend(checker, syntax->lexeme->location, 1))
        return error_expression(checker, syntax->lexeme->location);
    Expression *expression = check_any(checker, syntax);
    ascend(checker, 1);
    return expression;
}
