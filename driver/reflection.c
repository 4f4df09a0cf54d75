#include "driver/reflection.h"

#include <inttypes.h>

#include "codegen/hlsl/hlsl.h"
#include "driver/escape.h"
#include "driver/type_names.h"
#include "ir/bindings.h"
#include "ir/buffers.h"

// A JSON writer that puts each member on a line of its own.
typedef struct {
    Text *out;
    int depth;
    bool is_empty;                    // the innermost object or array
    VECTOR(const HostType *) records; // the structs and unions that were named, in order
    Table named;                      // their names
} Writer;

// `key` is NULL inside an array.
static void begin_member(Writer *writer, const char *key) {
    if (writer->depth)
        text_format(writer->out, "%s\n%*s", writer->is_empty ? "" : ",", 2 * writer->depth, "");
    if (key)
        text_format(writer->out, "\"%s\": ", key);
    writer->is_empty = false;
}

static void open_member(Writer *writer, const char *key, const char *bracket) {
    begin_member(writer, key);
    text_append(writer->out, bracket);
    writer->depth++;
    writer->is_empty = true;
}

static void close_member(Writer *writer, const char *bracket) {
    writer->depth--;
    if (!writer->is_empty)
        text_format(writer->out, "\n%*s", 2 * writer->depth, "");
    text_append(writer->out, bracket);
    writer->is_empty = false;
}

static void put_string(Writer *writer, const char *key, const char *value) {
    begin_member(writer, key);
    write_json_string(value, writer->out);
}

static void put_number(Writer *writer, const char *key, uint64_t value) {
    begin_member(writer, key);
    text_format(writer->out, "%" PRIu64, value);
}

static void put_bool(Writer *writer, const char *key, bool value) {
    begin_member(writer, key);
    text_append(writer->out, value ? "true" : "false");
}

static void put_type(Writer *writer, const HostType *type) {
    put_string(writer, "type", host_type_name(writer->out->arena, type));
    put_number(writer, "size", type->size);
    while (type->kind == HOST_POINTER || type->kind == HOST_ARRAY)
        type = type->element;
    if (type->name && (type->kind == HOST_STRUCT || type->kind == HOST_UNION) &&
        !table_find_string(&writer->named, type->name)) {
        table_set_string(&writer->named, type->name, writer);
        VECTOR_PUSH(writer->out->arena, &writer->records, type);
    }
}

// A struct with no name to look it up by has its fields in place.
static void put_fields(Writer *writer, const HostType *record) {
    open_member(writer, "fields", "[");
    VECTOR_FOR_EACH (field, &record->fields) {
        open_member(writer, NULL, "{");
        put_string(writer, "name", field->name ? field->name : "");
        put_type(writer, field->type);
        put_number(writer, "offset", field->offset);
        if (field->bit_width) {
            put_number(writer, "bit_offset", field->bit_offset);
            put_number(writer, "bit_width", field->bit_width);
        }
        if (field->type->fields.count && !field->type->name)
            put_fields(writer, field->type);
        close_member(writer, "}");
    }
    close_member(writer, "]");
}

static void put_scratch(Writer *writer, const Scratch *scratch, const char *buffer) {
    static const char *const extents[] = {[EXTENT_ONE] = "one",
                                          [EXTENT_BUFFER] = "buffer",
                                          [EXTENT_DYNAMIC_SHARED] = "dynamic_shared",
                                          [EXTENT_GRID] = "grid",
                                          [EXTENT_WAVE] = "wave"};
    put_string(writer, "extent", extents[scratch->extent]);
    if (scratch->extent == EXTENT_BUFFER)
        put_string(writer, "buffer", buffer);
    put_number(writer, "cell_size", scratch->cell_size);
    put_number(writer, "bytes_per_cell", scratch->bytes_per_cell);
    put_bool(writer, "per_block", scratch->per_block);
}

// They are described as scratch, so a host that has never heard of them still passes memory that serves.
static void put_stray_flags(Writer *writer, const IrParameter *parameter) {
    const uint64_t bytes = (uint64_t)STRAY_FLAG_BYTES * parameter->guarded.count;
    put_scratch(writer, &(Scratch){EXTENT_ONE, STRAY_FLAG_BYTES, .bytes_per_cell = bytes}, NULL);
    open_member(writer, "stray_flags", "[");
    VECTOR_FOR_EACH (fault, &parameter->guarded)
        put_string(writer, NULL, *fault);
    close_member(writer, "]");
}

