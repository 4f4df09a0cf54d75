#include "driver/depfile.h"

#include <string.h>

static void write_path(const Compilation *compilation, const char *path, Text *out) {
    if (strpbrk(path, "\n\r"))
        report_error(compilation->diagnostics, (Location){0}, "a Make rule cannot name a path with a line break in it");
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        // Make halves the backslashes that stand before an escaped character.
        for (size_t i = 0; strchr(" \t#:", *at) && i <= backslashes; i++)
            text_append(out, "\\");
        text_append(out, *at == '$' ? "$" : "");
        text_append_bytes(out, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
}

void write_depfile(const Compilation *compilation, const StringList *products, Text *out) {
    const DepfileOptions *options = &compilation->options->depfile;
    // As in gcc, -MT is taken as written, so that it can hold Make's variables.
    const StringList *targets = options->targets.count ? &options->targets : products;
    VECTOR_FOR_EACH (target, targets) {
        text_append(out, target == targets->items ? "" : " ");
        if (targets == products)
            write_path(compilation, *target, out);
        else
            text_append(out, *target);
    }
    text_append(out, ":");
    VECTOR_FOR_EACH (path, &compilation->files_read) {
        text_append(out, " \\\n  ");
        write_path(compilation, *path, out);
    }
    text_append(out, "\n");
    VECTOR_FOR_EACH (path, &compilation->files_read)
        if (options->phony && strcmp(*path, compilation->options->frontend.path) != 0) {
            write_path(compilation, *path, out);
            text_append(out, ":\n");
        }
}
