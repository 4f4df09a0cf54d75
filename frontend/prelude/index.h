// The prelude's files, and the names that each declares. The build writes these tables with make_index.c.
#ifndef KC_FRONTEND_PRELUDE_INDEX_H
#define KC_FRONTEND_PRELUDE_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *path, *text;
    size_t length;
} PreludeFile;

typedef struct {
    const char *name;
    size_t file;
} PreludeEntry;

extern const PreludeFile prelude_files[];
extern const PreludeEntry prelude_entries[]; // sorted by name
extern const size_t prelude_file_count, prelude_entry_count;

// The names inside such a namespace are left out of the index, so that a program's own `root` or `add` loads nothing.
static inline bool is_private_namespace(const char *name) { return strncmp(name, "__kc_", strlen("__kc_")) == 0; }

#endif
