// Implicit conversions, how good each is for choosing an overload, and casts.
#include "frontend/check/checker.h"

static const Conversion none = {.rank = RANK_NONE};

static bool is_null_pointer(const Expression *expression) {
    return expression->type->kind == TYPE_NULLPTR || (expression->is_literal && type_is_integer(expression->type) &&
                                                      expression->type->kind != TYPE_BOOL && !expression->bits);
}

static unsigned count_qualifiers(unsigned qualifiers) { return (qualifiers & 1) + (qualifiers >> 1); }
static bool keeps_qualifiers(const Type *from, const Type *to) { return !(from->qualifiers & ~to->qualifiers); }

// Whether a pointer to `from` may become one to `to` by gaining qualifiers alone.
static bool only_qualifies(const Type *from, const Type *to) {
    for (bool all_const = true;; from = from->element, to = to->element) {
        if (!keeps_qualifiers(from, to) || (from->qualifiers != to->qualifiers && !all_const))
            return false;
        if (from->unqualified == to->unqualified)
            return true;
        all_const &= to->qualifiers & WORD_CONST;
        if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER)
            return false;
    }
}

static Conversion rank_pointers(Checker *checker, const Type *from, const Type *to) {
    enum { TO_VOID = 1000 };
    const unsigned added = count_qualifiers(to->qualifiers & ~from->qualifiers);
    if (only_qualifies(from, to))
        return (Conversion){RANK_EXACT, .penalty = added + (from->unqualified != to->unqualified)};
    if (!keeps_qualifiers(from, to))
        return none;
    if (to->kind == TYPE_VOID)
        return (Conversion){RANK_CONVERSION, .penalty = TO_VOID + added};
    const int distance = base_distance(checker, from, to);
    return distance > 0 ? (Conversion){RANK_CONVERSION, .penalty = 3 * (unsigned)distance + added} : none;
}

// A bit-field promotes by its width, whatever its type. A value made from one, as by a cast, does not.
const Type *promoted_type(const Expression *expression) {
    const bool is_postfix =
        expression->kind == EXPRESSION_LOAD && expression->operands[0]->yields_old && !expression->is_explicit;
    const Field *field = bit_field_of(is_postfix ? expression->operands[0] : expression);
    if (field && field->bit_width <= 32 && type_is_integer(expression->type))
        return basic_type(field->bit_width < 32 || type_is_signed(field->type) ? TYPE_INT : TYPE_UNSIGNED);
    return type_promoted(expression->type);
}

Expression *promote(Checker *checker, Expression *expression) {
    Expression *value = make_value(checker, expression);
    return type_is_integer(value->type) ? make_scalar_cast(checker, value, promoted_type(expression)) : value;
}

static Conversion rank_standard(Checker *checker, const Expression *source, const Type *to) {
    enum { POINTER_TO_BOOL = 2000 };
    const Type *from = type_decayed(&checker->types, source->type);
    if (from == to)
        return (Conversion){.rank = RANK_EXACT};
    if (type_is_arithmetic(from) && (type_is_integer(to) || type_is_float(to))) {
        const bool is_underlying = from->kind == TYPE_ENUM && from->record->is_fixed && to == from->record->underlying;
        if (is_underlying || (from->kind == TYPE_FLOAT ? to->kind == TYPE_DOUBLE : to == type_promoted(from)))
            return (Conversion){RANK_PROMOTION, .penalty = from->kind == TYPE_ENUM && !is_underlying};
        return (Conversion){.rank = RANK_CONVERSION};
    }
    if (type_ir(to) == IR_POINTER && is_null_pointer(source))
        return (Conversion){.rank = RANK_CONVERSION};
    // nvcc still lets a string literal lose its const.
    if (source->kind == EXPRESSION_VARIABLE && source->is_literal && to->kind == TYPE_POINTER &&
        to->element == basic_type(TYPE_CHAR))
        return (Conversion){.rank = RANK_CONVERSION};
    if (from->kind == TYPE_POINTER && to->kind == TYPE_BOOL)
        return (Conversion){RANK_CONVERSION, .penalty = POINTER_TO_BOOL};
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return rank_pointers(checker, from->element, to->element);
    const int distance = base_distance(checker, from, to);
    return distance > 0 ? (Conversion){RANK_CONVERSION, .penalty = 3 * (unsigned)distance} : none;
}

