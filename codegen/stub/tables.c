// Initialisers are positional and whole, which C99 and every C++ take without a warning.
#include "codegen/stub/tables.h"

#include <inttypes.h>
#include <string.h>

#include "codegen/stub/spelling.h"
#include "codegen/stub/stub.h"

enum { WORDS_A_LINE = 9 };

typedef struct {
    Arena *arena;
    Text *out;
    const kc_module *module;
    const kc_image *image;
    const char *stem;          // of the image's names
    const char *symbol_prefix; // of the object file
} Writer;

static const char *quoted(const Writer *writer, const char *string) {
    Text text = {.arena = writer->arena};
    append_string(&text, string, strlen(string));
    return text.bytes;
}

// Each function that defines something gives its name, or NULL's where there is nothing to define.
static const char *define_bytes(const Writer *writer, const char *part, const void *bytes, uint64_t length) {
    if (!length)
        return "NULL";
    const char *name = arena_format(writer->arena, "%s_%s", writer->stem, part);
    text_format(writer->out, "static const char %s[] =\n    ", name);
    append_string(writer->out, bytes, length);
    text_append(writer->out, ";\n\n");
    return name;
}

static const char *define_code(const Writer *writer) {
    const kc_image *image = writer->image;
    if (image->api != KC_VULKAN || !image->code_bytes)
        return define_bytes(writer, "code", image->code, image->code_bytes);
    const char *name = arena_format(writer->arena, "%s_code", writer->stem);
    text_format(writer->out, "static const uint32_t %s[] = {", name);
    for (uint64_t i = 0; i < image->code_bytes / 4; i++) {
        uint32_t word;
        memcpy(&word, (const char *)image->code + 4 * i, sizeof word);
        text_format(writer->out, "%s0x%" PRIx32 ",", i % WORDS_A_LINE ? " " : "\n    ", word);
    }
    text_append(writer->out, "\n};\n\n");
    return name;
}

static const char *define_parameters(const Writer *writer, const kc_entry *entry) {
    static const char *const roles[] = {"VALUE",        "BUFFER",       "FIRST_BLOCK", "GRID",       "SCRATCH",
                                        "BUFFER_BYTES", "SHARED_BYTES", "DISPATCH",    "FIELD",      "STORAGE",
                                        "STRAY_FLAGS",  "GUARDED",      "PHASE",       "SUM_LAYOUT", "TERMS"};
    if (!entry->parameter_count)
        return "NULL";
    const char *name = arena_format(writer->arena, "%s_parameters_%s", writer->stem, entry->symbol);
    text_format(writer->out, "static const kc_parameter %s[] = {\n", name);
    for (const kc_parameter *p = entry->parameters; p != entry->parameters + entry->parameter_count; p++)
        text_format(writer->out, "    {%s, KC_ROLE_%s, %u, %u, %u, %u, %u, %u, %u, %u, %" PRIu64 "%s},\n",
                    quoted(writer, p->name), roles[p->role], p->flags, p->offset, p->size, p->binding, p->alignment,
                    p->source, p->extent, p->cell_size, p->bytes_per_cell, p->bytes_per_cell > INT64_MAX ? "u" : "");
    text_append(writer->out, "};\n");
    return name;
}

static const char *define_pairs(const Writer *writer, const kc_entry *entry) {
    if (!entry->apart_count)
        return "NULL";
    const char *name = arena_format(writer->arena, "%s_apart_%s", writer->stem, entry->symbol);
    text_format(writer->out, "static const uint32_t %s[][2] = {", name);
    for (uint32_t i = 0; i < entry->apart_count; i++)
        text_format(writer->out, "%s{%u, %u}", i ? ", " : "", entry->apart[i][0], entry->apart[i][1]);
    text_append(writer->out, "};\n");
    return name;
}

// The address of something in the object file, which it declares.
static const char *object_symbol(const Writer *writer, const char *type, const char *symbol, bool is_array) {
    if (writer->image->api != KC_CPU)
        return "NULL";
    text_format(writer->out, "extern %s %s%s%s;\n", type, writer->symbol_prefix, symbol, is_array ? "[]" : "");
    return arena_format(writer->arena, "%s%s%s", is_array ? "" : "&", writer->symbol_prefix, symbol);
}

