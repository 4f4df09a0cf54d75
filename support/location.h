// Source files and places in them.
#ifndef KC_SUPPORT_LOCATION_H
#define KC_SUPPORT_LOCATION_H

#include <stdint.h>

#include "support/arena.h"

typedef struct SourceFile SourceFile;
typedef struct Expansion Expansion;

// Where a token is spelled, and the macro use that brought it in. A zeroed location is nowhere.
typedef struct {
    const SourceFile *file;
    const Expansion *expansion;
    uint32_t offset;
} Location;

struct Expansion {
    const char *macro;
    Location use;
};

struct SourceFile {
    const char *path;
    const char *text; // UTF-8 outside comments; lines end in '\n'
    uint32_t length;
    const uint32_t *line_starts;
    uint32_t line_count;
    uint32_t line_shift; // what #line adds to the number of a line, modulo 2^32
    bool is_builtin;     // a part of kc, such as the prelude
};

// Counted from 1. A column counts characters, not bytes.
typedef struct {
    uint32_t line, column;
} LineColumn;

// Indexes the lines of `text`. Neither string is copied.
SourceFile *source_file_create(Arena *arena, const char *path, const char *text, uint32_t length);

// These take a location that has a file.
uint32_t location_line(Location location);
LineColumn location_line_column(Location location);
const char *location_line_text(Location location, uint32_t *length);

// The use of the outermost macro, or the location itself outside any macro.
Location location_outermost(Location location);

#endif
