// Turns the preprocessor's tokens into lexemes, and finds the ends of bracketed groups.
#include "frontend/syntax/lexeme.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/syntax/grammar.h"
#include "support/bits.h"

typedef struct {
    const char *spelling;
    int kind;
    unsigned value;
    const char *unsupported;
} Keyword;

// clang-format off
#define BASIC(spelling, word) {spelling, TOKEN_BASIC, word, NULL}
#define QUALIFIER(spelling, word) {spelling, TOKEN_QUALIFIER, word, NULL}
#define SPECIFIER(spelling, word) {spelling, TOKEN_SPECIFIER, word, NULL}
#define KEYWORD(spelling, kind, value) {spelling, TOKEN_##kind, value, NULL}
#define UNSUPPORTED(spelling, what) {spelling, TOKEN_UNSUPPORTED, 0, what}
static const Keyword keywords[] = {
    BASIC("void", WORD_VOID), BASIC("bool", WORD_BOOL), BASIC("_Bool", WORD_BOOL), BASIC("char", WORD_CHAR),
    BASIC("short", WORD_SHORT), BASIC("int", WORD_INT), BASIC("long", WORD_LONG), BASIC("float", WORD_FLOAT),
    BASIC("double", WORD_DOUBLE), BASIC("signed", WORD_SIGNED), BASIC("__signed__", WORD_SIGNED),
    BASIC("unsigned", WORD_UNSIGNED), BASIC("auto", WORD_AUTO),
    QUALIFIER("const", WORD_CONST), QUALIFIER("__const", WORD_CONST), QUALIFIER("volatile", WORD_VOLATILE),
    QUALIFIER("__volatile__", WORD_VOLATILE), QUALIFIER("__restrict__", WORD_RESTRICT),
    QUALIFIER("__restrict", WORD_RESTRICT),
    SPECIFIER("typedef", WORD_TYPEDEF), SPECIFIER("static", WORD_STATIC), SPECIFIER("extern", WORD_EXTERN),
    SPECIFIER("constexpr", WORD_CONSTEXPR), SPECIFIER("consteval", WORD_CONSTEXPR), SPECIFIER("friend", WORD_FRIEND),
    SPECIFIER("explicit", WORD_EXPLICIT), SPECIFIER("mutable", WORD_MUTABLE), SPECIFIER("virtual", WORD_VIRTUAL),
    SPECIFIER("__global__", WORD_GLOBAL), SPECIFIER("__device__", WORD_DEVICE), SPECIFIER("__managed__", WORD_DEVICE),
    SPECIFIER("__shared__", WORD_SHARED), SPECIFIER("__constant__", WORD_CONSTANT), SPECIFIER("inline", WORD_INLINE),
    SPECIFIER("__inline", WORD_INLINE), SPECIFIER("__inline__", WORD_INLINE), SPECIFIER("__forceinline__", WORD_INLINE),
    SPECIFIER("__forceinline", WORD_INLINE), SPECIFIER("__noinline__", 0), SPECIFIER("__inline_hint__", 0),
    SPECIFIER("__host__", 0), SPECIFIER("register", 0), SPECIFIER("__grid_constant__", 0),
    KEYWORD("struct", CLASS_KEY, KEY_STRUCT), KEYWORD("class", CLASS_KEY, KEY_STRUCT),
    KEYWORD("union", CLASS_KEY, KEY_UNION), KEYWORD("enum", CLASS_KEY, KEY_ENUM),
    KEYWORD("public", ACCESS, 0), KEYWORD("protected", ACCESS, 0), KEYWORD("private", ACCESS, 0),
    KEYWORD("static_cast", CAST, CAST_STATIC), KEYWORD("reinterpret_cast", CAST, CAST_REINTERPRET),
    KEYWORD("const_cast", CAST, CAST_CONST), KEYWORD("true", TRUTH, 1), KEYWORD("false", TRUTH, 0),
    KEYWORD("nullptr", NULLPTR, 0), KEYWORD("this", THIS, 0), KEYWORD("sizeof", SIZEOF, 0),
    KEYWORD("alignof", ALIGNOF, 0), KEYWORD("__alignof__", ALIGNOF, 0), KEYWORD("__alignof", ALIGNOF, 0),
    KEYWORD("_Alignof", ALIGNOF, 0), KEYWORD("__builtin_offsetof", OFFSETOF, 0),
    KEYWORD("if", IF, 0), KEYWORD("else", ELSE, 0), KEYWORD("for", FOR, 0), KEYWORD("while", WHILE, 0),
    KEYWORD("do", DO, 0), KEYWORD("switch", SWITCH, 0), KEYWORD("case", CASE, 0), KEYWORD("default", DEFAULT, 0),
    KEYWORD("break", BREAK, 0), KEYWORD("continue", CONTINUE, 0), KEYWORD("return", RETURN, 0),
    KEYWORD("using", USING, 0), KEYWORD("namespace", NAMESPACE, 0), KEYWORD("template", TEMPLATE, 0),
    KEYWORD("typename", TYPENAME, 0), KEYWORD("operator", OPERATOR, 0), KEYWORD("delete", DELETE, 0),
    KEYWORD("decltype", DECLTYPE, 0), KEYWORD("__typeof__", DECLTYPE, 0), KEYWORD("__typeof", DECLTYPE, 0),
    KEYWORD("typeof", DECLTYPE, 0), KEYWORD("static_assert", STATIC_ASSERT, 0),
    KEYWORD("_Static_assert", STATIC_ASSERT, 0), KEYWORD("noexcept", NOEXCEPT, 0),
    KEYWORD("__extension__", NOEXCEPT, 1),
    KEYWORD("__attribute__", ATTRIBUTE, 0), KEYWORD("__attribute", ATTRIBUTE, 0), KEYWORD("__declspec", ATTRIBUTE, 0),
    KEYWORD("alignas", ATTRIBUTE, 0), KEYWORD("_Alignas", ATTRIBUTE, 0), KEYWORD("__align__", ATTRIBUTE, 0),
    KEYWORD("__builtin_align__", ATTRIBUTE, 0), KEYWORD("__launch_bounds__", ATTRIBUTE, 0),
    KEYWORD("__maxnreg__", ATTRIBUTE, 0), KEYWORD("__cluster_dims__", ATTRIBUTE, 0),
    UNSUPPORTED("goto", "goto statements"), UNSUPPORTED("asm", "inline assembly statements"),
    UNSUPPORTED("__asm", "inline assembly statements"), UNSUPPORTED("__asm__", "inline assembly statements"),
    UNSUPPORTED("new", "'new' and 'delete'"), UNSUPPORTED("try", "exceptions"), UNSUPPORTED("catch", "exceptions"),
    UNSUPPORTED("throw", "exceptions"), UNSUPPORTED("typeid", "run-time types"),
    UNSUPPORTED("dynamic_cast", "run-time types"), UNSUPPORTED("__int128", "128-bit integers"),
    UNSUPPORTED("__int128_t", "128-bit integers"), UNSUPPORTED("__uint128_t", "128-bit integers"),
    UNSUPPORTED("thread_local", "thread_local variables"), UNSUPPORTED("_Complex", "_Complex numbers"),
    UNSUPPORTED(".*", "pointers to members"), UNSUPPORTED("->*", "pointers to members"),
};

