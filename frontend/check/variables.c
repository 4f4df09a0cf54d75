// Variables: where each lives, what it starts as, and whether it is a constant.
#include "frontend/check/checker.h"

#include <string.h>

#include "frontend/generate/constants.h"

enum { SPACE_WORDS = WORD_SHARED | WORD_CONSTANT | WORD_DEVICE };

Variable *variable_create(Checker *checker, const char *name, Location location, const Type *type) {
    Variable *variable = ARENA_NEW(checker->arena, Variable);
    *variable = (Variable){.name = name,
                           .location = location,
                           .type = type,
                           .space = SPACE_LOCAL,
                           .function = checker->context.function,
                           .progress = PROGRESS_DONE};
    return variable;
}

Variable *variable_from_declarator(Checker *checker, const Specified *specified, const Declarator *declarator) {
    const Type *type = derive_type(checker, specified->type, declarator, 0);
    Scope *scope = checker->context.scope;
    const unsigned words = specified->words;
    if (words & WORD_CONSTEXPR)
        type = type_qualified(&checker->types, type, WORD_CONST);
    if (words & WORD_GLOBAL)
        fail(checker, declarator->location, "only a function can be __global__");
    if (words & WORD_SHARED && words & WORD_CONSTANT)
        fail(checker, declarator->location, "a variable cannot be both __shared__ and __constant__");
    const char *name = scope_qualify(checker, scope, name_last(declarator->name)->lexeme->symbol->text);
    Variable *variable = variable_create(checker, name, declarator->location, type);
    variable->words = words;
    variable->alignment = specified->alignment;
    variable->declarator = declarator;
    variable->scope = scope;
    if (scope->kind != SCOPE_OF_BLOCK || words & (SPACE_WORDS | WORD_STATIC | WORD_EXTERN)) {
        variable->space = words & WORD_SHARED ? SPACE_SHARED : words & WORD_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL;
        variable->is_dynamic = words & WORD_SHARED && words & WORD_EXTERN;
        variable->function = NULL;
        variable->progress = PROGRESS_WAITING;
    }
    return variable;
}

static bool has_mutable_field(const Type *type) {
    const Record *record = type_innermost(type)->record;
    return record && record->has_mutable_field;
}

static bool is_unchanging(const Type *type) {
    return type_is_reference(type) || (type->qualifiers == WORD_CONST && !has_mutable_field(type));
}

// Works out `auto` and the length of an array from the source, which may be NULL.
static Expression *initial_value(Checker *checker, Variable *variable, Expression *source, bool is_direct) {
    const Type *type = variable->type;
    if (type_is_error(type) || (source && is_error(source) && (type->is_dependent || type->kind == TYPE_ARRAY))) {
        variable->type = basic_type(TYPE_ERROR);
        return error_expression(checker, variable->location);
    }
    if (!source && (type->is_dependent || type_is_reference(type) ||
                    (type->qualifiers & WORD_CONST && type_is_scalar(type) && variable->space == SPACE_LOCAL))) {
        variable->type = basic_type(TYPE_ERROR);
        return fail(checker, variable->location, "'%s' needs an initialiser, since its type is '%s'", variable->name,
                    spelled(checker, type));
    }
    if (type->is_dependent) {
        const bool is_wrapped = source->type->kind == TYPE_LIST && source->count == 1 && is_direct;
        variable->type = basic_type(TYPE_ERROR);
        type = variable->type = deduce_auto(checker, type, is_wrapped ? source->operands[0] : source);
    }
    const bool takes_length = source && type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH;
    if (!require_complete(checker, takes_length ? type->element : type, variable->location)) {
        variable->type = basic_type(TYPE_ERROR);
        return error_expression(checker, variable->location);
    }
    Expression *value = source ? initialize(checker, type, source, is_direct)
                               : initialize_default(checker, type, variable->location, variable->space != SPACE_LOCAL);
    if (takes_length)
        variable->type = type_qualified(&checker->types, value->type, type->qualifiers);
    return value;
}

static Expression *written_initializer(Checker *checker, const Declarator *declarator) {
    if (declarator->is_defaulted || declarator->is_deleted)
        return fail(checker, declarator->location, "only a function can be defaulted or deleted");
    return declarator->initializer ? check_expression(checker, declarator->initializer) : NULL;
}

static void define_shared(Checker *checker, Variable *variable) {
    const Type *type = variable->type;
    if (variable->declarator->initializer)
        fail(checker, variable->location, "a __shared__ variable cannot have an initialiser");
    else
        require_complete(checker, variable->is_dynamic && type->kind == TYPE_ARRAY ? type->element : type,
                         variable->location);
}

