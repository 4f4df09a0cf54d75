// The type that specifiers and a declarator spell, and the attributes among them.
#include "frontend/check/checker.h"

#include <inttypes.h>

#include "support/bits.h"

enum { ALIGNMENT_LIMIT = 1 << 16, DEFAULT_ALIGNMENT = 16 };

static void read_alignment(Checker *checker, const Lexeme *opener, Specified *specified) {
    Parsed parsed;
    int64_t alignment = DEFAULT_ALIGNMENT;
    if (opener->kind == '(') {
        if (!parse_span(checker, GOAL_ARGUMENTS, lexeme_inside(opener), &parsed))
            return;
        const Syntax *argument = parsed.expression->list.items[0];
        if (argument->kind == SYNTAX_TYPE) {
            const Type *type = check_type_name(checker, argument->type);
            if (!require_complete(checker, type, opener->location))
                return;
            alignment = (int64_t)type_alignment(type);
        } else if (!check_integer_constant(checker, argument, "an alignment", &alignment)) {
            return;
        }
    }
    if (alignment > ALIGNMENT_LIMIT || alignment < 0 || (alignment && !is_power_of_two((uint64_t)alignment)))
        fail(checker, opener->location, "an alignment must be a power of two within the limit of %d", ALIGNMENT_LIMIT);
    else
        specified->alignment = larger(specified->alignment, (uint64_t)alignment);
}

static bool is_spelled(const Lexeme *name, const char *plain, const char *underscored) {
    return lexeme_is(name, plain) || lexeme_is(name, underscored);
}

static void read_attribute(Checker *checker, const Lexeme *name, Specified *specified) {
    if (lexeme_is(name, "gnu") && name[1].kind == TOKEN_SCOPE)
        name += 2;
    if (is_spelled(name, "aligned", "__aligned__") || is_spelled(name, "align", "__align__") ||
        is_spelled(name, "alignas", "_Alignas") || lexeme_is(name, "__builtin_align__"))
        read_alignment(checker, name + 1, specified);
    else if (is_spelled(name, "packed", "__packed__"))
        specified->is_packed = true;
    else if (is_spelled(name, "launch_bounds", "__launch_bounds__") && name[1].kind == '(')
        specified->launch_bounds = name + 1;
    else if (is_spelled(name, "vector_size", "__vector_size__") || is_spelled(name, "mode", "__mode__") ||
             is_spelled(name, "cleanup", "__cleanup__") || lexeme_is(name, "no_unique_address") ||
             is_spelled(name, "ext_vector_type", "__cluster_dims__"))
        fail(checker, name->location, "the attribute '%s' is not supported", name->symbol->text);
}

// Those that kc does not know are hints, which change no result.
void read_attributes(Checker *checker, const AttributeList *attributes, Specified *specified) {
    VECTOR_FOR_EACH (attribute, attributes) {
        const Lexeme *keyword = *attribute;
        const bool is_gnu = is_spelled(keyword, "__attribute__", "__attribute");
        if (!is_gnu && keyword->kind != '[' && !lexeme_is(keyword, "__declspec")) {
            read_attribute(checker, keyword, specified);
            continue;
        }
        if (keyword->kind != '[' && keyword[1].kind != '(') {
            fail(checker, keyword->location, "expected '(' after '%s'", keyword->symbol->text);
            continue;
        }
        for (Span list = lexeme_inside(keyword + 1 + (is_gnu && keyword[2].kind == '(')); !span_is_empty(list);)
            read_attribute(checker, span_take_item(&list).begin, specified);
    }
}

static TypeKind kind_of_words(unsigned words) {
    const unsigned sign = words & (WORD_SIGNED | WORD_UNSIGNED), is_unsigned = sign == WORD_UNSIGNED;
    if (sign == (WORD_SIGNED | WORD_UNSIGNED))
        return TYPE_ERROR;
    switch (words) {
    case WORD_VOID: return TYPE_VOID;
    case WORD_BOOL: return TYPE_BOOL;
    case WORD_CHAR: return TYPE_CHAR;
    case WORD_FLOAT: return TYPE_FLOAT;
    case WORD_DOUBLE:
    case WORD_LONG | WORD_DOUBLE: return TYPE_DOUBLE;
    case WORD_AUTO: return TYPE_AUTO;
    case WORD_SIGNED | WORD_CHAR:
    case WORD_UNSIGNED | WORD_CHAR: return TYPE_SIGNED_CHAR + is_unsigned;
    default: break;
    }
    switch (words & ~(sign | WORD_INT)) {
    case 0: return TYPE_INT + is_unsigned;
    case WORD_SHORT: return TYPE_SHORT + is_unsigned;
    case WORD_LONG: return TYPE_LONG + is_unsigned;
    case WORD_LONG | WORD_LONG_LONG: return TYPE_LONG_LONG + is_unsigned;
    default: return TYPE_ERROR;
    }
}

