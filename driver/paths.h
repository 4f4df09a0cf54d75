// The parts of a path.
#ifndef KC_DRIVER_PATHS_H
#define KC_DRIVER_PATHS_H

#include <string.h>
#include <strings.h>

#include "support/arena.h"

// What follows the last slash.
static inline const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// What precedes the name, with its slash; empty for a bare name.
static inline const char *path_folder(Arena *arena, const char *path) {
    return arena_copy(arena, path, (size_t)(path_name(path) - path));
}

static inline const char *path_without_ending(Arena *arena, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? arena_copy(arena, path, (size_t)(dot - path)) : path;
}

static inline bool path_is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

// In either case, as Windows has it.
static inline bool path_has_ending(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

#endif
