// Function templates, and the definitions and specialisations that stand apart from what they define.
#include "frontend/check/checker.h"

typedef struct {
    Function *function;
    const Report *failure;
} Instance;

// Parses the form in `scope`. NULL after an error, unless this is for a pattern.
static const Declarator *parse_form(Checker *checker, const Form *form, Specified *specified) {
    Parsed parsed;
    if (!parse_span(checker, GOAL_DECLARATION, form->outline.span, &parsed))
        return NULL;
    const Declaration *declaration = parsed.declaration;
    if (declaration->kind != DECLARE_ENTITIES || !declaration->declarators.items[0]->name) {
        fail(checker, declaration->location, "this template declares nothing");
        return NULL;
    }
    const Declarator *declarator = declaration->declarators.items[0];
    *specified = check_specifiers(checker, declaration->specifiers, false);
    specified->words |= declarator->words;
    read_attributes(checker, &declarator->attributes, specified);
    return declarator;
}

static Function *read_function(Checker *checker, const Form *form, Name **name) {
    Specified specified;
    const Declarator *declarator = parse_form(checker, form, &specified);
    if (declarator && !declares_function(declarator))
        fail(checker, declarator->location, "expected a function here");
    if (!declarator || !declares_function(declarator))
        return NULL;
    if (name)
        *name = declarator->name;
    return function_from_declarator(checker, &specified, declarator);
}

Function *function_from_form(Checker *checker, const Form *form, Scope *scope, Name **name) {
    const unsigned errors = checker->diagnostics->error_count;
    const Context outer = switch_context(checker, scope);
    Function *function = read_function(checker, form, name);
    checker->context = outer;
    return checker->diagnostics->error_count == errors ? function : NULL;
}

// Errors other than of syntax are expected here: they mark the parts that depend on the arguments.
bool read_function_pattern(Checker *checker, Template *template) {
    Form *form = template->primary;
    if (form->has_pattern)
        return !form->failure;
    form->has_pattern = true;
    const Context outer = switch_context(checker, bind_placeholders(checker, form));
    checker->context.in_pattern = true;
    Capture capture;
    capture_begin(checker, &capture);
    const Function *function = read_function(checker, form, NULL);
    const Report *failure = capture_end(checker, &capture);
    checker->context = outer;
    if (!function) {
        form->failure = failure;
        return false;
    }
    form->is_method = function->self && !function->is_constructor;
    VECTOR_FOR_EACH (parameter, &function->parameters) {
        VECTOR_PUSH(checker->arena, &form->pattern, parameter->type->unqualified);
        form->required_count += !parameter->default_argument;
    }
    form->result_pattern = function->result;
    return true;
}

bool same_types(TypeList left, TypeList right) {
    for (uint32_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i] != right.items[i])
            return false;
    return left.count == right.count;
}

// The user's function template that `entity` is, if it is declared in its scope before `position`.
static Template *template_before(const Entity *entity, uint32_t position) {
    const bool is_own =
        entity->kind == ENTITY_TEMPLATE && entity->is_overload && !entity->is_imported && !entity->is_builtin;
    return is_own && entity->template->primary->outline.name->position < position ? entity->template : NULL;
}

static bool may_redeclare(Checker *checker, Template *later, Template *earlier) {
    const Form *form = later->primary, *other = earlier->primary;
    return !(form->outline.has_body && other->outline.has_body) && read_function_pattern(checker, later) &&
           read_function_pattern(checker, earlier) && same_types(form->pattern, other->pattern) &&
           form->result_pattern == other->result_pattern;
}

