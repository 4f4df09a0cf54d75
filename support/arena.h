// Memory that is freed all at once. A compilation owns one arena; a pass takes a child of it for its scratch data.
#ifndef KC_SUPPORT_ARENA_H
#define KC_SUPPORT_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

// Returns NULL when there is no memory.
Arena *arena_create(void);

// A child is freed with its parent, or earlier by arena_destroy.
Arena *arena_create_child(Arena *parent);
void arena_destroy(Arena *arena);

// Runs `work`. Should memory run out in `arena` or a child of it, the work is abandoned and the result is false. This
// is why no allocation is checked where it is made. Outside such a call, running out of memory aborts.
bool arena_guard(Arena *arena, void (*work)(void *), void *data);

// Zeroed memory for `count` items, aligned for any type.
void *arena_allocate(Arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

// A copy of the bytes with a zero byte after them.
char *arena_copy(Arena *arena, const void *bytes, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_format_list(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

#endif
