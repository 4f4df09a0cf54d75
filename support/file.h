// Reading whole files, and turning text as people save it into one form.
#ifndef KC_SUPPORT_FILE_H
#define KC_SUPPORT_FILE_H

#include "support/arena.h"

typedef struct {
    const char *bytes;
    size_t length;
} Bytes;

// Both return NULL, or else the cause of their failure, to follow "cannot read 'PATH': ".

// Reads a regular file of at most `limit` bytes.
const char *file_read(Arena *arena, const char *path, size_t limit, Bytes *contents);

// Takes UTF-16 and UTF-32 to UTF-8, drops a byte order mark, and ends every line with '\n'. Other bytes stay. The
// result is a copy with a zero byte after it.
const char *file_decode_text(Arena *arena, Bytes *text);

#endif
