// Structs, classes and unions: their names, their members, and their layout, which is the Itanium ABI's.
#include "frontend/check/checker.h"

#include <inttypes.h>

#include "support/bits.h"

Record *record_create(Checker *checker, ClassKey key, const char *name, Location location, Scope *parent) {
    Record *record = ARENA_NEW(checker->arena, Record);
    *record = (Record){.name = name, .location = location, .key = key, .alignment = 1, .is_plain = true};
    // The scope in between holds the friends that the class defines.
    record->scope = scope_create(checker, SCOPE_OF_CLASS, scope_create(checker, SCOPE_OF_TEMPLATE, parent));
    record->scope->record = record;
    record->underlying = record->promoted = basic_type(TYPE_INT);
    return record;
}

void record_name_type(Checker *checker, Record *record, const Lexeme *name) {
    record->type = type_intern(&checker->types,
                               (Type){.kind = record->key >= KEY_ENUM ? TYPE_ENUM : TYPE_RECORD, .record = record});
    if (name && record->key < KEY_ENUM)
        scope_add(checker, record->scope, name,
                  (Entity){.kind = ENTITY_TYPE, .type = record->type, .is_tag = true, .is_injected = true});
}

bool names_own_class(const Checker *checker, const Scope *scope, const Lexeme *name) {
    for (const Entity *entity = scope_entities(checker, scope, name->symbol); entity; entity = entity->older)
        if (entity->is_injected && !entity->is_imported)
            return true;
    return false;
}

static Record *declare_record(Checker *checker, const ClassSpecifier *specifier, Scope *scope) {
    const Lexeme *name = specifier->name ? name_last(specifier->name)->lexeme : NULL;
    for (Entity *entity = name ? scope_entities(checker, scope, name->symbol) : NULL; entity; entity = entity->older)
        if (entity->is_tag && entity->is_builtin == !name->position)
            return entity->type->record;
    const char *full_name = name ? scope_qualify(checker, scope, name->symbol->text) : NULL;
    Record *record =
        record_create(checker, specifier->key, full_name, (name ? name : specifier->keyword)->location, scope);
    record_name_type(checker, record, name);
    if (name)
        scope_add(checker, scope, name, (Entity){.kind = ENTITY_TYPE, .type = record->type, .is_tag = true});
    return record;
}

// The type itself is spoiled, so that its users hear of this.
static void report_redefinition(Checker *checker, Record *record, const ClassSpecifier *specifier) {
    Capture capture;
    capture_begin(checker, &capture);
    fail(checker, name_location(specifier->name),
         record->key != specifier->key ? "'%s' was declared before as another kind of type" : "'%s' is defined twice",
         record->name);
    report_note(checker->diagnostics, record->location, "the earlier declaration is here");
    record->failure = capture_end(checker, &capture);
    record->progress = PROGRESS_DONE;
    record->size += !record->size;
    replay(checker, record->failure);
}

const Type *check_class_specifier(Checker *checker, const ClassSpecifier *specifier, bool stands_alone) {
    Name *name = specifier->name;
    Scope *scope = NULL;
    EntityList found;
    if (name && !specifier->body && !specifier->bases.count && !stands_alone) {
        if (!resolve_name(checker, name, WANT_TYPE, &found) || found.count || name_is_qualified(name) ||
            specifier->key >= KEY_ENUM)
            return type_from_name(checker, name, NULL);
        // The first mention of `struct S` declares it, outside any class.
        for (scope = checker->context.scope; scope->kind == SCOPE_OF_CLASS || scope->kind == SCOPE_OF_TEMPLATE;)
            scope = scope->parent;
        return declare_record(checker, specifier, scope)->type;
    }
    if (name && !resolve_qualifier(checker, name, &scope))
        return basic_type(TYPE_ERROR);
    Record *record = declare_record(checker, specifier, scope ? scope : checker->context.scope);
    if (record->key != specifier->key || (specifier->body && record->definition)) {
        report_redefinition(checker, record, specifier);
        return basic_type(TYPE_ERROR);
    }
    if (specifier->body)
        record->definition = specifier;
    if (record->key >= KEY_ENUM)
        define_enum(checker, record, specifier);
    else if (specifier->body && checker->context.scope->kind == SCOPE_OF_BLOCK &&
             !require_complete(checker, record->type, (Location){0}))
        return basic_type(TYPE_ERROR);
    return record->type;
}

static bool is_empty(const Record *record) { return !record->used_bits; }

