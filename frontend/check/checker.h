// What the files of the checker share. The checker drives the parser, a declaration or statement at a time.
//
// Nothing is checked before a wanted kernel needs it: a class's members, a variable's initialiser and a function's
// body all wait. What goes wrong in a declaration is kept in a Report and shown to whoever uses its name. So host code,
// and device code that kc could not compile, do no harm unless a kernel reaches them.
#ifndef KC_FRONTEND_CHECK_CHECKER_H
#define KC_FRONTEND_CHECK_CHECKER_H

#include "frontend/check/program.h"
#include "frontend/preprocessor/preprocessor.h"
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/parser.h"

typedef enum { SCOPE_OF_NAMESPACE, SCOPE_OF_CLASS, SCOPE_OF_BLOCK, SCOPE_OF_TEMPLATE } ScopeKind;

typedef struct {
    Scope *scope;
    uint32_t position;
    bool is_inline; // or anonymous: its names count as the enclosing namespace's own
} Directive;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    const char *name; // of a namespace, in full
    Record *record;
    EntityList entities;
    VECTOR(Directive) directives;
    unsigned visit; // the last lookup that came here
};

typedef enum {
    ENTITY_VARIABLE,
    ENTITY_VALUE, // an enumerator or a template's argument, as a TYPE_VALUE
    ENTITY_FIELD,
    ENTITY_FUNCTION,
    ENTITY_TYPE,
    ENTITY_NAMESPACE,
    ENTITY_TEMPLATE,
    ENTITY_BROKEN, // nothing but its `failure`
} EntityKind;

struct Entity {
    EntityKind kind;
    Symbol *name;
    Location location;
    uint32_t position;
    Entity *older; // of the same name in the same scope
    const Report *failure;
    bool is_builtin, is_tag, is_broken_template;
    bool is_injected;   // a class's name inside itself
    bool is_imported;   // by `using`
    Variable *holder;   // the anonymous union that a local name is a field of
    bool is_overload;   // a function, a function template, or what was meant as one
    unsigned words;     // of a broken one
    uint64_t alignment; // that a typedef asks for
    union {
        Variable *variable;
        const Type *type;
        Field *field;
        Function *function;
        Scope *scope;
        Template *template;
    };
};

typedef struct {
    const Lexeme *name;
    Span declaration; // of a value parameter; empty for a type
    bool is_template, is_pack;
    Span fallback; // its default argument
} TemplateParameter;

typedef VECTOR(TemplateParameter) TemplateParameterList;

// The text of a template, a specialisation or a definition that stands apart from its declaration.
typedef struct {
    Outline outline;
    Scope *scope;
    TemplateParameterList parameters;
    bool has_pattern, is_method;
    uint32_t required_count; // of a function's parameters, those with no default
    const Type *result_pattern;
    Table expansions;   // of a variadic one, by the length of its pack
    unsigned pack_rank; // of such an expansion, that length plus one
    Template *template; // that the expansion is the text of
    TypeList pattern;   // a function's parameter types, or a specialisation's arguments, with TYPE_PARAMETERs in them
    const Report *failure;
} Form;

typedef VECTOR(Form *) FormList;
typedef enum { TEMPLATE_OF_FUNCTION, TEMPLATE_OF_CLASS, TEMPLATE_OF_ALIAS, TEMPLATE_OF_VARIABLE } TemplateKind;

struct Template {
    TemplateKind kind;
    Symbol *name;
    Scope *home;
    Form *primary;
    Form *first; // the earliest declaration, which may hold default arguments
    FormList specializations;
    Table instances;
};

// What a NamePart's `checked` points at.
typedef struct {
    TypeList list;
    bool are_sound;
    const Report *failure;
} CheckedArguments;

// What a Symbol's `binding` points at.
typedef struct {
    bool names_template, is_prelude_searched, is_being_declared;
    bool names_kernel_template, leads_to_launch; // the latter of a host template
    uint32_t declared_count;                     // of `prelude`, which grows when a file with private names is loaded
    FormList prelude;                            // declarations of the prelude that wait for the name's first use
    FormList definitions;                        // templates that may define or specialise a function of this name
} NameNotes;

typedef struct Cases Cases;

typedef struct {
    Scope *scope;
    Function *function;
    Variable *self; // `this`
    Cases *cases;   // of the innermost switch
    bool in_loop, is_unevaluated, in_pattern;
} Context;

typedef struct {
    Entity *entity; // a function, a template or a broken one
    Scope *scope;
} Kernel;

