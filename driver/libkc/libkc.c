#include "driver/libkc/libkc.h"

#include "driver/large_stack.h"
#include "driver/outputs.h"
#include "driver/version.h"

struct libkc_result {
    Arena *arena; // holds the result, and none of the compiler's working memory
    libkc_status status;
    const char *messages;
    VECTOR(libkc_output) outputs;
};

typedef struct {
    Arena *arena;
    const char *path, *source;
    size_t length;
    const char *const *words;
    libkc_result *result;
} Request;

static bool read_options(Arena *arena, const Request *request, Diagnostics *diagnostics, Options *options) {
    if (!request->path || (!request->source && request->length)) {
        report_error(diagnostics, (Location){0}, "libkc_compile needs a path and a source");
        return false;
    }
    // A stand-in for the file, whose real path might read as an option.
    StringList words = {0};
    VECTOR_PUSH(arena, &words, "source");
    for (const char *const *word = request->words; word && *word; word++)
        VECTOR_PUSH(arena, &words, *word);
    if (!options_parse(arena, words.items, words.count, diagnostics, options))
        return false;
    if (options_are_query(options))
        report_error(diagnostics, (Location){0}, "libkc only compiles; -help and the like belong to the kc program");
    options->frontend.path = request->path;
    options->frontend.contents = request->source ? request->source : "";
    options->frontend.length = request->length;
    diagnostics->coloured = options->colour == COLOUR_ALWAYS;
    return !diagnostics->error_count;
}

static void keep_output(libkc_result *result, const char *name, const Text *contents) {
    VECTOR_PUSH(result->arena, &result->outputs,
                (libkc_output){arena_format(result->arena, "%s", name),
                               arena_copy(result->arena, contents->bytes, contents->length), contents->length});
}

static void serve(void *data) {
    Request *request = data;
    libkc_result *result = request->result = ARENA_NEW(request->arena, libkc_result);
    result->arena = request->arena;

    Arena *arena = arena_create_child(request->arena);
    Diagnostics diagnostics = {.arena = arena};
    Options options;
    Compilation compilation = {arena, &diagnostics, &options, .printed = {.arena = arena}};
    OutputList outputs = {0};
    if (!read_options(arena, request, &diagnostics, &options)) {
        result->status = LIBKC_ERROR_OPTIONS;
    } else if (!compile_outputs(&compilation, &outputs)) {
        result->status = LIBKC_ERROR_INPUT;
    } else {
        VECTOR_FOR_EACH (output, &outputs)
            keep_output(result, output->path, &output->contents);
        if (compilation.printed.length)
            keep_output(result, "-", &compilation.printed);
    }
    Text messages = {.arena = result->arena};
    diagnostics_render(&diagnostics, &messages);
    result->messages = text_string(&messages);
    arena_destroy(arena);
}

libkc_status libkc_compile(const char *path, const void *source, size_t length, const char *const *options,
                           libkc_result **result) {
    if (!result)
        return LIBKC_ERROR_OPTIONS;
    Request request = {arena_create(), path, source, length, options, NULL};
    *result = NULL;
    if (!request.arena || !run_on_large_stack(request.arena, serve, &request)) {
        arena_destroy(request.arena);
        return LIBKC_ERROR_MEMORY;
    }
    *result = request.result;
    return request.result->status;
}

const char *libkc_messages(const libkc_result *result) { return result ? result->messages : OUT_OF_MEMORY_MESSAGE; }

const libkc_output *libkc_output_at(const libkc_result *result, size_t index) {
    return result && index < result->outputs.count ? &result->outputs.items[index] : NULL;
}

void libkc_free(libkc_result *result) {
    if (result)
        arena_destroy(result->arena);
}

const char *libkc_version(void) { return KC_VERSION; }
