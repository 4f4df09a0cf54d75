// Finds the instances of kernel templates that host code launches.
//
// Host code is skimmed and never checked. Its constants, type names and variables are declared where kc can read them,
// since a launch takes its template arguments from them. A host template is skimmed once for each set of arguments
// that the file gives it. Whatever cannot be worked out launches nothing.
#include "frontend/check/checker.h"

typedef struct {
    Checker *checker;
    FunctionList *kernels;
    Table skimmed;  // by a host template's form and arguments
    unsigned depth; // of host templates that call one another
} Skimmer;

enum { CALL_DEPTH = 64 };

static void skim_function(Skimmer *skimmer, const Form *form, Scope *scope);
static void skim_block(Skimmer *skimmer, Span span);

// The start of the name that ends just before `end`, or NULL.
static const Lexeme *name_before(const Lexeme *end, const Lexeme *limit) {
    enum { ARGUMENTS_LENGTH = 512 };
    const Lexeme *at = end - 1;
    if (at->kind == '>') {
        while (at > limit && at->kind != ';' && end - at < ARGUMENTS_LENGTH &&
               !(at->kind == '<' && lexeme_closing_angle(at, end) == end - 1))
            at--;
        at -= at->kind == '<';
    }
    if (at < limit || at->kind != TOKEN_NAME)
        return NULL;
    while (at - 2 >= limit && at[-1].kind == TOKEN_SCOPE && at[-2].kind == TOKEN_NAME)
        at -= 2;
    return at - (at > limit && at[-1].kind == TOKEN_SCOPE);
}

// The parenthesis after the `>>>` of a launch, or NULL.
static const Lexeme *launch_arguments(const Lexeme *at, const Lexeme *end) {
    for (; at < end && at->kind != ';' && !lexeme_closes(at); at = lexeme_skip(at))
        if (at->kind == '(' && at[-1].kind == '>' && at[-2].kind == '>' && at[-3].kind == '>')
            return at;
    return NULL;
}

// Stands for the expression in deduction. A cast has its type whatever its operand is.
static Expression *skim_expression(Checker *checker, const Syntax *syntax) {
    return syntax->kind == SYNTAX_CAST
               ? argument_of_type(checker, check_type_name(checker, syntax->type), syntax->lexeme->location)
               : check_unevaluated(checker, syntax);
}

// Each argument that kc cannot type is an error. With a pack among them, none is known.
static ExpressionList read_arguments(Checker *checker, const Lexeme *opener) {
    ExpressionList arguments = {0};
    for (Span list = opener ? lexeme_inside(opener) : (Span){0}; !span_is_empty(list);) {
        Parsed parsed;
        const Span item = span_take_item(&list);
        if (item.end[-1].kind == TOKEN_ELLIPSIS)
            return (ExpressionList){0};
        VECTOR_PUSH(checker->arena, &arguments,
                    parse_span(checker, GOAL_EXPRESSION, item, &parsed)
                        ? skim_expression(checker, parsed.expression)
                        : error_expression(checker, item.begin->location));
    }
    return arguments;
}

static bool is_host_template(const Entity *entity) {
    return entity->kind == ENTITY_TEMPLATE && entity->is_overload && !entity->is_builtin &&
           !runs_on_device(entity->template->primary->outline.words);
}

// Whether the form is an explicit specialisation for these arguments, or might be.
static bool may_specialize(Checker *checker, const Form *form, Template *template, TypeList arguments) {
    Span text = {form->outline.qualified_name, form->outline.span.end};
    const Context outer = switch_context(checker, form->scope);
    Name *name = parse_span_name(checker, &text);
    TypeList spelled_out;
    const bool is_known = name && name_last(name)->arguments.begin &&
                          template_arguments(checker, name_last(name), &spelled_out) &&
                          complete_arguments(checker, template, &spelled_out, name_location(name));
    checker->context = outer;
    return is_known ? same_types(spelled_out, arguments) : name && !name_last(name)->arguments.begin;
}

static bool takes_kinds(const Form *form, TypeList arguments) {
    for (uint32_t i = 0; i < form->parameters.count && i < arguments.count; i++)
        if ((form->parameters.items[i].declaration.begin != NULL) != (arguments.items[i]->kind == TYPE_VALUE))
            return false;
    return form->parameters.count == arguments.count && !form_pack_count(form);
}

