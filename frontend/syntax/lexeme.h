// Tokens made ready for parsing: keywords are known, brackets are paired, and `operator+` is one identifier.
//
// kc parses one declaration or statement at a time, and only when it is needed. Whatever stands in braces stays a span
// of lexemes until then. That is how host code is skipped and how a template is read again for each instance.
#ifndef KC_FRONTEND_SYNTAX_LEXEME_H
#define KC_FRONTEND_SYNTAX_LEXEME_H

#include "frontend/preprocessor/token.h"
#include "support/diagnostics.h"

enum { BRACKET_LIMIT = 256 };

// Spare lexemes at both ends of an array let the scanners look around without testing for the ends.
enum { LEXEME_MARGIN = 4 };

// The `value` of a keyword that may stand before a declarator.
typedef enum {
    WORD_CONST = 1 << 0,
    WORD_VOLATILE = 1 << 1,
    WORD_RESTRICT = 1 << 2,
    WORD_VOID = 1 << 3,
    WORD_BOOL = 1 << 4,
    WORD_CHAR = 1 << 5,
    WORD_SHORT = 1 << 6,
    WORD_INT = 1 << 7,
    WORD_LONG = 1 << 8,
    WORD_LONG_LONG = 1 << 9,
    WORD_FLOAT = 1 << 10,
    WORD_DOUBLE = 1 << 11,
    WORD_SIGNED = 1 << 12,
    WORD_UNSIGNED = 1 << 13,
    WORD_AUTO = 1 << 14,
    WORD_TYPEDEF = 1 << 15,
    WORD_STATIC = 1 << 16,
    WORD_EXTERN = 1 << 17,
    WORD_CONSTEXPR = 1 << 18,
    WORD_FRIEND = 1 << 19,
    WORD_EXPLICIT = 1 << 20,
    WORD_MUTABLE = 1 << 21,
    WORD_VIRTUAL = 1 << 22,
    WORD_GLOBAL = 1 << 23,
    WORD_DEVICE = 1 << 24,
    WORD_SHARED = 1 << 25,
    WORD_CONSTANT = 1 << 26,
    WORD_INLINE = 1 << 27,
    WORDS_OF_TYPE = (WORD_AUTO << 1) - WORD_VOID,
} Word;

typedef enum { KEY_STRUCT, KEY_UNION, KEY_ENUM, KEY_SCOPED_ENUM } ClassKey;
typedef enum { CAST_C, CAST_STATIC, CAST_REINTERPRET, CAST_CONST } CastKind;

typedef struct {
    Location location;
    Symbol *symbol;
    int kind;          // a token of the grammar: TOKEN_..., or a punctuator's character
    unsigned value;    // of a keyword; for an opening bracket, how many lexemes on its partner stands
    uint32_t position; // orders declarations and uses; 0 throughout the prelude
    uint8_t packing;   // by `#pragma pack`, or 0
    bool joins_next;   // the first half of `>>`
} Lexeme;

// The lexeme at `end` is outside the span, but can always be read.
typedef struct {
    const Lexeme *begin, *end;
} Span;

void lexemes_define_keywords(Symbols *symbols);

// Positions count up from `first_position`, or stay 0. False after reporting brackets that do not pair.
bool lexemes_from_tokens(Symbols *symbols, TokenList tokens, uint32_t first_position, Diagnostics *diagnostics,
                         Span *out);

// Gives each opening bracket its `value`. False after reporting brackets that do not pair.
bool lexemes_pair(Lexeme *lexemes, size_t count, Diagnostics *diagnostics);

// What a TOKEN_UNSUPPORTED stands for, as a plural.
const char *lexeme_unsupported(const Lexeme *lexeme);
bool lexeme_is(const Lexeme *lexeme, const char *spelling);
bool lexeme_opens(const Lexeme *lexeme);
bool lexeme_opens_launch(const Lexeme *lexeme); // <<<
bool lexeme_closes(const Lexeme *lexeme);

// The lexeme after this one, or after the whole group if it opens one.
static inline const Lexeme *lexeme_skip(const Lexeme *at) { return at + 1 + (lexeme_opens(at) ? at->value : 0); }
static inline Span lexeme_inside(const Lexeme *opener) { return (Span){opener + 1, opener + opener->value}; }
static inline bool span_is_empty(Span span) { return span.begin == span.end; }

// The `>` that pairs with the `<` at `opener`, or NULL.
const Lexeme *lexeme_closing_angle(const Lexeme *opener, const Lexeme *end);
bool lexeme_angles_are_too_deep(const Lexeme *opener, const Lexeme *end); // which is one reason for NULL

// Takes the part before the first comma that is in no brackets of any kind off `list`.
Span span_take_item(Span *list);

// The lexeme after an attribute at `at`, which is `at` if none starts there.
const Lexeme *lexeme_skip_attribute(const Lexeme *at);

#endif
