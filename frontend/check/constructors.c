// What a constructor does before its body: it initialises bases and fields, in the order of their declaration.
#include "frontend/check/checker.h"

typedef struct {
    Function *function;
    const MemberInitializerList *written;
    const void **targets; // for each written initialiser, its Field, or the Record of a base or of the class itself
    bool *is_used;
} Construction;

static const void *resolve_target(Checker *checker, const Function *function, Name *name) {
    const Lexeme *last = name_last(name)->lexeme;
    if (!name_is_qualified(name)) {
        const EntityList found = lookup_in(checker, function->home, last->symbol, last->position, WANT_ANY);
        if (found.count && found.items[0]->kind == ENTITY_FIELD)
            return found.items[0]->field;
        if (!lookup(checker, last->symbol, last->position, WANT_TYPE).count) {
            report_unknown_member(checker, function->home, last);
            return NULL;
        }
    }
    return type_from_name(checker, name, NULL)->record;
}

static Expression *written_value(Checker *checker, const Construction *construction, const void *target,
                                 const Type *type) {
    for (uint32_t i = 0; i < construction->written->count; i++)
        if (construction->targets[i] == target) {
            construction->is_used[i] = true;
            return initialize(checker, type, check_expression(checker, construction->written->items[i].value), true);
        }
    return NULL;
}

static Expression *initialize_fields(Checker *checker, const Construction *construction, const Record *record) {
    const Function *function = construction->function;
    ExpressionList parts = {0};
    VECTOR_FOR_EACH (item, &record->fields) {
        const Field *field = *item;
        Expression *value = written_value(checker, construction,
                                          field->is_base ? (const void *)field->type->record : field, field->type);
        if (!value && !field->name && !field->is_base)
            value = initialize_fields(checker, construction, field->type->record);
        if (!value && (record->key != KEY_UNION || (field->declarator->initializer && !parts.count)))
            value = initialize_field(checker, field, function->this_variable, function->location, false);
        if (value)
            VECTOR_PUSH(checker->arena, &parts, make_part(checker, field, value));
    }
    return make(checker, EXPRESSION_LIST, record->type, function->location, parts.items, parts.count);
}

Expression *initialize_members(Checker *checker, Function *constructor) {
    const MemberInitializerList *written = &constructor->definition->member_initializers;
    const Record *record = constructor->home->record;
    const Construction construction = {constructor, written,
                                       ARENA_ARRAY(checker->arena, const void *, written->count + 1),
                                       ARENA_ARRAY(checker->arena, bool, written->count + 1)};
    for (uint32_t i = 0; i < written->count; i++)
        construction.targets[i] = resolve_target(checker, constructor, written->items[i].name);
    Expression *value = written_value(checker, &construction, record, record->type);
    if (!value)
        value = initialize_fields(checker, &construction, record);
    for (uint32_t i = 0; i < written->count; i++)
        if (!construction.is_used[i] && construction.targets[i])
            fail(checker, name_location(written->items[i].name),
                 "a constructor initialises only its class's own fields and direct bases, each once");
    Expression *object =
        make_dereference(checker, make_bound(checker, constructor->this_variable, constructor->location));
    return make(checker, EXPRESSION_INITIALIZE, basic_type(TYPE_VOID), constructor->location,
                (Expression *[]){object, value}, 2);
}

Expression *make_construction(Checker *checker, const Type *type, Function *constructor, const Call *call) {
    Expression *value = make_call(checker, constructor, call);
    const Record *record = type->record, *owner = constructor->home->record;
    if (owner == record || is_error(value))
        return value;
    // The constructor is a base's, taken over by `using`.
    Variable *self = variable_create(checker, "this", call->location, type_pointer(&checker->types, record->type));
    ExpressionList parts = {0};
    VECTOR_FOR_EACH (item, &record->fields) {
        const Field *field = *item;
        const bool is_source = field->is_base && base_distance(checker, field->type, owner->type) >= 0;
        VECTOR_PUSH(checker->arena, &parts,
                    make_part(checker, field,
                              is_source ? make_construction(checker, field->type, constructor, call)
                                        : initialize_field(checker, field, self, call->location, false)));
    }
    Expression *list = make(checker, EXPRESSION_LIST, record->type, call->location, parts.items, parts.count);
    list->variable = self;
    return list;
}
