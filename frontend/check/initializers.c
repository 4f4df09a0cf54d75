// Initialisation of objects: lists with their braces elided, constructors, defaults and memberwise copies.
#include "frontend/check/checker.h"

#include <stdlib.h>

// The elements of a braced list that are still to be used.
typedef struct {
    Expression *const *next, *const *end;
    Location location;
} Cursor;

// An array of a class with its own copy constructor or assignment is copied without a loop.
enum { MEMBERWISE_ARRAY_LIMIT = 1024 };

static Expression *make_leaf(Checker *checker, ExpressionKind kind, const Type *type, Location location) {
    return make(checker, kind, type->unqualified, location, NULL, 0);
}

Expression *make_part(Checker *checker, const Field *field, Expression *value) {
    Expression *part = make_1(checker, EXPRESSION_PART, basic_type(TYPE_VOID), value);
    part->field = field;
    part->repeat = 1;
    return part;
}

static Expression *make_elements(Checker *checker, uint64_t index, uint64_t repeat, const Type *element,
                                 Expression *value) {
    Expression *part = make_part(checker, NULL, value);
    part->bits = index * type_size(element);
    part->repeat = repeat;
    return part;
}

static Expression *make_zeros(Checker *checker, const Type *type, Location location) {
    return make_elements(checker, 0, 1, type, make_leaf(checker, EXPRESSION_ZERO, type, location));
}

static Expression *make_list(Checker *checker, const Type *type, Location location, ExpressionList parts,
                             Variable *self) {
    Expression *list = make(checker, EXPRESSION_LIST, type->unqualified, location, parts.items, parts.count);
    list->variable = self && self->uses ? self : NULL;
    return list;
}

static Variable *self_of(Checker *checker, const Type *type, Location location) {
    return variable_create(checker, "this", location, type_pointer(&checker->types, type->unqualified));
}

static bool is_constructible(Checker *checker, const Type *type, Location location) {
    if (!require_complete(checker, type, location))
        return false;
    const Record *record = type_innermost(type)->record;
    if (!record || !record->destructor)
        return true;
    fail(checker, location, "destructors that run code are not supported, and '%s' has one",
         spelled(checker, record->type));
    report_note(checker->diagnostics, record->destructor->location, "it is declared here");
    return false;
}

static Expression *check_written(Checker *checker, const Type *type, const Syntax *syntax, bool is_direct) {
    return initialize(checker, type, check_expression(checker, syntax), is_direct);
}

Expression *initialize_field(Checker *checker, const Field *field, Variable *self, Location location, bool zeroes) {
    const Declarator *declarator = field->declarator;
    if (!declarator || !declarator->initializer)
        return initialize_default(checker, field->type, location, zeroes);
    const Context outer = checker->context;
    checker->context.scope = field->owner->scope;
    checker->context.self = self;
    Expression *value = check_written(checker, field->type, declarator->initializer, !declarator->has_equals);
    checker->context = outer;
    return value;
}

// The member of a union that starts out active.
static const Field *default_member(const Record *record) {
    VECTOR_FOR_EACH (field, &record->fields)
        if ((*field)->declarator && (*field)->declarator->initializer)
            return *field;
    return NULL;
}

static Expression *construct(Checker *checker, const Type *type, Expression *const *arguments, uint32_t count,
                             Location location, bool is_direct) {
    const Call call = {spelled(checker, type->unqualified), location, type->record->constructors,
                       .arguments = {(Expression **)arguments, count, count}, .skips_explicit = !is_direct};
    Function *constructor = choose_overload(checker, &call, true);
    return constructor ? make_construction(checker, type, constructor, &call) : error_expression(checker, location);
}

static Expression *default_record(Checker *checker, const Type *type, Location location, bool zeroes) {
    const Record *record = type->record;
    if (record->constructors.count && !record->has_default_constructor)
        return construct(checker, type, NULL, 0, location, true);
    Variable *self = self_of(checker, type, location);
    ExpressionList parts = {0};
    if (zeroes)
        VECTOR_PUSH(checker->arena, &parts, make_zeros(checker, type, location));
    VECTOR_FOR_EACH (field, &record->fields)
        if (record->key != KEY_UNION || *field == default_member(record))
            VECTOR_PUSH(checker->arena, &parts,
                        make_part(checker, *field, initialize_field(checker, *field, self, location, zeroes)));
    return make_list(checker, type, location, parts, self);
}