// Stands for the result of a call in ranking.
static Expression *result_of(Checker *checker, const Function *function) {
    Expression *result = make(checker, EXPRESSION_UNSET, type_referred(function->result), function->location, NULL, 0);
    result->is_place = type_is_reference(function->result);
    return result;
}

// The conversion function of the source's class that gives `to` best.
static Conversion rank_conversion_functions(Checker *checker, const Expression *source, const Type *to,
                                            bool is_direct) {
    Conversion best = none;
    if (source->type->kind != TYPE_RECORD)
        return none;
    complete_record(checker, source->type->record);
    bool is_ambiguous = false;
    VECTOR_FOR_EACH (entity, &source->type->record->conversions) {
        Function *function = (*entity)->kind == ENTITY_FUNCTION ? (*entity)->function
                             : (*entity)->kind == ENTITY_TEMPLATE
                                 ? deduce_conversion(checker, (*entity)->template, to, source->location)
                                 : NULL;
        if (!function || !function->self || (function->words & WORD_EXPLICIT && !is_direct) ||
            !keeps_qualifiers(source->type, function->self))
            continue;
        const Conversion second = rank_conversion(checker, result_of(checker, function), to, false);
        const unsigned penalty = (count_qualifiers(function->self->qualifiers) * RANK_NONE + second.rank) * 4 +
                                 (function->template != NULL) + !runs_on_device(function->words) * 1000U;
        if (second.rank == RANK_NONE || (function->words & WORD_EXPLICIT && second.rank != RANK_EXACT) ||
            (best.user && penalty > best.penalty))
            continue;
        is_ambiguous = best.user && penalty == best.penalty && best.user->home == function->home;
        best = (Conversion){RANK_USER, penalty, .user = function};
    }
    return is_ambiguous ? none : best;
}

static Call converting_call(Expression **source, const Type *type) {
    return (Call){type->record->name,          (*source)->location,    type->record->constructors,
                  .arguments = {source, 1, 1}, .skips_explicit = true, .forbids_user_conversions = true};
}

static Conversion rank_user(Checker *checker, Expression *source, const Type *to, bool is_direct) {
    if (to->kind == TYPE_RECORD) {
        complete_record(checker, to->record);
        const Call call = converting_call(&source, to);
        Capture capture;
        capture_begin(checker, &capture);
        Function *constructor = choose_overload(checker, &call, false);
        capture_end(checker, &capture);
        if (constructor)
            return (Conversion){RANK_USER, .user = constructor};
    }
    return rank_conversion_functions(checker, source, to, is_direct);
}

static Conversion rank_list(Checker *checker, Expression *list, const Type *to, bool allows_user) {
    if (!type_is_aggregate(to))
        return !list->count       ? (Conversion){.rank = RANK_EXACT}
               : list->count == 1 ? rank_conversion(checker, list->operands[0], to, allows_user)
                                  : none;
    if (!allows_user)
        return none;
    Capture capture;
    capture_begin(checker, &capture);
    initialize(checker, to, list, false);
    return capture_end(checker, &capture) ? none : (Conversion){.rank = RANK_USER};
}

// How many bases away the referred type is, or -1 if the reference would need a converted copy.
static int relation(Checker *checker, const Type *from, const Type *referred) {
    return from->unqualified == referred->unqualified ? 0 : base_distance(checker, from, referred);
}

