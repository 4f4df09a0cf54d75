// Cuts a file, a namespace or a class into its declarations, and says what each seems to declare, from the brackets
// and keywords alone. It never fails, so it gets past host code that kc could not parse.
#ifndef KC_FRONTEND_SYNTAX_OUTLINE_H
#define KC_FRONTEND_SYNTAX_OUTLINE_H

#include "frontend/syntax/lexeme.h"

typedef enum {
    OUTLINE_NOTHING,   // a lone `;`, or `public:`
    OUTLINE_NAMESPACE, // `head` is its name
    OUTLINE_LINKAGE,   // extern "C" {...}
    OUTLINE_FUNCTION,  // or a variable initialised in parentheses
    OUTLINE_CLASS,     // nothing but a class's definition or announcement
    OUTLINE_USING,
    OUTLINE_ASSERTION,
    OUTLINE_OTHER,
} OutlineKind;

enum { TEMPLATE_HEADER_LIMIT = 2 };

typedef struct {
    OutlineKind kind;
    Span span; // after the template headers, and without the last `;`
    Span head, body;
    Span headers[TEMPLATE_HEADER_LIMIT]; // the insides of `template <...>`
    unsigned header_count;
    bool is_instantiation; // `template` with no angles
    bool has_body;
    unsigned words;               // the keywords outside all brackets
    const Lexeme *name;           // of the first thing declared, or NULL; TOKEN_OPERATOR for a conversion function
    const Lexeme *qualified_name; // where that name starts, with its qualifiers
} Outline;

// Takes the first declaration off `rest`, which is not empty.
Outline outline_next(Span *rest);

// Where the statement at the start of `rest` seems to end: the place to go on after a syntax error.
const Lexeme *outline_statement_end(Span rest);

#endif
