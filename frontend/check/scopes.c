// Scopes, and the lookup of one identifier in them.
//
// Bodies are checked after the whole file has been declared, so a lookup carries the position of the use and does not
// see what is declared later. The prelude stands at position 0: it sees none of the user's names, and they hide its.
#include "frontend/check/checker.h"

#include <string.h>

typedef struct {
    Checker *checker;
    Symbol *name;
    uint32_t position;
    Wanted wanted;
    unsigned visit;
    EntityList found;
    bool skips_dependent_bases, has_skipped;
} Query;

typedef VECTOR(Scope *) ScopeList;

Scope *scope_create(Checker *checker, ScopeKind kind, Scope *parent) {
    Scope *scope = ARENA_NEW(checker->arena, Scope);
    *scope = (Scope){.kind = kind, .parent = parent};
    return scope;
}

Scope *scope_declaring(Scope *scope) {
    while (scope->kind == SCOPE_OF_TEMPLATE)
        scope = scope->parent;
    return scope;
}

bool in_template(const Checker *checker) {
    for (const Scope *scope = checker->context.scope; scope; scope = scope->parent)
        if (scope->kind == SCOPE_OF_TEMPLATE && scope->entities.count && !scope->entities.items[0]->is_overload)
            return true;
    return false;
}

const char *scope_qualify(const Checker *checker, const Scope *scope, const char *name) {
    while (scope->kind == SCOPE_OF_TEMPLATE)
        scope = scope->parent;
    const char *prefix = scope->record ? scope->record->name : scope->name;
    return prefix ? arena_format(checker->arena, "%.1000s::%s", prefix, name) : name;
}

Entity *scope_entities(const Checker *checker, const Scope *scope, const Symbol *name) {
    const void *const key[] = {scope, name};
    return scope->entities.count ? table_find(&checker->entities, (const void *)key, sizeof key) : NULL;
}

Entity *scope_add(Checker *checker, Scope *scope, const Lexeme *name, Entity entity) {
    const void *const key[] = {scope, name->symbol};
    void **slot = table_slot(&checker->entities, (const void *)key, sizeof key);
    Entity *added = ARENA_NEW(checker->arena, Entity);
    *added = entity;
    added->name = name->symbol;
    added->location = name->location;
    added->position = scope->kind == SCOPE_OF_CLASS || scope->kind == SCOPE_OF_TEMPLATE ? 0 : name->position;
    added->is_builtin = !name->position;
    added->older = *slot;
    *slot = added;
    VECTOR_PUSH(checker->arena, &scope->entities, added);
    return added;
}

Entity *scope_add_unique(Checker *checker, Scope *scope, const Lexeme *name, Entity entity) {
    for (const Entity *other = scope_entities(checker, scope, name->symbol); other; other = other->older) {
        if (other->is_tag || other->kind == ENTITY_BROKEN || other->is_builtin != !name->position)
            continue;
        if (!(other->kind == ENTITY_TYPE && entity.kind == ENTITY_TYPE && other->type == entity.type)) {
            fail(checker, name->location, "'%s' is already declared in this scope", name->symbol->text);
            report_note(checker->diagnostics, other->location, "the earlier declaration is here");
        }
        break;
    }
    return scope_add(checker, scope, name, entity);
}

static Scope *open_namespace(Checker *checker, Scope *parent, const Lexeme *name) {
    if (name->position)
        prelude_declare(checker, name->symbol);
    for (Entity *entity = scope_entities(checker, parent, name->symbol); entity; entity = entity->older)
        if (entity->kind == ENTITY_NAMESPACE)
            return entity->scope;
    Scope *scope = scope_create(checker, SCOPE_OF_NAMESPACE, parent);
    scope->name = name->kind == TOKEN_NAME ? scope_qualify(checker, parent, name->symbol->text) : parent->name;
    scope_add(checker, parent, name, (Entity){.kind = ENTITY_NAMESPACE, .scope = scope});
    return scope;
}

