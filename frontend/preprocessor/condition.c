// The expression of an #if, by precedence climbing over 64-bit integers. Macros are expanded as tokens are asked for,
// so that the operand of `defined` can be read as it stands.
#include <ctype.h>

#include "frontend/preprocessor/state.h"
#include "support/bits.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct {
    Preprocessor *preprocessor;
    Token token; // the next one
    Location last;
    unsigned depth;
    unsigned unevaluated; // how many of the enclosing &&, || and ?: have no use for the value
    bool has_failed;
} Condition;

static Value truth(bool is_true) { return (Value){is_true, false}; }
static bool is_negative(Value value) { return !value.is_unsigned && (int64_t)value.bits < 0; }

static Value fail(Condition *condition, const char *rule) {
    if (!condition->has_failed && !condition->preprocessor->has_stopped)
        report_error(condition->preprocessor->diagnostics, condition->last, "%s", rule);
    condition->has_failed = true;
    condition->token = condition->preprocessor->end;
    return truth(false);
}

static void advance_with(Condition *condition, Token (*next)(Preprocessor *)) {
    if (!condition->has_failed)
        condition->token = next(condition->preprocessor);
    if (condition->token.kind != PP_END)
        condition->last = condition->token.location;
}

static void advance(Condition *condition) { advance_with(condition, next_expanded); }

static void expect(Condition *condition, TokenKind kind, const char *rule) {
    if (condition->token.kind == kind)
        advance(condition);
    else
        fail(condition, rule);
}

static unsigned digit_value(char digit) {
    return isdigit((unsigned char)digit)    ? (unsigned)(digit - '0')
           : isxdigit((unsigned char)digit) ? (unsigned)((digit | ' ') - 'a' + 10)
                                            : 16;
}

static Value number(Condition *condition) {
    const char *text = condition->token.symbol->text;
    const char mark = (char)(text[1] | ' ');
    const unsigned base = text[0] != '0' ? 10 : mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
    text += base == 16 || base == 2 ? 2 : 0;
    const char *const first = text;
    uint64_t bits = 0;
    for (; digit_value(*text) < base || *text == '\''; text++)
        if (*text != '\'' &&
            (__builtin_mul_overflow(bits, base, &bits) || __builtin_add_overflow(bits, digit_value(*text), &bits)))
            return fail(condition, "this integer does not fit in 64 bits");
    if (text == first || strlen(text) > 3 || text[strspn(text, "uUlL")])
        return fail(condition, "a number in #if must be an integer");
    return (Value){bits, strpbrk(text, "uU") || bits > INT64_MAX};
}

static uint64_t escaped_character(const char **cursor) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    const char *at = *cursor;
    const bool is_hex = *at == 'x' || *at == 'u' || *at == 'U';
    uint64_t code = 0;
    if (is_hex) {
        for (at++; digit_value(*at) < 16; at++)
            code = code * 16 + digit_value(*at);
    } else if (digit_value(*at) < 8) {
        for (; digit_value(*at) < 8 && at - *cursor < 3; at++)
            code = code * 8 + digit_value(*at);
    } else {
        const char *letter = strchr(letters, *at);
        code = (unsigned char)(letter ? meanings[letter - letters] : *at);
        at++;
    }
    *cursor = at;
    return code;
}

// A plain char is signed, and several characters make an int.
static Value character(Condition *condition) {
    const Symbol *literal = condition->token.symbol;
    const bool is_plain = literal->text[0] == '\'';
    uint64_t bits = 0;
    unsigned count = 0;
    for (const char *at = strchr(literal->text, '\'') + 1; at < literal->text + literal->length - 1; count++) {
        const unsigned char first = (unsigned char)*at++;
        const uint64_t code = first == '\\' ? escaped_character(&at) : first;
        bits = is_plain ? bits << 8 | (code & 0xff) : code;
    }
    if (!count || (!is_plain && count > 1))
        return fail(condition, "this character constant has no value in #if");
    return (Value){is_plain ? (uint64_t)sign_extend(bits, count == 1 ? 8 : 32) : bits, (literal->text[0] | ' ') == 'u'};
}

// This and the other operators that are names stop on the last token of their operand.
static Value is_defined(Condition *condition) {
    advance_with(condition, next_unexpanded);
    const bool has_parentheses = condition->token.kind == PP_LEFT_PAREN;
    if (has_parentheses)
        advance_with(condition, next_unexpanded);
    if (condition->token.kind != PP_IDENTIFIER)
        return fail(condition, "'defined' needs the name of a macro");
    const Value value = truth(condition->token.symbol->macro);
    if (has_parentheses)
        advance_with(condition, next_unexpanded);
    return has_parentheses && condition->token.kind != PP_RIGHT_PAREN ? fail(condition, "expected ')' after the name")
                                                                      : value;
}

