// Finds the candidates of a call or of an overloaded operator.
#include "frontend/check/checker.h"

static Expression *finish_call(Checker *checker, Call *call, NamePart *part) {
    TypeList given;
    if (part && part->arguments.begin) {
        if (!template_arguments(checker, part, &given))
            return error_expression(checker, call->location);
        call->template_arguments = &given;
    }
    Function *function = choose_overload(checker, call, true);
    call->template_arguments = NULL;
    if (function && call->implied)
        call->object = function->self ? qualified_object(checker, call->implied,
                                                         make_dereference(checker, check_this(checker, call->location)))
                                      : NULL;
    if (!function || (call->object && is_error(call->object)))
        return error_expression(checker, call->location);
    Expression *result = make_call(checker, function, call);
    // The object of a static method is still evaluated.
    return call->object && !function->self && !is_constant(result) ? make_then(checker, call->object, result) : result;
}

static Expression *call_object(Checker *checker, Expression *callee, const Lexeme *at, ExpressionList arguments) {
    const Type *type = callee->type;
    if (type->kind == TYPE_FUNCTION || (type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION))
        return fail(checker, at->location, "function pointers are not supported");
    if (is_error(callee) || (type->kind == TYPE_RECORD && !require_complete(checker, type, at->location)))
        return error_expression(checker, at->location);
    Call call = {"operator()", callee->location, .object = callee, .arguments = arguments};
    if (type->kind == TYPE_RECORD)
        call.candidates = lookup_in(checker, type->record->scope, symbol_intern_string(&checker->symbols, call.name),
                                    at->position, WANT_ANY);
    if (!call.candidates.count)
        return fail(checker, callee->location, "this is a value of type '%s', which cannot be called",
                    spelled(checker, type));
    return finish_call(checker, &call, NULL);
}

bool has_methods(EntityList found) {
    VECTOR_FOR_EACH (entity, &found) {
        const Scope *home = (*entity)->kind == ENTITY_FUNCTION   ? (*entity)->function->home
                            : (*entity)->kind == ENTITY_TEMPLATE ? (*entity)->template->home
                                                                 : NULL;
        if (home && home->record)
            return true;
    }
    return false;
}

// Stands for *this in choosing an overload, without capturing it.
static Expression *implied_object(Checker *checker, Location location) {
    return make_dereference(checker, make_bound(checker, checker->context.self, location));
}

static Expression *call_name(Checker *checker, const Syntax *callee, const Lexeme *at, ExpressionList arguments,
                             bool is_bare) {
    NamePart *part = name_last(callee->name);
    const Lexeme *name = part->lexeme;
    Call call = {name->symbol->text, name->location, .arguments = arguments};
    if (!resolve_name(checker, callee->name, WANT_ANY, &call.candidates))
        return error_expression(checker, call.location);
    if (call.candidates.count && !call.candidates.items[0]->is_overload)
        return call_object(checker, check_expression(checker, callee), at, arguments);
    if (!call.candidates.count && names_intrinsic(name))
        return check_intrinsic(checker, part, arguments);
    const bool is_member = has_methods(call.candidates);
    if (!is_member && is_bare && !name_is_qualified(callee->name))
        lookup_by_arguments(checker, name->symbol, name->position, arguments, &call.candidates);
    if (!call.candidates.count) {
        report_unknown(checker, callee->name, "function");
        return error_expression(checker, call.location);
    }
    if (is_member && checker->context.self)
        call.object = implied_object(checker, call.location);
    call.implied = call.object ? callee->name : NULL;
    return finish_call(checker, &call, part);
}

static Expression *call_member(Checker *checker, const Syntax *callee, const Lexeme *at, ExpressionList arguments) {
    NamePart *part = name_last(callee->name);
    Call call = {part->lexeme->symbol->text, part->lexeme->location, .arguments = arguments};
    call.object = check_object(checker, callee, &call.candidates);
    if (is_error(call.object))
        return call.object;
    if (!call.candidates.items[0]->is_overload)
        return call_object(checker, refer_to_entity(checker, call.candidates.items[0], part, call.object), at,
                           arguments);
    return finish_call(checker, &call, part->kind == PART_IDENTIFIER ? part : NULL);
}

