// Writes a stub's two files around its typed functions. Each function only gathers its arguments for the runtime:
//
//     kc_status grid_fill(kc_context *context, kc_launch launch, kc_buffer out, int32_t value) {
//         const void *const kc_arguments[] = {&out, &value};
//         return kc_stub_launch(context, &kc_module_grid, 0, &launch, kc_arguments);
//     }
#include "codegen/stub/stub.h"

#include "codegen/stub/agreement.h"
#include "codegen/stub/mirror.h"
#include "codegen/stub/tables.h"

typedef struct {
    Arena *arena;
    const char *prefix;
    Names names;
    Mirror mirror;
    Text declarations, definitions;
} Writer;

// A kernel's parameters: as the stub declares them, as the runtime takes them, and as a comment describes the buffers.
typedef struct {
    Text declared, gathered, described;
} Parameters;

static const char *claim_public_name(Writer *writer, const char *before, const char *name, const char *after) {
    return claim_name(&writer->names, arena_format(writer->arena, "%s_%s%s%s", writer->prefix, before, name, after));
}

static void write_function(Writer *writer, const char *name, const char *parameters, const char *body) {
    text_format(&writer->declarations, "kc_status %s(kc_context *context, %s);\n", name, parameters);
    text_format(&writer->definitions, "\nkc_status %s(kc_context *context, %s) {\n%s}\n", name, parameters, body);
}

static Parameters spell_parameters(Writer *writer, const IrFunction *kernel) {
    Arena *arena = writer->arena;
    Parameters spelled = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    Names names = {.taken.arena = arena, .outer = &writer->names};
    claim_name(&names, "context");
    claim_name(&names, "launch");
    claim_name(&names, "scratch_bytes");
    text_append(&spelled.declared, "kc_launch launch");
    for (uint32_t i = 0; i < source_parameter_count(kernel); i++) {
        const HostType *type = kernel->parameters.items[i].type;
        const char *name = claim_name(&names, kernel->parameters.items[i].name);
        text_format(&spelled.gathered, "%s&%s", i ? ", " : "", name);
        if (type->kind != HOST_POINTER) {
            text_format(&spelled.declared, ", %s", mirror_declaration(&writer->mirror, type, name));
            continue;
        }
        text_format(&spelled.declared, ", kc_buffer %s", name);
        text_format(&spelled.described, "//   %s: %s%s\n", name, type->points_at_const ? "const " : "",
                    mirror_declaration(&writer->mirror, type->element, ""));
    }
    return spelled;
}

static void write_kernel(Writer *writer, const IrFunction *kernel, uint32_t number, const char *name) {
    Arena *arena = writer->arena;
    const char *scratch_name = claim_public_name(writer, "", kernel->entry, "_scratch");
    const Parameters parameters = spell_parameters(writer, kernel);
    text_format(&writer->declarations, "// Launches %s.%s\n%s", as_comment(arena, kernel->name),
                parameters.described.length ? " Its buffers hold:" : "", text_string(&parameters.described));

    const char *gather = arena_format(arena, "    const void *const kc_arguments[] = {%s};\n",
                                      parameters.gathered.length ? parameters.gathered.bytes : "NULL");
    const char *call = arena_format(arena, "context, &kc_module_%s, %u, &launch, kc_arguments", writer->prefix, number);
    write_function(writer, name, parameters.declared.bytes,
                   arena_format(arena, "%s    return kc_stub_launch(%s);\n", gather, call));
    write_function(writer, scratch_name, arena_format(arena, "%s, uint64_t *scratch_bytes", parameters.declared.bytes),
                   arena_format(arena, "%s    return kc_stub_scratch(%s, scratch_bytes);\n", gather, call));
    text_append(&writer->declarations, "\n");
}

