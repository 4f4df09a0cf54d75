// One run of the preprocessor: the macros that it starts with, the loop that collects its tokens, and its budget.
#include "frontend/preprocessor/headers.h"
#include "frontend/preprocessor/state.h"

enum { STEPS_BETWEEN_RECYCLING = 4096 };

void stop_preprocessing(Preprocessor *preprocessor, Location location, const char *format, ...) {
    if (preprocessor->has_stopped)
        return;
    va_list arguments;
    va_start(arguments, format);
    report_error(preprocessor->diagnostics, location, "%s",
                 arena_format_list(preprocessor->scratch, format, arguments));
    va_end(arguments);
    preprocessor->has_stopped = true;
}

void begin_use(Preprocessor *preprocessor) {
    preprocessor->steps_before_use = preprocessor->steps;
    const uint64_t work = preprocessor->steps + preprocessor->tokens_read;
    if (work - preprocessor->steps_at_recycling < STEPS_BETWEEN_RECYCLING)
        return;
    preprocessor->steps_at_recycling = work;
    arena_destroy(preprocessor->transient);
    preprocessor->transient = arena_create_child(preprocessor->scratch);
}

bool spend_steps(Preprocessor *preprocessor, uint64_t steps, Location location) {
    preprocessor->steps += steps;
    if (preprocessor->steps - preprocessor->steps_before_use > USE_STEP_LIMIT)
        stop_preprocessing(preprocessor, location_outermost(location),
                           "the expansion of this macro passes the limit of %d steps", USE_STEP_LIMIT);
    else if (preprocessor->steps > TOTAL_STEP_LIMIT)
        stop_preprocessing(preprocessor, location_outermost(location),
                           "macro expansion passes the limit of %d steps for one compilation", TOTAL_STEP_LIMIT);
    return !preprocessor->has_stopped;
}

// The list has an arena of its own, which is replaced as it grows: it is the largest thing that the front end holds.
typedef struct {
    Arena *arena;
    TokenList list;
} Output;

static void add_to_output(Arena *parent, Output *output, Token token) {
    TokenList *list = &output->list;
    if (list->count == list->capacity) {
        Arena *arena = arena_create_child(parent);
        list->items = vector_grow(arena, list->items, &list->capacity, sizeof token);
        arena_destroy(output->arena);
        output->arena = arena;
    }
    list->items[list->count++] = token;
}

// Reads the open file to its end.
static TokenList collect_tokens(Preprocessor *preprocessor) {
    const Symbol *pragma_operator = symbol_intern_string(preprocessor->symbols, "_Pragma");
    Output output = {0};
    Token token;
    while ((token = next_expanded(preprocessor)).kind != PP_END) {
        if (token.symbol == pragma_operator)
            run_pragma_operator(preprocessor, token.location);
        else if (output.list.count + 1 < TOKEN_LIMIT)
            add_to_output(preprocessor->arena, &output, token);
        else
            stop_preprocessing(preprocessor, location_outermost(token.location),
                               "the preprocessed source passes the limit of %d tokens", TOKEN_LIMIT);
    }
    add_to_output(preprocessor->arena, &output, token);
    while (preprocessor->files.count)
        close_file(preprocessor);
    return output.list;
}

static void run_definitions(Preprocessor *preprocessor, const char *path, const char *text) {
    open_builtin_text(preprocessor, path, text, strlen(text));
    collect_tokens(preprocessor);
}

// As in gcc, a value ends at a line break.
static void apply_option(Preprocessor *preprocessor, const MacroOption *option) {
    char *text = arena_copy(preprocessor->scratch, option->text, strcspn(option->text, "\r\n"));
    char *equals = strchr(text, '=');
    if (equals)
        *equals = ' ';
    const char *line = option->undefines
                           ? arena_format(preprocessor->arena, "#undef %s\n", text)
                           : arena_format(preprocessor->arena, "#define %s%s\n", text, equals ? "" : " 1");
    run_definitions(preprocessor, COMMAND_LINE_PATH, line);
}

static Preprocessor start(Symbols *symbols, const Target *target, Diagnostics *diagnostics, Preprocessed *result) {
    Arena *scratch = arena_create_child(symbols->table.arena);
    Preprocessor preprocessor = {.arena = symbols->table.arena,
                                 .scratch = scratch,
                                 .transient = arena_create_child(scratch),
                                 .symbols = symbols,
                                 .diagnostics = diagnostics,
                                 .result = result,
                                 .known_files = {.arena = scratch},
                                 .absent_headers = {.arena = scratch},
                                 .pushed_macros = {.arena = scratch},
                                 .end = {.symbol = symbol_intern_string(symbols, ""), .starts_line = true}};
    run_definitions(&preprocessor, "<built-in>",
                    arena_format(preprocessor.arena, "#define __CUDA_ARCH__ %u\n", target->cuda_arch));
    return preprocessor;
}

