// Makes types, and answers what C++ and nvcc's Linux ABI say of them.
#include "frontend/check/types.h"

#include <inttypes.h>
#include <string.h>

#include "frontend/check/checker.h"
#include "support/bits.h"

typedef struct {
    Type type;
    const char *spelling;
    IrType ir;
} BasicType;

#define BASIC(kind_, spelling, ir)                                                                                     \
    [kind_] = {{.kind = (kind_),                                                                                       \
                .unqualified = &basics[kind_].type,                                                                    \
                .is_dependent = (kind_) == TYPE_ERROR || (kind_) == TYPE_AUTO},                                        \
               spelling,                                                                                               \
               ir}

static const BasicType basics[TYPE_AUTO + 1] = {
    BASIC(TYPE_ERROR, "?", IR_VOID),
    BASIC(TYPE_VOID, "void", IR_VOID),
    BASIC(TYPE_BOOL, "bool", IR_BOOL),
    BASIC(TYPE_CHAR, "char", IR_I8),
    BASIC(TYPE_SIGNED_CHAR, "signed char", IR_I8),
    BASIC(TYPE_UNSIGNED_CHAR, "unsigned char", IR_I8),
    BASIC(TYPE_SHORT, "short", IR_I16),
    BASIC(TYPE_UNSIGNED_SHORT, "unsigned short", IR_I16),
    BASIC(TYPE_INT, "int", IR_I32),
    BASIC(TYPE_UNSIGNED, "unsigned", IR_I32),
    BASIC(TYPE_LONG, "long", IR_I64),
    BASIC(TYPE_UNSIGNED_LONG, "unsigned long", IR_I64),
    BASIC(TYPE_LONG_LONG, "long long", IR_I64),
    BASIC(TYPE_UNSIGNED_LONG_LONG, "unsigned long long", IR_I64),
    BASIC(TYPE_FLOAT, "float", IR_F32),
    BASIC(TYPE_DOUBLE, "double", IR_F64),
    BASIC(TYPE_NULLPTR, "nullptr_t", IR_POINTER),
    BASIC(TYPE_FUNCTION, "function", IR_VOID),
    BASIC(TYPE_LIST, "{...}", IR_VOID),
    BASIC(TYPE_AUTO, "auto", IR_VOID),
};

const Type *basic_type(TypeKind kind) { return &basics[kind].type; }

const Type *type_intern(Types *types, Type type) {
    if (type.kind <= TYPE_AUTO && !type.qualifiers)
        return basic_type(type.kind);
    const uintptr_t key[] = {(uintptr_t)type.kind << 8 | type.qualifiers,
                             (uintptr_t)type.element,
                             type.count,
                             (uintptr_t)type.length,
                             (uintptr_t)type.record,
                             (uintptr_t)type.template};
    const Type *known = table_find(&types->table, key, sizeof key);
    if (known)
        return known;
    Type *made = ARENA_NEW(types->table.arena, Type);
    *made = type;
    made->unqualified = type.qualifiers ? type_without(types, made, type.qualifiers) : made;
    made->depth = type.element ? type.element->depth + 1 : type.record ? type.record->argument_depth : 0;
    made->is_dependent = type.kind == TYPE_PARAMETER || type.kind == TYPE_AUTO || type.length ||
                         (type.element && type.element->is_dependent) || (type.record && type.record->is_dependent);
    *table_slot(&types->table, key, sizeof key) = made;
    return made;
}

static const Type *with_qualifiers(Types *types, const Type *type, unsigned qualifiers) {
    if (qualifiers == type->qualifiers || type_is_error(type) || type_is_reference(type))
        return type;
    Type changed = *type;
    changed.qualifiers = qualifiers;
    if (type->kind == TYPE_ARRAY)
        changed.element = with_qualifiers(types, type->element, qualifiers);
    return type_intern(types, changed);
}

const Type *type_qualified(Types *types, const Type *type, unsigned qualifiers) {
    return with_qualifiers(types, type, type->qualifiers | (qualifiers & (WORD_CONST | WORD_VOLATILE)));
}

const Type *type_without(Types *types, const Type *type, unsigned qualifiers) {
    return with_qualifiers(types, type, type->qualifiers & ~qualifiers);
}

const Type *type_pointer(Types *types, const Type *element) {
    return type_is_error(element) ? element : type_intern(types, (Type){.kind = TYPE_POINTER, .element = element});
}

const Type *type_reference(Types *types, const Type *element, TypeKind kind) {
    if (type_is_error(element) || element->kind == TYPE_REFERENCE)
        return element;
    return type_intern(types, (Type){.kind = kind, .element = type_referred(element)});
}

const Type *type_array(Types *types, const Type *element, uint64_t count) {
    if (type_is_error(element))
        return element;
    return type_intern(
        types, (Type){.kind = TYPE_ARRAY, .qualifiers = element->qualifiers, .element = element, .count = count});
}

