// A variadic template stands for one ordinary template for each length of its pack, made when it is needed.
#include "frontend/check/checker.h"

#include "frontend/syntax/packs.h"

uint32_t form_pack_count(const Form *form) {
    uint32_t count = 0;
    VECTOR_FOR_EACH (parameter, &form->parameters)
        count += parameter->is_pack;
    return count;
}

Form *form_with_length(Checker *checker, Form *form, uint32_t length) {
    if (!form_pack_count(form))
        return form;
    form->expansions.arena = checker->arena;
    Form *expansion = table_find(&form->expansions, &length, sizeof length);
    if (expansion)
        return expansion;
    const Location location = form->outline.name->location;
    Outline outline;
    if (length > PACK_LENGTH_LIMIT) {
        fail(checker, location, "this template's pack is longer than the limit of %d", PACK_LENGTH_LIMIT);
        return NULL;
    }
    if (!packs_expand(&checker->symbols, &form->outline, length, checker->diagnostics, &outline) ||
        !spend(checker, location, (uint64_t)(outline.span.end - outline.headers[0].begin)))
        return NULL;
    expansion = form_create(checker, &outline);
    expansion->scope = form->scope;
    expansion->pack_rank = length + 1;
    if (!read_template_parameters(checker, outline.headers[outline.header_count - 1], &expansion->parameters))
        return NULL;
    if (form_pack_count(expansion)) {
        fail(checker, location, "kc cannot expand this template's packs");
        return NULL;
    }
    *table_slot(&form->expansions, &length, sizeof length) = expansion;
    return expansion;
}

Form *form_for_count(Checker *checker, Form *form, uint32_t count) {
    const uint32_t packs = form_pack_count(form), others = form->parameters.count - packs;
    return packs ? form_with_length(checker, form, count > others ? (count - others) / packs : 0) : form;
}

static Template *template_of_form(Checker *checker, Template *template, Form *form) {
    if (!form || form == template->primary)
        return form ? template : NULL;
    if (!form->template) {
        form->template = ARENA_NEW(checker->arena, Template);
        *form->template = (Template){template->kind, template->name, template->home,
                                     form,           form,           .instances = {.arena = checker->arena}};
    }
    return form->template;
}

Template *template_for_count(Checker *checker, Template *template, uint32_t count) {
    return template_of_form(checker, template, form_for_count(checker, template->primary, count));
}

uint32_t longest_pack(const Type *type) {
    while (type->element)
        type = type->element;
    return type->record ? type->record->arguments.count : 0;
}

EntityList expand_candidates(Checker *checker, EntityList candidates, uint32_t longest) {
    EntityList expanded = {0};
    VECTOR_FOR_EACH (item, &candidates) {
        Entity *entity = *item;
        const bool is_variadic = entity->kind == ENTITY_TEMPLATE && form_pack_count(entity->template->primary);
        if (!is_variadic)
            VECTOR_PUSH(checker->arena, &expanded, entity);
        for (uint32_t length = 0; is_variadic && length <= longest; length++) {
            Entity *copy = ARENA_NEW(checker->arena, Entity);
            *copy = *entity;
            copy->template = template_of_form(checker, entity->template,
                                              form_with_length(checker, entity->template->primary, length));
            if (!copy->template)
                break;
            VECTOR_PUSH(checker->arena, &expanded, copy);
        }
    }
    return expanded;
}
