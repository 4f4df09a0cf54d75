// Direct3D 11 binds a buffer that is written to one register only, and its compiler takes different registers for
// different memory. So where two pointers of a launch share memory, the shader is compiled with one name for both:
//
//     StructuredBuffer<uint> source : register(t1);    becomes    #define source target
#include "d3d11_device.h"

#ifdef _WIN32
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 256 }; // room for two of the longest names that the back end writes

// A line such as `RWStructuredBuffer<uint> name : register(u0);`.
typedef struct {
    char *line, *type, *name, *end;
    int name_length;
} Declaration;

static char *line_start(const char *source, char *place) {
    while (place > source && place[-1] != '\n')
        place--;
    return place;
}

// A kernel's buffers are the last that are declared before its function, and each has a number of its own.
static bool find_declaration(char *source, const char *function, unsigned number, Declaration *found) {
    static const char marker[] = " : register(";
    found->line = NULL;
    for (char *at = source; (at = strstr(at, marker)) && at < function; at++) {
        const char *slot = at + strlen(marker);
        char *end = NULL, *line = line_start(source, at), *type = memchr(line, '<', (size_t)(at - line));
        char *close = memchr(line, '>', (size_t)(at - line));
        if (type && close && (*slot == 'u' || *slot == 't') && strtoul(slot + 1, &end, 10) == number)
            *found = (Declaration){line, type, close + 2, end + strcspn(end, "\n"), (int)(at - close - 2)};
    }
    return found->line;
}

static const char *find_function(const char *source, const char *symbol) {
    static const char marker[] = "]\nvoid ";
    const size_t length = strlen(symbol);
    for (const char *at = source; (at = strstr(at, marker));) {
        at += strlen(marker);
        if (strncmp(at, symbol, length) == 0 && at[length] == '(')
            return at;
    }
    return source;
}

// The text must have room for a longer line.
static kc_status replace_declaration(kc_context *context, const kc_entry *entry, char *source, unsigned number,
                                     unsigned replacement) {
    const char *function = find_function(source, entry->symbol);
    Declaration gone, kept;
    if (!find_declaration(source, function, number, &gone) || !find_declaration(source, function, replacement, &kept))
        return kc_fail(context, KC_ERROR_TARGET, "the HLSL of kernel '%s' is not as kc wrote it", entry->name);
    if (strncmp(gone.type, kept.type, (size_t)(kept.name - kept.type)) != 0)
        return kc_fail(context, KC_ERROR_LIMIT,
                       "kernel '%s': two buffers overlap, and a limit of Direct3D 11 is that both or neither then "
                       "take a signed atomicMin or atomicMax",
                       entry->name);
    char line[LONGEST_LINE];
    const int length =
        snprintf(line, sizeof line, "#define %.*s %.*s", gone.name_length, gone.name, kept.name_length, kept.name);
    const size_t kept_length = (size_t)kc_smaller((uint64_t)length, sizeof line - 1);
    memmove(gone.line + kept_length, gone.end, strlen(gone.end) + 1);
    memcpy(gone.line, line, kept_length);
    return KC_OK;
}

kc_status kc_d3d11_merge_buffers(kc_context *context, const kc_job *job, const d3d11_shape *shape, char **source) {
    *source = calloc((size_t)job->image->code_bytes + (size_t)KC_D3D_MAX_BINDINGS * LONGEST_LINE, 1);
    if (!*source)
        return kc_out_of_memory(context);
    memcpy(*source, job->image->code, (size_t)job->image->code_bytes);
    kc_status status = KC_OK;
    for (unsigned i = 0; i < KC_D3D_MAX_BINDINGS && status == KC_OK; i++)
        if (shape->stands_for[i])
            status = replace_declaration(context, job->entry, *source, i, shape->stands_for[i] - 1u);
    if (status != KC_OK)
        free(*source);
    return status;
}

#endif