static Conversion rank_binding(Checker *checker, Expression *source, const Type *reference, bool allows_user) {
    const Type *referred = reference->element;
    const bool is_rvalue_reference = reference->kind == TYPE_RVALUE_REFERENCE;
    const bool takes_rvalues = is_rvalue_reference || referred->qualifiers == WORD_CONST;
    const int distance = relation(checker, source->type, referred);
    Conversion conversion;
    if (distance >= 0) {
        if (!keeps_qualifiers(source->type, referred) || (is_lvalue(source) ? is_rvalue_reference : !takes_rvalues))
            return none;
        conversion = (Conversion){distance ? RANK_CONVERSION : RANK_EXACT, .penalty = 3 * (unsigned)distance};
    } else {
        conversion = allows_user ? rank_conversion_functions(checker, source, reference, false) : none;
        if (takes_rvalues && conversion.rank == RANK_NONE)
            conversion = rank_conversion(checker, source, referred->unqualified, allows_user);
    }
    conversion.is_reference = true;
    conversion.binding_penalty =
        count_qualifiers(referred->qualifiers) + 4 * (!is_rvalue_reference && !(distance >= 0 && is_lvalue(source)));
    return conversion;
}

Conversion rank_conversion(Checker *checker, Expression *source, const Type *type, bool allows_user) {
    if (type_is_reference(type))
        return rank_binding(checker, source, type, allows_user);
    if (source->type->kind == TYPE_LIST)
        return rank_list(checker, source, type->unqualified, allows_user);
    const Conversion standard = rank_standard(checker, source, type->unqualified);
    return standard.rank != RANK_NONE || !allows_user ? standard : rank_user(checker, source, type->unqualified, false);
}

// A null pointer stays null on its way to a base at another offset.
static Expression *move_pointer(Checker *checker, Expression *pointer, const Type *type, const Type *derived,
                                const Type *base, bool is_downward) {
    const Location location = pointer->location;
    uint64_t offset = 0;
    const Expression *path = to_subobject(
        checker, make_dereference(checker, make_constant(checker, type_pointer(&checker->types, derived), 0, location)),
        base->record);
    for (; path->kind == EXPRESSION_MEMBER; path = path->operands[0])
        offset += path->field->offset;
    if (!offset)
        return make_scalar_cast(checker, pointer, type);
    Expression *binding = make_bind(checker, pointer), *bound = make_bound(checker, binding->variable, location);
    Expression *moved =
        make_binary(checker, IR_OFFSET, type, location, bound,
                    make_constant(checker, basic_type(TYPE_LONG), is_downward ? -offset : offset, location));
    Expression *operands[] = {make_scalar_cast(checker, bound, basic_type(TYPE_BOOL)), moved, bound};
    return make_then(checker, binding, make_operation(checker, IR_SELECT, type, location, operands, 3));
}

static Expression *apply_standard(Checker *checker, Expression *source, const Type *type) {
    if (type->kind == TYPE_RECORD)
        return copy_object(checker, source->type->record == type->record
                                        ? source
                                        : to_subobject(checker, make_place(checker, source), type->record));
    Expression *value = make_value(checker, source);
    if (value->type->kind == TYPE_POINTER && type->kind == TYPE_POINTER &&
        base_distance(checker, value->type->element, type->element) > 0)
        return move_pointer(checker, value, type, value->type->element, type->element, false);
    return make_scalar_cast(checker, value, type);
}

static Expression *apply_user(Checker *checker, Expression *source, Function *function, const Type *type) {
    if (function->is_constructor) {
        const Call call = converting_call(&source, type);
        return make_construction(checker, type, function, &call);
    }
    return convert(
        checker, make_call(checker, function, &(Call){function->full_name, source->location, .object = source}), type);
}

static Expression *refuse_conversion(Checker *checker, const Expression *source, const Type *type) {
    const Type *from = type_decayed(&checker->types, source->type);
    const char *reason = "";
    if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER && !keeps_qualifiers(from->element, type->element))
        reason = from->element->qualifiers & ~type->element->qualifiers & WORD_CONST
                     ? ", since that would drop 'const'"
                     : ", since that would drop 'volatile'";
    else if (type_is_scalar(from) && type_is_scalar(type) && !(type_ir(from) == IR_POINTER && type_is_float(type)) &&
             !(type_is_float(from) && type_ir(type) == IR_POINTER))
        reason = " without a cast";
    if (from->kind == TYPE_VOID)
        return fail(checker, source->location, "this expression is void, so it has no value");
    return fail(checker, source->location, "cannot convert '%s' to '%s'%s", spelled(checker, from),
                spelled(checker, type), reason);
}

