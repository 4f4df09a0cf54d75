// A growing run of bytes in an arena: generated text or binary. Start one as `Text text = {.arena = arena}`.
#ifndef KC_SUPPORT_TEXT_H
#define KC_SUPPORT_TEXT_H

#include <stdbool.h>

#include "support/arena.h"

typedef struct {
    Arena *arena;
    char *bytes; // NULL while empty, else followed by a zero byte
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const void *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

bool starts_with(const char *string, const char *start);

#endif
