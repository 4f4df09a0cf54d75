// The syntax tree of one declaration or statement. It holds what was written and nothing that it means.
#ifndef KC_FRONTEND_SYNTAX_TREE_H
#define KC_FRONTEND_SYNTAX_TREE_H

#include "frontend/syntax/lexeme.h"

typedef struct Syntax Syntax; // an expression
typedef struct SyntaxStatement SyntaxStatement;
typedef struct Declaration Declaration;
typedef struct Declarator Declarator;
typedef struct Specifiers Specifiers;
typedef VECTOR(Syntax *) SyntaxList;

typedef enum { PART_IDENTIFIER, PART_DESTRUCTOR, PART_CONVERSION, PART_DECLTYPE } PartKind;

typedef struct {
    PartKind kind;
    const Lexeme *lexeme;
    Span arguments; // of a template or decltype, or a conversion's type; `begin` is NULL if there are none
    void *checked;  // the checker's memo of the arguments
} NamePart;

// a::b<c>::d
typedef struct {
    bool is_global;
    VECTOR(NamePart) parts;
} Name;

static inline NamePart *name_last(const Name *name) { return &VECTOR_LAST(&name->parts); }
static inline bool name_is_qualified(const Name *name) { return name->is_global || name->parts.count > 1; }
static inline Location name_location(const Name *name) { return name_last(name)->lexeme->location; }

typedef VECTOR(Name *) NameList;
typedef VECTOR(const Lexeme *) AttributeList; // the keyword of each

typedef struct {
    const Lexeme *keyword;
    ClassKey key;
    Name *name;
    AttributeList attributes;
    VECTOR(Specifiers *) bases; // or an enum's integer type
    const Lexeme *body;         // the opening brace, or NULL
} ClassSpecifier;

struct Specifiers {
    Location location;
    unsigned words;
    bool has_conflict; // such as two types, or one word twice
    Name *name;
    ClassSpecifier *class_specifier;
    AttributeList attributes;
};

typedef VECTOR(Declaration *) DeclarationList;

typedef enum { DERIVE_POINTER, DERIVE_REFERENCE, DERIVE_RVALUE_REFERENCE, DERIVE_ARRAY, DERIVE_FUNCTION } DeriveKind;

typedef struct {
    DeriveKind kind;
    Location location;
    unsigned words;
    Syntax *length;
    DeclarationList parameters;
    bool is_variadic;
} Derivation;

typedef struct {
    Name *name;
    Syntax *value;
} MemberInitializer;

typedef VECTOR(MemberInitializer) MemberInitializerList;

struct Declarator {
    Location location;
    Name *name;                     // NULL in an abstract declarator
    const Lexeme *bindings;         // the `[` of auto [a, b]
    VECTOR(Derivation) derivations; // the one nearest to the name comes first
    unsigned words;                 // specifiers that stand after a `*`
    AttributeList attributes;
    Declaration *trailing_result;
    Syntax *initializer; // SYNTAX_BRACES is also a function's body
    bool has_equals, is_defaulted, is_deleted;
    Syntax *bit_width;
    MemberInitializerList member_initializers;
};

typedef enum {
    DECLARE_ENTITIES, // also a parameter or a type name, which have one declarator; `using A = B` is a typedef
    DECLARE_USING,
    DECLARE_USING_NAMESPACE,
    DECLARE_NAMESPACE_ALIAS,
    DECLARE_ASSERTION,
} DeclarationKind;

struct Declaration {
    DeclarationKind kind;
    Location location;
    Specifiers *specifiers;
    VECTOR(Declarator *) declarators;
    Name *name, *alias;
    Syntax *condition, *message;
};

typedef enum {
    SYNTAX_NAME,
    SYNTAX_LITERAL, // a number, a character, strings, true, false, nullptr or this
    SYNTAX_PARENTHESES,
    SYNTAX_PREFIX,
    SYNTAX_POSTFIX,
    SYNTAX_BINARY, // with `,`
    SYNTAX_ASSIGN, // `operation` is '=', or the operator before it
    SYNTAX_CONDITIONAL,
    SYNTAX_ELSE, // a ?: b
    SYNTAX_INDEX,
    SYNTAX_MEMBER,    // `operation` is '.' or TOKEN_ARROW
    SYNTAX_CALL,      // the second operand is SYNTAX_ARGUMENTS
    SYNTAX_CAST,      // `operation` is a CastKind
    SYNTAX_CONSTRUCT, // T(...), T{...} and (T){...}
    SYNTAX_MEASURE,   // sizeof or alignof, of `type` or of the operand
    SYNTAX_OFFSETOF,
    SYNTAX_TYPE, // as a template's argument
    SYNTAX_ARGUMENTS,
    SYNTAX_BRACES,     // unparsed; in a member initialiser, perhaps parentheses
    SYNTAX_DESIGNATED, // .name = operand, or [second operand] = operand
    SYNTAX_BLOCK,      // ({...})
    SYNTAX_LAMBDA,
} SyntaxKind;

struct Syntax {
    SyntaxKind kind;
    int operation;
    const Lexeme *lexeme; // its operator or first token
    Syntax *operands[3];
    Declaration *type;
    union {
        Name *name;
        SyntaxList list;
    };
};

typedef enum {
    WRITTEN_EMPTY,
    WRITTEN_EXPRESSION,
    WRITTEN_DECLARATION,
    WRITTEN_BLOCK,
    WRITTEN_IF,
    WRITTEN_SWITCH,
    WRITTEN_CASE, // with no expression, `default`
    WRITTEN_LABEL,
    WRITTEN_FOR, // and `while`
    WRITTEN_DO,
    WRITTEN_RANGE_FOR,
    WRITTEN_BREAK,
    WRITTEN_CONTINUE,
    WRITTEN_RETURN,
} WrittenKind;

struct SyntaxStatement {
    WrittenKind kind;
    const Lexeme *lexeme;
    const Lexeme *unroll; // the pragma before a loop
    bool is_constexpr;
    Syntax *expression; // also a loop's step or range
    Syntax *last;       // of `case a ... b`
    Declaration *declaration;
    SyntaxStatement *start, *condition, *body, *otherwise;
};

// What the grammar's actions build the tree with.
Syntax *syntax_new(Arena *arena, SyntaxKind kind, int operation, const Lexeme *lexeme, Syntax *first, Syntax *second);
SyntaxStatement *syntax_statement(Arena *arena, SyntaxStatement statement);
Declaration *syntax_declaration(Arena *arena, Declaration declaration, Declarator *first);
Declarator *syntax_declarator(Arena *arena, Location location, Name *name);
Declarator *syntax_derive(Arena *arena, Declarator *declarator, Derivation derivation);
Specifiers *syntax_specifiers(Arena *arena, Specifiers specifiers);
Specifiers *syntax_merge_specifiers(Arena *arena, Specifiers *specifiers, const Specifiers *more);

#endif