static const int token_kinds[PP_KIND_COUNT] = {
    [PP_IDENTIFIER] = TOKEN_NAME, [PP_NUMBER] = TOKEN_NUMBER, [PP_CHARACTER] = TOKEN_CHARACTER,
    [PP_STRING] = TOKEN_STRING, [PP_OTHER] = TOKEN_STRAY, [PP_HASH] = TOKEN_STRAY, [PP_HASH_HASH] = TOKEN_STRAY,
    [PP_PRAGMA_UNROLL] = TOKEN_UNROLL, [PP_PRAGMA_END] = TOKEN_PRAGMA_END, [PP_LEFT_PAREN] = '(',
    [PP_RIGHT_PAREN] = ')', [PP_LEFT_BRACKET] = '[', [PP_RIGHT_BRACKET] = ']', [PP_LEFT_BRACE] = '{',
    [PP_RIGHT_BRACE] = '}', [PP_SEMICOLON] = ';', [PP_COMMA] = ',', [PP_COLON] = ':', [PP_SCOPE] = TOKEN_SCOPE,
    [PP_QUESTION] = '?', [PP_DOT] = '.', [PP_ELLIPSIS] = TOKEN_ELLIPSIS, [PP_ARROW] = TOKEN_ARROW, [PP_PLUS] = '+',
    [PP_MINUS] = '-', [PP_STAR] = '*', [PP_SLASH] = '/', [PP_PERCENT] = '%', [PP_AMPERSAND] = '&', [PP_BAR] = '|',
    [PP_CARET] = '^', [PP_TILDE] = '~', [PP_NOT] = '!', [PP_SHIFT_LEFT] = TOKEN_SHIFT_LEFT, [PP_SHIFT_RIGHT] = '>',
    [PP_AND_AND] = TOKEN_AND_AND, [PP_OR_OR] = TOKEN_OR_OR, [PP_INCREMENT] = TOKEN_INCREMENT,
    [PP_DECREMENT] = TOKEN_DECREMENT, [PP_LESS] = '<', [PP_GREATER] = '>', [PP_LESS_EQUAL] = TOKEN_LESS_EQUAL,
    [PP_GREATER_EQUAL] = TOKEN_GREATER_EQUAL, [PP_EQUAL] = TOKEN_EQUAL, [PP_NOT_EQUAL] = TOKEN_NOT_EQUAL,
    [PP_ASSIGN] = '=',
};

