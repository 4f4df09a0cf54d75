// Matches patterns against types, which gives the arguments of templates and the meaning of `auto`.
//
// A match is generous wherever a pattern holds no parameter. Whoever asked goes on to substitute what was deduced and
// to compare or convert, and that is exact.
#include "frontend/check/checker.h"

TypeList empty_bindings(Checker *checker, uint32_t count) {
    return (TypeList){ARENA_ARRAY(checker->arena, const Type *, count + 1), count, count};
}

static bool bind_once(const Type **slot, const Type *type) {
    if (!*slot)
        *slot = type;
    return *slot == type || ((*slot)->kind == TYPE_VALUE && type->kind == TYPE_VALUE && (*slot)->count == type->count);
}

static bool deduce_length(Checker *checker, const Type *pattern, const Type *actual, TypeList *bindings) {
    if (!pattern->length)
        return !actual->length && pattern->count == actual->count;
    const Type length = {.kind = TYPE_VALUE, .element = basic_type(TYPE_UNSIGNED_LONG), .count = actual->count};
    return actual->count != UNKNOWN_LENGTH &&
           deduce(checker, pattern->length, actual->length ? actual->length : type_intern(&checker->types, length),
                  bindings);
}

bool deduce_all(Checker *checker, TypeList patterns, TypeList actuals, TypeList *bindings) {
    for (uint32_t i = 0; i < patterns.count && i < actuals.count; i++)
        if (!deduce(checker, patterns.items[i], actuals.items[i], bindings))
            return false;
    return true;
}

bool deduce(Checker *checker, const Type *pattern, const Type *actual, TypeList *bindings) {
    if (type_is_error(pattern))
        return true;
    if (!pattern->is_dependent)
        return pattern == actual;
    if (pattern->qualifiers & ~actual->qualifiers || !spend(checker, (Location){0}, 1))
        return false;
    if (pattern->kind == TYPE_PARAMETER || pattern->kind == TYPE_AUTO)
        return pattern->count >= bindings->count ||
               bind_once(&bindings->items[pattern->count], type_without(&checker->types, actual, pattern->qualifiers));
    if (pattern->kind != actual->kind)
        return false;
    if (pattern->kind == TYPE_RECORD)
        return pattern->record->template == actual->record->template &&
               pattern->record->arguments.count == actual->record->arguments.count &&
               deduce_all(checker, pattern->record->arguments, actual->record->arguments, bindings);
    return (pattern->kind != TYPE_ARRAY || deduce_length(checker, pattern, actual, bindings)) &&
           deduce(checker, pattern->element, actual->element, bindings);
}

// The class itself, or the base of it, that is an instance of the pattern's template.
static const Type *matching_base(Checker *checker, const Type *pattern, const Type *actual) {
    if (actual->record->template == pattern->record->template &&
        actual->record->arguments.count == pattern->record->arguments.count)
        return actual;
    complete_record(checker, actual->record);
    VECTOR_FOR_EACH (field, &actual->record->fields) {
        const Type *base = (*field)->is_base && spend(checker, (*field)->location, 1)
                               ? matching_base(checker, pattern, (*field)->type)
                               : NULL;
        if (base)
            return type_qualified(&checker->types, base, actual->qualifiers);
    }
    return NULL;
}

// What a reference or a pointer refers to may gain qualifiers, or be a derived class.
static bool deduce_referred(Checker *checker, const Type *pattern, const Type *actual, TypeList *bindings) {
    if (pattern->kind == TYPE_RECORD && actual->kind == TYPE_RECORD && pattern->is_dependent)
        actual = matching_base(checker, pattern, actual);
    if (!actual)
        return false;
    if (pattern->kind == TYPE_POINTER && actual->kind == TYPE_POINTER)
        return deduce_referred(checker, pattern->element, actual->element, bindings);
    return deduce(checker, pattern, type_qualified(&checker->types, actual, pattern->qualifiers), bindings);
}

bool deduce_from_argument(Checker *checker, const Type *pattern, const Expression *argument, TypeList *bindings) {
    const Type *actual = argument->type;
    if (!pattern->is_dependent || actual->kind == TYPE_LIST)
        return true;
    if (!type_is_reference(pattern))
        return deduce_referred(checker, pattern->unqualified, type_decayed(&checker->types, actual), bindings);
    const Type *referred = pattern->element;
    const bool forwards = pattern->kind == TYPE_RVALUE_REFERENCE && !referred->qualifiers &&
                          (referred->kind == TYPE_PARAMETER || referred->kind == TYPE_AUTO);
    if (forwards && is_lvalue(argument))
        actual = type_reference(&checker->types, actual, TYPE_REFERENCE);
    return deduce_referred(checker, referred, actual, bindings);
}

static const Type *substitute_auto(Checker *checker, const Type *pattern, const Type *deduced) {
    if (pattern->kind == TYPE_AUTO || !pattern->element)
        return type_qualified(&checker->types, deduced, pattern->qualifiers);
    const Type *element = substitute_auto(checker, pattern->element, deduced);
    if (type_is_reference(pattern))
        return type_reference(&checker->types, element, pattern->kind);
    Type type = *pattern;
    type.element = element;
    return type_intern(&checker->types, type);
}

const Type *deduce_auto(Checker *checker, const Type *pattern, const Expression *source) {
    TypeList bindings = empty_bindings(checker, 1);
    if (is_error(source))
        return source->type;
    if (!deduce_from_argument(checker, pattern, source, &bindings) || !bindings.items[0])
        return fail(checker, source->location, "'%s' cannot be deduced from '%s'", spelled(checker, pattern),
                    spelled(checker, source->type))
            ->type;
    if (bindings.items[0]->depth >= TYPE_DEPTH_LIMIT)
        return fail(checker, source->location, "this type nests deeper than the limit of %d", TYPE_DEPTH_LIMIT)->type;
    return substitute_auto(checker, pattern, bindings.items[0]);
}

// Whether all that `form` takes, `other` takes too.
static bool is_covered(Checker *checker, const Form *form, const Form *other, uint32_t count) {
    const bool is_function = form->outline.kind == OUTLINE_FUNCTION;
    TypeList bindings = empty_bindings(checker, other->parameters.count);
    for (uint32_t i = 0; i < count && i < form->pattern.count && i < other->pattern.count; i++) {
        const Type *pattern = other->pattern.items[i], *actual = form->pattern.items[i];
        if (is_function) {
            pattern = type_referred(pattern)->unqualified;
            actual = type_referred(actual)->unqualified;
        }
        if (!deduce(checker, pattern, actual, &bindings))
            return false;
    }
    return true;
}

bool is_more_specialized(Checker *checker, const Form *form, const Form *other, uint32_t count) {
    if (!is_covered(checker, form, other, count))
        return false;
    if (!is_covered(checker, other, form, count))
        return true;
    // Of two that differ in nothing else, the one with `const T &` beats `T &`, and that beats `T &&`.
    for (uint32_t i = 0; i < count && i < form->pattern.count && i < other->pattern.count; i++) {
        const Type *own = form->pattern.items[i], *others = other->pattern.items[i];
        if (own->kind == TYPE_REFERENCE && type_is_reference(others) &&
            (others->kind == TYPE_RVALUE_REFERENCE || own->element->qualifiers > others->element->qualifiers))
            return true;
    }
    if (form->pack_rank != other->pack_rank)
        return form->pack_rank < other->pack_rank;
    return !form->parameters.count && other->parameters.count;
}