static bool has_object_at(Checker *checker, const Record *record, uint64_t offset, const Record *sought) {
    if (record == sought)
        return !offset;
    VECTOR_FOR_EACH (item, &record->fields) {
        const Field *field = *item;
        const Type *inner = type_innermost(field->type);
        if (inner->kind == TYPE_RECORD && offset - field->offset < type_size(field->type) &&
            spend(checker, field->location, 1) &&
            has_object_at(checker, inner->record, (offset - field->offset) % type_size(inner), sought))
            return true;
    }
    return false;
}

// Two objects of one empty class must not share an address. Until the record is finished, its size is the end of its
// empty bases.
static bool collides(Checker *checker, const Record *record, const Type *type, uint64_t offset) {
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD || (offset >= record->size && offset * 8 >= record->used_bits) ||
        !spend(checker, record->location, 1))
        return false;
    VECTOR_FOR_EACH (field, &type->record->fields)
        if (collides(checker, record, (*field)->type, offset + (*field)->offset))
            return true;
    return is_empty(type->record) && has_object_at(checker, record, offset, type->record);
}

static uint64_t first_free_offset(Checker *checker, const Record *record, const Type *type, uint64_t alignment) {
    if (record->key == KEY_UNION)
        return 0;
    uint64_t offset = align_up((record->used_bits + 7) / 8, alignment);
    while (collides(checker, record, type, offset))
        offset += alignment;
    return offset;
}

static void inherit_traits(Record *record, const Field *field) {
    const Type *innermost = type_innermost(field->type);
    const uint64_t repeats = type_size(innermost) ? type_size(field->type) / type_size(innermost) : 0;
    const Record *inner = innermost->kind == TYPE_RECORD ? innermost->record : NULL;
    const bool has_initializer = field->declarator && field->declarator->initializer;
    record->leaf_count = smaller(record->leaf_count + repeats * (inner ? inner->leaf_count : 1), OBJECT_SIZE_LIMIT);
    record->depth =
        (unsigned)larger(record->depth, 1 + field->type->depth - innermost->depth + (inner ? inner->depth : 0));
    record->needs_construction |= has_initializer || (inner && inner->needs_construction);
    record->copies_by_member |= inner && inner->copies_by_member;
    record->assigns_by_member |= inner && inner->assigns_by_member;
    record->has_const_field |=
        field->type->qualifiers & WORD_CONST || type_is_reference(field->type) || (inner && inner->has_const_field);
    record->has_mutable_field |= field->is_mutable || (inner && inner->has_mutable_field);
    record->has_pointer |= type_ir(innermost) == IR_POINTER || (inner && inner->has_pointer);
    record->is_plain &=
        !field->is_base && !has_initializer && !type_is_reference(field->type) && (!inner || inner->is_plain);
    if (inner && inner->destructor)
        record->destructor = inner->destructor;
}

Field *record_append(Checker *checker, Record *record, Field field, uint64_t alignment) {
    uint64_t bits = type_size(field.type) * 8;
    if (field.bit_width) {
        // A bit-field never crosses a boundary of its type.
        uint64_t start = record->key == KEY_UNION ? 0 : record->used_bits;
        if (start % bits + field.bit_width > bits)
            start = align_up(start, bits);
        field.offset = start / bits * (bits / 8);
        field.bit_offset = (uint8_t)(start % bits);
        bits = (uint64_t)field.bit_offset + field.bit_width;
        record->has_bit_fields = true;
    } else if (field.is_base && is_empty(field.type->record)) {
        field.offset =
            collides(checker, record, field.type, 0) ? first_free_offset(checker, record, field.type, alignment) : 0;
        record->size = larger(record->size, field.offset + type_size(field.type));
        bits = 0;
    } else {
        field.offset = first_free_offset(checker, record, field.type, alignment);
        if (field.is_base && !field.type->record->is_plain)
            bits = align_up(field.type->record->used_bits, 8);
    }
    if (bits || !field.is_base)
        record->used_bits = smaller(larger(record->used_bits, field.offset * 8 + bits), OBJECT_SIZE_LIMIT * 16);
    record->alignment = larger(record->alignment, alignment);
    field.owner = record;
    Field *added = ARENA_NEW(checker->arena, Field);
    *added = field;
    if (field.name || !field.bit_width) {
        VECTOR_PUSH(checker->arena, &record->fields, added);
        inherit_traits(record, added);
    }
    return added;
}