Expression *initialize_default(Checker *checker, const Type *type, Location location, bool zeroes) {
    if (type_is_reference(type))
        return fail(checker, location, "a reference of type '%s' must be initialised", spelled(checker, type));
    if (!is_constructible(checker, type, location))
        return error_expression(checker, location);
    const Record *record = type_innermost(type)->record;
    if (!record || !record->needs_construction)
        return zeroes && type_is_scalar(type)
                   ? make_constant(checker, type, 0, location)
                   : make_leaf(checker, zeroes ? EXPRESSION_ZERO : EXPRESSION_UNSET, type, location);
    if (!descend(checker, location, 1))
        return error_expression(checker, location);
    Expression *value;
    if (type->kind == TYPE_ARRAY) {
        Expression *part = make_elements(checker, 0, type->count, type->element,
                                         initialize_default(checker, type->element, location, zeroes));
        value = make_list(checker, type, location, (ExpressionList){&part, 1, 1}, NULL);
    } else {
        value = default_record(checker, type, location, zeroes);
    }
    ascend(checker, 1);
    return value;
}

static bool is_braced_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_RECORD && !type->record->constructors.count);
}

static bool is_string_for(const Type *type, const Expression *source) {
    return type->kind == TYPE_ARRAY && type->element->kind >= TYPE_CHAR && type->element->kind <= TYPE_UNSIGNED_CHAR &&
           source->kind == EXPRESSION_VARIABLE && source->is_literal;
}

static Expression *fill_aggregate(Checker *checker, const Type *type, Cursor *cursor, bool is_elided);

static Expression *take_element(Checker *checker, const Type *type, Cursor *cursor) {
    Expression *source = *cursor->next;
    const bool is_whole = source->type->kind == TYPE_LIST || source->designator || !is_braced_aggregate(type) ||
                          is_string_for(type, source) ||
                          (type->kind == TYPE_RECORD && rank_conversion(checker, source, type, true).rank != RANK_NONE);
    if (!is_whole) {
        Expression *const *before = cursor->next;
        Expression *value = fill_aggregate(checker, type, cursor, true);
        if (cursor->next != before)
            return value;
    }
    cursor->next++;
    return initialize(checker, type, source, false);
}

static int compare_offsets(const void *left, const void *right) {
    const uint64_t first = (*(Expression *const *)left)->bits, second = (*(Expression *const *)right)->bits;
    return (first > second) - (first < second);
}

// The elements that the list gives, in the order of their indices, which they hold in place of offsets.
static ExpressionList take_elements(Checker *checker, const Type *type, Cursor *cursor, bool is_elided) {
    ExpressionList parts = {0};
    bool is_designated = false;
    for (uint64_t index = 0; cursor->next < cursor->end; index++) {
        const Lexeme *designator = (*cursor->next)->designator;
        if (designator && (is_elided || designator->kind != '['))
            break;
        is_designated |= designator != NULL;
        index = designator ? designator->value : index;
        if (index >= type->count)
            break;
        VECTOR_PUSH(checker->arena, &parts, make_part(checker, NULL, take_element(checker, type->element, cursor)));
        VECTOR_LAST(&parts)->bits = index;
    }
    if (is_designated && parts.count)
        qsort((void *)parts.items, parts.count, sizeof(Expression *), compare_offsets);
    return parts;
}

static void fill_gap(Checker *checker, const Type *element, uint64_t from, uint64_t to, Location location,
                     ExpressionList *parts) {
    if (from < to)
        VECTOR_PUSH(
            checker->arena, parts,
            make_elements(checker, from, to - from, element, initialize_default(checker, element, location, true)));
}

static Expression *fill_array(Checker *checker, const Type *type, Cursor *cursor, bool is_elided) {
    const ExpressionList given = take_elements(checker, type, cursor, is_elided);
    ExpressionList parts = {0};
    uint64_t next = 0;
    VECTOR_FOR_EACH (item, &given) {
        Expression *part = *item;
        if (is_error(part))
            return part;
        if (part->bits < next)
            return fail(checker, part->location, "this element is initialised twice");
        fill_gap(checker, type->element, next, part->bits, cursor->location, &parts);
        next = part->bits + 1;
        part->bits *= type_size(type->element);
        VECTOR_PUSH(checker->arena, &parts, part);
    }
    if (type->count == UNKNOWN_LENGTH)
        type = type_array(&checker->types, type->element, next);
    fill_gap(checker, type->element, next, type->count, cursor->location, &parts);
    return require_complete(checker, type, cursor->location) ? make_list(checker, type, cursor->location, parts, NULL)
                                                             : error_expression(checker, cursor->location);
}