// The operators of the compound assignments, from PP_PLUS_ASSIGN on.
static const int compound_operators[] = {'+', '-', '*', '/', '%', '&', '|', '^', TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT};
// clang-format on

typedef struct {
    Symbols *symbols;
    Diagnostics *diagnostics;
    Lexeme *next;

    uint32_t position;
    uint8_t packing;
    VECTOR(uint8_t) pushed_packings;
} Converter;

void lexemes_define_keywords(Symbols *symbols) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        symbol_intern_string(symbols, keywords[i].spelling)->tag = (int)i + 1;
}

const char *lexeme_unsupported(const Lexeme *lexeme) { return keywords[lexeme->symbol->tag - 1].unsupported; }
bool lexeme_is(const Lexeme *lexeme, const char *spelling) { return strcmp(lexeme->symbol->text, spelling) == 0; }

static int closer_of(int kind) {
    return kind == '(' ? ')' : kind == '[' ? ']' : kind == '{' ? '}' : kind == TOKEN_UNROLL ? TOKEN_PRAGMA_END : 0;
}

bool lexeme_opens_launch(const Lexeme *lexeme) { return lexeme->kind == TOKEN_SHIFT_LEFT && lexeme[1].kind == '<'; }

bool lexeme_closes(const Lexeme *lexeme) {
    const int kind = lexeme->kind;
    return kind == ')' || kind == ']' || kind == '}' || kind == TOKEN_PRAGMA_END;
}

bool lexeme_opens(const Lexeme *lexeme) { return closer_of(lexeme->kind) != 0; }

// Returns the pragma's last token.
static const Token *apply_pack(Converter *converter, const Token *token) {
    if (token[1].kind == PP_LEFT_PAREN && token[2].kind == PP_RIGHT_PAREN)
        converter->packing = 0;
    for (; token->kind != PP_PRAGMA_END; token++) {
        const char *text = token->symbol->text;
        if (strcmp(text, "push") == 0)
            VECTOR_PUSH(converter->diagnostics->arena, &converter->pushed_packings, converter->packing);
        if (strcmp(text, "pop") == 0 && converter->pushed_packings.count)
            converter->packing = converter->pushed_packings.items[--converter->pushed_packings.count];
        if (token->kind != PP_NUMBER)
            continue;
        const unsigned long packing = strtoul(text, NULL, 0);
        if (packing <= 16 && (!packing || is_power_of_two(packing)))
            converter->packing = (uint8_t)packing;
        else
            report_warning(converter->diagnostics, token->location, "#pragma pack takes 1, 2, 4, 8 or 16");
    }
    return token;
}

// Joins `operator` and the punctuators after it, if there are any. Returns the last token of the name.
static const Token *join_operator(Converter *converter, const Token *token, Lexeme *lexeme) {
    const TokenKind kind = token[1].kind;
    const bool is_pair = (kind == PP_LEFT_PAREN && token[2].kind == PP_RIGHT_PAREN) ||
                         (kind == PP_LEFT_BRACKET && token[2].kind == PP_RIGHT_BRACKET);
    if (!is_pair && kind != PP_COMMA && kind < PP_ARROW)
        return token;
    const char *name = arena_format(converter->diagnostics->arena, "operator%s%s", token[1].symbol->text,
                                    is_pair ? token[2].symbol->text : "");
    lexeme->kind = TOKEN_NAME;
    lexeme->symbol = symbol_intern_string(converter->symbols, name);
    return token + 1 + is_pair;
}

static void report_mismatch(const Lexeme *opener, const Lexeme *closer, Diagnostics *diagnostics) {
    if (!opener) {
        report_error(diagnostics, closer->location, "this '%c' closes nothing", closer->kind);
    } else if (opener->kind == TOKEN_UNROLL || closer->kind == TOKEN_PRAGMA_END) {
        report_error(diagnostics, opener->location, "the brackets of this #pragma do not pair");
    } else {
        report_error(diagnostics, closer->location, "expected '%c' before '%c'", closer_of(opener->kind), closer->kind);
        report_note(diagnostics, opener->location, "to close this '%c'", opener->kind);
    }
}

bool lexemes_pair(Lexeme *lexemes, size_t count, Diagnostics *diagnostics) {
    Lexeme *open[BRACKET_LIMIT];
    unsigned depth = 0;
    for (Lexeme *at = lexemes; at < lexemes + count; at++) {
        if (lexeme_opens(at) && depth == BRACKET_LIMIT) {
            report_error(diagnostics, at->location, "brackets nest deeper than the limit of %d", BRACKET_LIMIT);
            return false;
        }
        if (lexeme_opens(at))
            open[depth++] = at;
        if (!lexeme_closes(at))
            continue;
        Lexeme *opener = depth ? open[--depth] : NULL;
        if (!opener || closer_of(opener->kind) != at->kind) {
            report_mismatch(opener, at, diagnostics);
            return false;
        }
        opener->value = (unsigned)(at - opener);
    }
    if (depth)
        report_error(diagnostics, open[depth - 1]->location, "this '%c' is never closed", open[depth - 1]->kind);
    return !depth;
}