// Each declaration of a function template is a Template of its own, but they share the instances of the first.
static Function *first_declared(Checker *checker, Function *function) {
    Template *template = function->template;
    if (template->home->record)
        return function;
    for (const Entity *entity = scope_entities(checker, template->home, template->name); entity;
         entity = entity->older, checker->work++) {
        Template *other = template_before(entity, template->primary->outline.name->position);
        Capture capture;
        capture_begin(checker, &capture);
        other = other ? template_for_count(checker, other, function->arguments.count) : NULL;
        Function *earlier = NULL;
        if (other && may_redeclare(checker, template, other) && descend(checker, function->location, HEAVY)) {
            earlier = instantiate_function(checker, other, function->arguments, function->location);
            ascend(checker, HEAVY);
        }
        capture_end(checker, &capture);
        if (!earlier || !same_types(earlier->arguments, function->arguments) || !same_parameters(earlier, function) ||
            (earlier->result != function->result && !function->deduces_result))
            continue;
        if (!earlier->definition)
            adopt_definition(earlier, function);
        return earlier;
    }
    return function;
}

Function *instantiate_function(Checker *checker, Template *template, TypeList arguments, Location use) {
    template = template_for_count(checker, template, arguments.count);
    if (!template)
        return NULL;
    const Context outer = switch_context(checker, checker->context.scope);
    const bool is_complete = complete_arguments(checker, template, &arguments, use);
    checker->context = outer;
    if (!is_complete)
        return NULL;
    Instance *instance = *instance_slot(template, arguments);
    if (!instance) {
        const Form *form = template->primary;
        Capture capture;
        capture_begin(checker, &capture);
        instance = ARENA_NEW(checker->arena, Instance);
        if (spend(checker, use, 64))
            instance->function = function_from_form(
                checker, form, bind_parameters(checker, form->scope, form->parameters, arguments), NULL);
        instance->failure = capture_end(checker, &capture);
        if (instance->function) {
            instance->function->template = template;
            instance->function->arguments = arguments;
            instance->function->full_name = instance_name(checker, template, arguments);
            instance->function = first_declared(checker, instance->function);
        }
        *instance_slot(template, arguments) = instance;
    }
    if (instance->failure)
        replay(checker, instance->failure);
    return instance->function;
}

// Whether every parameter in the pattern has been given outright, so that its argument may convert.
static bool is_settled(const Type *pattern, uint32_t given) {
    if (!pattern->is_dependent || type_is_error(pattern))
        return true;
    if (pattern->record) {
        VECTOR_FOR_EACH (argument, &pattern->record->arguments)
            if (!is_settled(*argument, given))
                return false;
        return true;
    }
    if (pattern->element)
        return is_settled(pattern->element, given) && (!pattern->length || is_settled(pattern->length, given));
    return pattern->count < given;
}

bool deduce_arguments(Checker *checker, const Form *form, TypeList given, ExpressionList arguments, Location use,
                      TypeList *bindings) {
    *bindings = given;
    if (given.count > form->parameters.count)
        return true;
    *bindings = empty_bindings(checker, form->parameters.count);
    for (uint32_t i = 0; i < arguments.count && i < form->pattern.count; i++) {
        const Type *pattern = form->pattern.items[i];
        if (!is_settled(pattern, given.count) && !is_error(arguments.items[i]) &&
            !deduce_from_argument(checker, pattern, arguments.items[i], bindings)) {
            fail(checker, use, "its arguments cannot be deduced with '%s' as argument %u",
                 spelled(checker, arguments.items[i]->type), i + 1);
            return false;
        }
    }
    for (uint32_t i = 0; i < given.count; i++)
        bindings->items[i] = given.items[i];
    return true;
}

Function *deduce_function(Checker *checker, Template *template, TypeList given, ExpressionList arguments,
                          Location use) {
    TypeList bindings;
    return deduce_arguments(checker, template->primary, given, arguments, use, &bindings)
               ? instantiate_function(checker, template, bindings, use)
               : NULL;
}

Function *deduce_conversion(Checker *checker, Template *template, const Type *result, Location use) {
    const Form *form = template->primary;
    TypeList bindings = empty_bindings(checker, form->parameters.count);
    Capture capture;
    capture_begin(checker, &capture);
    const bool fits =
        read_function_pattern(checker, template) && deduce(checker, type_referred(form->result_pattern)->unqualified,
                                                           type_referred(result)->unqualified, &bindings);
    Function *function = fits ? instantiate_function(checker, template, bindings, use) : NULL;
    capture_end(checker, &capture);
    return function;
}