static void define_static(Checker *checker, Variable *variable) {
    const Declarator *declarator = variable->declarator;
    const bool is_local = variable->scope->kind == SCOPE_OF_BLOCK;
    const bool is_hosts = !is_local && !(variable->words & SPACE_WORDS);
    if (is_hosts && !type_is_error(variable->type) && !is_unchanging(variable->type)) {
        fail(checker, variable->location,
             "'%s' is a host variable, which device code cannot use; declare it __device__, __constant__ or const",
             variable->name);
        return;
    }
    if (!declarator->initializer &&
        (variable->words & WORD_EXTERN || (is_hosts && type_is_scalar(type_innermost(variable->type))))) {
        fail(checker, variable->location, "'%s' is declared but never defined; kc compiles one file at a time",
             variable->name);
        return;
    }
    const Expression *value =
        initial_value(checker, variable, written_initializer(checker, declarator), !declarator->has_equals);
    const char *what = arena_format(checker->arena, "the initialiser of '%s'", variable->name);
    if (is_error(value) || !evaluate_constant(checker, value, what, &variable->initial))
        return;
    // The host may fill a `__constant__ const` that has no initialiser.
    variable->is_constant = is_unchanging(variable->type) && (declarator->initializer || is_hosts || is_local);
    variable->is_host_visible = !variable->is_constant && !is_local;
}

bool complete_variable(Checker *checker, Variable *variable, Location use) {
    if (variable->progress == PROGRESS_WAITING) {
        if (!descend(checker, use, HEAVY))
            return false;
        const Context outer = switch_context(checker, variable->scope);
        Capture capture;
        capture_begin(checker, &capture);
        variable->progress = PROGRESS_BUSY;
        if (variable->scope->record)
            find_member_definition(checker, variable);
        if (variable->space == SPACE_SHARED)
            define_shared(checker, variable);
        else
            define_static(checker, variable);
        variable->progress = PROGRESS_DONE;
        variable->failure = capture_end(checker, &capture);
        checker->context = outer;
        ascend(checker, HEAVY);
    }
    return !replay_failure(checker, variable->failure, use);
}

// Whether a local variable turns out to be a constant, which then needs no code.
static bool becomes_constant(Checker *checker, Variable *variable, const Expression *value) {
    const Type *type = variable->type;
    if (variable->words & WORD_CONSTEXPR)
        return evaluate_constant(checker, value,
                                 arena_format(checker->arena, "the initialiser of constexpr '%s'", variable->name),
                                 &variable->initial);
    if (!is_unchanging(type) || value->is_runtime || type_is_reference(type) || type->kind == TYPE_RECORD)
        return false;
    // Not every target can keep pointers in a table.
    return evaluate_constant(checker, value, NULL, &variable->initial) &&
           (type_is_scalar(type) || !variable->initial.relocations.count);
}

Expression *define_local(Checker *checker, Variable *variable, Expression *source, bool is_direct) {
    Expression *value = initial_value(checker, variable, source, is_direct);
    if (is_error(value))
        return value;
    if (becomes_constant(checker, variable, value)) {
        variable->is_constant = true;
        variable->space = SPACE_GLOBAL;
        variable->function = NULL;
        return NULL;
    }
    Expression *declaration = make(checker, EXPRESSION_DECLARE, basic_type(TYPE_VOID), variable->location, &value, 1);
    declaration->variable = variable;
    return declaration;
}

// A reference to one part of the object, under the name that a structured binding gives it.
static Expression *bind_part(Checker *checker, const Lexeme *name, Expression *object, uint32_t index) {
    const Type *type = object->type;
    Expression *part = object;
    if (type->kind == TYPE_ARRAY)
        part = check_index(checker, name, object,
                           make_constant(checker, basic_type(TYPE_UNSIGNED), index, name->location));
    else if (type->kind == TYPE_RECORD)
        part = make_member(checker, object, type->record->fields.items[index], name->location);
    Variable *variable = variable_create(checker, name->symbol->text, name->location,
                                         type_reference(&checker->types, part->type, TYPE_REFERENCE));
    variable->is_binding = true;
    scope_add_unique(checker, checker->context.scope, name, (Entity){.kind = ENTITY_VARIABLE, .variable = variable});
    return define_local(checker, variable, part, false);
}

static bool has_parts(const Type *type, uint32_t count) {
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_ARRAY && type->count == count;
    VECTOR_FOR_EACH (field, &type->record->fields)
        if (!(*field)->name || (*field)->bit_width)
            return false;
    return type->record->fields.count == count;
}