Scope *scope_open_namespace(Checker *checker, Scope *parent, const Outline *outline) {
    // An anonymous namespace goes by the keyword, which no other name can be.
    const bool is_anonymous = span_is_empty(outline->head);
    Scope *scope = is_anonymous ? open_namespace(checker, parent, outline->head.begin - 1) : parent;
    for (const Lexeme *at = outline->head.begin; at < outline->head.end && at < outline->head.begin + 32; at++)
        if (at->kind == TOKEN_NAME)
            scope = open_namespace(checker, scope, at);
    if ((is_anonymous || outline->words & WORD_INLINE) && !scope->entities.count)
        VECTOR_PUSH(checker->arena, &parent->directives, (Directive){scope, outline->head.begin->position, true});
    return scope;
}

static bool may_be_type(const Entity *entity) {
    return entity->kind >= ENTITY_TYPE && !entity->is_overload &&
           (entity->kind != ENTITY_TEMPLATE || entity->template->kind != TEMPLATE_OF_VARIABLE);
}

static void collect_own(Query *query, const Scope *scope) {
    for (Entity *entity = scope_entities(query->checker, scope, query->name); entity; entity = entity->older) {
        query->checker->work++;
        if (entity->position <= query->position && (query->wanted != WANT_TYPE || may_be_type(entity)))
            VECTOR_PUSH(query->checker->arena, &query->found, entity);
    }
}

static void collect_in_class(Query *query, const Scope *scope) {
    const uint32_t before = query->found.count;
    collect_own(query, scope);
    if (query->found.count > before || !spend(query->checker, scope->record->location, 0))
        return;
    VECTOR_FOR_EACH (field, &scope->record->fields)
        if ((*field)->is_dependent && query->skips_dependent_bases) {
            query->has_skipped = true;
        } else if (!(*field)->name && (*field)->type->kind == TYPE_RECORD) {
            query->checker->work++;
            collect_in_class(query, (*field)->type->record->scope);
        }
}

// Adds the namespaces that `scope` nominates, and those that they do.
static void nominate(Query *query, const Scope *scope, bool inline_only, ScopeList *list) {
    for (uint32_t next = list->count;; scope = list->items[next++]) {
        VECTOR_FOR_EACH (directive, &scope->directives)
            if (directive->position <= query->position && directive->scope->visit != query->visit &&
                (directive->is_inline || !inline_only)) {
                directive->scope->visit = query->visit;
                query->checker->work++;
                VECTOR_PUSH(query->checker->arena, list, directive->scope);
            }
        if (next == list->count)
            return;
    }
}

static void collect_in_namespace(Query *query, const Scope *scope, bool inline_only) {
    ScopeList nominated = {0};
    query->visit = ++query->checker->visit;
    collect_own(query, scope);
    nominate(query, scope, inline_only, &nominated);
    VECTOR_FOR_EACH (other, &nominated)
        collect_own(query, *other);
}

// The user's hides the prelude's, anything hides a tag, and a failed declaration hides nothing.
static int priority(const Entity *entity) {
    return (entity->kind != ENTITY_BROKEN) * 4 + !entity->is_builtin * 2 + !entity->is_tag;
}

static EntityList narrow(EntityList found) {
    if (found.count < 2)
        return found;
    Entity *best = found.items[0];
    VECTOR_FOR_EACH (entity, &found)
        if (priority(*entity) > priority(best))
            best = *entity;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.count; i++)
        if (best->is_overload ? found.items[i]->is_overload : found.items[i] == best)
            found.items[count++] = found.items[i];
    found.count = count;
    return found;
}

static bool encloses(const Scope *outer, const Scope *inner) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