static const char *role_name(ParameterRole role) {
    switch (role) {
    case ROLE_FIRST_BLOCK: return "first_block";
    case ROLE_GRID: return "grid";
    case ROLE_DISPATCH: return "dispatch";
    case ROLE_STRAY_FLAGS:
    case ROLE_SCRATCH: return "scratch";
    case ROLE_BUFFER_BYTES: return "buffer_bytes";
    case ROLE_SUM_LAYOUT: // any shared size reads as the plain layout, so a host need not have heard of this either
    case ROLE_SHARED_BYTES: return "shared_bytes";
    case ROLE_PHASE: return "phase";
    case ROLE_SOURCE: break;
    }
    return "source";
}

static void put_parameters(Writer *writer, const IrFunction *kernel, const Bindings *bindings, bool hidden) {
    open_member(writer, hidden ? "hidden_parameters" : "parameters", "[");
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const IrParameter *parameter = &kernel->parameters.items[i];
        if ((parameter->role != ROLE_SOURCE) != hidden)
            continue;
        open_member(writer, NULL, "{");
        put_string(writer, "name", parameter->name);
        put_type(writer, parameter->type);
        put_number(writer, "offset", bindings->offsets[i]);
        VECTOR_FOR_EACH (binding, &bindings->buffers)
            if (!binding->holds_variables && binding->parameter == i && parameter->type->kind == HOST_POINTER)
                put_number(writer, "binding", binding->number);
        if (hidden)
            put_string(writer, "role", role_name(parameter->role));
        if (parameter->role == ROLE_BUFFER_BYTES)
            put_string(writer, "buffer", ir_buffer_path(writer->out->arena, kernel, parameter->buffer));
        if (parameter->role == ROLE_SCRATCH)
            put_scratch(writer, &parameter->scratch, ir_buffer_path(writer->out->arena, kernel, parameter->buffer));
        if (parameter->role == ROLE_STRAY_FLAGS)
            put_stray_flags(writer, parameter);
        close_member(writer, "}");
    }
    close_member(writer, "]");
}

static void put_bindings(Writer *writer, const IrFunction *kernel, const Target *target, const Bindings *bindings) {
    open_member(writer, "bindings", "[");
    VECTOR_FOR_EACH (binding, &bindings->buffers) {
        open_member(writer, NULL, "{");
        put_number(writer, "binding", binding->number);
        put_string(writer, "holds", binding->holds_variables ? "variables" : "parameter");
        if (!binding->holds_variables) {
            put_string(writer, "parameter", kernel->parameters.items[binding->parameter].name);
            put_number(writer, "offset", binding->argument_offset);
        }
        put_bool(writer, "written", binding->is_written);
        close_member(writer, "}");
    }
    close_member(writer, "]");
    if (target->family != FAMILY_SPIRV)
        return;
    put_number(writer, "push_offset", bindings->push_offset);
    put_number(writer, "push_bytes", bindings->push_bytes);
    if (bindings->has_argument_buffer)
        put_number(writer, "argument_binding", bindings->argument_binding);
}

static void put_features(Writer *writer, unsigned features) {
    static const struct {
        Feature feature;
        const char *name;
    } names[] = {
        {FEATURE_FLOAT64, "float64"},
        {FEATURE_INT64, "int64"},
        {FEATURE_BUFFER_ATOMIC64, "buffer_atomic64"},
        {FEATURE_SHARED_ATOMIC64, "shared_atomic64"},
        {FEATURE_BUFFER_FLOAT_ADD, "buffer_float_add"},
        {FEATURE_SHARED_FLOAT_ADD, "shared_float_add"},
        {FEATURE_SUBGROUP, "subgroup"},
        {FEATURE_BUFFER_STORAGE8, "buffer_storage8"},
        {FEATURE_BUFFER_STORAGE16, "buffer_storage16"},
        {FEATURE_INT8, "int8"},
        {FEATURE_INT16, "int16"},
        {FEATURE_BUFFER_DOUBLE_ADD, "buffer_double_add"},
    };
    open_member(writer, "features", "[");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (features & names[i].feature)
            put_string(writer, NULL, names[i].name);
    close_member(writer, "]");
}

static void put_kernel(Writer *writer, const char *key, const IrFunction *kernel, const Target *target,
                       unsigned features);

static bool is_settler(const IrFunction *kernel) {
    return kernel->needs.claims || kernel->needs.sorts || kernel->needs.counts;
}