static TokenSpan parenthesised_operand(Condition *condition) {
    TokenList operand = {0};
    advance_with(condition, next_unexpanded);
    for (uint32_t depth = condition->token.kind == PP_LEFT_PAREN; depth && condition->token.kind != PP_END;) {
        advance_with(condition, next_unexpanded);
        depth += (condition->token.kind == PP_LEFT_PAREN) - (condition->token.kind == PP_RIGHT_PAREN);
        if (!depth && operand.count)
            return span_of(operand);
        VECTOR_PUSH(condition->preprocessor->transient, &operand, condition->token);
    }
    fail(condition, "expected an operand in parentheses");
    return (TokenSpan){0};
}

static Value has_include(Condition *condition, bool is_next) {
    const TokenSpan operand = parenthesised_operand(condition);
    if (condition->has_failed)
        return truth(false);
    HeaderName header = read_header_name(condition->preprocessor, operand, condition->last);
    header.is_next = is_next;
    return truth(header.name && can_include(condition->preprocessor, header));
}

// A file that is told no takes its portable path, which is as good for all but these.
static Value has_builtin(Condition *condition) {
    static const char prefix[] = "__builtin_rotate";
    const TokenSpan operand = parenthesised_operand(condition);
    return truth(operand.count && strncmp(operand.items[0].symbol->text, prefix, sizeof prefix - 1) == 0);
}

static Value name(Condition *condition) {
    const Token token = condition->token;
    if (is_spelled(&token, "defined"))
        return is_defined(condition);
    if (is_spelled(&token, "__has_include") || is_spelled(&token, "__has_include_next"))
        return has_include(condition, is_spelled(&token, "__has_include_next"));
    if (is_spelled(&token, "__has_builtin"))
        return has_builtin(condition);
    return truth(is_spelled(&token, "true"));
}

static Value primary(Condition *condition) {
    const Token token = condition->token;
    if (!spend_steps(condition->preprocessor, token.symbol->length / 16, token.location))
        return truth(false);
    const Value value = token.kind == PP_NUMBER       ? number(condition)
                        : token.kind == PP_CHARACTER  ? character(condition)
                        : token.kind == PP_IDENTIFIER ? name(condition)
                                                      : fail(condition, "expected a value in #if");
    advance(condition);
    if (token.kind != PP_IDENTIFIER || condition->token.kind != PP_LEFT_PAREN)
        return value;
    condition->last = token.location;
    return fail(condition,
                arena_format(condition->preprocessor->transient,
                             "'%s' is not a macro that takes arguments, so #if cannot call it", token.symbol->text));
}

enum { COMMA_LEVEL = 1, CHOICE_LEVEL, UNARY_LEVEL = 13 };

static Value expression(Condition *condition, unsigned lowest_level);

static Value unary(Condition *condition) {
    const TokenKind kind = condition->token.kind;
    if (kind != PP_LEFT_PAREN && kind != PP_PLUS && kind != PP_MINUS && kind != PP_TILDE && kind != PP_NOT)
        return primary(condition);
    advance(condition);
    const Value value = expression(condition, kind == PP_LEFT_PAREN ? COMMA_LEVEL : UNARY_LEVEL);
    switch (kind) {
    case PP_MINUS: return (Value){-value.bits, value.is_unsigned};
    case PP_TILDE: return (Value){~value.bits, value.is_unsigned};
    case PP_NOT: return truth(!value.bits);
    case PP_LEFT_PAREN: expect(condition, PP_RIGHT_PAREN, "expected ')' in #if"); return value;
    default: return value;
    }
}

// A negative count shifts the other way, as in gcc.
static Value shift(Value value, Value count, bool is_left) {
    if (is_negative(count))
        return shift(value, (Value){-count.bits, true}, !is_left);
    const uint64_t fill = is_negative(value) ? UINT64_MAX : 0;
    value.bits = is_left ? shift_left(value.bits, count.bits) : shift_right(value.bits ^ fill, count.bits) ^ fill;
    return value;
}

static Value divide(Condition *condition, Value left, Value right, bool wants_remainder) {
    if (!right.bits)
        return condition->unevaluated ? left : fail(condition, "division by zero in #if");
    const uint64_t dividend = is_negative(left) ? -left.bits : left.bits;
    const uint64_t divisor = is_negative(right) ? -right.bits : right.bits;
    const uint64_t size = wants_remainder ? dividend % divisor : dividend / divisor;
    return (Value){is_negative(left) != (!wants_remainder && is_negative(right)) ? -size : size, left.is_unsigned};
}