void record_finish(Record *record) {
    record->size = align_up(larger((record->used_bits + 7) / 8, larger(record->size, 1)), record->alignment);
    record->needs_construction |= record->constructors.count != 0;
    record->copies_by_member |= record->has_copy_constructor || record->has_move_constructor;
    record->assigns_by_member |= record->has_copy_assignment || record->has_move_assignment;
    if (record->key == KEY_UNION || record->has_bit_fields) {
        const uint64_t bytes = record->is_plain ? record->size : larger((record->used_bits + 7) / 8, 1);
        record->word_size = smaller(smaller(record->alignment, 4), bytes & -bytes);
        record->leaf_count = bytes / record->word_size;
    }
    record->progress = PROGRESS_DONE;
}

static uint64_t within_packing(const Record *record, uint64_t alignment) {
    const uint64_t packing = record->definition->keyword->packing;
    return packing ? smaller(alignment, packing) : alignment;
}

static uint64_t field_alignment(const Record *record, const Type *type, const Specified *specified) {
    const uint64_t natural = record->is_packed || specified->is_packed ? 1 : type_alignment(type);
    return within_packing(record, larger(natural, specified->alignment));
}

// False if it takes no room, or is in error.
static bool read_bit_width(Checker *checker, Record *record, Field *field, const Specified *specified) {
    const bool is_packed = record->is_packed || specified->is_packed || record->definition->keyword->packing;
    const int64_t most = (int64_t)type_size(field->type) * 8;
    int64_t width;
    if (!check_integer_constant(checker, field->declarator->bit_width, "the width of a bit-field", &width))
        return false;
    if (!type_is_integer(field->type) && field->type->kind != TYPE_ENUM)
        fail(checker, field->location, "a bit-field must have an integer or enum type");
    else if (width < (field->name != NULL) || width > most)
        fail(checker, field->location, "the width of this bit-field must be from 1 to %" PRId64, most);
    else if (field_alignment(record, field->type, specified) != type_alignment(field->type))
        fail(checker, field->location, "packed or aligned bit-fields wider than a char are not supported");
    else if (is_packed && record->key != KEY_UNION && (int64_t)(record->used_bits % (uint64_t)most) + width > most)
        fail(checker, field->location, "packed bit-fields that cross a boundary of their type are not supported");
    else if (!width)
        record->used_bits = align_up(record->used_bits, (uint64_t)most);
    else
        field->bit_width = (uint8_t)width;
    return field->bit_width;
}

void declare_field(Checker *checker, const Specified *specified, const Declarator *declarator) {
    Record *record = checker->context.scope->record;
    const Lexeme *name = declarator->name ? name_last(declarator->name)->lexeme : NULL;
    const Type *type = derive_type(checker, specified->type, declarator, 0);
    if (type->kind == TYPE_ARRAY && type->count == UNKNOWN_LENGTH)
        type = type_array(&checker->types, type->element, 0);
    if (specified->words & WORD_LONG && type_innermost(type)->kind == TYPE_DOUBLE)
        fail(checker, declarator->location,
             "'long double' fields are not supported, since the host gives them another size");
    if (specified->words & (WORD_SHARED | WORD_CONSTANT))
        fail(checker, declarator->location, "a field cannot have a memory space of its own");
    if (!require_complete(checker, type, declarator->location))
        return;
    if (type->kind == TYPE_RECORD && is_empty(type->record) && type->record->fields.count &&
        !VECTOR_LAST(&type->record->fields)->is_base)
        fail(checker, declarator->location, "fields that hold nothing but arrays of length 0 are not supported");
    Field field = {.name = name ? name->symbol : NULL,
                   .location = declarator->location,
                   .type = type,
                   .is_mutable = specified->words & WORD_MUTABLE,
                   .declarator = declarator};
    const uint64_t alignment = field_alignment(record, type, specified);
    if (declarator->bit_width && !read_bit_width(checker, record, &field, specified))
        return;
    Field *added = record_append(checker, record, field, declarator->bit_width && !name ? 1 : alignment);
    record->is_plain &= !record->in_private_section;
    if (!name && type->kind == TYPE_RECORD)
        type->record->is_anonymous = true;
    if (name)
        scope_add_unique(checker, record->scope, name, (Entity){.kind = ENTITY_FIELD, .field = added});
}

static bool names_parameter(Checker *checker, const Name *name) {
    const NamePart *last = name ? name_last(name) : NULL;
    for (const Scope *scope = checker->context.scope; last && scope; scope = scope->parent)
        for (const Lexeme *at = name->parts.items[0].lexeme;
             scope->kind == SCOPE_OF_TEMPLATE && at <= (last->arguments.end ? last->arguments.end : last->lexeme); at++)
            if (scope_entities(checker, scope, at->symbol))
                return true;
    return false;
}