static void put_needs(Writer *writer, const IrFunction *kernel, const Target *target, unsigned features) {
    open_member(writer, "needs", "{");
    put_features(writer, features);
    if (kernel->needs.max_threads)
        put_number(writer, "max_threads", kernel->needs.max_threads);
    put_bool(writer, "one_block_at_a_time", kernel->needs.one_block_at_a_time);
    put_bool(writer, "dispatches_in_order", kernel->needs.dispatches_in_order);
    open_member(writer, "apart", "[");
    VECTOR_FOR_EACH (pair, &kernel->needs.apart) {
        open_member(writer, NULL, "[");
        put_string(writer, NULL, ir_buffer_path(writer->out->arena, kernel, pair->first));
        put_string(writer, NULL, ir_buffer_path(writer->out->arena, kernel, pair->second));
        close_member(writer, "]");
    }
    close_member(writer, "]");
    if (kernel->finisher)
        put_kernel(writer, is_settler(kernel->finisher) ? "settler" : "finisher", kernel->finisher, target, features);
    close_member(writer, "}");
}

static bool is_bound(const Target *target) { return !target_can(target, CAN_POINT); }

// `features` are those that the module as a whole needs.
static void put_kernel(Writer *writer, const char *key, const IrFunction *kernel, const Target *target,
                       unsigned features) {
    Arena *arena = writer->out->arena;
    const Bindings bindings = is_bound(target) ? ir_bindings(arena, kernel, target)
                                               : (Bindings){.offsets = ir_argument_offsets(arena, kernel)};
    open_member(writer, key, "{");
    put_string(writer, "name", kernel->name);
    put_string(writer, "entry", target->family == FAMILY_HLSL ? hlsl_entry_name(arena, kernel) : kernel->entry);
    put_string(writer, "target", target->name);
    put_parameters(writer, kernel, &bindings, false);
    put_parameters(writer, kernel, &bindings, true);
    put_number(writer, "argument_bytes", bindings.offsets[kernel->parameters.count]);
    if (is_bound(target))
        put_bindings(writer, kernel, target, &bindings);
    put_number(writer, "shared_bytes", kernel->needs.shared_bytes);
    put_needs(writer, kernel, target, features | bindings.features);
    close_member(writer, "}");
}

static void put_kernels(Writer *writer, const StubImage *image) {
    const unsigned features =
        image->target->family == FAMILY_SPIRV ? ir_module_features(image->module, image->target) : 0;
    VECTOR_FOR_EACH (kernel, &image->module->functions)
        if (!(*kernel)->is_finisher)
            put_kernel(writer, NULL, *kernel, image->target, features);
}

static void put_variables(Writer *writer, const StubImage *image) {
    const Variables variables =
        is_bound(image->target) ? ir_variables(writer->out->arena, image->module) : (Variables){0};
    VECTOR_FOR_EACH (object, &image->module->objects) {
        if (!stub_is_variable(*object))
            continue;
        open_member(writer, NULL, "{");
        put_string(writer, "name", (*object)->name);
        put_string(writer, "target", image->target->name);
        put_type(writer, (*object)->type);
        put_string(writer, "space", (*object)->space == SPACE_CONSTANT ? "constant" : "device");
        for (uint32_t i = 0; i < variables.objects.count; i++)
            if (variables.objects.items[i] == *object)
                put_number(writer, "offset", variables.offsets[i]);
        close_member(writer, "}");
    }
}

// The list grows as fields name further structs.
static void put_records(Writer *writer) {
    open_member(writer, "structs", "[");
    for (uint32_t i = 0; i < writer->records.count; i++) {
        const HostType *record = writer->records.items[i];
        open_member(writer, NULL, "{");
        put_string(writer, "name", record->name);
        put_number(writer, "size", record->size);
        put_number(writer, "alignment", record->alignment);
        put_fields(writer, record);
        close_member(writer, "}");
    }
    close_member(writer, "]");
}

void write_reflection(const Stub *stub, Text *out) {
    Writer writer = {.out = out, .named = {.arena = out->arena}};
    open_member(&writer, NULL, "{");
    put_number(&writer, "version", REFLECTION_VERSION);
    open_member(&writer, "kernels", "[");
    for (uint32_t i = 0; i < stub->image_count; i++)
        put_kernels(&writer, &stub->images[i]);
    close_member(&writer, "]");
    open_member(&writer, "variables", "[");
    for (uint32_t i = 0; i < stub->image_count; i++)
        put_variables(&writer, &stub->images[i]);
    close_member(&writer, "]");
    put_records(&writer);
    close_member(&writer, "}\n");
}