Specified check_specifiers(Checker *checker, const Specifiers *specifiers, bool stands_alone) {
    Specified specified = {.words = specifiers->words};
    const unsigned words = specifiers->words & WORDS_OF_TYPE;
    if (specifiers->class_specifier)
        specified.type = check_class_specifier(checker, specifiers->class_specifier, stands_alone);
    else if (specifiers->name)
        specified.type = type_from_name(checker, specifiers->name, &specified.alignment);
    if (specifiers->has_conflict || (words && (specified.type || kind_of_words(words) == TYPE_ERROR))) {
        const ClassSpecifier *class = specifiers->class_specifier;
        if (class && class->body)
            fail(checker, lexeme_inside(class->body).end->location, "expected ';' after the definition of a type");
        else if (!specified.type || !type_is_error(specified.type))
            fail(checker, specifiers->location, "these words do not make one type");
        specified.type = basic_type(TYPE_ERROR);
    } else if (words) {
        specified.type = basic_type(kind_of_words(words));
    }
    if (specified.type)
        specified.type = type_qualified(&checker->types, specified.type, specifiers->words);
    read_attributes(checker, &specifiers->attributes, &specified);
    return specified;
}

const Type *named_placeholder(Checker *checker, const Syntax *syntax) {
    EntityList found;
    if (!checker->context.in_pattern || syntax->kind != SYNTAX_NAME ||
        !resolve_name(checker, syntax->name, WANT_ANY, &found))
        return NULL;
    return found.count && found.items[0]->kind == ENTITY_VALUE && found.items[0]->type->is_dependent
               ? found.items[0]->type
               : NULL;
}

static const Type *derive_array(Checker *checker, const Type *element, const Derivation *derivation) {
    if (element->kind == TYPE_VOID || element->kind == TYPE_FUNCTION || type_is_reference(element) ||
        (element->kind == TYPE_ARRAY && element->count == UNKNOWN_LENGTH))
        return fail(checker, derivation->location, "an array cannot have elements of type '%s'",
                    spelled(checker, element))
            ->type;
    if (!derivation->length)
        return type_array(&checker->types, element, UNKNOWN_LENGTH);
    const Type *parameter = named_placeholder(checker, derivation->length);
    if (parameter)
        return type_intern(&checker->types, (Type){TYPE_ARRAY, element->qualifiers, element, .length = parameter});
    int64_t length;
    if (check_integer_constant(checker, derivation->length, "the length of an array", &length)) {
        if (length >= 0)
            return type_array(&checker->types, element, (uint64_t)length);
        fail(checker, derivation->location, "the length of an array cannot be negative, and this is %" PRId64, length);
    }
    if (checker->context.in_pattern)
        return type_intern(&checker->types,
                           (Type){TYPE_ARRAY, element->qualifiers, element, .length = basic_type(TYPE_ERROR)});
    return basic_type(TYPE_ERROR);
}

static const Type *derive(Checker *checker, const Type *type, const Derivation *derivation) {
    if (type->depth >= TYPE_DEPTH_LIMIT)
        return fail(checker, derivation->location, "this type nests deeper than the limit of %d", TYPE_DEPTH_LIMIT)
            ->type;
    switch (derivation->kind) {
    case DERIVE_POINTER:
        if (type_is_reference(type))
            return fail(checker, derivation->location, "a pointer cannot point at a reference")->type;
        return type_qualified(&checker->types, type_pointer(&checker->types, type), derivation->words);
    case DERIVE_ARRAY: return derive_array(checker, type, derivation);
    case DERIVE_FUNCTION: return basic_type(TYPE_FUNCTION);
    default:
        if (type->kind == TYPE_VOID)
            return fail(checker, derivation->location, "a reference cannot refer to void")->type;
        return type_reference(&checker->types, type,
                              derivation->kind == DERIVE_REFERENCE ? TYPE_REFERENCE : TYPE_RVALUE_REFERENCE);
    }
}

// Applies the derivations from the outermost down to the one at `first`.
const Type *derive_type(Checker *checker, const Type *type, const Declarator *declarator, uint32_t first) {
    if (!type)
        return fail(checker, declarator->location, "this declaration needs a type")->type;
    for (uint32_t i = declarator->derivations.count; i > first && !type_is_error(type); i--)
        type = derive(checker, type, &declarator->derivations.items[i - 1]);
    return type;
}

const Type *check_type_name(Checker *checker, const Declaration *declaration) {
    const Declarator *declarator = declaration->declarators.items[0];
    if (declarator->name || declarator->initializer)
        return fail(checker, declarator->location, "expected a type here, and not a declaration")->type;
    return derive_type(checker, check_specifiers(checker, declaration->specifiers, false).type, declarator, 0);
}

const Type *check_type_span(Checker *checker, Span span) {
    Parsed parsed;
    return parse_span(checker, GOAL_PARAMETER, span, &parsed) ? check_type_name(checker, parsed.declaration)
                                                              : basic_type(TYPE_ERROR);
}

bool require_complete(Checker *checker, const Type *type, Location location) {
    const Type *innermost = type_innermost(type);
    if (type_is_error(innermost))
        return false;
    bool is_complete = type_ir(innermost) != IR_VOID;
    if (innermost->record) {
        complete_record(checker, innermost->record);
        if (replay_failure(checker, innermost->record->failure, location))
            return false;
        is_complete = innermost->kind == TYPE_ENUM || innermost->record->progress == PROGRESS_DONE;
    }
    if (!is_complete || type->is_dependent || (type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH))
        fail(checker, location, "the type '%s' is incomplete, so it has no size", spelled(checker, type));
    else if (type_size(type) > OBJECT_SIZE_LIMIT)
        fail(checker, location, "the type '%s' is larger than the limit of 64 GiB", spelled(checker, type));
    else
        return true;
    return false;
}
