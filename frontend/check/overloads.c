// Chooses among the overloads of a function, and builds the call.
#include "frontend/check/checker.h"

#include "support/bits.h"

typedef struct {
    const Entity *entity;
    Function *function;
    Conversion *conversions; // the object's, then each argument's
    uint32_t argument_count;
    const char *objection; // NULL if it is viable
} Candidate;

typedef VECTOR(Candidate) CandidateList;

static bool is_method(const Function *function) { return function->self && !function->is_constructor; }

// Splits an operator's operands into the object and the arguments.
static Call call_for(const Call *call, bool is_member) {
    Call split = *call;
    if (call->is_operator && is_member) {
        split.object = call->arguments.items[0];
        split.arguments = (ExpressionList){call->arguments.items + 1, call->arguments.count - 1, 0};
    }
    split.is_operator = false;
    return split;
}

static Conversion rank_object(const Function *function, const Expression *object) {
    if (!object || !is_method(function))
        return (Conversion){.rank = RANK_EXACT};
    const unsigned own = object->type->qualifiers, wanted = function->self->qualifiers;
    if (own & ~wanted)
        return (Conversion){.rank = RANK_NONE};
    return (Conversion){RANK_EXACT, .is_reference = true, .binding_penalty = (wanted & 1) + (wanted >> 1)};
}

static const char *count_objection(Checker *checker, const Function *function, uint32_t count) {
    uint32_t least = function->parameters.count;
    while (least && function->parameters.items[least - 1].default_argument)
        least--;
    if (count >= least && (count <= function->parameters.count || function->is_variadic))
        return NULL;
    const uint32_t bound = count < least ? least : function->parameters.count;
    const bool is_range = least != function->parameters.count || function->is_variadic;
    return arena_format(checker->arena, "it takes %s%u argument%s, not %u",
                        !is_range       ? ""
                        : count < least ? "at least "
                                        : "at most ",
                        bound, bound == 1 ? "" : "s", count);
}

static const char *rank_candidate(Checker *checker, const Call *whole, Candidate *candidate, bool explains) {
    const Function *function = candidate->function;
    const Call call = call_for(whole, is_method(function));
    const char *objection = count_objection(checker, function, call.arguments.count);
    if (objection)
        return objection;
    if (function->words & WORD_EXPLICIT && call.skips_explicit)
        return "it is explicit";
    // An operator's operands line up whether or not the first is an object.
    Conversion *next = candidate->conversions = ARENA_ARRAY(checker->arena, Conversion, whole->arguments.count + 1);
    next += whole->is_operator && is_method(function);
    *next = rank_object(function, call.object);
    if (next->rank == RANK_NONE)
        return arena_format(checker->arena, "the object is '%s'", spelled(checker, call.object->type));
    candidate->argument_count = call.arguments.count;
    for (uint32_t i = 0; i < call.arguments.count; i++) {
        Expression *argument = call.arguments.items[i];
        const Type *type = i < function->parameters.count ? function->parameters.items[i].type : NULL;
        // A copy constructor does not get its argument through another constructor.
        const bool copies = function->is_constructor && call.arguments.count == 1 && type &&
                            type_referred(type)->record == function->home->record;
        *++next = type ? rank_conversion(checker, argument, type, !call.forbids_user_conversions && !copies)
                       : (Conversion){.rank = RANK_ELLIPSIS};
        if (next->rank == RANK_NONE)
            return !explains ? ""
                             : arena_format(checker->arena, "argument %u cannot convert from '%s' to '%s'", i + 1,
                                            spelled(checker, argument->type), spelled(checker, type));
    }
    return NULL;
}

static const char *first_message(const Report *report) {
    return report && report->diagnostics.list.count ? report->diagnostics.list.items[0].message : "it has errors";
}

static Candidate consider(Checker *checker, const Call *call, const Entity *entity, bool explains) {
    Candidate candidate = {.entity = entity};
    if (entity->kind == ENTITY_BROKEN) {
        candidate.objection = first_message(entity->failure);
    } else if (entity->kind == ENTITY_FUNCTION) {
        candidate.function = entity->function;
        candidate.objection = call->template_arguments ? "it is no template" : NULL;
    } else if (!read_function_pattern(checker, entity->template)) {
        candidate.objection = first_message(entity->template->primary->failure);
    } else {
        Capture capture;
        capture_begin(checker, &capture);
        const TypeList given = call->template_arguments ? *call->template_arguments : (TypeList){0};
        candidate.function =
            deduce_function(checker, entity->template, given,
                            call_for(call, entity->template->primary->is_method).arguments, call->location);
        const Report *failure = capture_end(checker, &capture);
        candidate.objection = candidate.function ? NULL : first_message(failure);
        if (!explains && runs_on_device(entity->template->primary->outline.words))
            replay_limitation(checker, failure);
    }
    if (!candidate.objection)
        candidate.objection = rank_candidate(checker, call, &candidate, explains);
    return candidate;
}