static Lexeme *append(Converter *converter, const Token *token) {
    Lexeme *lexeme = converter->next++;
    *lexeme = (Lexeme){token->location, token->symbol, token_kinds[token->kind], .position = converter->position,
                       .packing = converter->packing};
    converter->position += converter->position != 0;
    if (token->symbol->tag) {
        lexeme->kind = keywords[token->symbol->tag - 1].kind;
        lexeme->value = keywords[token->symbol->tag - 1].value;
    } else if (token->kind >= PP_PLUS_ASSIGN && token->kind <= PP_SHIFT_RIGHT_ASSIGN) {
        lexeme->kind = TOKEN_COMPOUND;
        lexeme->value = (unsigned)compound_operators[token->kind - PP_PLUS_ASSIGN];
    }
    return lexeme;
}

bool lexemes_from_tokens(Symbols *symbols, TokenList tokens, uint32_t first_position, Diagnostics *diagnostics,
                         Span *out) {
    size_t count = tokens.count;
    VECTOR_FOR_EACH (token, &tokens)
        count += token->kind == PP_SHIFT_RIGHT;
    Lexeme *lexemes = ARENA_ARRAY(symbols->table.arena, Lexeme, count + (size_t)2 * LEXEME_MARGIN) + LEXEME_MARGIN;
    Converter converter = {symbols, diagnostics, lexemes, .position = first_position};
    const Token *token = tokens.items;
    for (; token->kind != PP_END; token++) {
        if (token->kind == PP_PRAGMA_PACK) {
            token = apply_pack(&converter, token);
            continue;
        }
        Lexeme *lexeme = append(&converter, token);
        if (token->kind == PP_SHIFT_RIGHT) {
            lexeme->joins_next = true;
            append(&converter, token);
        } else if (lexeme->kind == TOKEN_OPERATOR) {
            token = join_operator(&converter, token, lexeme);
        }
    }
    *out = (Span){lexemes, append(&converter, token)};
    return lexemes_pair(lexemes, (size_t)(out->end - lexemes), diagnostics);
}

// A `<` after a name is taken to open a list of its own. If the angles then fail to pair, one was a comparison after
// all, and the `>` that came nearest to closing serves.
static const Lexeme *scan_angles(const Lexeme *opener, const Lexeme *end, bool *is_too_deep) {
    const Lexeme *nearest = NULL;
    unsigned depth = 1, nearest_depth = UINT32_MAX;
    for (const Lexeme *at = opener + 1; at < end && at->kind != ';' && !lexeme_closes(at); at = lexeme_skip(at)) {
        const int before = at[-1].kind;
        if (at->kind == '{' && before != TOKEN_NAME && before != '>' && before != TOKEN_BASIC)
            break;
        depth += at->kind == '<' && (before == TOKEN_NAME || before == TOKEN_CAST || before == TOKEN_TEMPLATE);
        *is_too_deep = depth > BRACKET_LIMIT;
        if (*is_too_deep)
            return NULL;
        if (at->kind != '>' || --depth >= nearest_depth)
            continue;
        if (!depth)
            return at;
        nearest = at;
        nearest_depth = depth;
    }
    return nearest;
}

const Lexeme *lexeme_closing_angle(const Lexeme *opener, const Lexeme *end) {
    return scan_angles(opener, end, &(bool){false});
}

bool lexeme_angles_are_too_deep(const Lexeme *opener, const Lexeme *end) {
    bool is_too_deep = false;
    scan_angles(opener, end, &is_too_deep);
    return is_too_deep;
}

Span span_take_item(Span *list) {
    const Lexeme *at = list->begin;
    while (at < list->end && at->kind != ',') {
        const bool may_open = at->kind == '<' && (at[-1].kind == TOKEN_NAME || at[-1].kind == TOKEN_TEMPLATE);
        const Lexeme *closer = may_open ? lexeme_closing_angle(at, list->end) : NULL;
        at = lexeme_skip(closer ? closer : at);
    }
    const Span item = {list->begin, at};
    list->begin = at + (at < list->end);
    return item;
}

const Lexeme *lexeme_skip_attribute(const Lexeme *at) {
    if (at->kind == TOKEN_ATTRIBUTE && at[1].kind == '(')
        return lexeme_skip(at + 1);
    return at->kind == '[' && at[1].kind == '[' && at[1].value + 2 == at->value ? lexeme_skip(at) : at;
}