// The field that has this name or, being anonymous, holds it; or else the number of fields.
static uint32_t designated_field(const Record *record, const Symbol *name) {
    uint32_t index = 0;
    for (; index < record->fields.count && record->fields.items[index]->name != name; index++) {
        const Record *inner = record->fields.items[index]->type->record;
        if (inner && inner->is_anonymous && designated_field(inner, name) < inner->fields.count)
            break;
    }
    return index;
}

// Fills `values`, which has a place for each field. False after an error.
static bool match_fields(Checker *checker, const Record *record, Cursor *cursor, bool is_elided, Expression **values) {
    for (uint32_t index = 0; cursor->next < cursor->end; index++) {
        const Lexeme *designator = (*cursor->next)->designator;
        if (designator)
            index = designated_field(record, designator->symbol);
        if (designator && is_elided && (!record->is_anonymous || index == record->fields.count))
            break;
        if (designator && index == record->fields.count) {
            report_unknown_member(checker, record->scope, designator);
            return false;
        }
        if (index == record->fields.count)
            break;
        const Field *field = record->fields.items[index];
        if (values[index]) {
            fail(checker, (*cursor->next)->location, "this field is initialised twice");
            return false;
        }
        values[index] = designator && !field->name ? fill_aggregate(checker, field->type, cursor, true)
                                                   : take_element(checker, field->type, cursor);
        if (record->key == KEY_UNION)
            break;
    }
    return true;
}

static Expression *fill_record(Checker *checker, const Type *type, Cursor *cursor, bool is_elided) {
    const Record *record = type->record;
    Expression **values = ARENA_ARRAY(checker->arena, Expression *, record->fields.count + 1);
    if (!match_fields(checker, record, cursor, is_elided, values)) {
        cursor->next = cursor->end;
        return error_expression(checker, cursor->location);
    }
    Variable *self = self_of(checker, type, cursor->location);
    ExpressionList parts = {0};
    // Zeros go first where the fields do not cover whole bytes of their own.
    const bool starts_zeroed = record->has_bit_fields || record->key == KEY_UNION;
    if (starts_zeroed)
        VECTOR_PUSH(checker->arena, &parts, make_zeros(checker, type, cursor->location));
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *field = record->fields.items[i];
        if (values[i] || record->key != KEY_UNION)
            VECTOR_PUSH(
                checker->arena, &parts,
                make_part(checker, field,
                          values[i] ? values[i] : initialize_field(checker, field, self, cursor->location, true)));
    }
    return make_list(checker, type, cursor->location, parts, self);
}

static Expression *fill_aggregate(Checker *checker, const Type *type, Cursor *cursor, bool is_elided) {
    if (!descend(checker, cursor->location, 1)) {
        cursor->next = cursor->end;
        return error_expression(checker, cursor->location);
    }
    Expression *value = type->kind == TYPE_ARRAY ? fill_array(checker, type, cursor, is_elided)
                                                 : fill_record(checker, type, cursor, is_elided);
    ascend(checker, 1);
    return value;
}

static Expression *initialize_with_string(Checker *checker, const Type *type, const Expression *string) {
    const uint64_t length = string->type->count;
    if (type->count < length)
        return fail(checker, string->location, "this string and its final zero do not fit in '%s'",
                    spelled(checker, type));
    Expression **characters = ARENA_ARRAY(checker->arena, Expression *, length);
    for (uint64_t i = 0; i < length; i++)
        characters[i] = make_constant(checker, type->element, string->variable->initial.bytes[i], string->location);
    return fill_array(checker, type, &(Cursor){characters, characters + length, string->location}, false);
}

static bool takes_argument(Checker *checker, const Type *type, Expression *argument) {
    const Call call = {spelled(checker, type), argument->location, type->record->constructors,
                       .arguments = {&argument, 1, 1}};
    return choose_overload(checker, &call, false);
}

