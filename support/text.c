#include "support/text.h"

#include <stdio.h>
#include <string.h>

static void make_room(Text *text, size_t extra) {
    if (text->length + extra < text->capacity)
        return;
    text->capacity = 2 * (text->length + extra) + 64;
    char *bytes = arena_allocate(text->arena, text->capacity, 1);
    if (text->length)
        memcpy(bytes, text->bytes, text->length);
    text->bytes = bytes;
}

void text_append_bytes(Text *text, const void *bytes, size_t length) {
    make_room(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append(Text *text, const char *string) { text_append_bytes(text, string, strlen(string)); }

void text_format_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0)
        return;
    make_room(text, (size_t)length);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

bool starts_with(const char *string, const char *start) { return strncmp(string, start, strlen(start)) == 0; }