const Type *type_decayed(Types *types, const Type *type) {
    return type->kind == TYPE_ARRAY      ? type_pointer(types, type->element)
           : type->kind == TYPE_FUNCTION ? type_pointer(types, type)
                                         : type->unqualified;
}

bool type_is_integral(const Type *type) {
    return type_is_integer(type) || (type->kind == TYPE_ENUM && type->record->key == KEY_ENUM);
}

bool type_is_arithmetic(const Type *type) { return type_is_integral(type) || type_is_float(type); }
bool type_is_scalar(const Type *type) { return type_ir(type) != IR_VOID && !type_is_reference(type); }

bool type_is_signed(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return type_is_signed(type->record->underlying);
    return type->kind == TYPE_CHAR ||
           (type->kind >= TYPE_SIGNED_CHAR && type->kind <= TYPE_LONG_LONG && (type->kind - TYPE_SIGNED_CHAR) % 2 == 0);
}

const Type *type_innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

const Type *type_promoted(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return type->record->promoted;
    return type_is_integer(type) && type->kind < TYPE_INT ? basic_type(TYPE_INT) : type->unqualified;
}

const Type *type_common(const Type *left, const Type *right) {
    left = type_promoted(left);
    right = type_promoted(right);
    const Type *higher = left->kind > right->kind ? left : right, *lower = left->kind > right->kind ? right : left;
    if (type_is_signed(higher) && !type_is_signed(lower) && type_size(lower) == type_size(higher))
        return basic_type(higher->kind + 1);
    return higher;
}

IrType type_ir(const Type *type) {
    if (type->kind <= TYPE_AUTO)
        return basics[type->kind].ir;
    if (type->kind == TYPE_ENUM)
        return type_ir(type->record->underlying);
    return type->kind == TYPE_POINTER || type_is_reference(type) ? IR_POINTER : IR_VOID;
}

// Saturates just above the limit, which the checker then reports.
uint64_t type_size(const Type *type) {
    if (type->kind != TYPE_ARRAY)
        return type->kind == TYPE_RECORD ? type->record->size : ir_size(type_ir(type));
    uint64_t size = 0;
    if (type->count != UNKNOWN_LENGTH && __builtin_mul_overflow(type_size(type->element), type->count, &size))
        size = UINT64_MAX;
    return smaller(size, OBJECT_SIZE_LIMIT + 1);
}

uint64_t type_alignment(const Type *type) {
    type = type_innermost(type);
    return larger(1, type->kind == TYPE_RECORD ? type->record->alignment : type_size(type));
}

static const char *qualifiers_spelling(unsigned qualifiers) {
    static const char *const spellings[] = {"", "const ", "volatile ", "const volatile "};
    return spellings[qualifiers];
}

static const char *value_spelling(Arena *arena, const Type *value) {
    if (value->element->kind == TYPE_BOOL)
        return value->count ? "true" : "false";
    if (type_is_signed(value->element))
        return arena_format(arena, "%" PRId64, sign_extend(value->count, ir_width(type_ir(value->element))));
    return arena_format(arena, "%" PRIu64, value->count);
}

// `inner` is the declarator so far.
static const char *spell(Arena *arena, const Type *type, const char *inner) {
    const char *name = "T";
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_REFERENCE:
    case TYPE_RVALUE_REFERENCE: {
        const char *mark = type->kind == TYPE_POINTER ? "*" : type->kind == TYPE_REFERENCE ? "&" : "&&";
        char *declarator = arena_format(arena, "%s%s%s", mark, qualifiers_spelling(type->qualifiers), inner);
        if (type->qualifiers && !*inner)
            *strrchr(declarator, ' ') = 0;
        return spell(arena, type->element,
                     type->element->kind == TYPE_ARRAY ? arena_format(arena, "(%s)", declarator) : declarator);
    }
    case TYPE_ARRAY:
        return spell(arena, type->element,
                     type->count == UNKNOWN_LENGTH ? arena_format(arena, "%s[]", inner)
                                                   : arena_format(arena, "%s[%" PRIu64 "]", inner, type->count));
    case TYPE_VALUE: return value_spelling(arena, type);
    case TYPE_ENUM:
    case TYPE_RECORD: name = type->record->name ? type->record->name : "(unnamed)"; break;
    case TYPE_TEMPLATE: name = type->template->name->text; break;
    case TYPE_PARAMETER: break;
    default: name = basics[type->kind].spelling; break;
    }
    return arena_format(arena, "%s%s%s%s", qualifiers_spelling(type->qualifiers), name,
                        *inner && *inner != '[' ? " " : "", inner);
}

const char *type_spelling(Arena *arena, const Type *type) { return spell(arena, type, ""); }

// Arguments that repeat one another can double a name at each level, so a long one is cut short.
const char *type_arguments_spelling(Arena *arena, TypeList arguments) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < arguments.count; i++)
        text_format(&text, "%s%s", i ? ", " : "", type_spelling(arena, arguments.items[i]));
    return arena_format(arena, "<%.1000s>", text_string(&text));
}