static Expression *initialize_with_list(Checker *checker, const Type *type, Expression *list, bool is_direct) {
    Expression *only = list->count == 1 && !list->operands[0]->designator ? list->operands[0] : NULL;
    const bool is_braced = list->kind == EXPRESSION_BRACES;
    if (!list->count && !(type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH))
        return initialize_default(checker, type, list->location, true);
    if (only && !is_braced && only->type->kind == TYPE_LIST && type->kind == TYPE_RECORD &&
        takes_argument(checker, type, only))
        return construct(checker, type, &only, 1, list->location, true);
    if (only && (!is_braced || !type_is_aggregate(type) || is_string_for(type, only) ||
                 base_distance(checker, only->type, type) >= 0))
        return initialize(checker, type, only, is_direct);
    if (type->kind == TYPE_RECORD && type->record->constructors.count)
        return construct(checker, type, list->operands, list->count, list->location, is_direct);
    if (!type_is_aggregate(type))
        return fail(checker, list->location, "'%s' takes one value, not a list of %u", spelled(checker, type),
                    list->count);
    Cursor cursor = {list->operands, list->operands + list->count, list->location};
    Expression *value = fill_aggregate(checker, type, &cursor, false);
    if (cursor.next < cursor.end && !is_error(value))
        return fail(checker, (*cursor.next)->location, "there are too many initialisers for '%s'",
                    spelled(checker, type));
    return value;
}

static Expression *initialize_object(Checker *checker, const Type *type, Expression *source, bool is_direct) {
    if (source->type->kind == TYPE_LIST) {
        // `E e{1}` is allowed for an enum with a fixed type.
        if (type->kind == TYPE_ENUM && type->record->is_fixed && is_direct && source->count == 1 &&
            type_is_integer(source->operands[0]->type))
            return check_cast(checker, CAST_STATIC, type, source->operands[0], source->location);
        return initialize_with_list(checker, type, source, is_direct);
    }
    if (is_string_for(type, source))
        return initialize_with_string(checker, type, source);
    if (type->kind == TYPE_ARRAY)
        return fail(checker, source->location, "an array must be initialised with a list in braces");
    if (type->kind == TYPE_RECORD && is_direct && type->record->constructors.count &&
        base_distance(checker, source->type, type) < 0 &&
        (source->type->kind != TYPE_RECORD || takes_argument(checker, type, source)))
        return construct(checker, type, &source, 1, source->location, true);
    return (is_direct ? convert_directly : convert)(checker, source, type);
}

Expression *initialize(Checker *checker, const Type *type, Expression *source, bool is_direct) {
    const Location location = source->location;
    if (is_error(source))
        return source;
    if (type_is_reference(type)) {
        const bool is_wrapped = source->type->kind == TYPE_LIST && source->count == 1 &&
                                (source->kind == EXPRESSION_ARGUMENTS ||
                                 rank_conversion(checker, source->operands[0], type, false).rank != RANK_NONE);
        return convert(checker, is_wrapped ? source->operands[0] : source, type);
    }
    const bool takes_length = type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH;
    if (!is_constructible(checker, takes_length ? type->element : type, location) || !descend(checker, location, 1))
        return error_expression(checker, location);
    Expression *value = initialize_object(checker, type->unqualified, source, is_direct);
    ascend(checker, 1);
    return value;
}

static uint64_t part_count(Checker *checker, const Type *type, Location location) {
    if (type->kind == TYPE_RECORD)
        return type->record->fields.count;
    if (type->count <= MEMBERWISE_ARRAY_LIMIT)
        return type->count;
    fail(checker, location, "copying '%s' an element at a time is past the limit of %d", spelled(checker, type),
         MEMBERWISE_ARRAY_LIMIT);
    return 0;
}

// A field or an element of the object at the bound pointer.
static Expression *part_of(Checker *checker, const Expression *binding, uint64_t index) {
    const Location location = binding->location;
    Expression *object = make_dereference(checker, make_bound(checker, binding->variable, location));
    const Type *type = object->type;
    if (type->kind == TYPE_RECORD)
        return make_member(checker, object, type->record->fields.items[index], location);
    return make_element(checker, object,
                        make_constant(checker, basic_type(TYPE_LONG), index * type_size(type->element), location));
}

