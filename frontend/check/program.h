// The checked program: what is declared, and typed trees in which every conversion and call is spelled out.
#ifndef KC_FRONTEND_CHECK_PROGRAM_H
#define KC_FRONTEND_CHECK_PROGRAM_H

#include "frontend/check/types.h"
#include "frontend/syntax/outline.h"
#include "ir/ir.h"

typedef struct Scope Scope;
typedef struct Closure Closure;
typedef struct Entity Entity;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Template Template;
typedef struct Expression Expression;
typedef struct Statement Statement;
typedef VECTOR(Entity *) EntityList;
typedef VECTOR(Function *) FunctionList;
typedef VECTOR(Expression *) ExpressionList;

// Messages that are held back until a wanted kernel reaches the thing that they are about.
typedef struct {
    Diagnostics diagnostics;
    bool has_unknown_name;
} Report;

// Work that is put off until its result is needed.
typedef enum { PROGRESS_WAITING, PROGRESS_BUSY, PROGRESS_DONE } Progress;

typedef struct {
    Symbol *name; // NULL for a base, an anonymous struct or union, or padding
    Location location;
    const Type *type;
    Record *owner;
    uint64_t offset;
    uint8_t bit_offset, bit_width; // within the `type` at `offset`
    bool is_base, is_mutable;
    bool is_dependent;            // a base that is spelled with a template's parameters
    const Declarator *declarator; // holds the default initialiser
} Field;

// A struct, class, union or enum.
struct Record {
    const char *name;
    Location location;
    ClassKey key;
    const Type *type;
    Scope *scope;
    const ClassSpecifier *definition;
    Progress progress;
    const Report *failure;

    VECTOR(Field *) fields; // bases first
    uint64_t size, alignment;
    uint64_t used_bits;  // up to the end of the last field
    uint64_t leaf_count; // of scalars that a copy moves; it saturates
    uint64_t word_size;  // if not 0, it is copied as integers of this size: a union, or a struct with bit-fields
    unsigned depth;
    EntityList constructors, conversions;
    bool has_default_constructor;   // `= default`
    bool hides_move, defaults_move; // by declaring a copy or a destructor; by `= default`
    bool has_copy_constructor, has_copy_assignment, has_move_constructor, has_move_assignment, has_bit_fields;
    // These count the fields' types too.
    bool needs_construction, copies_by_member, assigns_by_member, has_const_field, has_mutable_field, has_pointer;
    bool is_plain; // a POD of C++03, whose tail padding a derived class leaves alone
    bool is_packed, is_anonymous, in_private_section;
    const Lexeme *destructor; // one with device code in it

    const Type *underlying, *promoted; // of an enum
    bool is_fixed;                     // its declaration gives that type

    Closure *closure; // of a lambda

    Template *template;
    TypeList arguments;
    TypeList bindings; // of the parameters of the primary template or specialisation that defines it
    unsigned argument_depth;
    bool is_dependent;
};

typedef struct {
    uint64_t offset;
    Variable *target;
    int64_t addend;
} Relocation;

typedef struct {
    uint8_t *bytes; // NULL for zeros
    VECTOR(Relocation) relocations;
} Constant;

struct Variable {
    const char *name;
    Location location;
    const Type *type;
    uint64_t alignment; // asked for, or 0
    unsigned words;
    IrSpace space;
    Function *function; // that it is local to
    bool is_constant;   // `initial` is its value for good
    bool is_dynamic, is_host_visible;
    bool is_binding; // a name in `auto [a, b]`
    Constant initial;
    unsigned uses, loads; // equal if it is only read

    // Outside functions, a variable is checked on first use.
    Progress progress;
    const Report *failure;
    const Declarator *declarator;
    Scope *scope;
};

typedef struct {
    const Lexeme *name;
    Location location;
    const Type *type; // with its qualifiers, which are no part of the signature
    bool is_restrict;
    const Syntax *default_argument;
    Scope *default_scope;
} Parameter;