Expression *check_call(Checker *checker, const Syntax *syntax) {
    const Syntax *callee = syntax->operands[0];
    while (callee->kind == SYNTAX_PARENTHESES)
        callee = callee->operands[0];
    Expression *list = check_expression(checker, syntax->operands[1]);
    if (is_error(list)) {
        // The callee's name may be the real cause.
        EntityList found;
        if (callee->kind == SYNTAX_NAME && resolve_name(checker, callee->name, WANT_ANY, &found) && !found.count &&
            !names_intrinsic(callee->lexeme))
            report_unknown(checker, callee->name, "function");
        return list;
    }
    const ExpressionList arguments = {list->operands, list->count, list->count};
    if (callee->kind == SYNTAX_NAME)
        return call_name(checker, callee, syntax->lexeme, arguments, callee == syntax->operands[0]);
    if (callee->kind == SYNTAX_MEMBER)
        return call_member(checker, callee, syntax->lexeme, arguments);
    return call_object(checker, check_expression(checker, callee), syntax->lexeme, arguments);
}

static EntityList operator_candidates(Checker *checker, Symbol *name, const Lexeme *at, ExpressionList operands) {
    EntityList found = lookup(checker, name, at->position, WANT_NO_MEMBER);
    lookup_by_arguments(checker, name, at->position, operands, &found);
    const Type *first = operands.items[0]->type;
    if (first->kind == TYPE_RECORD) {
        const EntityList members = lookup_in(checker, first->record->scope, name, at->position, WANT_ANY);
        VECTOR_FOR_EACH (member, &members)
            VECTOR_PUSH(checker->arena, &found, *member);
    }
    uint32_t count = 0;
    VECTOR_FOR_EACH (entity, &found)
        if ((*entity)->is_overload)
            found.items[count++] = *entity;
    found.count = count;
    return found;
}

// The right side of an assignment is evaluated first, even when a function does the assigning.
static bool is_assignment(const Lexeme *at) { return at->kind == '=' || at->kind == TOKEN_COMPOUND; }

// The built-in operator wins if the overload, like it, needs a conversion function for each class among the operands.
static bool prefers_builtin(Checker *checker, const Function *function, ExpressionList operands) {
    if (function->self)
        return false;
    for (uint32_t i = 0; i < operands.count && i < function->parameters.count; i++) {
        Expression *operand = operands.items[i];
        const Type *parameter = type_referred(function->parameters.items[i].type);
        if (operand->type->record &&
            (operand->type->record == parameter->record || base_distance(checker, operand->type, parameter) > 0))
            return false;
        if (!type_is_arithmetic(operand->type) &&
            rank_conversion(checker, operand, basic_type(TYPE_DOUBLE), true).rank == RANK_NONE)
            return false;
    }
    return true;
}

// NULL if no overloaded operator applies.
Expression *call_operator(Checker *checker, const char *spelling, const Lexeme *at, Expression *const *operands,
                          uint32_t count) {
    bool has_class = false, has_enum = false;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = operands[i]->type;
        if (type->kind == TYPE_RECORD && !require_complete(checker, type, operands[i]->location))
            return error_expression(checker, at->location);
        has_class |= type->kind == TYPE_RECORD;
        has_enum |= type->kind == TYPE_ENUM;
    }
    if (!has_class && !has_enum)
        return NULL;
    Call call = {arena_format(checker->arena, "operator%s", spelling), at->location,
                 .arguments = {(Expression **)operands, count, count}, .is_operator = true,
                 .forbids_user_conversions = !has_class};
    call.candidates =
        operator_candidates(checker, symbol_intern_string(&checker->symbols, call.name), at, call.arguments);
    const unsigned errors = checker->diagnostics->error_count;
    Function *function = choose_overload(checker, &call, false);
    if (!function)
        return checker->diagnostics->error_count != errors ? error_expression(checker, at->location) : NULL;
    if (!is_assignment(at) && prefers_builtin(checker, function, call.arguments))
        return NULL;
    Expression *result = make_call(checker, function, &call);
    Expression *inner = result->kind == EXPRESSION_DEREFERENCE ? result->operands[0] : result;
    inner->is_swapped = inner->kind == EXPRESSION_CALL && is_assignment(at) && inner->count == 2;
    return result;
}
