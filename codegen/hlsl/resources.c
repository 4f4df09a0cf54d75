// Declares what a kernel reaches by name: its arguments, buffers, shared and local arrays, and tables.
//
// A buffer is a structured buffer of words, which every compiler takes. One that the kernel only reads is an SRV, as
// Direct3D 11.0 has just 8 UAVs. runtime/d3d11_aliases.c relies on each buffer having a line of its own.
#include <inttypes.h>

#include "codegen/hlsl/writer.h"
#include "support/bits.h"

enum { ROW_BYTES = 16 };

static const char *global_name(Writer *writer, const char *wanted) {
    return names_make(&writer->file->names, arena_format(writer->arena, "%s%s", writer->prefix, wanted));
}

// The source's name for what lies at an offset in a parameter, such as `options_size_x`.
static void append_path(Text *path, const HostType *type, uint64_t offset, bool is_word) {
    if (type->kind == HOST_ARRAY && type->element->size) {
        const uint64_t index = offset / type->element->size;
        if (type == host_type_of_role(ROLE_GRID))
            text_format(path, "_%c", "xyz"[index]);
        else
            text_format(path, "_%" PRIu64, index);
        append_path(path, type->element, offset % type->element->size, is_word);
        return;
    }
    VECTOR_FOR_EACH (field, &type->fields)
        if (offset >= field->offset && offset - field->offset < field->type->size) {
            text_format(path, "_%s", field->name ? field->name : "");
            append_path(path, field->type, offset - field->offset, is_word);
            return;
        }
    if (is_word && type->kind == HOST_POINTER)
        text_append(path, offset ? "_address_high" : "_address");
    else if (is_word && type->size == 8)
        text_append(path, offset ? "_high" : "_low");
    else if (is_word && type->size < 4)
        text_append(path, "_word");
}

static const char *argument_name(Writer *writer, uint32_t index, uint32_t offset, bool is_word) {
    const IrParameter *parameter = &writer->kernel->parameters.items[index];
    Text path = {.arena = writer->arena};
    text_append(&path, parameter->name);
    append_path(&path, parameter->type, offset < parameter->type->size ? offset : 0, is_word);
    return global_name(writer, path.bytes);
}

// The rows of the argument block that hold parameters which are read by a variable index. They are one array, since
// nothing in a constant buffer may overlap.
typedef struct {
    uint32_t first, end;
    const char *name; // NULL if there are none
} Rows;

static Rows find_indexed_rows(Writer *writer, const Bindings *bindings) {
    Rows rows = {.first = UINT32_MAX};
    VECTOR_FOR_EACH (root, &writer->roots.list)
        if (root->space == SPACE_PARAMETER) {
            const uint32_t start = bindings->offsets[root->leaf->object->parameter];
            rows.first = (uint32_t)smaller(rows.first, start / ROW_BYTES);
            rows.end = (uint32_t)larger(rows.end, align_up(start + root->leaf->object->size, ROW_BYTES) / ROW_BYTES);
        }
    rows.name = rows.end ? global_name(writer, "argument_rows") : NULL;
    return rows;
}

static bool is_in_rows(Rows rows, uint32_t word) { return word / 4 >= rows.first && word / 4 < rows.end; }

static void declare_parameter_readers(Writer *writer, const Bindings *bindings, Rows rows, Text *out) {
    for (uint32_t i = 0; i < writer->roots.list.count; i++) {
        const Root *root = &writer->roots.list.items[i];
        if (root->space != SPACE_PARAMETER)
            continue;
        const IrObject *object = root->leaf->object;
        writer->arrays[i].name = global_name(writer, arena_format(writer->arena, "%s_word", object->name));
        const uint32_t skipped = bindings->offsets[object->parameter] / 4 - 4 * rows.first;
        const char *index = skipped ? arena_format(writer->arena, "(i + %uu)", skipped) : "i";
        text_format(out, "uint %s(uint i) { return %s[%s / 4u][%s %% 4u]; }\n", writer->arrays[i].name, rows.name,
                    index, index);
    }
}

static void declare_arguments(Writer *writer, const Bindings *bindings, Text *out) {
    const char **words = ARENA_ARRAY(writer->arena, const char *, bindings->argument_bytes / 4);
    const Rows rows = find_indexed_rows(writer, bindings);
    bool has_any = rows.name;
    IR_WALK (value, &writer->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *leaf = value->operands[i];
            if (leaf->op != IR_PARAMETER || leaf->type == IR_POINTER)
                continue;
            const uint32_t word = (bindings->offsets[leaf->parameter.index] + leaf->parameter.offset) / 4;
            if (!words[word] && is_in_rows(rows, word))
                words[word] =
                    arena_format(writer->arena, "%s[%u].%c", rows.name, word / 4 - rows.first, "xyzw"[word % 4]);
            else if (!words[word])
                words[word] = argument_name(writer, leaf->parameter.index, leaf->parameter.offset, true);
            writer->parameters[leaf->id] = words[word];
            has_any = true;
        }
    if (!has_any)
        return;
    text_format(out, "cbuffer %s : register(b0) {\n", global_name(writer, "arguments"));
    for (uint32_t i = 0; i < bindings->argument_bytes / 4; i++)
        if (rows.name && i == 4 * rows.first)
            text_format(out, "    uint4 %s[%u] : packoffset(c%u);\n", rows.name, rows.end - rows.first, rows.first);
        else if (words[i] && !is_in_rows(rows, i))
            text_format(out, "    uint %s : packoffset(c%u.%c);\n", words[i], i / 4, "xyzw"[i % 4]);
    text_append(out, "};\n");
    declare_parameter_readers(writer, bindings, rows, out);
}

