// The types of the language. Each exists once, so two are the same if their addresses are.
#ifndef KC_FRONTEND_CHECK_TYPES_H
#define KC_FRONTEND_CHECK_TYPES_H

#include "frontend/syntax/tree.h"
#include "ir/ops.h"

typedef struct Type Type;
typedef struct Record Record;
typedef VECTOR(const Type *) TypeList;

// Each unsigned kind follows its signed one, and ranks go up.
typedef enum {
    TYPE_ERROR, // has been reported; in a template's pattern, any part that nothing can be deduced from
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_NULLPTR,
    TYPE_FUNCTION, // all function types are one: they can be pointed at, but not called
    TYPE_LIST,     // of a list in braces or parentheses, until it initialises something
    TYPE_AUTO,
    TYPE_ENUM,
    TYPE_RECORD,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_RVALUE_REFERENCE,
    TYPE_ARRAY,
    TYPE_PARAMETER, // in a pattern, the template parameter whose index is `count`
    TYPE_TEMPLATE,  // as a template's argument, another template
    TYPE_VALUE,     // as a template's argument, the constant of type `element` whose bits are `count`
} TypeKind;

#define UNKNOWN_LENGTH UINT64_MAX
#define OBJECT_SIZE_LIMIT (UINT64_C(1) << 36)
enum { TYPE_DEPTH_LIMIT = 256 };

struct Type {
    TypeKind kind;
    unsigned qualifiers; // WORD_CONST and WORD_VOLATILE; an array has those of its element
    const Type *element;
    uint64_t count;
    const Type *length; // in a pattern, the parameter that is an array's length
    struct Template *template;
    Record *record; // of an enum too
    const Type *unqualified;
    unsigned depth;
    bool is_dependent; // holds a parameter, auto or an error
};

// Start one as `Types types = {.table = {.arena = arena}}`.
typedef struct {
    Table table;
} Types;

const Type *basic_type(TypeKind kind);
const Type *type_intern(Types *types, Type type);

// Each of these gives the error type for the error type.
const Type *type_qualified(Types *types, const Type *type, unsigned qualifiers); // adds them
const Type *type_without(Types *types, const Type *type, unsigned qualifiers);
const Type *type_pointer(Types *types, const Type *element);
const Type *type_reference(Types *types, const Type *element, TypeKind kind);
const Type *type_array(Types *types, const Type *element, uint64_t count);
const Type *type_decayed(Types *types, const Type *type); // as a parameter or `auto` takes it

static inline bool type_is_error(const Type *type) { return type->kind == TYPE_ERROR; }
static inline bool type_is_integer(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_UNSIGNED_LONG_LONG;
}
static inline bool type_is_float(const Type *type) { return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE; }
static inline bool type_is_reference(const Type *type) {
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_RVALUE_REFERENCE;
}
static inline bool type_is_aggregate(const Type *type) { return type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY; }
static inline const Type *type_referred(const Type *type) { return type_is_reference(type) ? type->element : type; }

bool type_is_integral(const Type *type);   // an integer, or an enum that converts to one
bool type_is_arithmetic(const Type *type); // that or a float
bool type_is_scalar(const Type *type);
bool type_is_signed(const Type *type);
const Type *type_innermost(const Type *type); // of an array

const Type *type_promoted(const Type *type);
const Type *type_common(const Type *left, const Type *right); // the usual arithmetic conversions

// These take a complete type. A reference is a pointer to them.
uint64_t type_size(const Type *type);
uint64_t type_alignment(const Type *type);
IrType type_ir(const Type *type); // IR_VOID for what is no scalar

const char *type_spelling(Arena *arena, const Type *type);
const char *type_arguments_spelling(Arena *arena, TypeList arguments); // with the angles

#endif