typedef struct {
    Arena *arena;
    const FrontendOptions *options;
    Symbols symbols;
    Types types;
    Preprocessed source;
    Diagnostics *diagnostics; // those of the innermost capture
    Diagnostics *user_diagnostics;
    Context context;
    Scope *global;
    Table entities; // by scope and name
    unsigned visit, unknown_names;
    bool *prelude_loaded;

    unsigned depth;
    uint64_t work;
    bool is_exhausted; // a limit has been reported, and all work fails at once

    VECTOR(Kernel) kernels;
    VECTOR(Variable *) device_variables;
    FormList instantiations, host_code; // explicit instantiations, and what may launch a kernel
} Checker;

// checker.c: errors, limits and parsing.
typedef struct {
    Report report;
    Diagnostics *outer;
    unsigned unknown_names;
} Capture;

enum { DEPTH_LIMIT = 2048, HEAVY = 2 };

void capture_begin(Checker *checker, Capture *capture);
const Report *capture_end_all(Checker *checker, Capture *capture); // NULL if there was no message
const Report *capture_end(Checker *checker, Capture *capture);     // NULL if there was no error
void replay(Checker *checker, const Report *report);
bool replay_failure(Checker *checker, const Report *failure, Location use); // false for NULL

// A substitution that fails for want of a feature might have worked under nvcc, so it must not pass in silence.
void replay_limitation(Checker *checker, const Report *failure);
Expression *fail(Checker *checker, Location location, const char *format, ...) PRINTF_LIKE(3);
Expression *error_expression(Checker *checker, Location location);
static inline bool is_error(const Expression *expression) { return type_is_error(expression->type); }
static inline const char *spelled(const Checker *checker, const Type *type) {
    return type_spelling(checker->arena, type);
}

// Every recursion that the input can drive passes through these. If `descend` is true, `ascend` must follow.
bool descend(Checker *checker, Location location, unsigned cost);
static inline void ascend(Checker *checker, unsigned cost) { checker->depth -= cost; }
bool spend(Checker *checker, Location location, uint64_t work);

// Starts afresh in `scope`, and returns the context to go back to.
Context switch_context(Checker *checker, Scope *scope);
bool parse_span(Checker *checker, Goal goal, Span span, Parsed *out);
Name *parse_span_name(Checker *checker, Span *span);
NameNotes *notes_of(Checker *checker, Symbol *name);
void note_template_names(Checker *checker, Span file);

// scopes.c
typedef enum { WANT_ANY, WANT_TYPE, WANT_NO_MEMBER } Wanted;

Scope *scope_create(Checker *checker, ScopeKind kind, Scope *parent);
bool in_template(const Checker *checker);
Scope *scope_declaring(Scope *scope); // skips template parameters
const char *scope_qualify(const Checker *checker, const Scope *scope, const char *name);
Entity *scope_entities(const Checker *checker, const Scope *scope, const Symbol *name);
Entity *scope_add(Checker *checker, Scope *scope, const Lexeme *name, Entity entity);
Entity *scope_add_unique(Checker *checker, Scope *scope, const Lexeme *name, Entity entity);
Scope *scope_open_namespace(Checker *checker, Scope *parent, const Outline *outline);
Scope *scope_rebase(Checker *checker, const Scope *scope, Scope *parent); // the same template parameters, in `parent`

// One entity, or a set of overloads, or nothing.
EntityList lookup(Checker *checker, Symbol *name, uint32_t position, Wanted wanted);
EntityList lookup_in(Checker *checker, Scope *scope, Symbol *name, uint32_t position, Wanted wanted);
void lookup_by_arguments(Checker *checker, Symbol *name, uint32_t position, ExpressionList arguments,
                         EntityList *found);

// names.c
bool resolve_qualifier(Checker *checker, Name *name, Scope **scope);               // the scope is NULL for a plain name
bool resolve_name(Checker *checker, Name *name, Wanted wanted, EntityList *found); // finding nothing is no error
bool names_lacking(Checker *checker, const Name *name); // a part of CUDA or a library that kc knows it lacks
void report_unknown(Checker *checker, Name *name, const char *what);
void report_unknown_member(Checker *checker, Scope *scope, const Lexeme *name);
const Type *type_from_name(Checker *checker, Name *name, uint64_t *alignment);
Scope *namespace_from_name(Checker *checker, Name *name);
NameOracle name_oracle(Checker *checker);

// prelude.c
void prelude_declare(Checker *checker, Symbol *name);
size_t prelude_name_count(void);
const char *prelude_name(size_t index);