Expression *argument_of_type(Checker *checker, const Type *type, Location location) {
    Expression *argument = make(checker, EXPRESSION_UNSET, type_referred(type), location, NULL, 0);
    argument->is_place = type->kind == TYPE_REFERENCE;
    return argument;
}

ExpressionList arguments_like(Checker *checker, const Function *signature) {
    ExpressionList arguments = {0};
    VECTOR_FOR_EACH (parameter, &signature->parameters)
        VECTOR_PUSH(checker->arena, &arguments, argument_of_type(checker, parameter->type, parameter->location));
    return arguments;
}

// The scope in which the headers of `form` name the arguments of `home`'s class and then `own`. NULL if they cannot.
static Scope *bind_headers(Checker *checker, const Form *form, const Scope *home, const TypeList *own) {
    TypeList lists[TEMPLATE_HEADER_LIMIT];
    unsigned count = 0;
    while (home->record && !home->record->template)
        home = scope_declaring(home->parent);
    if (home->record && home->record->bindings.count)
        lists[count++] = home->record->bindings;
    if (own)
        lists[count++] = *own;
    if (count != form->outline.header_count)
        return NULL;
    Scope *scope = form->scope;
    for (unsigned i = 0; i < count; i++) {
        TemplateParameterList parameters;
        if (!read_template_parameters(checker, form->outline.headers[i], &parameters) ||
            (parameters.count && parameters.count != lists[i].count))
            return NULL;
        for (uint32_t k = 0; k < parameters.count; k++)
            if ((parameters.items[k].declaration.begin != NULL) != (lists[i].items[k]->kind == TYPE_VALUE))
                return NULL;
        scope = bind_parameters(checker, scope, parameters, lists[i]);
    }
    return scope;
}

static bool spells_arguments(Checker *checker, const Function *definition, NamePart *part, const Function *function) {
    TypeList written;
    if (!part->arguments.begin || part->kind != PART_IDENTIFIER || function->is_constructor)
        return true;
    checker->context.scope = definition->scope;
    if (!template_arguments(checker, part, &written) || written.count > function->arguments.count)
        return false;
    for (uint32_t i = 0; i < written.count; i++) {
        const Type *argument = function->arguments.items[i];
        if (written.items[i] == argument)
            continue;
        if (written.items[i]->kind != TYPE_VALUE || argument->kind != TYPE_VALUE)
            return false;
        Expression *value =
            make_constant(checker, written.items[i]->element, written.items[i]->count, function->location);
        if (make_scalar_cast(checker, value, argument->element)->bits != argument->count)
            return false;
    }
    return true;
}

// An argument that a specialisation neither spells nor shows in its signature is the default one.
static bool leaves_defaults(Checker *checker, const NamePart *part, const Function *function) {
    const TypeList *written = part->checked ? &((const CheckedArguments *)part->checked)->list : NULL;
    const Form *form = function->template->primary;
    TypeList bindings = empty_bindings(checker, form->parameters.count);
    read_function_pattern(checker, function->template);
    for (uint32_t i = 0; i < form->pattern.count && i < function->parameters.count; i++)
        deduce(checker, form->pattern.items[i], function->parameters.items[i].type->unqualified, &bindings);
    if (form->result_pattern && !function->deduces_result)
        deduce(checker, form->result_pattern, function->result, &bindings);
    for (uint32_t i = 0; written && i < written->count; i++)
        bindings.items[i] = written->items[i];
    return instantiate_function(checker, function->template, bindings, function->location) == function;
}