static void collect_outward(Query *query) {
    ScopeList nominated = {0};
    query->visit = ++query->checker->visit;
    for (const Scope *scope = query->checker->context.scope; scope && !query->found.count; scope = scope->parent) {
        if (scope->record) {
            if (query->wanted != WANT_NO_MEMBER)
                collect_in_class(query, scope);
            scope = scope->parent; // its friends are found through arguments alone
            continue;
        }
        if (scope->kind == SCOPE_OF_NAMESPACE)
            prelude_declare(query->checker, query->name);
        collect_own(query, scope);
        nominate(query, scope, false, &nominated);
        // The names of a nominated namespace appear in the nearest namespace that holds both it and the directive.
        if (scope->kind == SCOPE_OF_NAMESPACE)
            VECTOR_FOR_EACH (other, &nominated)
                if (*other != scope && encloses(scope, *other))
                    collect_own(query, *other);
    }
}

// C++ does not look into a base that depends on a template's parameters. kc does, last, as some compilers do.
EntityList lookup(Checker *checker, Symbol *name, uint32_t position, Wanted wanted) {

    Query query = {checker, name, position, wanted, .skips_dependent_bases = true};
    collect_outward(&query);
    query.skips_dependent_bases = false;
    if (!query.found.count && query.has_skipped)
        collect_outward(&query);
    return narrow(query.found);
}

EntityList lookup_in(Checker *checker, Scope *scope, Symbol *name, uint32_t position, Wanted wanted) {
    Query query = {checker, name, position, .wanted = wanted};
    if (scope->record) {
        collect_in_class(&query, scope);
        return narrow(query.found);
    }
    prelude_declare(checker, name);
    collect_in_namespace(&query, scope, true);
    if (!query.found.count)
        collect_in_namespace(&query, scope, false);
    // All that the prelude takes from the C library is in std too.
    if (!query.found.count && scope->name && strcmp(scope->name, "std") == 0) {
        query.position = 0;
        collect_own(&query, checker->global);
    }
    return narrow(query.found);
}

static void collect_associated(Query *query, const Type *type, Table *seen) {
    while (type->element)
        type = type->element;
    Record *record = type->record;
    if (!record || table_find_pointer(seen, record) || !descend(query->checker, record->location, 1))
        return;
    table_set_pointer(seen, record, record);
    complete_record(query->checker, record); // which declares its friends
    Scope *scope = record->scope;
    while (scope->kind != SCOPE_OF_NAMESPACE)
        scope = scope->parent;
    if (!table_find_pointer(seen, scope))
        collect_in_namespace(query, scope, true);
    table_set_pointer(seen, scope, scope);
    // Friends that a class defines are kept in a scope between it and its surroundings.
    if (record->key < KEY_ENUM)
        collect_own(query, record->scope->parent);
    VECTOR_FOR_EACH (field, &record->fields)
        if ((*field)->is_base)
            collect_associated(query, (*field)->type, seen);
    VECTOR_FOR_EACH (argument, &record->arguments)
        collect_associated(query, *argument, seen);
    ascend(query->checker, 1);
}

void lookup_by_arguments(Checker *checker, Symbol *name, uint32_t position, ExpressionList arguments,
                         EntityList *found) {
    // A template sees what is declared by the time that it is instantiated.
    if (in_template(checker))
        position = UINT32_MAX;
    Query query = {checker, name, position, .wanted = WANT_ANY};
    Table seen = {.arena = checker->arena};
    VECTOR_FOR_EACH (argument, &arguments)
        collect_associated(&query, (*argument)->type, &seen);
    VECTOR_FOR_EACH (entity, &query.found)
        if ((*entity)->is_overload)
            VECTOR_PUSH(checker->arena, found, *entity);
}

Scope *scope_rebase(Checker *checker, const Scope *scope, Scope *parent) {
    if (scope->kind != SCOPE_OF_TEMPLATE)
        return parent;
    Scope *copy = scope_create(checker, SCOPE_OF_TEMPLATE, scope_rebase(checker, scope->parent, parent));
    VECTOR_FOR_EACH (entity, &scope->entities)
        scope_add(checker, copy, &(Lexeme){.location = (*entity)->location, .symbol = (*entity)->name, .position = 1},
                  **entity);
    return copy;
}
