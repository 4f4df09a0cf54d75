#include "codegen/stub/spelling.h"

#include <string.h>

#include "codegen/stub/stub.h"

enum { STRING_PIECE = 200 };

// The keywords of C and C++, and the object-like macros and types that common headers and compilers define.
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default"
    " delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch"
    " template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using "
    "virtual"
    " void volatile wchar_t while xor xor_eq"
    " BUFSIZ CONST EOF FALSE FILE I IN INFINITY NAN NULL OUT TRUE WIN32 WIN64 cdecl complex errno far i386 imaginary"
    " interface linux near noreturn offsetof pascal small stderr stdin stdout unix ";

static bool ends_with(const char *string, const char *end) {
    return strlen(string) >= strlen(end) && strcmp(string + strlen(string) - strlen(end), end) == 0;
}

static bool is_standard_name(const char *name) {
    static const char *const types[] = {"int", "uint", "size_t", "ptrdiff_t", "max_align_t"};
    static const char *const limits[] = {"INT", "UINT", "SIZE_", "PTRDIFF_", "WCHAR_", "WINT_", "SIG_ATOMIC_"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (starts_with(name, types[i]) && ends_with(name, "_t"))
            return true;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (starts_with(name, limits[i]) &&
            (ends_with(name, "_MAX") || ends_with(name, "_MIN") || ends_with(name, "_WIDTH")))
            return true;
    return false;
}

static bool is_runtime_name(const char *name) { return starts_with(name, "kc_") || starts_with(name, "KC_"); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }

// `a::b<int, -1>` becomes `a_b_int_1`. Bytes outside ASCII are kept as hex digits, so that such names stay distinct.
static const char *as_identifier(Arena *arena, const char *name) {
    Text text = {.arena = arena};
    bool has_gap = false;
    for (const char *c = name; *c; c++) {
        const bool is_plain = is_letter(*c) || is_digit(*c) || (*c == '_' && text.length);
        if (!is_plain && !(*c & 0x80)) {
            has_gap = text.length && text.bytes[text.length - 1] != '_';
            continue;
        }
        text_append(&text, has_gap ? "_" : !text.length && is_digit(*c) ? "k" : "");
        if (is_plain)
            text_append_bytes(&text, c, 1);
        else
            text_format(&text, "x%02x", (unsigned char)*c);
        has_gap = false;
    }
    return text.length ? text.bytes : "unnamed";
}

static bool is_taken(const Names *names, const char *name) {
    return names && (table_find_string(&names->taken, name) || is_taken(names->outer, name));
}

const char *claim_name(Names *names, const char *wanted) {
    Arena *arena = names->taken.arena;
    const char *stem = as_identifier(arena, wanted);
    if (is_runtime_name(stem))
        stem = arena_format(arena, "my_%s", stem);
    else if (is_standard_name(stem) || strstr(reserved_words, arena_format(arena, " %s ", stem)))
        stem = arena_format(arena, "%s_", stem);

    // Each name keeps the last number that was put after it.
    const char *name = stem;
    unsigned *number = table_find_string(&names->taken, stem);
    unsigned last = number ? *number : 1;
    while (is_taken(names, name))
        name = arena_format(arena, "%s_%u", stem, ++last);
    if (number)
        *number = last;
    number = ARENA_NEW(arena, unsigned);
    *number = 1;
    table_set_string(&names->taken, name, number);
    return name;
}

const char *stub_prefix(Arena *arena, const char *name) {
    const char *prefix = arena_format(arena, "%s_", as_identifier(arena, name));
    return arena_format(arena, "%s%.*s", is_runtime_name(prefix) ? "my_" : "", (int)strlen(prefix) - 1, prefix);
}

const char *stub_symbol_prefix(Arena *arena, const char *name) {
    return arena_format(arena, "kc_code_%s_", stub_prefix(arena, name));
}

// A question mark could start a trigraph.
static bool is_harmless(char c) { return c >= ' ' && c <= '~' && c != '\\' && c != '?'; }

static void append_escaped(Text *text, char c) {
    if (c == '\n' || c == '\t')
        text_append(text, c == '\n' ? "\\n" : "\\t");
    else if (c == '"' || c == '\\' || c == '?')
        text_format(text, "\\%c", c);
    else if (is_harmless(c))
        text_append_bytes(text, &c, 1);
    else
        text_format(text, "\\%03o", (unsigned char)c);
}

void append_string(Text *text, const void *bytes, size_t length) {
    const char *characters = bytes;
    size_t start = text->length;
    text_append(text, "\"");
    for (size_t i = 0; i < length; i++) {
        append_escaped(text, characters[i]);
        if (i + 1 < length && (characters[i] == '\n' || text->length - start > STRING_PIECE)) {
            text_append(text, "\"\n    \"");
            start = text->length;
        }
    }
    text_append(text, "\"");
}

const char *as_comment(Arena *arena, const char *string) {
    char *copy = arena_copy(arena, string, strlen(string));
    for (char *c = copy; *c; c++)
        if (!is_harmless(*c))
            *c = '_';
    return copy;
}

bool is_includable(const char *name) {
    for (const char *c = name; *c; c++)
        if (!is_harmless(*c) || *c == '"' || *c == '\'')
            return false;
    return true;
}