// declarators.c
typedef struct {
    const Type *type; // NULL if none was written
    unsigned words;
    uint64_t alignment;
    bool is_packed;
    const Lexeme *launch_bounds;
} Specified;

void read_attributes(Checker *checker, const AttributeList *attributes, Specified *specified);
Specified check_specifiers(Checker *checker, const Specifiers *specifiers, bool stands_alone);
const Type *derive_type(Checker *checker, const Type *type, const Declarator *declarator, uint32_t first);
const Type *check_type_name(Checker *checker, const Declaration *declaration);
const Type *check_type_span(Checker *checker, Span span);
const Type *named_placeholder(Checker *checker, const Syntax *syntax); // in a pattern, if it names a value parameter
bool require_complete(Checker *checker, const Type *type, Location location);
static inline bool declares_function(const Declarator *declarator) {
    return declarator->derivations.count && declarator->derivations.items[0].kind == DERIVE_FUNCTION;
}

// declarations.c
void declare_all(Checker *checker, Span span);
void declare_outlined(Checker *checker, const Outline *outline);
Expression *check_declaration(Checker *checker, const Declaration *declaration); // what initialises its locals
Form *form_create(Checker *checker, const Outline *outline);

// variables.c
Variable *variable_create(Checker *checker, const char *name, Location location, const Type *type);
Expression *declare_variable(Checker *checker, const Specified *specified, const Declarator *declarator);
Variable *variable_from_declarator(Checker *checker, const Specified *specified, const Declarator *declarator);
Expression *define_local(Checker *checker, Variable *variable, Expression *source, bool is_direct);
Expression *declare_bindings(Checker *checker, const Declaration *declaration, Expression *source); // auto [a, b]
bool complete_variable(Checker *checker, Variable *variable, Location use);
Expression *refer_to_variable(Checker *checker, Variable *variable, Location location);

// functions.c
Function *function_from_declarator(Checker *checker, const Specified *specified, const Declarator *declarator);
void declare_function(Checker *checker, const Specified *specified, const Declarator *declarator);
Entity *add_overload(Checker *checker, Scope *home, const Lexeme *name, Entity entity);
bool same_parameters(const Function *left, const Function *right);
void adopt_definition(Function *function, const Function *definition);
void check_body(Checker *checker, Function *function); // its messages go to the function's report
const char *function_signature(const Checker *checker, const Function *function);
static inline bool runs_on_device(unsigned words) { return words & (WORD_DEVICE | WORD_GLOBAL | WORD_CONSTEXPR); }
static inline bool report_has_errors(const Report *report) { return report && report->diagnostics.error_count; }

// records.c and enums.c
Record *record_create(Checker *checker, ClassKey key, const char *name, Location location, Scope *parent);
void record_name_type(Checker *checker, Record *record, const Lexeme *name);
const Type *check_class_specifier(Checker *checker, const ClassSpecifier *specifier, bool stands_alone);
bool names_own_class(const Checker *checker, const Scope *scope, const Lexeme *name);
void complete_record(Checker *checker, Record *record);
void declare_field(Checker *checker, const Specified *specified, const Declarator *declarator);
Field *record_append(Checker *checker, Record *record, Field field, uint64_t alignment);
void record_finish(Record *record);
int base_distance(Checker *checker, const Type *derived, const Type *base); // 0 for the same class, -1 for no base
Expression *to_subobject(Checker *checker, Expression *place, const Record *owner);
void define_enum(Checker *checker, Record *record, const ClassSpecifier *specifier);

// templates.c
void declare_template(Checker *checker, const Outline *outline);
bool read_template_parameters(Checker *checker, Span header, TemplateParameterList *parameters);
bool template_arguments(Checker *checker, NamePart *part, TypeList *arguments);
Scope *bind_placeholders(Checker *checker, const Form *form);
Scope *bind_parameters(Checker *checker, Scope *parent, TemplateParameterList parameters, TypeList arguments);
bool complete_arguments(Checker *checker, Template *template, TypeList *arguments, Location use);
void **instance_slot(Template *template, TypeList arguments);
const char *instance_name(const Checker *checker, const Template *template, TypeList arguments);
const Type *instantiate_type(Checker *checker, Template *template, NamePart *part);
Variable *instantiate_variable(Checker *checker, Template *template, NamePart *part);
void choose_class_definition(Checker *checker, Record *record);

// variadics.c. These give what is not variadic as it is, and NULL after an error.
uint32_t form_pack_count(const Form *form);
Form *form_with_length(Checker *checker, Form *form, uint32_t length);
Form *form_for_count(Checker *checker, Form *form, uint32_t count); // of template arguments
Template *template_for_count(Checker *checker, Template *template, uint32_t count);
uint32_t longest_pack(const Type *type); // that could be deduced from it
EntityList expand_candidates(Checker *checker, EntityList candidates, uint32_t longest);

