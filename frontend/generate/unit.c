// The functions and objects of a module, each made when it is first mentioned.
#include "frontend/generate/generator.h"

#include "support/bits.h"

enum { DYNAMIC_ALIGNMENT = 16 };

Unit unit_create(Checker *checker, Arena *arena, bool is_for_constants) {
    const Table table = {.arena = arena};
    return (Unit){checker, ir_module_create(arena), is_for_constants, table, {0}, table, table, table};
}

static bool has_destination(const Function *function) { return function->result->kind == TYPE_RECORD; }

static void add_parameter(Routine *routine, const char *name, Location location) {
    VECTOR_PUSH(routine->ir->module->arena, &routine->ir->parameters,
                (IrParameter){.name = name, .location = location});
}

Routine *unit_routine(Unit *unit, Function *function) {
    Arena *arena = unit->module->arena;
    Routine *routine = table_find_pointer(&unit->routines, function);
    if (routine)
        return routine;
    routine = ARENA_NEW(arena, Routine);
    routine->function = function;
    routine->ir = ir_function_create(unit->module, function->full_name, function->location);
    routine->ir->result_type = type_ir(function->result);
    if (has_destination(function))
        add_parameter(routine, "result", function->location);
    if (function->self)
        add_parameter(routine, "this", function->location);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        add_parameter(routine,
                      parameter->name ? parameter->name->symbol->text : arena_format(arena, "unnamed%u", i + 1),
                      parameter->location);
        VECTOR_LAST(&routine->ir->parameters).is_restrict = parameter->is_restrict;
    }
    table_set_pointer(&unit->routines, function, routine);
    table_set_pointer(&unit->routines, routine->ir, routine);
    VECTOR_PUSH(arena, &unit->queue, routine);
    return routine;
}

static IrObject *create_object(Unit *unit, Variable *variable) {
    // All `extern __shared__` arrays are one object, which goes by the unit's own address.
    const void *key = variable->is_dynamic ? (const void *)unit : variable;
    IrObject *object = table_find_pointer(&unit->objects, key);
    const uint64_t alignment = larger(variable->alignment, type_alignment(variable->type));
    if (!object) {
        object = ir_object_create(unit->module, variable->space, variable->name,
                                  variable->is_dynamic ? 0 : type_size(variable->type),
                                  variable->is_dynamic ? DYNAMIC_ALIGNMENT : 1);
        object->location = variable->location;
        object->initial = variable->initial.bytes;
        object->is_immutable = variable->is_constant;
        object->is_dynamic = variable->is_dynamic;
        if (variable->is_host_visible && !unit->is_for_constants)
            object->type = host_type(unit, variable->type);
        table_set_pointer(&unit->objects, key, object);
        table_set_pointer(&unit->variables, object, variable);
    }
    object->alignment = larger(object->alignment, alignment);
    return object;
}

IrObject *unit_object(Unit *unit, Variable *variable) {
    uint32_t next = unit->module->objects.count;
    IrObject *wanted = create_object(unit, variable);
    for (; next < unit->module->objects.count; next++) {
        IrObject *object = unit->module->objects.items[next];
        const Variable *source = table_find_pointer(&unit->variables, object);
        VECTOR_FOR_EACH (relocation, &source->initial.relocations)
            VECTOR_PUSH(
                unit->module->arena, &object->relocations,
                (IrRelocation){relocation->offset, create_object(unit, relocation->target), relocation->addend});
    }
    return wanted;
}

Generator generator_create(Unit *unit, Routine *routine) {
    const Table table = {.arena = unit->module->arena};
    return (Generator){unit, routine, ir_builder_at_end(routine->ir, &routine->ir->body), .addresses = table,
                       .values = table};
}

static void receive(Generator *g, const Variable *variable, uint32_t index) {
    IrFunction *function = g->b.function;
    locate(g, variable->location);
    if (!function->is_kernel && variable->type->kind == TYPE_RECORD) {
        table_set_pointer(&g->addresses, variable, ir_parameter(&g->b, IR_POINTER, index, 0));
        return;
    }
    const Place place = place_new(g, variable->type, function->parameters.items[index].name, 0);
    table_set_pointer(&g->addresses, variable, place.address);
    if (function->is_kernel)
        read_kernel_parameter(g, &place, index);
    else
        store_scalar(g, &place, ir_parameter(&g->b, type_ir(variable->type), index, 0));
}