// The text that serves the host template for these arguments. NULL for a specialisation, which is skimmed by itself.
static const Form *find_text(Checker *checker, Template *template, TypeList arguments) {
    const Form *text = template->primary->outline.has_body ? template->primary : NULL;
    const FormList *forms = &notes_of(checker, template->name)->definitions;
    for (uint32_t i = 0; i < forms->count && spend(checker, template->primary->outline.name->location, 1); i++) {
        const Form *form = forms->items[i];
        if (!form->parameters.count && may_specialize(checker, form, template, arguments))
            return NULL;
        if (!text && form->scope == template->primary->scope && takes_kinds(form, arguments))
            text = form;
    }
    return text;
}

static void skim_instance(Skimmer *skimmer, const Form *form, TypeList arguments) {
    Checker *checker = skimmer->checker;
    Text key = {.arena = checker->arena};
    text_append_bytes(&key, (const void *)&form, sizeof(const Form *));
    text_append_bytes(&key, (const void *)arguments.items, arguments.count * sizeof(const Type *));
    if (skimmer->depth == CALL_DEPTH || table_find(&skimmer->skimmed, key.bytes, key.length))
        return;
    *table_slot(&skimmer->skimmed, key.bytes, key.length) = skimmer;
    skimmer->depth++;
    skim_function(skimmer, form, bind_parameters(checker, form->scope, form->parameters, arguments));
    skimmer->depth--;
}

// kc does not choose among the overloads of host functions, so a call that two of them fit is not followed.
static void follow_call(Skimmer *skimmer, Name *name, ExpressionList arguments) {
    Checker *checker = skimmer->checker;
    const bool has_angles = name_last(name)->arguments.begin;
    EntityList found;
    TypeList given = {0}, chosen_bindings = {0};
    const Form *chosen = NULL;
    if (!resolve_name(checker, name, WANT_ANY, &found) ||
        (has_angles && !template_arguments(checker, name_last(name), &given)))
        return;
    VECTOR_FOR_EACH (entity, &found) {
        Template *template = (*entity)->template;
        TypeList bindings;
        if ((*entity)->kind != ENTITY_TEMPLATE && !has_angles)
            return;
        const bool fits =
            is_host_template(*entity) && !form_pack_count(template->primary) &&
            read_function_pattern(checker, template) && takes_count(template->primary, arguments.count) &&
            deduce_arguments(checker, template->primary, given, arguments, name_location(name), &bindings) &&
            complete_arguments(checker, template, &bindings, name_location(name));
        const Form *text = fits ? find_text(checker, template, bindings) : NULL;
        if (text && chosen && text != chosen)
            return;
        if (text) {
            chosen = text;
            chosen_bindings = bindings;
        }
    }
    if (chosen)
        skim_instance(skimmer, chosen, chosen_bindings);
}

// `at` is a `<<<` or a `(`.
static void skim_use(Skimmer *skimmer, const Lexeme *at, Span span) {
    Checker *checker = skimmer->checker;
    Span text = {name_before(at, span.begin), at};
    if (!text.begin || text.begin[-1].kind == '.' || text.begin[-1].kind == TOKEN_ARROW)
        return;
    const Lexeme *identifier = text.begin + (text.begin->kind == TOKEN_SCOPE);
    while (identifier[1].kind == TOKEN_SCOPE)
        identifier += 2;
    Name *name = at->kind != '(' || notes_of(checker, identifier->symbol)->leads_to_launch
                     ? parse_span_name(checker, &text)
                     : NULL;
    if (name && at->kind == '(')
        follow_call(skimmer, name, read_arguments(checker, at));
    else if (name)
        want_instances(checker, skimmer->kernels, name, read_arguments(checker, launch_arguments(at, span.end)), NULL);
}

