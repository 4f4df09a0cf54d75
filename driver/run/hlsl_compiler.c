#include "driver/run/hlsl_compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codegen/hlsl/hlsl.h"
#include "driver/cli/write_outputs.h"
#include "driver/run/glslang_doubles.h"
#include "ir/bindings.h"
#include "support/file.h"

extern char **environ;

enum { NOT_FOUND = -1, LOG_SHOWN = 2000 };

typedef struct {
    Compilation *compilation;
    const Target *target;
    const char *source, *glslang_source, *result, *log; // paths in a folder of their own
} Job;

static void add_words(Arena *arena, StringList *command, const char *const *words) {
    for (; *words; words++)
        VECTOR_PUSH(arena, command, *words);
}

#define ADD(arena, command, ...) add_words(arena, command, (const char *const[]){__VA_ARGS__, NULL})

static StringList command_for(const Job *job, const IrFunction *kernel, bool is_dxc) {
    Arena *arena = job->compilation->arena;
    const RunOptions *run = &job->compilation->options->run;
    StringList command = {0};
    // DXC has no model 5, but takes its language.
    const char *profile =
        arena_format(arena, "cs_6_%u", job->target->shader_model < 60 ? 0 : job->target->shader_model % 10);
    const char *entry = hlsl_entry_name(arena, kernel);
    if (is_dxc)
        ADD(arena, &command, "dxc", "-spirv", "-fspv-target-env=vulkan1.1", "-fvk-u-shift", "1", "0", "-fvk-t-shift",
            "1", "0", "-T", profile, "-E", entry, "-Fo", job->result);
    else
        ADD(arena, &command, "glslangValidator", "-D", "--target-env", "vulkan1.1", "-S", "comp", "--hlsl-iomap",
            "--shift-UAV-binding", "1", "--shift-texture-binding", "1", "-e", entry, "-o", job->result);
    ADD(arena, &command, "-DKC_ONE_KERNEL", arena_format(arena, "-DKC_KERNEL_%s", entry), "-DKC_UAV_LOOP=");
    const bool is_finisher = kernel->is_finisher;
    const uint32_t finisher_block[3] = {threads_for_runtime(&kernel->needs), 1, 1};
    for (unsigned axis = 0; axis < 3; axis++)
        ADD(arena, &command,
            arena_format(arena, "-DKC_BLOCK_%c=%u", "XYZ"[axis], (is_finisher ? finisher_block : run->block)[axis]));
    ADD(arena, &command, arena_format(arena, "-DKC_SHARED_BYTES=%u", run->shared_bytes),
        is_dxc ? job->source : job->glslang_source);
    VECTOR_PUSH(arena, &command, NULL);
    return command;
}

// 0 if the program succeeded, NOT_FOUND if it could not be started.
static int run_program(const StringList *command, const char *log) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return NOT_FOUND;
    pid_t child;
    const bool started =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0 &&
        posix_spawnp(&child, command->items[0], &actions, NULL, (char *const *)command->items, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    if (!started)
        return NOT_FOUND;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status != 0;
}

static bool compile_entry(const Job *job, const IrFunction *kernel, Text *out) {
    Arena *arena = job->compilation->arena;
    Diagnostics *diagnostics = job->compilation->diagnostics;
    StringList command = command_for(job, kernel, true);
    int status = run_program(&command, job->log);
    if (status == NOT_FOUND && job->target->shader_model >= 60) {
        report_error(diagnostics, (Location){0}, "running %s needs dxc on PATH; -emulate does not", job->target->name);
        return false;
    }
    if (status == NOT_FOUND) {
        command = command_for(job, kernel, false);
        status = run_program(&command, job->log);
    }
    if (status == NOT_FOUND) {
        report_error(
            diagnostics, (Location){0},
            "running HLSL needs dxc or glslangValidator (Debian's glslang-tools) on PATH; -emulate needs neither");
        return false;
    }
    Bytes code, log;
    if (status == 0 && !file_read(arena, job->result, UINT32_MAX, &code)) {
        *out = (Text){.arena = arena};
        text_append_bytes(out, code.bytes, code.length);
        return true;
    }
    report_error(diagnostics, (Location){0}, "%s could not compile the HLSL of '%s'", command.items[0], kernel->name);
    if (!file_read(arena, job->log, UINT32_MAX, &log))
        report_note(diagnostics, (Location){0}, "it said:\n%.*s", log.length < LOG_SHOWN ? (int)log.length : LOG_SHOWN,
                    log.bytes);
    return false;
}

static bool write_source(const Job *job, const char *path, const Text *text) {
    if (write_and_close(open(path, O_WRONLY | O_CREAT, 0600), text))
        return true;
    report_error(job->compilation->diagnostics, (Location){0}, "cannot write '%s': %s", path, strerror(errno));
    return false;
}

const Text *compile_hlsl_for_vulkan(Compilation *compilation, const StubImage *image) {
    Arena *arena = compilation->arena;
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(arena, "%s/kc-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        report_error(compilation->diagnostics, (Location){0}, "cannot make the folder '%s': %s", folder,
                     strerror(errno));
        return NULL;
    }
    const Job job = {compilation,
                     image->target,
                     arena_format(arena, "%s/kernel.hlsl", folder),
                     arena_format(arena, "%s/for_glslang.hlsl", folder),
                     arena_format(arena, "%s/kernel.spv", folder),
                     arena_format(arena, "%s/log", folder)};
    Text for_glslang = {.arena = arena};
    text_format(&for_glslang, "%s%s",
                ir_module_features(image->module, image->target) & FEATURE_FLOAT64 ? glslang_doubles : "",
                text_string(&image->code));
    bool succeeded =
        write_source(&job, job.source, &image->code) && write_source(&job, job.glslang_source, &for_glslang);

    Text *codes = ARENA_ARRAY(arena, Text, image->module->functions.count);
    for (uint32_t i = 0; i < image->module->functions.count && succeeded; i++)
        succeeded = compile_entry(&job, image->module->functions.items[i], &codes[i]);
    unlink(job.source);
    unlink(job.glslang_source);
    unlink(job.result);
    unlink(job.log);
    rmdir(folder);
    return succeeded ? codes : NULL;
}