// A field of a packed struct may be misaligned, which a reference would hide.
static bool is_unaligned(const Expression *place) {
    const uint64_t alignment = type_alignment(place->type);
    for (; place->kind == EXPRESSION_MEMBER || place->kind == EXPRESSION_ELEMENT; place = place->operands[0])
        if (place->kind == EXPRESSION_MEMBER &&
            (place->field->owner->alignment < alignment || place->field->offset % alignment))
            return true;
    return false;
}

static Expression *bind_reference(Checker *checker, Expression *source, const Type *reference) {
    const Type *referred = reference->element, *pointer = type_pointer(&checker->types, referred);
    const Conversion conversion = rank_binding(checker, source, reference, true);
    const int distance = relation(checker, source->type, referred);
    if (conversion.rank == RANK_NONE)
        return fail(checker, source->location, "a reference of type '%s' cannot bind to %s of type '%s'",
                    spelled(checker, reference), is_lvalue(source) ? "an object" : "a temporary value",
                    spelled(checker, source->type));
    if (conversion.user && conversion.user->is_conversion)
        return apply_user(checker, source, conversion.user, reference);
    const bool needs_copy = bit_field_of(source) || is_unaligned(source);
    if (needs_copy && referred->qualifiers != WORD_CONST)
        return fail(checker, source->location, "only a const reference can bind to a bit-field or a packed field");
    Expression *place =
        make_place(checker, distance < 0 || needs_copy ? convert(checker, source, referred->unqualified) : source);
    if (distance > 0)
        place = to_subobject(checker, place, referred->record);
    return make_copy(checker, make_address(checker, place), pointer);
}

static Expression *convert_to(Checker *checker, Expression *source, const Type *type, bool is_direct) {
    if (type_is_reference(type))
        return bind_reference(checker, source, type);
    type = type->unqualified;
    if (source->type->kind == TYPE_LIST || type->kind == TYPE_ARRAY)
        return initialize(checker, type, source, is_direct);
    if (type->kind == TYPE_RECORD && !require_complete(checker, type, source->location))
        return error_expression(checker, source->location);
    if (type->kind != TYPE_VOID && (rank_standard(checker, source, type).rank != RANK_NONE ||
                                    (is_direct && source->type->kind == TYPE_NULLPTR && type->kind == TYPE_BOOL)))
        return apply_standard(checker, source, type);
    if (source->type->kind == TYPE_RECORD && !require_complete(checker, source->type, source->location))
        return error_expression(checker, source->location);
    const Conversion conversion = rank_user(checker, source, type, is_direct);
    return conversion.user ? apply_user(checker, source, conversion.user, type)
                           : refuse_conversion(checker, source, type);
}

static Expression *convert_guarded(Checker *checker, Expression *source, const Type *type, bool is_direct) {
    if (is_error(source) || type_is_error(type) || !descend(checker, source->location, 1))
        return error_expression(checker, source->location);
    Expression *converted = convert_to(checker, source, type, is_direct);
    ascend(checker, 1);
    return converted;
}

Expression *convert(Checker *checker, Expression *source, const Type *type) {
    return convert_guarded(checker, source, type, false);
}
Expression *convert_directly(Checker *checker, Expression *source, const Type *type) {
    return convert_guarded(checker, source, type, true);
}
Expression *convert_to_bool(Checker *checker, Expression *source) {
    return convert_directly(checker, source, basic_type(TYPE_BOOL));
}

Expression *convert_class_to_scalar(Checker *checker, Expression *source) {
    const Type *only = NULL;
    if (source->type->kind != TYPE_RECORD)
        return source;
    complete_record(checker, source->type->record);
    VECTOR_FOR_EACH (entity, &source->type->record->conversions) {
        const Function *function = (*entity)->kind == ENTITY_FUNCTION ? (*entity)->function : NULL;
        if (!function || function->words & WORD_EXPLICIT || !function->self ||
            !keeps_qualifiers(source->type, function->self))
            continue;
        const Type *type = type_referred(function->result)->unqualified;
        if (type_is_scalar(type) && only && only != type)
            return source;
        only = type_is_scalar(type) ? type : only;
    }
    return only ? convert(checker, source, only) : source;
}