// Of the templates that an explicit specialisation fits, it belongs to the most specialised one declared before it.
static bool owns_specialization(Checker *checker, const Function *function, const NamePart *part) {
    const Template *own = function->template;
    const uint32_t position = part->lexeme->position;
    const TypeList given = part->checked ? ((const CheckedArguments *)part->checked)->list : (TypeList){0};
    for (const Entity *entity = scope_entities(checker, own->home, own->name); entity; entity = entity->older) {
        Template *other = template_before(entity, position);
        if (!other || other == own || !read_function_pattern(checker, other) ||
            !is_more_specialized(checker, other->primary, own->primary, function->parameters.count))
            continue;
        const Function *rival =
            deduce_function(checker, other, given, arguments_like(checker, function), function->location);
        if (rival && rival != function && same_parameters(rival, function) && rival->result == function->result)
            return false;
    }
    return own->primary->outline.name->position <= position;
}

// A specialisation may also stand outside the inline namespace that declares its template.
static bool shares_home(const Checker *checker, const Function *definition, const Function *function) {
    VECTOR_FOR_EACH (directive, &definition->home->directives)
        if (directive->is_inline && directive->scope == function->home)
            return !scope_entities(checker, definition->home, function->name);
    return definition->home == function->home;
}

static Function *match_definition(Checker *checker, Form *written, const Function *function) {
    const Record *owner = function->home->record;
    const Form *form =
        form_for_count(checker, written, (function->template ? function->arguments : owner->bindings).count);
    if (!form)
        return NULL;
    Capture capture;
    capture_begin(checker, &capture);
    Scope *scope = bind_headers(checker, form, function->home, function->template ? &function->arguments : NULL);
    Name *name = NULL;
    Function *definition = scope ? function_from_form(checker, form, scope, &name) : NULL;
    const bool matches = definition && definition->definition && shares_home(checker, definition, function) &&
                         same_parameters(definition, function) &&
                         (definition->result == function->result || definition->deduces_result) &&
                         spells_arguments(checker, definition, name_last(name), function) &&
                         (written->parameters.count || !function->template ||
                          (leaves_defaults(checker, name_last(name), function) &&
                           owns_specialization(checker, function, name_last(name))));
    const Report *failure = capture_end(checker, &capture);
    // A specialisation that cannot even be parsed may be the one that counts.
    if (failure && scope && !name && !written->parameters.count && !failure->has_unknown_name &&
        runs_on_device(form->outline.words))
        replay(checker, failure);
    return matches ? definition : NULL;
}

static bool is_explicit(const Form *form) { return span_is_empty(form->outline.headers[0]) || !form->parameters.count; }

void find_definition(Checker *checker, Function *function) {
    if (!function->name || (!function->template && !function->home->record))
        return;
    const FormList *forms = &notes_of(checker, function->name)->definitions;
    for (uint32_t i = 0; i < forms->count; i++) {
        Form *form = forms->items[i];
        checker->work++;
        if ((function->definition && !is_explicit(form)) || form->outline.kind != OUTLINE_FUNCTION)
            continue;
        const Function *definition = match_definition(checker, form, function);
        if (definition)
            adopt_definition(function, definition);
        if (definition && is_explicit(form))
            return;
    }
}

void find_member_definition(Checker *checker, Variable *variable) {
    Scope *home = variable->scope;
    const FormList *forms = &notes_of(checker, name_last(variable->declarator->name)->lexeme->symbol)->definitions;
    for (uint32_t i = 0; i < forms->count; i++) {
        const Form *form = forms->items[i];
        if (form->outline.kind == OUTLINE_FUNCTION || (variable->declarator->initializer && !is_explicit(form)))
            continue;
        Capture capture;
        Specified specified;
        Scope *owner;
        capture_begin(checker, &capture);
        checker->context.scope = bind_headers(checker, form, home, NULL);
        const Declarator *declarator = checker->context.scope ? parse_form(checker, form, &specified) : NULL;
        if (declarator && declarator->initializer && resolve_qualifier(checker, declarator->name, &owner) &&
            owner == home) {
            variable->declarator = declarator;
            variable->scope = scope_rebase(checker, checker->context.scope, home);
        }
        capture_end(checker, &capture);
    }
    checker->context.scope = variable->scope;
}