static void finish(Preprocessor *preprocessor) {
    VECTOR_FOR_EACH (name, &preprocessor->defined)
        (*name)->macro = NULL;
    arena_destroy(preprocessor->scratch);
}

static void predefine(Preprocessor *preprocessor) {
    static const char *const inert[] = {"__global__",    "__device__",         "__host__",        "__shared__",
                                        "__constant__",  "__managed__",        "__forceinline__", "__launch_bounds__",
                                        "__has_include", "__has_include_next", "__has_builtin"};
    for (size_t i = 0; i < COUNT_OF(inert); i++)
        define_special_macro(preprocessor, inert[i], MACRO_INERT);
    define_special_macro(preprocessor, "__FILE__", MACRO_FILE);
    define_special_macro(preprocessor, "__LINE__", MACRO_LINE);
    define_special_macro(preprocessor, "__COUNTER__", MACRO_COUNTER);
    define_special_macro(preprocessor, "__INCLUDE_LEVEL__", MACRO_INCLUDE_LEVEL);

    run_definitions(preprocessor, "<built-in>", macro_set_text(MACROS_PREDEFINED));
    VECTOR_FOR_EACH (option, &preprocessor->options->macros)
        apply_option(preprocessor, option);
    // nvcc includes <cuda_runtime.h> ahead of every file, and with it much of the C library.
    run_definitions(preprocessor, "<cuda_runtime.h>", macro_set_text(MACROS_RUNTIME));
    run_definitions(preprocessor, "<assert.h>", macro_set_text(MACROS_ASSERT));
}

// The arguments of `-kernel=NAME<...>` see the macros that stand at the end of the file.
static TokenList expand_kernel_option(Preprocessor *preprocessor, const char *option) {
    const char *name = option + strcspn(option, "<");
    while (name > option && name[-1] != ':')
        name--;
    const char *text = arena_format(preprocessor->arena, "%.*s\n", (int)strcspn(name, "\r\n"), name);
    open_builtin_text(preprocessor, "-kernel", text, strlen(text));
    return collect_tokens(preprocessor);
}

bool preprocess(Symbols *symbols, const FrontendOptions *options, Diagnostics *diagnostics, Preprocessed *result) {
    const unsigned errors_before = diagnostics->error_count;
    *result = (Preprocessed){0};
    Preprocessor preprocessor = start(symbols, options->target, diagnostics, result);
    preprocessor.options = options;
    predefine(&preprocessor);
    open_main_file(&preprocessor);
    result->tokens = collect_tokens(&preprocessor);
    VECTOR_FOR_EACH (kernel, &options->kernels)
        VECTOR_PUSH(preprocessor.arena, &result->kernels,
                    strchr(*kernel, '<') ? expand_kernel_option(&preprocessor, *kernel) : (TokenList){0});
    finish(&preprocessor);
    return diagnostics->error_count == errors_before;
}

TokenList preprocess_builtin(Symbols *symbols, const char *path, const char *text, size_t length,
                             const FrontendOptions *options, Diagnostics *diagnostics) {
    const Target *target = options->target;
    Preprocessor preprocessor = start(symbols, target, diagnostics, NULL);
    const struct {
        const char *name;
        bool holds;
    } facts[] = {
        {"FAST_MATH", options->fast_math},
        {"REPEATABLE", options->is_repeatable},
        {"CAN_ROUND_EXACTLY", target_can(target, CAN_ROUND_EXACTLY)},
        {"CAN_APPROXIMATE", target_can(target, CAN_APPROXIMATE)},
        {"MAY_HAVE_NATIVE_FLOATS", target->may_have_native_floats},
        {"HAS_INTRINSICS", target->has_intrinsics && !options->is_emulated && !options->is_repeatable},
    };
    Text definitions = {.arena = preprocessor.arena};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        text_format(&definitions, "#define %s %d\n", facts[i].name, facts[i].holds);
    run_definitions(&preprocessor, "<built-in>", text_string(&definitions));
    open_builtin_text(&preprocessor, path, text, length);
    const TokenList tokens = collect_tokens(&preprocessor);
    finish(&preprocessor);
    return tokens;
}
