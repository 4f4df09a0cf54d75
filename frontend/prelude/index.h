// The prelude's files, and the names that each declares. The build writes these tables with make_index.c.
#ifndef KC_FRONTEND_PRELUDE_INDEX_H
#define KC_FRONTEND_PRELUDE_INDEX_H

#include <stddef.h>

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

#endif
