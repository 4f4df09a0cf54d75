#include "support/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer every allocation is a chunk of its own, so that an overrun is seen.
#ifdef __SANITIZE_ADDRESS__
enum { SMALLEST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20 };
#endif

typedef struct Chunk {
    struct Chunk *next;
    max_align_t bytes[];
} Chunk;

struct Arena {
    Chunk *chunks;
    char *unused;
    size_t unused_size, next_chunk_size;
    Arena *parent, *first_child, *next_sibling;
    jmp_buf *escape;
};

static _Noreturn void run_out(const Arena *arena) {
    for (; arena; arena = arena->parent)
        if (arena->escape)
            longjmp(*arena->escape, 1);
    abort();
}

Arena *arena_create(void) {
    Arena *arena = calloc(1, sizeof *arena);
    if (arena)
        arena->next_chunk_size = SMALLEST_CHUNK;
    return arena;
}

Arena *arena_create_child(Arena *parent) {
    Arena *child = arena_create();
    if (!child)
        run_out(parent);
    child->parent = parent;
    child->next_sibling = parent->first_child;
    parent->first_child = child;
    return child;
}

static void release(Arena *arena) {
    for (Arena *child = arena->first_child, *next; child; child = next) {
        next = child->next_sibling;
        release(child);
    }
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    free(arena);
}

void arena_destroy(Arena *arena) {
    if (!arena)
        return;
    if (arena->parent) {
        Arena **link = &arena->parent->first_child;
        while (*link != arena)
            link = &(*link)->next_sibling;
        *link = arena->next_sibling;
    }
    release(arena);
}

bool arena_guard(Arena *arena, void (*work)(void *), void *data) {
    jmp_buf escape;
    jmp_buf *const outer = arena->escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return false;
    }
    arena->escape = &escape;
    work(data);
    arena->escape = outer;
    return true;
}

static char *add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        run_out(arena);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        run_out(arena);
    if (size >= arena->next_chunk_size / 2)
        return add_chunk(arena, size);

    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->unused || size > arena->unused_size) {
        arena->unused = add_chunk(arena, arena->next_chunk_size);
        arena->unused_size = arena->next_chunk_size;
        if (arena->next_chunk_size != LARGEST_CHUNK)
            arena->next_chunk_size *= 2;
    }
    char *bytes = arena->unused;
    arena->unused += size;
    arena->unused_size -= size;
    return bytes;
}

char *arena_copy(Arena *arena, const void *bytes, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        run_out(arena);
    char *text = arena_allocate(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}