// Negative if `left` is better.
static int compare_conversions(const Conversion *left, const Conversion *right) {
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    if (left->user != right->user)
        return 0;
    if (left->penalty != right->penalty)
        return left->penalty < right->penalty ? -1 : 1;
    return left->is_reference && right->is_reference ? (int)left->binding_penalty - (int)right->binding_penalty : 0;
}

static bool is_defined(const Function *function) { return function->definition || function->is_deleted; }

// Of two that take the arguments equally well.
static bool wins_tie(Checker *checker, const Candidate *left, const Candidate *right) {
    const Function *own = left->function, *other = right->function;
    if (!own->template != !other->template)
        return !own->template;
    // The user's own version of a builtin replaces it, but a mere prototype does not.
    if (own->is_builtin != other->is_builtin && same_parameters(own, other))
        return own->is_builtin != is_defined(own->is_builtin ? other : own);
    if (own->template) {
        if (is_more_specialized(checker, own->template->primary, other->template->primary, left->argument_count))
            return true;
        if (is_more_specialized(checker, other->template->primary, own->template->primary, left->argument_count))
            return false;
    }
    return same_parameters(own, other) && own->home->record && other->home->record &&
           base_distance(checker, own->home->record->type, other->home->record->type) > 0;
}

static bool is_better(Checker *checker, const Call *call, const Candidate *left, const Candidate *right) {
    bool is_ahead = false;
    for (uint32_t i = 0; i <= call->arguments.count; i++) {
        const int order = compare_conversions(&left->conversions[i], &right->conversions[i]);
        if (order > 0)
            return false;
        is_ahead |= order < 0;
    }
    return is_ahead || wins_tie(checker, left, right);
}

// Host functions count only when nothing else fits, so that the error can name one.
static CandidateList viable_candidates(Checker *checker, const Call *call) {
    CandidateList device = {0}, host = {0};
    for (uint32_t i = 0; i < call->candidates.count && spend(checker, call->location, 1); i++) {
        const Candidate candidate = consider(checker, call, call->candidates.items[i], false);
        if (!candidate.objection)
            VECTOR_PUSH(checker->arena,
                        runs_on_device(candidate.function->words) || candidate.function->is_deleted ? &device : &host,
                        candidate);
    }
    return device.count ? device : host;
}

// Sets `rival` to a candidate that the result does not beat, if there is one.
static const Candidate *best_of(Checker *checker, const Call *call, CandidateList viable, const Candidate **rival) {
    const Candidate *best = viable.items;
    VECTOR_FOR_EACH (candidate, &viable)
        if (candidate->function != best->function && is_better(checker, call, candidate, best))
            best = candidate;
    *rival = NULL;
    VECTOR_FOR_EACH (candidate, &viable)
        if (candidate->function != best->function && !is_better(checker, call, best, candidate))
            *rival = candidate;
    return best;
}

static const char *spell_arguments(Checker *checker, const Call *call) {
    Text text = {.arena = checker->arena};
    for (uint32_t i = 0; i < call->arguments.count; i++)
        text_format(&text, "%s%s", i ? ", " : "", spelled(checker, call->arguments.items[i]->type));
    return text_string(&text);
}

// Why kc could not read this overload, if it is device code that might have been the one.
static const Report *unread_overload(const Entity *entity) {
    const bool is_template = entity->kind == ENTITY_TEMPLATE;
    const Report *failure = is_template                     ? entity->template->primary->failure
                            : entity->kind == ENTITY_BROKEN ? entity->failure
                                                            : NULL;
    return runs_on_device(is_template ? entity->template->primary->outline.words : entity->words) ? failure : NULL;
}

static void report_no_match(Checker *checker, const Call *call) {
    enum { NOTE_LIMIT = 6 };
    VECTOR_FOR_EACH (entity, &call->candidates)
        if (replay_failure(checker, unread_overload(*entity), call->location))
            return;
    if (call->candidates.count == 1) {
        const Entity *only = call->candidates.items[0];
        fail(checker, call->location, "cannot call '%s': %s", call->name,
             only->kind == ENTITY_BROKEN ? "it is a host function" : consider(checker, call, only, true).objection);
        if (!only->is_builtin)
            report_note(checker->diagnostics, only->location, "it is declared here");
        return;
    }
    fail(checker, call->location, "no overload of '%s' takes (%s)", call->name, spell_arguments(checker, call));
    for (uint32_t i = call->candidates.count, shown = 0; i && shown < NOTE_LIMIT; i--, shown++) {
        const Candidate candidate = consider(checker, call, call->candidates.items[i - 1], true);
        report_note(checker->diagnostics, candidate.entity->is_builtin ? (Location){0} : candidate.entity->location,
                    "not %s: %s", candidate.function ? function_signature(checker, candidate.function) : "this one",
                    candidate.objection);
    }
}

