// Direct3D 11 binds a buffer that is written to one register only, and its compiler takes different registers for
// different memory. So where pointers of a launch overlap, the shader is compiled with one name for them all, and a
// second constant buffer says where each starts:
//
//     target[i] = source[i];        target[KC_starts[0].x + (i)] = target[KC_starts[1].x + (i)];
#include "d3d11_device.h"

#ifdef _WIN32
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From a line such as `RWStructuredBuffer<uint> name : register(u0);`.
typedef struct {
    const char *type, *name;
    size_t name_length;
} Declaration;

typedef struct {
    const d3d11_shape *shape;
    Declaration buffers[KC_D3D_MAX_BINDINGS];
    char *out; // NULL while measuring
    size_t length;
} Rewriter;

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

// A kernel's buffers are the last that are declared before its function.
static void find_declarations(Rewriter *r, const char *source, const char *function) {
    static const char kind[] = "StructuredBuffer<", marker[] = " : register(";
    for (const char *at = source; (at = strstr(at, kind)) && at < function; at++) {
        const char *name = strstr(at, "> "), *end = strstr(at, marker);
        const unsigned long number = name && end ? strtoul(end + strlen(marker) + 1, NULL, 10) : KC_D3D_MAX_BINDINGS;
        if (number < KC_D3D_MAX_BINDINGS)
            r->buffers[number] = (Declaration){at, name + 2, (size_t)(end - name - 2)};
    }
}

static void put(Rewriter *r, const char *text, size_t length) {
    if (r->out)
        memcpy(r->out + r->length, text, length);
    r->length += length;
}

// The register of the merged buffer that this word names, or KC_D3D_MAX_BINDINGS.
static unsigned merged_buffer(const Rewriter *r, const char *word, size_t length) {
    unsigned i = 0;
    while (i < KC_D3D_MAX_BINDINGS && !(r->shape->merges_into[i] && r->buffers[i].name_length == length &&
                                        memcmp(r->buffers[i].name, word, length) == 0))
        i++;
    return i;
}

// Copies up to a closing bracket that has no opening one, or to the end, and gives that place.
static const char *rewrite(Rewriter *r, const char *at) {
    while (*at && *at != ']') {
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (at[length] != '[') {
            const bool is_prose = *at == '"' || strncmp(at, "//", 2) == 0; // a string ends a #line
            const size_t plain = is_prose ? strcspn(at, "\n") : length ? length : 1;
            put(r, at, plain);
            at += plain;
            continue;
        }
        const unsigned number = merged_buffer(r, at, length);
        const bool is_merged = number < KC_D3D_MAX_BINDINGS;
        if (is_merged) {
            const Declaration *kept = &r->buffers[r->shape->merges_into[number] - 1];
            char start[32];
            put(r, kept->name, kept->name_length);
            put(r, start, (size_t)snprintf(start, sizeof start, "[KC_starts[%u].x + (", number));
        } else {
            put(r, at, length + 1);
        }
        at = rewrite(r, at + length + 1);
        put(r, is_merged ? ")]" : "]", 1u + is_merged);
        at += *at == ']';
    }
    return at;
}

static void rewrite_all(Rewriter *r, const char *source) {
    static const char starts[] = "cbuffer KC_merged : register(b1) { uint4 KC_starts[128]; }; ";
    r->length = 0;
    if (kc_d3d11_has_merges(r->shape)) {
        put(r, starts, strlen(starts));
        rewrite(r, source);
    } else {
        put(r, source, strlen(source));
    }
    put(r, "", 1);
}

kc_status kc_d3d11_merge_buffers(kc_context *context, const kc_job *job, const d3d11_shape *shape, char **source) {
    const char *code = job->image->code;
    Rewriter r = {.shape = shape};
    find_declarations(&r, code, find_function(code, job->entry->symbol));
    for (unsigned i = 0; i < KC_D3D_MAX_BINDINGS; i++) {
        if (!shape->merges_into[i])
            continue;
        const Declaration *own = &r.buffers[i], *kept = &r.buffers[shape->merges_into[i] - 1];
        if (!own->name || !kept->name)
            return kc_fail(context, KC_ERROR_TARGET, "the HLSL of kernel '%s' is not as kc wrote it", job->entry->name);
        if (strncmp(own->type, kept->type, (size_t)(kept->name - kept->type)) != 0)
            return kc_fail(context, KC_ERROR_LIMIT,
                           "kernel '%s': two buffers overlap, and a limit of Direct3D 11 is that both or neither then "
                           "take a signed atomicMin or atomicMax",
                           job->entry->name);
    }
    rewrite_all(&r, code);
    r.out = *source = malloc(r.length);
    if (!r.out)
        return kc_out_of_memory(context);
    rewrite_all(&r, code);
    return KC_OK;
}

#endif