static const char *entry_initialiser(const Writer *writer, const kc_entry *entry) {
    const char *finisher = "NULL";
    if (entry->finisher) {
        const char *initialiser = entry_initialiser(writer, entry->finisher);
        finisher = arena_format(writer->arena, "&%s_finisher_%s", writer->stem, entry->symbol);
        text_format(writer->out, "static const kc_entry %s =\n    %s;\n", finisher + 1, initialiser);
    }
    const char *parameters = define_parameters(writer, entry);
    const char *pairs = define_pairs(writer, entry);
    const char *cpu = object_symbol(writer, "const kc_cpu_kernel", entry->symbol, false);
    return arena_format(
        writer->arena, "{%s, %s, %u, %u, %u, %u, %u, %u, %u, %u,\n     %u, %s, %u, %s, %s, %s, NULL, 0}",
        quoted(writer, entry->name), quoted(writer, entry->symbol), entry->flags, entry->features, entry->max_threads,
        entry->shared_bytes, entry->argument_bytes, entry->push_offset, entry->push_bytes, entry->argument_binding,
        entry->parameter_count, parameters, entry->apart_count, pairs, finisher, cpu);
}

static const char *define_array(const Writer *writer, const char *type, const char *part, const Text *rows) {
    if (!rows->length)
        return "NULL";
    const char *name = arena_format(writer->arena, "%s_%s", writer->stem, part);
    text_format(writer->out, "static const %s %s[] = {\n%s};\n\n", type, name, rows->bytes);
    return name;
}

static const char *define_entries(const Writer *writer) {
    Text rows = {.arena = writer->arena};
    for (uint32_t i = 0; i < writer->module->kernel_count; i++)
        text_format(&rows, "    %s,\n", entry_initialiser(writer, &writer->image->entries[i]));
    return define_array(writer, "kc_entry", "entries", &rows);
}

static const char *define_variables(const Writer *writer) {
    Text rows = {.arena = writer->arena};
    for (uint32_t i = 0; i < writer->module->variable_count; i++) {
        const kc_variable *variable = &writer->image->variables[i];
        text_format(&rows, "    {%s, %" PRIu64 ", %s, %s, %" PRIu64 "},\n", quoted(writer, variable->name),
                    variable->bytes, object_symbol(writer, "char", variable->symbol, true),
                    quoted(writer, variable->symbol), variable->offset);
    }
    return define_array(writer, "kc_variable", "variables", &rows);
}

static void write_image(const Writer *writer, Text *rows) {
    static const char *const apis[] = {"KC_CPU", "KC_CUDA", "KC_VULKAN", "KC_D3D11"};
    const kc_image *image = writer->image;
    text_format(writer->out, "// -target=%s\n\n", as_comment(writer->arena, image->target));
    // mingw links such an object without complaint, and then calls it by another convention.
    if (image->api == KC_CPU)
        text_append(writer->out, "#ifdef _WIN32\n#error \"kc's cpu target is not for Windows\"\n#endif\n\n");
    const char *code = define_code(writer);
    const char *initial = define_bytes(writer, "storage", image->storage.initial, image->storage.initial_bytes);
    const char *entries = define_entries(writer);
    const char *variables = define_variables(writer);
    text_format(rows, "    {%s, %s, %u, {%uu, %uu, %uu}, {%u, %u, %u},\n", quoted(writer, image->target),
                apis[image->api], image->version, image->max_groups[0], image->max_groups[1], image->max_groups[2],
                image->max_block[0], image->max_block[1], image->max_block[2]);
    text_format(rows, "     %s, %" PRIu64 ", %s, %s, {%" PRIu64 ", %" PRIu64 ", %s}},\n", code, image->code_bytes,
                entries, variables, image->storage.bytes, image->storage.initial_bytes, initial);
}

void write_tables(const kc_module *module, Text *out) {
    Arena *arena = out->arena;
    const char *prefix = stub_prefix(arena, module->name);
    Writer writer = {arena, out, module, NULL, NULL, stub_symbol_prefix(arena, module->name)};
    Text rows = {.arena = arena};
    for (uint32_t i = 0; i < module->image_count; i++) {
        writer.image = &module->images[i];
        writer.stem = arena_format(arena, "kc_%s_%u", prefix, i);
        write_image(&writer, &rows);
    }
    writer.stem = arena_format(arena, "kc_%s", prefix);
    const char *images = define_array(&writer, "kc_image", "images", &rows);
    text_format(out, "const kc_module kc_module_%s = {%u, %s, %u, %u, %u, %s};\n", prefix, module->format,
                quoted(&writer, module->name), module->kernel_count, module->variable_count, module->image_count,
                images);
}