// deduction.c
bool deduce(Checker *checker, const Type *pattern, const Type *actual, TypeList *bindings);
bool deduce_all(Checker *checker, TypeList patterns, TypeList actuals, TypeList *bindings);
bool deduce_from_argument(Checker *checker, const Type *pattern, const Expression *argument, TypeList *bindings);
const Type *deduce_auto(Checker *checker, const Type *pattern, const Expression *source);
bool is_more_specialized(Checker *checker, const Form *form, const Form *other, uint32_t count);
TypeList empty_bindings(Checker *checker, uint32_t count);

// function_templates.c
bool same_types(TypeList left, TypeList right);
static inline bool takes_count(const Form *function, uint32_t count) {
    return count >= function->required_count && count <= function->pattern.count;
}
bool read_function_pattern(Checker *checker, Template *template);
Function *instantiate_function(Checker *checker, Template *template, TypeList arguments, Location use);
Function *deduce_function(Checker *checker, Template *template, TypeList given, ExpressionList arguments, Location use);
bool deduce_arguments(Checker *checker, const Form *form, TypeList given, ExpressionList arguments, Location use,
                      TypeList *bindings); // arguments in error are passed over
Function *deduce_conversion(Checker *checker, Template *template, const Type *result, Location use); // quietly
Expression *argument_of_type(Checker *checker, const Type *type, Location location); // for deduction alone
ExpressionList arguments_like(Checker *checker, const Function *signature);
Function *function_from_form(Checker *checker, const Form *form, Scope *scope, Name **name);
void find_definition(Checker *checker, Function *function);
void find_member_definition(Checker *checker, Variable *variable); // of a static member of a class template

// build.c: typed trees, with constants folded.
Expression *make(Checker *checker, ExpressionKind kind, const Type *type, Location location,
                 Expression *const *operands, uint32_t count);
Expression *make_1(Checker *checker, ExpressionKind kind, const Type *type, Expression *operand);
Expression *make_copy(Checker *checker, const Expression *expression, const Type *type);
Expression *make_constant(Checker *checker, const Type *type, uint64_t bits, Location location);
Expression *make_operation(Checker *checker, IrOp op, const Type *type, Location location, Expression *const *operands,
                           uint32_t count);
Expression *make_binary(Checker *checker, IrOp op, const Type *type, Location location, Expression *left,
                        Expression *right);
Expression *make_sequence(Checker *checker, ExpressionList parts, Location location);
Expression *make_then(Checker *checker, Expression *first, Expression *second); // `first` may be NULL
Expression *make_conditional(Checker *checker, Location location, Expression *condition, Expression *yes,
                             Expression *no);
Expression *make_variable(Checker *checker, Variable *variable, Location location);
Expression *make_bound(Checker *checker, Variable *variable, Location location);
Expression *make_bind(Checker *checker, Expression *scalar);
Expression *make_address(Checker *checker, Expression *place);
Expression *make_dereference(Checker *checker, Expression *pointer);
Expression *make_member(Checker *checker, Expression *object, const Field *field, Location location);
Expression *make_element(Checker *checker, Expression *array, Expression *bytes);
Expression *make_place(Checker *checker, Expression *expression); // a value goes into a temporary
Expression *make_load(Checker *checker, Expression *place);       // copies the bits
Expression *make_value(Checker *checker, Expression *expression); // loads scalars and decays arrays
Expression *make_scalar_cast(Checker *checker, Expression *value, const Type *type);
const Field *bit_field_of(const Expression *expression);
static inline bool is_constant(const Expression *expression) { return expression->kind == EXPRESSION_CONSTANT; }
static inline bool is_lvalue(const Expression *expression) { return expression->is_place && !expression->is_expiring; }

// conversions.c
typedef enum { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_USER, RANK_ELLIPSIS, RANK_NONE } Rank;

typedef struct {
    Rank rank;
    unsigned penalty;         // orders conversions of one rank
    unsigned binding_penalty; // orders references to one type
    bool is_reference;
    Function *user;
} Conversion;