// The math library takes mixed and integer arguments. As in <cmath>, an integer counts as a double, unless the function
// has forms for integers, as min has: then the arguments go to their common type.
static const Candidate *resolve_mixed_arithmetic(const Call *call, CandidateList viable) {
    const Type *common = basic_type(TYPE_INT);
    bool has_integer = false;
    VECTOR_FOR_EACH (argument, &call->arguments)
        if (type_is_arithmetic((*argument)->type)) {
            common = type_common(common, (*argument)->type);
            has_integer |= !type_is_float((*argument)->type);
        }
    bool takes_integers = false;
    VECTOR_FOR_EACH (candidate, &viable)
        takes_integers |=
            candidate->function->parameters.count && !type_is_float(candidate->function->parameters.items[0].type);
    const Candidate *doubles = NULL;
    VECTOR_FOR_EACH (candidate, &viable) {
        const Function *function = candidate->function;
        const Type *first = function->parameters.count ? function->parameters.items[0].type->unqualified : NULL;
        if (!function->is_builtin)
            return NULL;
        if (first == common && (!has_integer || takes_integers) &&
            type_is_arithmetic(VECTOR_LAST(&function->parameters).type) &&
            VECTOR_LAST(&function->parameters).type->unqualified == common)
            return candidate;
        if (first == basic_type(TYPE_DOUBLE) &&
            (!doubles || VECTOR_LAST(&function->parameters).type->kind == TYPE_DOUBLE))
            doubles = candidate;
    }
    return doubles;
}

// In pow(x, 2) the form for floats fits best, but <cmath> has a better one for the integer.
static bool narrows_integer(const Call *call, const Function *function) {
    VECTOR_FOR_EACH (parameter, &function->parameters)
        if (parameter->type->kind != TYPE_FLOAT)
            return false;
    VECTOR_FOR_EACH (argument, &call->arguments)
        if (type_is_arithmetic((*argument)->type) && !type_is_float((*argument)->type))
            return function->is_builtin;
    return false;
}

static bool is_perfect(const Call *call, const Candidate *candidate) {
    for (uint32_t i = 0; i <= call->arguments.count; i++)
        if (candidate->conversions[i].rank != RANK_EXACT || candidate->conversions[i].penalty)
            return false;
    return !candidate->function->template;
}

// An overload with an unknown type in it cannot be meant, since no argument has that type.
static void report_unread(Checker *checker, const Call *call) {
    VECTOR_FOR_EACH (entity, &call->candidates) {
        const Report *failure = unread_overload(*entity);
        if (failure && !failure->has_unknown_name)
            replay_failure(checker, failure, call->location);
    }
}

static Function *choose(Checker *checker, const Call *call, bool must_find) {
    const CandidateList viable = viable_candidates(checker, call);
    if (!viable.count) {
        if (must_find)
            report_no_match(checker, call);
        else if (call->is_operator)
            report_unread(checker, call);
        return NULL;
    }
    const Candidate *rival, *best = best_of(checker, call, viable, &rival);
    const Candidate *mixed =
        rival || narrows_integer(call, best->function) ? resolve_mixed_arithmetic(call, viable) : NULL;
    if (rival && !mixed) {
        fail(checker, call->location, "the call of '%s' with (%s) is ambiguous: %s and %s fit equally well", call->name,
             spell_arguments(checker, call), function_signature(checker, best->function),
             function_signature(checker, rival->function));
        return NULL;
    }
    best = mixed ? mixed : best;
    if (!is_perfect(call, best))
        report_unread(checker, call);
    replay_failure(checker, best->entity->failure, call->location);
    return best->function;
}

Function *choose_overload(Checker *checker, const Call *call, bool must_find) {
    if (!descend(checker, call->location, HEAVY))
        return NULL;
    uint32_t longest = call->arguments.count + (call->template_arguments ? call->template_arguments->count : 0);
    VECTOR_FOR_EACH (argument, &call->arguments)
        longest = (uint32_t)larger(longest, longest_pack((*argument)->type));
    Call expanded = *call;
    expanded.candidates = expand_candidates(checker, call->candidates, longest);
    Function *function = choose(checker, &expanded, must_find);
    ascend(checker, HEAVY);
    return function;
}