Expression *declare_bindings(Checker *checker, const Declaration *declaration, Expression *source) {
    const Declarator *declarator = declaration->declarators.items[0];
    const Span names = lexeme_inside(declarator->bindings);
    const Specified specified = check_specifiers(checker, declaration->specifiers, false);
    bool is_sound = (names.end - names.begin) % 2 && declaration->declarators.count == 1;
    for (const Lexeme *at = names.begin; at < names.end; at++)
        is_sound &= at->kind == ((at - names.begin) % 2 ? ',' : TOKEN_NAME);
    if (!is_sound || !source || checker->context.scope->kind != SCOPE_OF_BLOCK ||
        specified.words & (SPACE_WORDS | WORD_STATIC))
        return fail(checker, declarator->location,
                    "a structured binding is local, and has the form 'auto [a, b] = value'");
    if (source->type->kind == TYPE_LIST && source->count == 1)
        source = source->operands[0];
    const Type *type = derive_type(checker, specified.type, declarator, 0);
    const bool copies_array = source->type->kind == TYPE_ARRAY && !type_is_reference(type);
    if (copies_array) {
        source = copy_object(checker, source);
        type = type_reference(&checker->types, type, TYPE_RVALUE_REFERENCE);
    }
    Variable *whole = variable_create(checker, "bound", declarator->location, type);
    Expression *effects = define_local(checker, whole, source, false),
               *object = refer_to_variable(checker, whole, whole->location);
    const uint32_t count = (uint32_t)(names.end - names.begin + 1) / 2;
    if (require_complete(checker, object->type, whole->location) && !has_parts(object->type, count))
        object = fail(checker, declarator->location, "'%s' is no array or plain struct of %u parts",
                      spelled(checker, object->type), count);
    ExpressionList steps = {0};
    if (effects)
        VECTOR_PUSH(checker->arena, &steps, effects);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(checker->arena, &steps, bind_part(checker, names.begin + (size_t)2 * i, object, i));
    return make_sequence(checker, steps, declarator->location);
}

// `extern` declarations, and a static member's definition outside its class, name a variable that exists.
static bool redeclares(Checker *checker, Variable *variable) {
    Name *name = variable->declarator->name;
    Scope *scope = checker->context.scope;
    const bool is_local = scope->kind == SCOPE_OF_BLOCK;
    EntityList found = {0};
    if (name_is_qualified(name) || (is_local && variable->words & WORD_EXTERN && !variable->is_dynamic))
        resolve_name(checker, name, WANT_ANY, &found);
    Entity *entity = found.count ? found.items[0] : scope_entities(checker, scope, name_last(name)->lexeme->symbol);
    if (!entity || entity->kind != ENTITY_VARIABLE || entity->is_builtin)
        return false;
    Variable *earlier = entity->variable;
    if (!name_is_qualified(name) && !((earlier->words | variable->words) & WORD_EXTERN))
        return false;
    if (type_innermost(earlier->type) != type_innermost(variable->type) && !earlier->type->is_dependent)
        fail(checker, variable->location, "'%s' was declared before with the type '%s'", earlier->name,
             spelled(checker, earlier->type));
    if (!earlier->declarator->initializer && (variable->declarator->initializer || !(variable->words & WORD_EXTERN))) {
        variable->name = earlier->name;
        variable->words |= earlier->words & SPACE_WORDS;
        variable->space = earlier->space;
        variable->scope = earlier->scope;
        *earlier = *variable;
    }
    return true;
}

Expression *declare_variable(Checker *checker, const Specified *specified, const Declarator *declarator) {
    Scope *scope = checker->context.scope;
    Variable *variable = variable_from_declarator(checker, specified, declarator);
    if (redeclares(checker, variable))
        return NULL;
    if (name_is_qualified(declarator->name) || name_last(declarator->name)->kind != PART_IDENTIFIER)
        return fail(checker, declarator->location, "no variable of this name has been declared");
    scope_add_unique(checker, scope, name_last(declarator->name)->lexeme,
                     (Entity){.kind = ENTITY_VARIABLE, .variable = variable});
    if (variable->space == SPACE_LOCAL)
        return define_local(checker, variable, written_initializer(checker, declarator), !declarator->has_equals);
    if (scope->kind == SCOPE_OF_BLOCK && !complete_variable(checker, variable, (Location){0})) {
        variable->failure = NULL;
        variable->type = basic_type(TYPE_ERROR);
    }
    if (scope->kind == SCOPE_OF_NAMESPACE && variable->words & (WORD_DEVICE | WORD_CONSTANT) &&
        !type_is_error(variable->type))
        VECTOR_PUSH(checker->arena, &checker->device_variables, variable);
    return NULL;
}

Expression *refer_to_variable(Checker *checker, Variable *variable, Location location) {
    // `sizeof` and `decltype` may look at a variable of the host.
    const Type *type = variable->type;
    if (checker->context.is_unevaluated && !type->is_dependent && !is_unchanging(type) &&
        !(type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH))
        return make_variable(checker, variable, location);
    if (!complete_variable(checker, variable, location) || type_is_error(variable->type))
        return error_expression(checker, location);
    if (variable->type->is_dependent)
        return fail(checker, location, "'%s' is used before its type has been deduced", variable->name);
    if (variable->function && variable->function != checker->context.function && !checker->context.is_unevaluated &&
        checker->context.function)
        return capture_variable(checker, variable, location);
    return make_variable(checker, variable, location);
}