static void declare_host_variable(Checker *checker, const Specified *specified, const Declarator *declarator,
                                  bool is_parameter) {
    const Type *type = derive_type(checker, specified->type, declarator, 0);
    if (type_is_error(type) && declarator->derivations.count && declarator->derivations.items[0].kind == DERIVE_ARRAY)
        type = type_pointer(&checker->types, derive_type(checker, specified->type, declarator, 1));
    if (type->is_dependent)
        type = declarator->initializer && !is_parameter && !type_is_error(type)
                   ? deduce_auto(checker, type, skim_expression(checker, declarator->initializer))
                   : basic_type(TYPE_ERROR);
    const Lexeme *name = name_last(declarator->name)->lexeme;
    scope_add(checker, checker->context.scope, name,
              (Entity){.kind = ENTITY_VARIABLE,
                       .variable = variable_create(checker, name->symbol->text, name->location, type)});
}

// Only the types of variables matter, unless they may be constants.
static void declare_host_names(Checker *checker, const Declaration *declaration, bool is_parameter) {
    const Specifiers *specifiers = declaration->specifiers;
    const bool may_be_constant = specifiers && specifiers->words & (WORD_CONST | WORD_CONSTEXPR) &&
                                 !declaration->declarators.items[0]->derivations.count;
    if (!is_parameter &&
        (!specifiers || may_be_constant || specifiers->words & WORD_TYPEDEF || specifiers->class_specifier)) {
        check_declaration(checker, declaration);
        return;
    }
    const Specified specified = check_specifiers(checker, specifiers, false);
    VECTOR_FOR_EACH (declarator, &declaration->declarators)
        if ((*declarator)->name && !declares_function(*declarator))
            declare_host_variable(checker, &specified, *declarator, is_parameter);
}

static bool may_declare(const Lexeme *at) {
    if (at->kind == TOKEN_NAME)
        return at[1].kind == TOKEN_NAME || at[1].kind == TOKEN_QUALIFIER || at[1].kind == '*' || at[1].kind == '&' ||
               (at[1].kind == '<' && at[2].kind != '<');
    return at->kind == TOKEN_USING || at->kind == TOKEN_CLASS_KEY || at->kind == TOKEN_BASIC ||
           at->kind == TOKEN_QUALIFIER || at->kind == TOKEN_SPECIFIER;
}

// Skims the branch that an `if constexpr` takes, if kc can tell. Returns the statement's last lexeme.
static const Lexeme *skim_choice(Skimmer *skimmer, Span span) {
    Checker *checker = skimmer->checker;
    const Lexeme *opener = span.begin + 2, *end = outline_statement_end(span);
    Span taken = {lexeme_skip(opener), lexeme_skip(opener)};
    while (taken.end < end && taken.end->kind != TOKEN_ELSE)
        taken.end = lexeme_skip(taken.end);
    Parsed parsed;
    if (!parse_span(checker, GOAL_EXPRESSION, lexeme_inside(opener), &parsed))
        return end - 1;
    const Expression *condition = require_constant(
        checker, convert_to_bool(checker, check_expression(checker, parsed.expression)), "a condition");
    if (!is_error(condition) && (condition->bits || taken.end < end))
        skim_block(skimmer, condition->bits ? taken : (Span){taken.end + 1, end});
    return end - 1;
}

static void skim_block(Skimmer *skimmer, Span span) {
    Checker *checker = skimmer->checker;
    Scope *outer = checker->context.scope;
    if (!descend(checker, span.begin->location, 1))
        return;
    checker->context.scope = scope_create(checker, SCOPE_OF_BLOCK, outer);
    for (const Lexeme *at = span.begin; at < span.end && spend(checker, at->location, 1);
         at = at->kind == '{' ? lexeme_skip(at) : at + 1) {
        Parsed parsed;
        const bool starts_statement = at == span.begin || at[-1].kind == ';' || at[-1].kind == '}';
        if (at->kind == '{')
            skim_block(skimmer, lexeme_inside(at));
        else if (at->kind == TOKEN_IF && at[1].kind == TOKEN_SPECIFIER && at[2].kind == '(')
            at = skim_choice(skimmer, (Span){at, span.end});
        else if (at->kind == '(' || lexeme_opens_launch(at))
            skim_use(skimmer, at, span);
        else if (starts_statement && may_declare(at) &&
                 parse_span(checker, GOAL_STATEMENT, (Span){at, span.end}, &parsed) &&
                 parsed.statement->kind == WRITTEN_DECLARATION)
            declare_host_names(checker, parsed.statement->declaration, false);
    }
    checker->context.scope = outer;
    ascend(checker, 1);
}