static void find_signed_arrays(Writer *writer) {
    IR_WALK (value, &writer->kernel->body)
        if (value->op == IR_ATOMIC && (value->access.atomic == ATOMIC_MIN_S || value->access.atomic == ATOMIC_MAX_S))
            writer->arrays[root_place(&writer->roots, value)].is_signed = true;
}

static void declare_start(Writer *writer, const Root *root, Array *array, Text *out) {
    const IrObject *object = root->leaf->object;
    array->start = global_name(writer, object->name ? object->name : "constants");
    text_format(out, "static const uint %s = %" PRIu64 "u; // in %s\n", array->start,
                variable_offset(&writer->file->variables, object) / ir_size(root->cell), array->name);
}

static void declare_buffer(Writer *writer, const Bindings *bindings, const Binding *binding, Text *out) {
    Array array = {.name = binding->holds_variables ? global_name(writer, "variables")
                                                    : argument_name(writer, binding->parameter, binding->offset, false),
                   .is_uav = binding->is_written,
                   .takes_atomics = binding->is_written};
    IrType cell = IR_VOID;
    bool is_coherent = false;
    for (uint32_t i = 0; i < writer->roots.list.count; i++) {
        const Root *root = &writer->roots.list.items[i];
        if (binding_of_root(bindings, root) != binding)
            continue;
        if (cell != IR_VOID && cell != root->cell)
            report_error(writer->file->diagnostics, writer->kernel->location,
                         "internal error: the variables of an HLSL kernel have cells of two types");
        cell = root->cell;
        is_coherent |= root->is_coherent && binding->is_written;
        array.is_signed |= writer->arrays[i].is_signed;
    }
    for (uint32_t i = 0; i < writer->roots.list.count; i++) {
        const Root *root = &writer->roots.list.items[i];
        if (binding_of_root(bindings, root) != binding)
            continue;
        writer->arrays[i] = array;
        if (binding->holds_variables)
            declare_start(writer, root, &writer->arrays[i], out);
    }
    writer->writes_buffers |= binding->is_written;
    text_format(out, "%s%sStructuredBuffer<%s> %s : register(%c%u);\n", is_coherent ? "globallycoherent " : "",
                binding->is_written ? "RW" : "", type_name(writer->file, cell, array.is_signed), array.name,
                binding->is_written ? 'u' : 't', binding->number);
}

static void declare_shared(Writer *writer, const Root *root, Array *array, Text *out) {
    const IrObject *object = root->leaf->object;
    array->name = global_name(writer, object->name ? object->name : "shared");
    array->is_dynamic = object->is_dynamic;
    array->takes_atomics = true;
    array->cell_count = root_cell_count(root);
    writer->file->uses_dynamic_shared |= object->is_dynamic;
    text_format(out, "groupshared %s %s[", type_name(writer->file, root->cell, array->is_signed), array->name);
    if (object->is_dynamic)
        text_append(out, root->cell == IR_I64 ? "KC_SHARED_WORDS / 2];\n" : "KC_SHARED_WORDS];\n");
    else
        text_format(out, "%" PRIu64 "];\n", array->cell_count);
}

// All kernels of the file share a table.
static void declare_table(File *file, const Root *root, Array *array) {
    const IrObject *object = root->leaf->object;
    array->cell_count = root_cell_count(root);
    array->name = table_find_pointer(&file->tables, object);
    if (array->name)
        return;
    array->name = names_make(&file->names, object->name ? object->name : "table");
    table_set_pointer(&file->tables, object, (void *)array->name);
    text_format(&file->table_text, "\nstatic const uint %s[%" PRIu64 "] = {", array->name, array->cell_count);
    for (uint64_t i = 0; i < array->cell_count; i++)
        text_format(&file->table_text, "%s0x%08xu%s", i % 8 ? " " : "\n    ", ir_initial_word(object, i),
                    i + 1 < array->cell_count ? "," : "\n};\n");
}

void declare_resources(Writer *writer, Text *out) {
    const Bindings bindings = ir_bindings(writer->arena, writer->kernel, writer->file->target);
    find_signed_arrays(writer);
    declare_arguments(writer, &bindings, out);
    VECTOR_FOR_EACH (binding, &bindings.buffers)
        declare_buffer(writer, &bindings, binding, out);
    for (uint32_t i = 0; i < writer->roots.list.count; i++) {
        const Root *root = &writer->roots.list.items[i];
        if (root->space == SPACE_SHARED)
            declare_shared(writer, root, &writer->arrays[i], out);
        else if (root->space != SPACE_LOCAL && !writer->arrays[i].name)
            declare_table(writer->file, root, &writer->arrays[i]);
    }
}

void declare_local_arrays(Writer *writer) {
    for (uint32_t i = 0; i < writer->roots.list.count; i++) {
        const Root *root = &writer->roots.list.items[i];
        if (root->space != SPACE_LOCAL)
            continue;
        Array *array = &writer->arrays[i];
        array->name = names_make(&writer->body->names, root->leaf->object->name);
        array->cell_count = root_cell_count(root);
        write_line(writer, "uint %s[%" PRIu64 "];", array->name, array->cell_count);
    }
}