void generate_routine(Unit *unit, Routine *routine) {
    const Function *function = routine->function;
    Generator g = generator_create(unit, routine);
    uint32_t index = 0;
    routine->is_generated = true;
    if (has_destination(function))
        g.result = ir_parameter(&g.b, IR_POINTER, index++, 0);
    if (function->self)
        table_set_pointer(&g.values, function->this_variable, ir_parameter(&g.b, IR_POINTER, index++, 0));
    VECTOR_FOR_EACH (variable, &function->variables)
        receive(&g, *variable, index++);
    emit_statement(&g, function->body);
    locate(&g, lexeme_inside(function->definition->initializer->lexeme).end->location);
    const IrType result = routine->ir->result_type;
    ir_return(&g.b, result == IR_VOID ? NULL : ir_constant(&g.b, result, 0));
    if (g.missing)
        fail(unit->checker, g.missing->location, "'%s' is used outside its function",
             g.missing->name ? g.missing->name : "a value");
}

static HostKind host_kind(const Type *type) {
    switch (type->kind) {
    case TYPE_BOOL: return HOST_BOOL;
    case TYPE_ARRAY: return HOST_ARRAY;
    case TYPE_ENUM: return host_kind(type->record->underlying);
    case TYPE_RECORD:
        return type->record->progress != PROGRESS_DONE || type->record->failure ? HOST_VOID
               : type->record->key == KEY_UNION                                 ? HOST_UNION
                                                                                : HOST_STRUCT;
    default: break;
    }
    if (type_is_integer(type))
        return type_is_signed(type) ? HOST_SIGNED : HOST_UNSIGNED;
    return type_is_float(type) ? HOST_FLOAT : type_ir(type) == IR_POINTER ? HOST_POINTER : HOST_VOID;
}

// A base's fields are the class's own, since the next field may lie in the base's padding.
static void add_host_fields(Unit *unit, HostType *host, const Record *record, uint64_t offset) {
    VECTOR_FOR_EACH (item, &record->fields) {
        const Field *field = *item;
        if (field->is_base)
            add_host_fields(unit, host, field->type->record, offset + field->offset);
        else
            VECTOR_PUSH(unit->module->arena, &host->fields,
                        (HostField){field->name ? field->name->text : NULL, host_type(unit, field->type),
                                    offset + field->offset, field->bit_offset, field->bit_width});
    }
}

const HostType *host_type(Unit *unit, const Type *type) {
    // Structs that point at one another can form a chain of any length. Its far end is left opaque.
    enum { POINTER_DEPTH = 300 };
    type = type->unqualified;
    HostType *host = table_find_pointer(&unit->host_types, type);
    if (host)
        return host;
    if (type_innermost(type)->kind == TYPE_RECORD)
        complete_record(unit->checker, type_innermost(type)->record);
    host = ARENA_NEW(unit->module->arena, HostType);
    *host = (HostType){host_kind(type), .alignment = 1};
    table_set_pointer(&unit->host_types, type, host);
    if (host->kind == HOST_VOID)
        return host;
    host->size = type_size(type);
    host->alignment = type_alignment(type);
    unit->checker->depth++;
    if (host->kind == HOST_POINTER) {
        host->element = host_type(unit, type->element && unit->checker->depth < POINTER_DEPTH ? type->element
                                                                                              : basic_type(TYPE_VOID));
        host->points_at_const = type->element && type->element->qualifiers & WORD_CONST;
    } else if (host->kind == HOST_ARRAY) {
        host->element = host_type(unit, type->element);
        host->count = type->count == UNKNOWN_LENGTH ? 0 : type->count;
    } else if (type->kind == TYPE_RECORD) {
        host->name = type->record->name;
        add_host_fields(unit, host, type->record, 0);
    }
    unit->checker->depth--;
    return host;
}
