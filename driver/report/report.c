// Each target is compiled once more for the page, with -g and -explain, so that asking for a report changes no other
// output. A source line and the lines of code that came from it carry the same key, which page.js follows.
#include "driver/report/report.h"

#include <string.h>

#include "driver/escape.h"
#include "driver/paths.h"
#include "driver/report/listing.h"

static const unsigned char style[] = {
#include "driver/report/page.css.inc"
};
static const unsigned char script[] = {
#include "driver/report/page.js.inc"
};

typedef struct {
    const SourceFile *source;
    uint32_t first_key; // that of its first line
    Text *messages;     // under each line, as HTML
} ShownFile;

typedef struct {
    Arena *arena;
    VECTOR(ShownFile *) files;
    Table files_by_path;
    uint32_t key_count;
    Text general_messages; // those with no place in the source
    Text tabs, listings;
} Page;

static void write_string(const char *string, Text *out) { write_html_text(string, strlen(string), out); }

// NULL for a place that is not in the user's files.
static ShownFile *show_file(Page *page, Location location) {
    const SourceFile *source = location_outermost(location).file;
    if (!source || source->is_builtin)
        return NULL;
    ShownFile *file = table_find_string(&page->files_by_path, source->path);
    if (file)
        return file;
    file = ARENA_NEW(page->arena, ShownFile);
    *file = (ShownFile){source, page->key_count, ARENA_ARRAY(page->arena, Text, source->line_count)};
    page->key_count += source->line_count;
    table_set_string(&page->files_by_path, source->path, file);
    VECTOR_PUSH(page->arena, &page->files, file);
    return file;
}

static void add_message(Page *page, uint32_t target, const Diagnostic *message) {
    const ShownFile *file = show_file(page, message->location);
    const uint32_t line = file ? location_line_column(location_outermost(message->location)).line : 0;
    Text *out = file && line <= file->source->line_count ? &file->messages[line - 1] : &page->general_messages;
    out->arena = page->arena;
    const char *severity = severity_name(message->severity);
    text_format(out, "<p class=\"%s\" data-target=\"%u\"><b>%s</b> ", severity, target, severity);
    write_string(message->message, out);
    text_append(out, "</p>\n");
}

// HLSL cannot spell every path, and has '_' or '/' in place of some bytes.
static bool is_spelling_of(const char *spelled, const char *path) {
    for (; *spelled && *path; spelled++, path++)
        if (*spelled != *path && !strchr("_/", *spelled))
            return false;
    return *spelled == *path;
}

static const ShownFile *find_file(const Page *page, const char *spelled) {
    const ShownFile *found = table_find_string(&page->files_by_path, spelled);
    VECTOR_FOR_EACH (file, &page->files)
        if (!found && is_spelling_of(spelled, (*file)->source->path))
            found = *file;
    return found;
}

static void add_listing(Page *page, uint32_t target, const Text *code) {
    const Listing listing = read_listing(page->arena, code);
    Text *out = &page->listings;
    text_format(out, "<div class=\"lines\" data-target=\"%u\">\n", target);
    VECTOR_FOR_EACH (line, &listing) {
        const ShownFile *file = line->path ? find_file(page, line->path) : NULL;
        if (file && line->line <= file->source->line_count)
            text_format(out, "<div data-key=\"%u\" data-line=\"%u\">", file->first_key + line->line - 1, line->line);
        else
            text_append(out, "<div>");
        write_string(line->text, out);
        text_append(out, "</div>\n");
    }
    text_append(out, "</div>\n");
}

static bool add_target(Page *page, const Compilation *outer, const char *name, uint32_t index) {
    Options options = *outer->options;
    options.with_lines = true;
    options.dump_ir = false;
    const Target *target = &options.targets.items[index];
    Diagnostics diagnostics = {.arena = page->arena, .explain = true, .no_warnings = options.no_warnings};
    Compilation compilation = {.arena = page->arena, .diagnostics = &diagnostics, .options = &options};
    Text code = {.arena = page->arena};
    const IrModule *module = compile_to_ir(&compilation, target);
    if (!module || !compile_to_code(&compilation, module, target, (CodeOptions){name, true}, &code)) {
        VECTOR_FOR_EACH (message, &diagnostics.list)
            if (message->severity == SEVERITY_ERROR)
                report_error(outer->diagnostics, message->location, "for the report: %s", message->message);
        return false;
    }

    VECTOR_FOR_EACH (kernel, &module->functions) {
        show_file(page, (*kernel)->location);
        IR_WALK (value, &(*kernel)->body)
            show_file(page, value->location);
    }
    VECTOR_FOR_EACH (message, &diagnostics.list)
        add_message(page, index, message);
    add_listing(page, index, &code);
    text_format(&page->tabs, "<button value=\"%u\">%s</button>", index, target->name);
    return true;
}

static void write_source(const ShownFile *file, Text *out) {
    const SourceFile *source = file->source;
    text_append(out, "<h2>");
    write_string(source->path, out);
    text_append(out, "</h2>\n<div class=\"lines\">\n");
    for (uint32_t i = 0; i < source->line_count && source->line_starts[i] < source->length; i++) {
        uint32_t length;
        const char *text = location_line_text((Location){source, NULL, source->line_starts[i]}, &length);
        text_format(out, "<div data-key=\"%u\" data-line=\"%u\">", file->first_key + i, i + 1);
        write_html_text(text, length, out);
        text_format(out, "</div>\n%s", text_string(&file->messages[i]));
    }
    text_append(out, "</div>\n");
}

static void write_page(const Page *page, const char *title, Text *out) {
    text_append(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    write_string(title, out);
    text_format(out, " - kc</title>\n<style>\n%.*s</style>\n<header><h1>", (int)sizeof style, (const char *)style);
    write_string(title, out);
    text_format(out, "</h1><nav>%s</nav><span>Click a line to see its counterpart.</span></header>\n",
                text_string(&page->tabs));
    text_format(out, "<main>\n<section id=\"source\">\n%s", text_string(&page->general_messages));
    VECTOR_FOR_EACH (file, &page->files)
        write_source(*file, out);
    text_format(out, "</section>\n<section id=\"code\">\n%s</section>\n</main>\n<script>\n%.*s</script>\n</html>\n",
                text_string(&page->listings), (int)sizeof script, (const char *)script);
}

bool write_report(const Compilation *compilation, const char *name, Text *out) {
    Arena *arena = compilation->arena;
    Page page = {
        .arena = arena, .files_by_path = {.arena = arena}, .tabs = {.arena = arena}, .listings = {.arena = arena}};
    for (uint32_t i = 0; i < compilation->options->targets.count; i++)
        if (!add_target(&page, compilation, name, i))
            return false;
    write_page(&page, path_name(compilation->options->frontend.path), out);
    return true;
}
