// Enums: their values, and the integer type that holds them all.
#include "frontend/check/checker.h"

#include "support/bits.h"

typedef struct {
    Record *record;
    const Type *next; // the value of an enumerator with no `=`
    int64_t lowest;
    uint64_t highest;
    EntityList entities;
} Enumeration;

static const Type *value_of(Checker *checker, const Type *type, uint64_t bits) {
    return type_intern(&checker->types,
                       (Type){.kind = TYPE_VALUE, .element = type, .count = bits & low_mask(ir_width(type_ir(type)))});
}

static uint64_t widened(const Type *value) {
    return type_is_signed(value->element) ? (uint64_t)sign_extend(value->count, ir_width(type_ir(value->element)))
                                          : value->count;
}

static const Type *written_value(Checker *checker, Span span) {
    Parsed parsed;
    if (!parse_span(checker, GOAL_EXPRESSION, span, &parsed))
        return NULL;
    const Expression *value =
        require_constant(checker, check_expression(checker, parsed.expression), "the value of an enumerator");
    if (!is_error(value) && !type_is_integral(value->type))
        value = fail(checker, value->location, "the value of an enumerator must be an integer");
    return is_error(value)
               ? NULL
               : value_of(checker, value->type->kind == TYPE_BOOL ? basic_type(TYPE_INT) : value->type, value->bits);
}

static void declare_enumerator(Checker *checker, Enumeration *enumeration, const Lexeme *name, const Type *value) {
    Record *record = enumeration->record;
    const uint64_t bits = widened(value);
    const bool is_negative = type_is_signed(value->element) && (int64_t)bits < 0;
    if (is_negative && (int64_t)bits < enumeration->lowest)
        enumeration->lowest = (int64_t)bits;
    if (!is_negative)
        enumeration->highest = larger(enumeration->highest, bits);
    if (record->is_fixed) {
        value = value_of(checker, record->underlying, bits);
        if (widened(value) != bits)
            fail(checker, name->location, "the value of '%s' does not fit in '%s'", name->symbol->text,
                 spelled(checker, record->underlying));
    }
    const Type *next = value_of(checker, value->element, bits + 1);
    enumeration->next = widened(next) == bits + 1 ? next : value_of(checker, basic_type(TYPE_LONG), bits + 1);

    const Entity entity = {.kind = ENTITY_VALUE, .type = value};
    VECTOR_PUSH(checker->arena, &enumeration->entities, scope_add_unique(checker, record->scope, name, entity));
    if (record->key == KEY_ENUM)
        VECTOR_PUSH(checker->arena, &enumeration->entities,
                    scope_add_unique(checker, record->scope->parent->parent, name, entity));
}

// As gcc chooses: unsigned unless a value is negative, and promoted to the first type that holds every value.
static void choose_types(Enumeration *enumeration, bool is_packed) {
    static const TypeKind sizes[] = {TYPE_SIGNED_CHAR, TYPE_SHORT, TYPE_INT, TYPE_LONG};
    const bool is_signed = enumeration->lowest < 0;
    const unsigned bits = bit_length(larger(enumeration->highest, is_signed ? ~(uint64_t)enumeration->lowest : 0));
    size_t size = is_packed ? 0 : 2;
    while (size < 3 && bits + is_signed > 8U << size)
        size++;
    enumeration->record->underlying = basic_type(sizes[size] + !is_signed);
    enumeration->record->promoted = bits < 32                ? basic_type(TYPE_INT)
                                    : size == 3 && bits < 64 ? basic_type(TYPE_LONG)
                                                             : enumeration->record->underlying;
}

static void read_enumerators(Checker *checker, Enumeration *enumeration, Span list) {
    while (!span_is_empty(list)) {
        const Lexeme *name = list.begin, *after = lexeme_skip_attribute(name + 1), *end = after;
        if (name->kind != TOKEN_NAME || (after < list.end && after->kind != '=' && after->kind != ',')) {
            fail(checker, (name->kind == TOKEN_NAME ? after : name)->location,
                 "expected an enumerator: a name, and perhaps '=' and a value");
            return;
        }
        // Only a name lookup can tell a comma between template arguments from the end of the value.
        while (end < list.end && end->kind != ',') {
            Span rest = {end, list.end};
            end = parse_span_name(checker, &rest) ? rest.begin : lexeme_skip(end);
        }
        const Type *value = after->kind == '=' ? written_value(checker, (Span){after + 1, end}) : NULL;
        declare_enumerator(checker, enumeration, name, value ? value : enumeration->next);
        list.begin = end + (end < list.end);
    }
}

void define_enum(Checker *checker, Record *record, const ClassSpecifier *specifier) {
    Enumeration enumeration = {record, .next = value_of(checker, basic_type(TYPE_INT), 0)};
    record->is_fixed = specifier->bases.count || record->key == KEY_SCOPED_ENUM;
    if (specifier->bases.count) {
        const Type *type = check_specifiers(checker, specifier->bases.items[0], false).type;
        if (type_is_integer(type))
            record->underlying = type->unqualified;
        else if (!type_is_error(type))
            fail(checker, record->location, "an enum must be based on an integer type");
        record->promoted = type_promoted(record->underlying);
    }
    if (!specifier->body)
        return;
    Specified attributes = {0};
    read_attributes(checker, &specifier->attributes, &attributes);
    Scope *outer = checker->context.scope;
    checker->context.scope = record->scope;
    read_enumerators(checker, &enumeration, lexeme_inside(specifier->body));
    checker->context.scope = outer;
    if (!record->is_fixed)
        choose_types(&enumeration, attributes.is_packed);
    // Until the closing brace, each enumerator had the type of its value.
    VECTOR_FOR_EACH (entity, &enumeration.entities)
        (*entity)->type = value_of(checker, record->type, widened((*entity)->type));
}