static Value apply(Condition *condition, TokenKind kind, Value left, Value right) {
    if (kind == PP_SHIFT_LEFT || kind == PP_SHIFT_RIGHT)
        return shift(left, right, kind == PP_SHIFT_LEFT);
    if (kind == PP_COMMA)
        return right;
    const bool is_unsigned = left.is_unsigned = right.is_unsigned = left.is_unsigned || right.is_unsigned;
    const uint64_t a = left.bits, b = right.bits, bias = is_unsigned ? 0 : sign_bit(64);
    switch (kind) {
    case PP_STAR: return (Value){a * b, is_unsigned};
    case PP_PLUS: return (Value){a + b, is_unsigned};
    case PP_MINUS: return (Value){a - b, is_unsigned};
    case PP_AMPERSAND: return (Value){a & b, is_unsigned};
    case PP_CARET: return (Value){a ^ b, is_unsigned};
    case PP_BAR: return (Value){a | b, is_unsigned};
    case PP_LESS: return truth((a ^ bias) < (b ^ bias));
    case PP_GREATER: return truth((a ^ bias) > (b ^ bias));
    case PP_LESS_EQUAL: return truth((a ^ bias) <= (b ^ bias));
    case PP_GREATER_EQUAL: return truth((a ^ bias) >= (b ^ bias));
    case PP_EQUAL: return truth(a == b);
    case PP_NOT_EQUAL: return truth(a != b);
    case PP_AND_AND: return truth(a && b);
    case PP_OR_OR: return truth(a || b);
    default: return divide(condition, left, right, kind == PP_PERCENT);
    }
}

static Value operand(Condition *condition, unsigned lowest_level, bool is_needed) {
    condition->unevaluated += !is_needed;
    const Value value = expression(condition, lowest_level);
    condition->unevaluated -= !is_needed;
    return value;
}

static Value choice(Condition *condition, bool takes_first) {
    const Value first = operand(condition, COMMA_LEVEL, takes_first);
    expect(condition, PP_COLON, "expected ':' after '?' in #if");
    const Value second = operand(condition, CHOICE_LEVEL, !takes_first);
    return (Value){takes_first ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static Value expression(Condition *condition, unsigned lowest_level) {
    static const unsigned char levels[PP_KIND_COUNT] = {[PP_COMMA] = COMMA_LEVEL,
                                                        [PP_QUESTION] = CHOICE_LEVEL,
                                                        [PP_OR_OR] = 3,
                                                        [PP_AND_AND] = 4,
                                                        [PP_BAR] = 5,
                                                        [PP_CARET] = 6,
                                                        [PP_AMPERSAND] = 7,
                                                        [PP_EQUAL] = 8,
                                                        [PP_NOT_EQUAL] = 8,
                                                        [PP_LESS] = 9,
                                                        [PP_GREATER] = 9,
                                                        [PP_LESS_EQUAL] = 9,
                                                        [PP_GREATER_EQUAL] = 9,
                                                        [PP_SHIFT_LEFT] = 10,
                                                        [PP_SHIFT_RIGHT] = 10,
                                                        [PP_PLUS] = 11,
                                                        [PP_MINUS] = 11,
                                                        [PP_STAR] = 12,
                                                        [PP_SLASH] = 12,
                                                        [PP_PERCENT] = 12};
    if (condition->depth == NESTING_LIMIT)
        return fail(condition, arena_format(condition->preprocessor->transient,
                                            "this #if nests deeper than the limit of %d", NESTING_LIMIT));
    condition->depth++;
    Value left = unary(condition);
    for (TokenKind kind; levels[kind = condition->token.kind] >= lowest_level;) {
        advance(condition);
        const bool is_needed = kind == PP_AND_AND ? left.bits : kind != PP_OR_OR || !left.bits;
        left = kind == PP_QUESTION ? choice(condition, left.bits)
                                   : apply(condition, kind, left, operand(condition, levels[kind] + 1U, is_needed));
    }
    condition->depth--;
    return left;
}

bool evaluate_condition(Preprocessor *preprocessor, TokenSpan tokens, Location directive) {
    const uint32_t fence = enter_fence(preprocessor, tokens);
    Condition condition = {preprocessor, .last = directive};
    advance(&condition);
    const Value value = expression(&condition, COMMA_LEVEL);
    if (condition.token.kind != PP_END)
        fail(&condition, "expected an operator in #if");
    leave_fence(preprocessor, fence);
    return value.bits && !condition.has_failed;
}