// An array of any rank is copied as a run of its elements.
static void write_variable(Writer *writer, const IrObject *variable, uint32_t number) {
    Arena *arena = writer->arena;
    const bool is_array = variable->type->kind == HOST_ARRAY;
    const HostType *element = variable->type;
    while (element->kind == HOST_ARRAY)
        element = element->element;
    const char *type = mirror_declaration(&writer->mirror, element, "");
    const char *body = arena_format(
        arena,
        "    kc_buffer part;\n"
        "    const kc_status status = kc_stub_elements(context, &kc_module_%s, %u, sizeof(%s), %s, &part);\n"
        "    return status ? status : ",
        writer->prefix, number, type, is_array ? "first, count" : "0, 1");
    const char *range = "uint64_t first, uint64_t count";

    text_format(&writer->declarations, "// %s\n",
                mirror_declaration(&writer->mirror, variable->type, as_comment(arena, variable->name)));
    write_function(
        writer, claim_public_name(writer, "set_", variable->name, ""),
        is_array ? arena_format(arena, "const %s *values, %s", type, range) : arena_format(arena, "%s value", type),
        arena_format(arena, "%skc_write(context, part, %s, part.bytes);\n", body, is_array ? "values" : "&value"));
    write_function(
        writer, claim_public_name(writer, "get_", variable->name, ""),
        is_array ? arena_format(arena, "%s *values, %s", type, range) : arena_format(arena, "%s *value", type),
        arena_format(arena, "%skc_read(context, part, %s, part.bytes);\n", body, is_array ? "values" : "value"));
    text_append(&writer->declarations, "\n");
}

// Kernels get their names first, then types, so that what is seldom used gives way where two would clash.
static void write_functions(Writer *writer, const Exports *exports) {
    StringList names = {0};
    VECTOR_FOR_EACH (kernel, &exports->kernels)
        VECTOR_PUSH(writer->arena, &names, claim_public_name(writer, "", (*kernel)->entry, ""));
    VECTOR_FOR_EACH (kernel, &exports->kernels)
        for (uint32_t i = 0; i < source_parameter_count(*kernel); i++)
            mirror_type(&writer->mirror, (*kernel)->parameters.items[i].type);
    VECTOR_FOR_EACH (variable, &exports->variables)
        mirror_type(&writer->mirror, (*variable)->type);
    for (uint32_t i = 0; i < names.count; i++)
        write_kernel(writer, exports->kernels.items[i], i, names.items[i]);
    for (uint32_t i = 0; i < exports->variables.count; i++)
        write_variable(writer, exports->variables.items[i], i);
}

static const char open_c[] = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
static const char close_c[] = "\n#ifdef __cplusplus\n}\n#endif\n";

static void write_header(const Writer *writer, const Stub *stub, Text *out) {
    const char *name = as_comment(writer->arena, stub->name);
    text_format(out,
                "// The kernels of '%s'. Written by kc: do not edit. Build with %s.kc.c and kc's runtime library.\n",
                name, name);
    text_append(out, "// A function that ends in _scratch checks a launch, runs nothing, and gives the device memory "
                     "that it adds.\n");
    text_format(out, "#ifndef KC_STUB_OF_%s\n#define KC_STUB_OF_%s\n\n#include <kc.h>\n\n%s", writer->prefix,
                writer->prefix, open_c);
    text_append(out, text_string(&writer->mirror.definitions));
    text_append(out, text_string(&writer->declarations));
    text_format(out, "extern const kc_module kc_module_%s;\n%s\n#endif\n", writer->prefix, close_c);
}

static void write_source(const Writer *writer, const kc_module *module, const Text *header, Text *out) {
    text_format(out, "// The device code of '%s', and how to launch it. Written by kc: do not edit.\n",
                as_comment(writer->arena, module->name));
    if (is_includable(module->name))
        text_format(out, "#include \"%s.kc.h\"\n", module->name);
    else
        text_append(out, text_string(header));
    text_append(out, "\n#include <kc_stub.h>\n#include <stddef.h>\n\n");
    text_append(out, "#ifdef __GNUC__\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n#endif\n\n");
    text_append(out, open_c);
    if (writer->mirror.checks.length)
        text_format(out, "// An error here means that this compiler lays a struct out differently from the device.\n%s",
                    writer->mirror.checks.bytes);
    write_tables(module, out);
    text_append(out, text_string(&writer->definitions));
    text_append(out, close_c);
}

bool stub_emit(const Stub *stub, Diagnostics *diagnostics, Text *header, Text *source) {
    Arena *arena = arena_create_child(header->arena);
    const kc_module *module = stub_describe(arena, stub, diagnostics);
    if (module) {
        Writer writer = {.arena = arena,
                         .prefix = stub_prefix(arena, stub->name),
                         .names.taken.arena = arena,
                         .declarations.arena = arena,
                         .definitions.arena = arena};
        writer.mirror =
            (Mirror){arena, writer.prefix, &writer.names, {.arena = arena}, {.arena = arena}, {.arena = arena}};
        const Exports exports = module_exports(arena, stub->images[0].module);
        write_functions(&writer, &exports);
        write_header(&writer, stub, header);
        write_source(&writer, module, header, source);
    }
    arena_destroy(arena);
    return module != NULL;
}
