#include "support/location.h"

#include "support/vector.h"

SourceFile *source_file_create(Arena *arena, const char *path, const char *text, uint32_t length) {
    VECTOR(uint32_t) starts = {0};
    VECTOR_PUSH(arena, &starts, 0);
    for (uint32_t at = 0; at < length; at++)
        if (text[at] == '\n')
            VECTOR_PUSH(arena, &starts, at + 1);

    SourceFile *file = ARENA_NEW(arena, SourceFile);
    *file = (SourceFile){
        .path = path, .text = text, .length = length, .line_starts = starts.items, .line_count = starts.count};
    return file;
}

static uint32_t line_index(Location location) {
    uint32_t low = 0, high = location.file->line_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (location.file->line_starts[middle] <= location.offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t location_line(Location location) { return line_index(location) + 1 + location.file->line_shift; }

LineColumn location_line_column(Location location) {
    const SourceFile *file = location.file;
    const uint32_t index = line_index(location);
    LineColumn place = {index + 1 + file->line_shift, 1};
    for (uint32_t at = file->line_starts[index]; at < location.offset && at < file->length; at++)
        place.column += (file->text[at] & 0xc0) != 0x80;
    return place;
}

const char *location_line_text(Location location, uint32_t *length) {
    const SourceFile *file = location.file;
    const uint32_t index = line_index(location);
    const uint32_t end = index + 1 < file->line_count ? file->line_starts[index + 1] - 1 : file->length;
    *length = end - file->line_starts[index];
    return file->text + file->line_starts[index];
}

Location location_outermost(Location location) {
    while (location.expansion)
        location = location.expansion->use;
    return location;
}
