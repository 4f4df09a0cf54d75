#include "driver/cli/installation.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

// The folder that holds include/ and lib/: the program's own in a build tree, the one above in an installation.
static const char *find_prefix(Arena *arena) {
    char *path = arena_allocate(arena, PATH_MAX + 1, 1);
    if (readlink("/proc/self/exe", path, PATH_MAX) < 0)
        return NULL;
    char *slash;
    for (unsigned level = 0; level < 2 && (slash = strrchr(path, '/')); level++) {
        *slash = '\0';
        if (access(arena_format(arena, "%s/lib/libkcrt.a", path), F_OK) == 0)
            return path;
    }
    return NULL;
}

// Escaped for the shell, as pkg-config does, so that the flags work in a Makefile and under `eval`.
static const char *escaped(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    for (; *path; path++)
        text_format(&text, "%s%c", strchr(" \t\n\\\"'`$&|;<>()[]{}*?!#", *path) ? "\\" : "", *path);
    return text_string(&text);
}

bool print_build_flags(const Options *options, Diagnostics *diagnostics, Text *out) {
    const char *prefix = find_prefix(out->arena);
    if (!prefix) {
        report_error(diagnostics, (Location){0},
                     "cannot find lib/libkcrt.a beside this program or in the folder above; "
                     "move an installation of kc as a whole");
        return false;
    }
    prefix = escaped(out->arena, prefix);
    if (options->cflags)
        text_format(out, "-I%s/include%s", prefix, options->libs ? " " : "");
    if (options->libs)
        text_format(out, "-L%s/lib -lkcrt -ldl -lm -pthread", prefix);
    text_append(out, "\n");
    return true;
}