struct Function {
    Symbol *name;
    const char *full_name;
    Location location, first_use;
    uint32_t position;
    Scope *home;  // that declares it
    Scope *scope; // in which its body is read
    unsigned words;
    const Type *result;
    VECTOR(Parameter) parameters;
    const Type *self; // what `this` points at, or NULL
    bool is_variadic, is_constructor, is_conversion, is_deleted, is_builtin, deduces_result;
    const Declarator *definition;
    const Lexeme *launch_bounds;
    Scope *launch_bounds_scope;
    Template *template;
    TypeList arguments;
    Closure *closure;

    Progress progress;
    const Report *report; // of its body
    Statement *body;      // NULL if it has none
    Variable *this_variable;
    VECTOR(Variable *) variables; // of the parameters
    FunctionList callees;
    bool has_return, is_wanted;
    const Type *result_pattern; // the `auto` that its result was deduced from
};

// An expression is a place (a glvalue) or a value. A value of an array or class is built straight in its destination.
// No expression has a reference type: a reference is a pointer that the checker dereferences.
typedef enum {
    EXPRESSION_ERROR,
    // Places.
    EXPRESSION_VARIABLE,
    EXPRESSION_MEMBER,      // (place)
    EXPRESSION_ELEMENT,     // (array place, i64 bytes)
    EXPRESSION_DEREFERENCE, // (pointer)
    EXPRESSION_TEMPORARY,   // (value)
    EXPRESSION_ASSIGN,      // (place, value)
    EXPRESSION_MODIFY,      // (place, BIND of the right side, new value); `variable` is bound to the old value
    // Places or values.
    EXPRESSION_CONDITIONAL,
    EXPRESSION_SEQUENCE, // gives its last operand
    // Values.
    EXPRESSION_CONSTANT,
    EXPRESSION_BUILTIN, // `bits` is 3 * IrBuiltin + axis
    EXPRESSION_BOUND,   // the scalar that `variable` was bound to
    EXPRESSION_LOAD,    // (place)
    EXPRESSION_ADDRESS, // (place)
    EXPRESSION_OPERATION,
    EXPRESSION_CALL,      // a class argument is the address of a temporary
    EXPRESSION_CONSTRUCT, // a call whose `this` is the destination
    EXPRESSION_LIST,      // PART operands; `variable`, if any, is bound to the destination's address
    EXPRESSION_PART,      // (value) for `field`, or else for `repeat` elements from the byte offset `bits`
    EXPRESSION_ZERO,
    EXPRESSION_UNSET,
    // Effects, of type void.
    EXPRESSION_DECLARE,    // (value) initialises `variable`
    EXPRESSION_INITIALIZE, // (place, value): the value is built in the place
    EXPRESSION_BIND,       // (scalar) binds `variable`, which has no place
    EXPRESSION_STATEMENT,
    // Of TYPE_LIST, and gone once checking is done.
    EXPRESSION_BRACES,
    EXPRESSION_ARGUMENTS,
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    IrOp op;
    const Type *type;
    Location location;
    Expression **operands;
    uint32_t count;
    uint16_t height;
    bool is_place : 1;
    bool is_expiring : 1;     // a place that counts as an rvalue
    bool is_runtime : 1;      // surely no constant expression
    bool is_literal : 1;      // was written as one: the 0 that is a null pointer
    bool is_swapped : 1;      // the operation takes its two operands the other way round
    bool yields_old : 1;      // x++
    bool is_explicit : 1;     // a cast that the source asks for
    const Lexeme *designator; // .name = this, or [i] = this, in braces
    union {
        struct {
            uint64_t bits, repeat;
            const Field *field;
        };
        IrAccess access;
        Variable *variable;
        Function *function;
        Statement *statement;
    };
};

typedef enum {
    STATEMENT_EXPRESSION,
    STATEMENT_BLOCK,
    STATEMENT_IF,     // `list` holds BRANCH statements: a whole chain of else-ifs
    STATEMENT_BRANCH, // with no expression, the last `else`
    STATEMENT_LOOP,
    STATEMENT_SWITCH, // `list` is its body
    STATEMENT_CASE,   // with no expression, `default`
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
} StatementKind;

typedef VECTOR(Statement *) StatementList;

struct Statement {
    StatementKind kind;
    Location location;
    Expression *expression, *step; // of a case, its first and last values
    Statement *body;
    StatementList list;
    bool tests_last;
    uint32_t unroll;
};

#endif