Conversion rank_conversion(Checker *checker, Expression *source, const Type *type, bool allows_user);
Expression *convert(Checker *checker, Expression *source, const Type *type); // gives a pointer for a reference
Expression *convert_directly(Checker *checker, Expression *source, const Type *type);
Expression *convert_to_bool(Checker *checker, Expression *source);
Expression *convert_class_to_scalar(Checker *checker, Expression *source); // else gives `source`
Expression *check_cast(Checker *checker, CastKind kind, const Type *type, Expression *source, Location location);
const Type *promoted_type(const Expression *expression);
Expression *promote(Checker *checker, Expression *expression); // its value, promoted if it is an integer

// initializers.c
Expression *initialize(Checker *checker, const Type *type, Expression *source, bool is_direct);
Expression *initialize_default(Checker *checker, const Type *type, Location location, bool zeroes);
Expression *initialize_field(Checker *checker, const Field *field, Variable *self, Location location, bool zeroes);
Expression *copy_object(Checker *checker, Expression *source);
bool template_takes_copy(Checker *checker, EntityList candidates, Expression *object, Expression *source);
Expression *assign_object(Checker *checker, Expression *target, Expression *source, Location location);
Expression *make_part(Checker *checker, const Field *field, Expression *value);

// overloads.c
typedef struct {
    const char *name;
    Location location;
    EntityList candidates;
    const TypeList *template_arguments;
    Expression *object;       // of a member call
    ExpressionList arguments; // for an operator, all its operands
    bool is_operator;         // the first operand is the object of those candidates that are members
    Name *implied;            // the name of a method that is called on *this
    bool skips_explicit, forbids_user_conversions;
} Call;

Function *choose_overload(Checker *checker, const Call *call, bool must_find);
Expression *make_call(Checker *checker, Function *function, const Call *whole);

// constructors.c
Expression *initialize_members(Checker *checker, Function *constructor);
Expression *make_construction(Checker *checker, const Type *type, Function *constructor, const Call *call);

// calls.c, operators.c, expressions.c, literals.c, intrinsics.c, lambdas.c
bool has_methods(EntityList found);
Expression *check_call(Checker *checker, const Syntax *syntax);
Expression *call_operator(Checker *checker, const char *spelling, const Lexeme *at, Expression *const *operands,
                          uint32_t count);
Expression *check_binary(Checker *checker, int operation, const Lexeme *at, Expression *left, Expression *right);
Expression *check_assignment(Checker *checker, int operation, const Lexeme *at, Expression *left, Expression *right);
Expression *check_unary(Checker *checker, const Syntax *syntax, Expression *operand);
Expression *check_index(Checker *checker, const Lexeme *at, Expression *base, Expression *index);
Expression *check_conditional(Checker *checker, Location location, Expression *condition, Expression *yes,
                              Expression *no);
Expression *check_expression(Checker *checker, const Syntax *syntax);
Expression *check_unevaluated(Checker *checker, const Syntax *syntax);
Expression *check_object(Checker *checker, const Syntax *member, EntityList *found);
Expression *check_this(Checker *checker, Location location);
Expression *qualified_object(Checker *checker, Name *name, Expression *object);
Expression *refer_to_entity(Checker *checker, const Entity *entity, NamePart *part, Expression *object);
const Type *check_decltype(Checker *checker, Span span);
bool check_integer_constant(Checker *checker, const Syntax *syntax, const char *what, int64_t *value);
Expression *require_constant(Checker *checker, Expression *scalar, const char *what);
Expression *try_constant(Checker *checker, Expression *scalar); // gives `scalar` if it is none
Expression *check_literal(Checker *checker, const Lexeme *lexeme);
Expression *make_string(Checker *checker, const char *bytes, size_t length, Location location);
bool names_intrinsic(const Lexeme *name);
bool names_builtin_variable(const Lexeme *name);
Expression *check_builtin_variable(Checker *checker, const Lexeme *name);
Expression *check_intrinsic(Checker *checker, NamePart *name, ExpressionList arguments);
Expression *check_lambda(Checker *checker, const Lexeme *start);
Variable *closure_self(const Closure *closure); // the `this` of the function around it
Expression *capture_variable(Checker *checker, Variable *variable, Location location);

// statements.c
Statement *check_block(Checker *checker, const Lexeme *opener); // in the current scope
const Statement *first_label(const Statement *statement);       // of an enclosing switch, in it; or NULL
Statement *statement_create(Checker *checker, StatementKind kind, Location location, Expression *expression);

// kernels.c and launches.c
void want_launched(Checker *checker, FunctionList *kernels);
// Wants the instance of each kernel template that `name` can mean, with `signature`'s parameters if there is one.
void want_instances(Checker *checker, FunctionList *kernels, Name *name, ExpressionList arguments,
                    const Function *signature);
FunctionList choose_kernels(Checker *checker);

#endif