static Expression *default_argument(Checker *checker, const Parameter *parameter) {
    const Context outer = checker->context;
    checker->context.scope = parameter->default_scope;
    Expression *argument = check_expression(checker, parameter->default_argument);
    checker->context = outer;
    return argument;
}

static Expression *pass(Checker *checker, Expression *argument, const Type *type) {
    Expression *value = initialize(checker, type, argument, false);
    return type->kind == TYPE_RECORD ? make_address(checker, make_place(checker, value)) : value;
}

static Expression *pass_extra(Checker *checker, Expression *argument) {
    Expression *value = promote(checker, argument);
    if (!type_is_scalar(value->type))
        return fail(checker, value->location, "only a number or a pointer can be passed for '...', not '%s'",
                    spelled(checker, value->type));
    return make_scalar_cast(checker, value,
                            value->type->kind == TYPE_FLOAT ? basic_type(TYPE_DOUBLE) : type_promoted(value->type));
}

static bool is_callable(Checker *checker, Function *function, const Call *call) {
    const Location location = call->location;
    if (function->is_deleted)
        fail(checker, location, "'%s' is deleted", function_signature(checker, function));
    else if (function->words & WORD_GLOBAL)
        fail(checker, location, "'%s' is a kernel, and kernel launches from the device are not supported",
             function->full_name);
    else if (!runs_on_device(function->words) && !checker->context.is_unevaluated)
        fail(checker, location, "'%s' is a host function; declare it __device__ to call it from a kernel",
             function->full_name);
    else if (is_method(function) && !call->object)
        fail(checker, location, "'%s' is a method, so it needs an object", function->full_name);
    else if (function->is_variadic && !function->is_builtin && !checker->context.is_unevaluated)
        fail(checker, location, "functions that take '...' are not supported");
    else
        return true;
    if (!function->is_builtin)
        report_note(checker->diagnostics, function->location, "it is declared here");
    return false;
}

static bool knows_result(Checker *checker, Function *function, Location use) {
    if (function->deduces_result) {
        check_body(checker, function);
        if (report_has_errors(function->report))
            return !replay_failure(checker, function->report, use);
        if (function->result->is_dependent)
            return !fail(checker, use, "'%s' is used before its result type has been deduced", function->full_name);
    }
    return function->result->kind == TYPE_VOID || require_complete(checker, function->result, use);
}

Expression *make_call(Checker *checker, Function *function, const Call *whole) {
    const Call call = call_for(whole, is_method(function));
    if (!is_callable(checker, function, &call) || !knows_result(checker, function, call.location))
        return error_expression(checker, call.location);
    ExpressionList arguments = {0};
    if (is_method(function))
        VECTOR_PUSH(
            checker->arena, &arguments,
            make_address(checker, to_subobject(checker, make_place(checker, call.object), function->home->record)));
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        VECTOR_PUSH(checker->arena, &arguments,
                    pass(checker,
                         i < call.arguments.count ? call.arguments.items[i] : default_argument(checker, parameter),
                         parameter->type));
    }
    for (uint32_t i = function->parameters.count; i < call.arguments.count; i++)
        VECTOR_PUSH(checker->arena, &arguments, pass_extra(checker, call.arguments.items[i]));
    // printf is the one builtin that takes `...`. It gives the number of its arguments.
    if (function->is_variadic && function->is_builtin)
        return make_then(
            checker,
            make_operation(checker, IR_PRINT, basic_type(TYPE_VOID), call.location, arguments.items, arguments.count),
            make_constant(checker, function->result, arguments.count - 1, call.location));
    if (checker->context.function && !checker->context.is_unevaluated)
        VECTOR_PUSH(checker->arena, &checker->context.function->callees, function);
    if (!function->first_use.file)
        function->first_use = call.location;

    const Type *result = function->is_constructor ? function->home->record->type : function->result;
    const Type *type = type_is_reference(result) ? type_pointer(&checker->types, result->element) : result->unqualified;
    Expression *value = make(checker, function->is_constructor ? EXPRESSION_CONSTRUCT : EXPRESSION_CALL, type,
                             call.location, arguments.items, arguments.count);
    value->function = function;
    value->is_runtime |= !(function->words & WORD_CONSTEXPR);
    if (!type_is_reference(result))
        return type_is_scalar(type) && !checker->context.is_unevaluated ? try_constant(checker, value) : value;
    value = make_dereference(checker, value);
    value->is_expiring = result->kind == TYPE_RVALUE_REFERENCE;
    return value;
}
