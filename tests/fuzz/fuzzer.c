// libFuzzer's entry point, for `make fuzz`. Each input goes through the whole front end, some also through -E. Besides what
// the sanitizers find, it is a fault to fail without an error, to report an internal error, or to give invalid IR.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "frontend/frontend.h"
#include "ir/validate.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
int __real_stat(const char *path, struct stat *status);
int __wrap_stat(const char *path, struct stat *status);

static bool is_in_front_end;

// The linker puts this in stat's place, so that no mutated #include reaches outside the fuzzer's folder.
int __wrap_stat(const char *path, struct stat *status) {
    if (!is_in_front_end || (path[0] != '/' && !strstr(path, "..")))
        return __real_stat(path, status);
    errno = ENOENT;
    return -1;
}

static void check(const Diagnostics *diagnostics, bool succeeded) {
    Text messages = {.arena = diagnostics->arena};
    diagnostics_render(diagnostics, &messages);
    bool is_sound = succeeded || diagnostics->error_count;
    VECTOR_FOR_EACH (diagnostic, &diagnostics->list)
        is_sound &= strncmp(diagnostic->message, "internal error", strlen("internal error")) != 0;
    if (!is_sound) {
        fputs(diagnostics->error_count ? text_string(&messages) : "failed without an error\n", stderr);
        abort();
    }
}

static void preprocess_to_text(Arena *arena, const FrontendOptions *options) {
    Diagnostics diagnostics = {.arena = arena};
    Text text = {.arena = arena};
    check(&diagnostics, frontend_preprocess(arena, options, &diagnostics, &text));
}

static void compile(Arena *arena, const FrontendOptions *options) {
    Diagnostics diagnostics = {.arena = arena};
    const IrModule *module = frontend_compile(arena, options, &diagnostics);
    if (module && !diagnostics.error_count)
        VECTOR_FOR_EACH (function, &module->functions)
            ir_validate(*function, "the front end", &diagnostics);
    check(&diagnostics, module);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Target target;
    Arena *arena = arena_create();
    if (!arena || !target_find(length % 2 ? "sm_35" : "spirv", &target))
        abort();
    const FrontendOptions options = {
        .path = "input.cu", .contents = length ? (const char *)bytes : "", .length = length, .target = &target};
    is_in_front_end = true;
    if (length % 8 == 0)
        preprocess_to_text(arena, &options);
    compile(arena, &options);
    is_in_front_end = false;
    arena_destroy(arena);
    return 0;
}