// The parts of an rvalue are moved, unless its class has no move of its own.
static Expression *source_part(Checker *checker, const Expression *source, const Expression *binding, uint64_t index) {
    const Record *record = source->type->record;
    Expression *part = part_of(checker, binding, index);
    part->is_expiring = !is_lvalue(source) && type_is_aggregate(part->type) &&
                        (!record || !record->hides_move || record->defaults_move);
    return part;
}

static Expression *copy_by_member(Checker *checker, Expression *source) {
    const Type *type = source->type->unqualified;
    Expression *binding = make_bind(checker, make_address(checker, source));
    ExpressionList parts = {0};
    for (uint64_t i = 0, count = part_count(checker, type, source->location);
         i < count && spend(checker, source->location, 1); i++) {
        const Field *field = type->kind == TYPE_RECORD ? type->record->fields.items[i] : NULL;
        Expression *part = source_part(checker, source, binding, i);
        Expression *value =
            field && type_is_reference(field->type) ? make_address(checker, part) : copy_object(checker, part);
        VECTOR_PUSH(checker->arena, &parts,
                    field ? make_part(checker, field, value) : make_elements(checker, i, 1, type->element, value));
    }
    return make_then(checker, binding, make_list(checker, type, source->location, parts, NULL));
}

// The copy that a class gets for nothing takes a const reference, so a template can fit other lvalues better.
bool template_takes_copy(Checker *checker, EntityList candidates, Expression *object, Expression *source) {
    bool has_template = false;
    VECTOR_FOR_EACH (entity, &candidates)
        has_template |= (*entity)->kind == ENTITY_TEMPLATE;
    if (!has_template || !is_lvalue(source) || source->type->qualifiers == WORD_CONST)
        return false;
    const Call call = {"a copy",
                       source->location,
                       candidates,
                       .object = object,
                       .arguments = {&source, 1, 1},
                       .forbids_user_conversions = true};
    Capture capture;
    capture_begin(checker, &capture);
    const Function *best = choose_overload(checker, &call, false);
    capture_end(checker, &capture);
    return best && best->parameters.count &&
           best->parameters.items[0].type == type_reference(&checker->types, source->type, TYPE_REFERENCE) &&
           !(best->words & WORD_EXPLICIT);
}

Expression *copy_object(Checker *checker, Expression *source) {
    const Type *type = source->type;
    if (!source->is_place || !type_is_aggregate(type))
        return make_load(checker, source);
    if (!is_constructible(checker, type, source->location))
        return error_expression(checker, source->location);
    const Record *record = type_innermost(type)->record;
    if (type->kind == TYPE_RECORD &&
        (record->has_copy_constructor || (record->has_move_constructor && source->is_expiring) ||
         template_takes_copy(checker, record->constructors, NULL, source)))
        return construct(checker, type, &source, 1, source->location, true);
    return record && record->copies_by_member ? copy_by_member(checker, source) : make_load(checker, source);
}

// The assignment that a class gets when it declares none.
Expression *assign_object(Checker *checker, Expression *target, Expression *source, Location location) {
    const Record *record = type_innermost(target->type)->record;
    if (!record || !record->assigns_by_member)
        return make(checker, EXPRESSION_ASSIGN, target->type, location,
                    (Expression *[]){target, make_load(checker, source)}, 2);
    Expression *from = make_bind(checker, make_address(checker, make_place(checker, source)));
    Expression *to = make_bind(checker, make_address(checker, target));
    const Lexeme at = {.location = location, .position = UINT32_MAX};
    ExpressionList steps = {0};
    VECTOR_PUSH(checker->arena, &steps, from);
    VECTOR_PUSH(checker->arena, &steps, to);
    for (uint64_t i = 0, count = part_count(checker, target->type, location); i < count && spend(checker, location, 1);
         i++) {
        Expression *left = part_of(checker, to, i), *right = source_part(checker, source, from, i);
        VECTOR_PUSH(checker->arena, &steps,
                    left->type->kind == TYPE_RECORD ? check_assignment(checker, '=', &at, left, right)
                                                    : assign_object(checker, left, right, location));
    }
    VECTOR_PUSH(checker->arena, &steps, make_dereference(checker, make_bound(checker, to->variable, location)));
    return make_sequence(checker, steps, location);
}