static void append_base(Checker *checker, Record *record, const Specifiers *base) {
    const Type *type = check_specifiers(checker, base, false).type->unqualified;
    if (!require_complete(checker, type, base->location))
        return;
    if (type->kind != TYPE_RECORD || type->record->key == KEY_UNION || record->key == KEY_UNION) {
        fail(checker, base->location, "'%s' cannot be a base class here", spelled(checker, type));
        return;
    }
    record_append(checker, record,
                  (Field){.location = base->location,
                          .type = type,
                          .is_base = true,
                          .is_dependent = names_parameter(checker, base->name)},
                  within_packing(record, type_alignment(type)));
    VECTOR_FOR_EACH (conversion, &type->record->conversions)
        if (spend(checker, base->location, 1))
            VECTOR_PUSH(checker->arena, &record->conversions, *conversion);
}

static void refuse_outer_specializations(Checker *checker, const Record *record) {
    const Record *owner = scope_declaring(record->scope->parent)->record;
    if (!owner || !owner->template || !record->definition->name)
        return;
    VECTOR_FOR_EACH (form, &notes_of(checker, name_last(record->definition->name)->lexeme->symbol)->definitions)
        if ((*form)->outline.kind == OUTLINE_CLASS && (*form)->outline.qualified_name->symbol == owner->template->name)
            fail(checker, (*form)->outline.name->location,
                 "specialising a member class outside its class template is not supported");
}

static void define_record(Checker *checker, Record *record) {
    const ClassSpecifier *definition = record->definition;
    refuse_outer_specializations(checker, record);
    Specified attributes = {0};
    checker->context.scope = record->scope->parent;
    read_attributes(checker, &definition->attributes, &attributes);
    record->is_packed = attributes.is_packed;
    record->alignment = larger(1, attributes.alignment);
    VECTOR_FOR_EACH (base, &definition->bases)
        append_base(checker, record, *base);
    checker->context.scope = record->scope;
    record->in_private_section = lexeme_is(definition->keyword, "class");
    declare_all(checker, lexeme_inside(definition->body));
    if (record->depth > TYPE_DEPTH_LIMIT)
        fail(checker, record->location, "this type nests deeper than the limit of %d", TYPE_DEPTH_LIMIT);
    record_finish(record);
}

void complete_record(Checker *checker, Record *record) {
    if (record->progress != PROGRESS_WAITING || record->is_dependent || record->key >= KEY_ENUM ||
        !descend(checker, record->location, HEAVY))
        return;
    const Context outer = switch_context(checker, record->scope->parent);
    Capture capture;
    capture_begin(checker, &capture);
    record->progress = PROGRESS_BUSY;
    if (record->template)
        choose_class_definition(checker, record);
    if (record->definition)
        define_record(checker, record);
    else
        record->progress = PROGRESS_WAITING;
    record->failure = capture_end(checker, &capture);
    checker->context = outer;
    ascend(checker, HEAVY);
}

// The field of `record` that is, or holds, the base or anonymous member `owner`.
static const Field *path_to(Checker *checker, const Record *record, const Record *owner, bool bases_only) {
    if (!spend(checker, record->location, 1))
        return NULL;
    VECTOR_FOR_EACH (item, &record->fields) {
        const Field *field = *item;
        if (!field->name && field->type->kind == TYPE_RECORD && (field->is_base || !bases_only) &&
            (field->type->record == owner || path_to(checker, field->type->record, owner, bases_only)))
            return field;
    }
    return NULL;
}

int base_distance(Checker *checker, const Type *derived, const Type *base) {
    if (derived->kind != TYPE_RECORD || base->kind != TYPE_RECORD)
        return -1;
    int distance = 0;
    for (Record *record = derived->record; record != base->record; distance++) {
        complete_record(checker, record);
        const Field *field = path_to(checker, record, base->record, true);
        if (!field)
            return -1;
        record = field->type->record;
    }
    return distance;
}

Expression *to_subobject(Checker *checker, Expression *place, const Record *owner) {
    while (!is_error(place) && place->type->record != owner) {
        const Field *field = path_to(checker, place->type->record, owner, false);
        if (!field)
            return fail(checker, place->location, "this needs an object of type '%s'", spelled(checker, owner->type));
        place = make_member(checker, place, field, place->location);
    }
    return place;
}