static bool is_similar(const Type *from, const Type *to) {
    while (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) {
        from = from->element;
        to = to->element;
    }
    return from->unqualified == to->unqualified;
}

// NULL if this kind of cast cannot do it.
static Expression *cast_pointer(Checker *checker, CastKind kind, const Type *type, Expression *pointer) {
    const Type *from = pointer->type->element, *to = type->element;
    if (kind == CAST_CONST)
        return is_similar(from, to) ? make_scalar_cast(checker, pointer, type) : NULL;
    if (kind != CAST_C && !keeps_qualifiers(from, to))
        return NULL;
    if (kind != CAST_REINTERPRET && base_distance(checker, from, to) > 0)
        return move_pointer(checker, pointer, type, from, to, false);
    if (kind != CAST_REINTERPRET && base_distance(checker, to, from) > 0)
        return move_pointer(checker, pointer, type, to, from, true);
    const bool is_static = from->kind == TYPE_VOID || to->kind == TYPE_VOID || only_qualifies(from, to);
    return kind != CAST_STATIC || is_static ? make_scalar_cast(checker, pointer, type) : NULL;
}

static Expression *cast_scalar(Checker *checker, CastKind kind, const Type *type, Expression *value) {
    const Type *from = value->type;
    const bool from_pointer = type_ir(from) == IR_POINTER, to_pointer = type_ir(type) == IR_POINTER;
    if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
        return cast_pointer(checker, kind, type, value);
    bool is_allowed = kind == CAST_C || kind == CAST_STATIC || from == type;
    if ((from_pointer || to_pointer) && !(to_pointer && is_null_pointer(value)) && type->kind != TYPE_BOOL)
        is_allowed = (kind == CAST_C || kind == CAST_REINTERPRET) && !type_is_float(from) && !type_is_float(type);
    return is_allowed ? make_scalar_cast(checker, value, type) : NULL;
}

static Expression *cast_to_reference(Checker *checker, CastKind kind, const Type *type, Expression *source) {
    const bool converts =
        (kind == CAST_C || kind == CAST_STATIC) && rank_conversion(checker, source, type, true).rank != RANK_NONE;
    Expression *pointer = NULL;
    if (converts)
        pointer = convert(checker, source, type);
    else if (source->is_place && !bit_field_of(source))
        pointer =
            cast_pointer(checker, kind, type_pointer(&checker->types, type->element), make_address(checker, source));
    Expression *place = pointer ? make_dereference(checker, pointer) : NULL;
    if (place)
        place->is_expiring = type->kind == TYPE_RVALUE_REFERENCE;
    return place;
}

Expression *check_cast(Checker *checker, CastKind kind, const Type *type, Expression *source, Location location) {
    static const char *const names[] = {"a cast", "static_cast", "reinterpret_cast", "const_cast"};
    if (is_error(source) || type_is_error(type))
        return error_expression(checker, location);
    const bool converts = kind == CAST_C || kind == CAST_STATIC;
    Expression *result = NULL;
    if (type_is_reference(type))
        result = cast_to_reference(checker, kind, type, source);
    else if (type->kind == TYPE_VOID && converts)
        result = make_then(checker, source, make(checker, EXPRESSION_UNSET, type->unqualified, location, NULL, 0));
    else if (converts && (type->kind == TYPE_RECORD || source->type->kind == TYPE_RECORD))
        result = initialize(checker, type->unqualified, source, true);
    else if (type_is_scalar(type) && type_is_scalar(type_decayed(&checker->types, source->type)))
        result = cast_scalar(checker, kind, type->unqualified, make_value(checker, source));
    if (!result)
        return fail(checker, location, "%s cannot convert '%s' to '%s'", names[kind], spelled(checker, source->type),
                    spelled(checker, type));
    result = make_copy(checker, result, result->type);
    result->is_explicit = true;
    return result;
}
