// The values and types of numbers, characters and strings.
#include "frontend/check/checker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ir/evaluate.h"
#include "support/bits.h"

static unsigned digit_value(char c) {
    return c >= '0' && c <= '9'                 ? (unsigned)(c - '0')
           : (c | 32) >= 'a' && (c | 32) <= 'f' ? (unsigned)((c | 32) - 'a' + 10)
                                                : 99;
}

static Expression *check_float(Checker *checker, const Lexeme *lexeme, const char *text) {
    char *suffix;
    double number = strtod(text, &suffix);
    const bool is_single = (*suffix | 32) == 'f';
    if (is_single)
        number = strtof(text, NULL);
    if (*suffix && (suffix[1] || (!is_single && (*suffix | 32) != 'l')))
        return fail(checker, lexeme->location, "'%s' is not a valid number", lexeme->symbol->text);
    const Type *type = basic_type(is_single ? TYPE_FLOAT : TYPE_DOUBLE);
    if (isinf(number))
        report_warning(checker->diagnostics, lexeme->location, "this number is too large for '%s', so it is infinite",
                       spelled(checker, type));
    return make_constant(checker, type, ir_float_to_bits(type_ir(type), number), lexeme->location);
}

// The first type that the suffix allows, or TYPE_ERROR.
static TypeKind kind_of_suffix(const char *suffix) {
    const bool leads = (*suffix | 32) == 'u';
    const char *rest = suffix + leads;
    const size_t longs = (*rest | 32) != 'l' ? 0 : rest[1] == rest[0] ? 2 : 1;
    const bool trails = !leads && (rest[longs] | 32) == 'u';
    return rest[longs + trails] ? TYPE_ERROR : (TypeKind)(TYPE_INT + 2 * longs + (leads || trails));
}

static Expression *check_integer(Checker *checker, const Lexeme *lexeme, const char *text, unsigned base) {
    const char *digits = text + (base == 16 || base == 2 ? 2 : 0), *at = digits;
    uint64_t value = 0;
    bool overflows = false;
    for (; digit_value(*at) < base; at++) {
        overflows |= __builtin_mul_overflow(value, base, &value);
        overflows |= __builtin_add_overflow(value, digit_value(*at), &value);
    }
    TypeKind kind = kind_of_suffix(at);
    if (at == digits || kind == TYPE_ERROR)
        return fail(checker, lexeme->location, "'%s' is not a valid number%s", lexeme->symbol->text,
                    base == 10 && (*at | 32) == 'f' && !at[1] ? "; a float needs a decimal point" : "");
    if (overflows)
        return fail(checker, lexeme->location, "this number does not fit in 64 bits");
    const unsigned stride = base == 10 || !type_is_signed(basic_type(kind)) ? 2 : 1;
    while (bit_length(value) + type_is_signed(basic_type(kind)) > 8 * type_size(basic_type(kind)))
        kind += kind >= TYPE_LONG ? 1 : stride;
    return make_constant(checker, basic_type(kind), value, lexeme->location);
}

static Expression *check_number(Checker *checker, const Lexeme *lexeme) {
    char *text = arena_copy(checker->arena, lexeme->symbol->text, lexeme->symbol->length), *end = text;
    for (const char *at = text; *at; at++)
        if (*at != '\'')
            *end++ = *at;
    *end = 0;
    const unsigned base = text[0] != '0' ? 10 : (text[1] | 32) == 'x' ? 16 : (text[1] | 32) == 'b' ? 2 : 8;
    return strpbrk(text, base == 16 ? ".pP" : ".eE") ? check_float(checker, lexeme, text)
                                                     : check_integer(checker, lexeme, text, base);
}

static void append_utf8(Text *text, uint32_t code) {
    const unsigned extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    for (unsigned i = 0; i <= extra; i++) {
        const uint32_t bits = code >> 6 * (extra - i);
        const uint8_t byte = (uint8_t)(i ? 0x80 | (bits & 63) : leads[extra] | bits);
        text_append_bytes(text, &byte, 1);
    }
}