// Parameters are read one by one, since some may have types that only the host knows.
static void skim_function(Skimmer *skimmer, const Form *form, Scope *scope) {
    Checker *checker = skimmer->checker;
    const Outline *outline = &form->outline;
    const Context outer = switch_context(checker, scope_create(checker, SCOPE_OF_BLOCK, scope));
    const bool has_parameters = outline->kind == OUTLINE_FUNCTION && outline->name && outline->name[1].kind == '(';
    for (Span list = has_parameters ? lexeme_inside(outline->name + 1) : (Span){0}; !span_is_empty(list);) {
        Parsed parsed;
        if (parse_span(checker, GOAL_PARAMETER, span_take_item(&list), &parsed))
            declare_host_names(checker, parsed.declaration, true);
    }
    skim_block(skimmer, outline->has_body ? outline->body : outline->span);
    checker->context = outer;
}

// Whether this code launches a template, or names a host template that leads to such a launch.
static bool leads_to_launch(Checker *checker, Span span) {
    checker->work += (uint64_t)(span.end - span.begin) / 16;
    for (const Lexeme *at = span.begin; at < span.end; at++) {
        const NameNotes *notes = at->kind == TOKEN_NAME ? at->symbol->binding : NULL;
        if (notes && (notes->leads_to_launch || notes->names_kernel_template))
            return true;
    }
    return false;
}

static void mark_host_templates(Checker *checker) {
    for (bool changed = true; changed && spend(checker, (Location){0}, 1);) {
        changed = false;
        VECTOR_FOR_EACH (form, &checker->host_code) {
            NameNotes *notes = (*form)->outline.header_count && (*form)->outline.name
                                   ? notes_of(checker, (*form)->outline.name->symbol)
                                   : NULL;
            if (notes && !notes->leads_to_launch && leads_to_launch(checker, (*form)->outline.span))
                changed = notes->leads_to_launch = true;
        }
    }
}

// template void run<float>(float *, cudaStream_t);
static void skim_instantiation(Skimmer *skimmer, const Outline *outline) {
    Checker *checker = skimmer->checker;
    Span text = {outline->qualified_name, outline->span.end};
    Name *name = outline->name && notes_of(checker, outline->name->symbol)->leads_to_launch
                     ? parse_span_name(checker, &text)
                     : NULL;
    if (!name || text.begin->kind != '(')
        return;
    ExpressionList arguments = {0};
    for (Span list = lexeme_inside(text.begin); !span_is_empty(list);) {
        Parsed parsed;
        const Type *type = basic_type(TYPE_ERROR);
        if (parse_span(checker, GOAL_PARAMETER, span_take_item(&list), &parsed))
            type = derive_type(checker, check_specifiers(checker, parsed.declaration->specifiers, false).type,
                               parsed.declaration->declarators.items[0], 0);
        if (type->kind != TYPE_VOID)
            VECTOR_PUSH(checker->arena, &arguments, argument_of_type(checker, type, name_location(name)));
    }
    follow_call(skimmer, name, arguments);
}

void want_launched(Checker *checker, FunctionList *kernels) {
    Skimmer skimmer = {checker, kernels, .skimmed = {.arena = checker->arena}};
    bool has_template = false;
    VECTOR_FOR_EACH (kernel, &checker->kernels)
        has_template |= kernel->entity->kind == ENTITY_TEMPLATE;
    if (!has_template)
        return;
    Capture capture;
    capture_begin(checker, &capture);
    mark_host_templates(checker);
    VECTOR_FOR_EACH (form, &checker->instantiations) {
        checker->context.scope = (*form)->scope;
        skim_instantiation(&skimmer, &(*form)->outline);
    }
    // A template that the file gives no arguments may still launch an instance that does not depend on them.
    VECTOR_FOR_EACH (form, &checker->host_code)
        if (leads_to_launch(checker, (*form)->outline.span)) {
            const Outline *outline = &(*form)->outline;
            if (outline->header_count)
                read_template_parameters(checker, outline->headers[outline->header_count - 1], &(*form)->parameters);
            skim_function(&skimmer, *form, bind_placeholders(checker, *form));
        }
    capture_end(checker, &capture);
}
