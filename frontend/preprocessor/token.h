// Tokens, as the preprocessor hands them to the parser.
#ifndef KC_FRONTEND_PREPROCESSOR_TOKEN_H
#define KC_FRONTEND_PREPROCESSOR_TOKEN_H

#include "support/location.h"
#include "support/table.h"
#include "support/vector.h"

// Digraphs and words such as `and` and `not` get the kind of the punctuator that they stand for. `<<<` and `>>>` are
// two tokens each, and `>>` is one: the parser joins and splits them.
// clang-format off
#define PUNCTUATORS(X)                                                                                                 \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") X(LEFT_BRACE, "{")               \
    X(RIGHT_BRACE, "}") X(SEMICOLON, ";") X(COMMA, ",") X(COLON, ":") X(SCOPE, "::") X(QUESTION, "?") X(DOT, ".")      \
    X(ELLIPSIS, "...") X(ARROW, "->") X(DOT_STAR, ".*") X(ARROW_STAR, "->*") X(PLUS, "+") X(MINUS, "-") X(STAR, "*")   \
    X(SLASH, "/") X(PERCENT, "%") X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") X(TILDE, "~") X(NOT, "!")                \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AND_AND, "&&") X(OR_OR, "||") X(INCREMENT, "++") X(DECREMENT, "--")     \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=")          \
    X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=")               \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") X(CARET_ASSIGN, "^=")                        \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") X(HASH, "#") X(HASH_HASH, "##")
// clang-format on

// The names start with PP_, which leaves TOKEN_ to the grammar.
typedef enum {
    PP_END,
    PP_IDENTIFIER, // keywords too
    PP_NUMBER,     // anything that starts like a number, as spelled: with suffix and digit separators, and unchecked
    PP_CHARACTER,  // as spelled: with prefix, quotes and escapes
    PP_STRING,     // likewise, raw strings too; neighbours are not joined
    PP_OTHER,      // a stray character or an unmatched quote: an error only where device code has it

    // A pragma that matters is its token, the macro-expanded tokens after its name, and PP_PRAGMA_END. Others vanish.
    PP_PRAGMA_UNROLL, // `#pragma nounroll` arrives as `#pragma unroll 1`
    PP_PRAGMA_PACK,
    PP_PRAGMA_END,
#define X(name, spelling) PP_##name,
    PUNCTUATORS(X)
#undef X
        PP_KIND_COUNT
} TokenKind;

// An interned spelling: equal spellings are one Symbol, so pointers can be compared.
typedef struct {
    const char *text; // followed by a zero byte
    uint32_t length;
    int tag;             // the parser's, as for a keyword's number; starts as 0
    void *binding;       // the parser's too; starts as NULL
    struct Macro *macro; // the preprocessor's
} Symbol;

// Start one as `Symbols symbols = {.table = {.arena = arena}}`.
typedef struct {
    Table table;
} Symbols;

Symbol *symbol_intern(Symbols *symbols, const char *text, size_t length);
Symbol *symbol_intern_string(Symbols *symbols, const char *text);

typedef struct {
    Location location;
    Symbol *symbol; // the spelling; never NULL
    TokenKind kind;
    bool after_space; // or after a comment or a line break
    bool starts_line;
    bool is_painted; // named a macro inside that macro's own expansion, and so is never expanded
} Token;

typedef VECTOR(Token) TokenList;

#endif