// `at` is after the backslash. Returns the end of the escape.
static const char *read_escape(const char *at, Text *text) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    const char letter = *at, *simple = strchr(letters, letter);
    const bool is_octal = digit_value(letter) < 8, is_unicode = (letter | 32) == 'u';
    uint32_t code = (uint8_t)(simple ? meanings[simple - letters] : letter);
    at += !is_octal;
    if (is_octal || is_unicode || letter == 'x') {
        const unsigned base = is_octal ? 8 : 16;
        code = 0;
        for (unsigned left = is_octal ? 3 : letter == 'u' ? 4 : 8; left && digit_value(*at) < base; left--)
            code = code * base + digit_value(*at++);
    }
    if (is_unicode)
        append_utf8(text, code);
    else
        text_append_bytes(text, &(uint8_t){(uint8_t)code}, 1);
    return at;
}

static bool read_quoted(Checker *checker, const Lexeme *lexeme, Text *text) {
    const char *at = lexeme->symbol->text, *end = at + lexeme->symbol->length - 1;
    at += strncmp(at, "u8", 2) == 0 ? 2 : 0;
    if (*at == 'R') {
        const size_t delimiter = strcspn(at + 2, "(");
        at += delimiter + 3;
        end -= delimiter + 1;
        text_append_bytes(text, at, at < end ? (size_t)(end - at) : 0);
        return true;
    }
    if (*at != *end) {
        fail(checker, lexeme->location, "wide characters and strings are not supported");
        return false;
    }
    for (at++; at < end;)
        if (*at == '\\')
            at = read_escape(at + 1, text);
        else
            text_append_bytes(text, at++, 1);
    return true;
}

static Expression *check_character(Checker *checker, const Lexeme *lexeme) {
    Text text = {.arena = checker->arena};
    if (!read_quoted(checker, lexeme, &text))
        return error_expression(checker, lexeme->location);
    if (!text.length || text.length > 4)
        return fail(checker, lexeme->location, "single quotes must hold one to four characters");
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++)
        value = value << 8 | (uint8_t)text.bytes[i];
    return make_constant(checker, basic_type(text.length == 1 ? TYPE_CHAR : TYPE_INT), value, lexeme->location);
}

Expression *make_string(Checker *checker, const char *bytes, size_t length, Location location) {
    const Type *character = type_qualified(&checker->types, basic_type(TYPE_CHAR), WORD_CONST);
    Variable *variable =
        variable_create(checker, "string", location, type_array(&checker->types, character, length + 1));
    variable->function = NULL;
    variable->space = SPACE_GLOBAL;
    variable->is_constant = true;
    variable->initial.bytes = (uint8_t *)arena_copy(checker->arena, bytes, length);
    return make_variable(checker, variable, location);
}

static Expression *check_strings(Checker *checker, const Lexeme *first) {
    Text text = {.arena = checker->arena};
    for (const Lexeme *lexeme = first; lexeme->kind == TOKEN_STRING; lexeme++)
        if (!read_quoted(checker, lexeme, &text))
            return error_expression(checker, lexeme->location);
    return make_string(checker, text_string(&text), text.length, first->location);
}

Expression *check_literal(Checker *checker, const Lexeme *lexeme) {
    Expression *literal;
    switch (lexeme->kind) {
    case TOKEN_NUMBER: literal = check_number(checker, lexeme); break;
    case TOKEN_CHARACTER: return check_character(checker, lexeme);
    case TOKEN_STRING: literal = check_strings(checker, lexeme); break;
    default:
        return make_constant(checker, basic_type(lexeme->kind == TOKEN_TRUTH ? TYPE_BOOL : TYPE_NULLPTR), lexeme->value,
                             lexeme->location);
    }
    literal->is_literal = true;
    return literal;
}
